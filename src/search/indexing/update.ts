// Brings the index up to date with the store's journal. A running crawl, a crash and `--defer-index` are all one case.
import { versionOf } from '../../core/boilerplate.ts';
import type { IndexSource, IndexState, PageBatch, SearchIndex } from '../../core/search-index.ts';
import { anchorBatches } from './anchors.ts';
import { Batch, MAX_BATCH } from './batch.ts';
import { readGraph } from './graph.ts';
import { pageRank } from './page-rank.ts';

/** Larger batches cost less for each page, but beside a long crawl their garbage would add a quarter to its memory. */
const PAGES_DURING_CRAWL = 1500;

export interface UpdateOptions {
  /** Whether no crawl is adding pages. While one is, the graph is weighed only each time that it has doubled. */
  isAtRest(): Promise<boolean>;
  /** The work that depends on all pages is left for later. */
  skipsGraph?: boolean;
  /** Asked when a batch with room has taken all that waited, which was so many pages. False has it written. */
  awaitsMore?(taken: number): Promise<boolean>;
  /** Told when a batch is dropped, since another process has written first. */
  onOvertaken?(): void;
  signal?: AbortSignal;
  /** Told how many pages have been read so far. */
  onProgress?(pages: number): void;
}

const after = (state: IndexState, { pages, removed }: PageBatch, cursor = state.cursor): IndexState => ({
  ...state,
  version: state.version + 1,
  cursor,
  unweighed: state.unweighed + pages.length + removed.length,
});

/** Pages that were indexed before their site's boilerplate became what it is now. */
async function underOldBoilerplate(index: SearchIndex, source: IndexSource): Promise<number[]> {
  const current = new Map<string, number>();
  const ids: number[] = [];
  for await (const batch of index.provenances()) {
    for (const { id, origin, boilerplate } of batch) {
      if (!current.has(origin)) current.set(origin, versionOf((await source.boilerplatesOf([origin]))(origin)));
      if (boilerplate !== current.get(origin)) ids.push(id);
    }
  }
  return ids;
}

/** The work that depends on all pages. It gives way if another process writes meanwhile. */
async function settle(
  from: IndexState,
  index: SearchIndex,
  source: IndexSource,
  signal?: AbortSignal,
): Promise<boolean> {
  let state = from;
  for (let ids = await underOldBoilerplate(index, source); ids.length > 0; ) {
    const batch = new Batch(index, source);
    const taken = await batch.add(ids);
    const pages = await batch.finish();
    state = after(state, pages);
    if (!(await index.writePages(pages, state)) || signal?.aborted) return false;
    ids = ids.slice(taken);
  }
  const graph = await readGraph(index, source);
  for await (const batch of anchorBatches(graph, index)) {
    state = { ...state, version: state.version + 1 };
    if (!(await index.writeAnchors(batch, state)) || signal?.aborted) return false;
  }
  const settled = { ...state, version: state.version + 1, unweighed: 0, weighed: graph.ids.length };
  return index.writeRanks(pageRank(graph), settled);
}

const needsSettling = async ({ unweighed, weighed }: IndexState, isAtRest: UpdateOptions['isAtRest']) =>
  unweighed > 0 && (unweighed >= weighed || (await isAtRest()));

/** Whether `updateIndex` has anything to do. */
export const isBehind = async (state: IndexState, source: IndexSource, { isAtRest }: UpdateOptions): Promise<boolean> =>
  (await source.changesAfter(state.cursor, 1)).length > 0 || needsSettling(state, isAtRest);

/** Reads the next changes into a batch. It `isCut` if others are known to wait. */
async function gather(state: IndexState, index: SearchIndex, source: IndexSource, options: UpdateOptions) {
  const { isAtRest, awaitsMore, signal } = options;
  const batch = new Batch(index, source);
  for (let { cursor } = state; ; ) {
    const changes = await source.changesAfter(cursor, MAX_BATCH.pages);
    const isLimited = batch.size + changes.length > PAGES_DURING_CRAWL && !(await isAtRest());
    const room = Math.max((isLimited ? PAGES_DURING_CRAWL : MAX_BATCH.pages) - batch.size, 0);
    const taken = await batch.add(changes.slice(0, room).map(({ id }) => id));
    cursor = changes[taken - 1]?.cursor ?? cursor;
    const isCut = taken < changes.length || taken === MAX_BATCH.pages;
    const goesOn = !isCut && (await awaitsMore?.(taken)) && (await index.state()).version === state.version;
    if (!goesOn || signal?.aborted) return { batch, cursor, isCut };
  }
}

export async function updateIndex(index: SearchIndex, source: IndexSource, options: UpdateOptions): Promise<void> {
  const { isAtRest, skipsGraph, signal, onProgress, onOvertaken } = options;
  for (let read = 0, hasMore = true; hasMore && !signal?.aborted; ) {
    const state = await index.state();
    const { batch, cursor, isCut } = await gather(state, index, source, options);
    if (batch.size === 0) break;
    const pages = await batch.finish();
    const isWritten = await index.writePages(pages, after(state, pages, cursor));
    if (!isWritten) onOvertaken?.();
    // What a crawl stores meanwhile is left for the next time, or this might never end.
    hasMore = !isWritten || isCut;
    read += isWritten ? batch.size : 0;
    onProgress?.(read);
  }
  while (!signal?.aborted && !skipsGraph) {
    const state = await index.state();
    if (!(await needsSettling(state, isAtRest))) return;
    if ((await settle(state, index, source, signal)) || !(await isAtRest())) return;
  }
}
