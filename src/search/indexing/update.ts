// Brings the index up to date with the store's journal. A running crawl, a crash and `--defer-index` are all one case.
import { setImmediate as breathe } from 'node:timers/promises';
import type { IndexSource, IndexState, PageBatch, SearchIndex } from '../../core/search-index.ts';
import { anchorBatches } from './anchors.ts';
import { readGraph } from './graph.ts';
import { maskedPage } from './masking.ts';
import { outlinksOf } from './outlinks.ts';
import { analysePage, provenanceOf } from './page.ts';
import { pageRank } from './page-rank.ts';
import { TextReader } from './reader.ts';

const BATCH = { pages: 5000, characters: 16_000_000, terms: 500_000, readAtOnce: 50 };
/** Larger batches cost less for each page, but beside a long crawl their garbage would add a quarter to its memory. */
const PAGES_DURING_CRAWL = 1500;

export interface UpdateOptions {
  /** Whether no crawl is adding pages. While one is, the graph is weighed only each time that it has doubled. */
  isAtRest(): Promise<boolean>;
  /** The work that depends on all pages is left for later. */
  skipsGraph?: boolean;
  signal?: AbortSignal;
  /** Told how many pages have been read so far. */
  onProgress?(pages: number): void;
}

/** Analyses as many of the pages as fit in one batch, and says how many that was. */
async function prepare(ids: number[], index: SearchIndex, source: IndexSource) {
  const batch: Omit<PageBatch, 'dictionary'> = { pages: [], provenances: [], removed: [], labels: [] };
  const reader = new TextReader();
  const { writer } = reader;
  let taken = 0;
  let characters = 0;
  while (taken < Math.min(ids.length, BATCH.pages) && characters < BATCH.characters && writer.size < BATCH.terms) {
    const read = await source.somePages(ids.slice(taken, taken + BATCH.readAtOnce), { links: true });
    const [stored, digests] = [read.pages, await index.digests(ids.slice(taken, taken + read.taken))];
    batch.removed.push(...ids.slice(taken, taken + read.taken).filter((id) => !stored.some((page) => page.id === id)));
    taken += read.taken;
    const changed = stored
      .filter((page) => {
        const provenance = provenanceOf(page);
        batch.provenances.push(provenance);
        return provenance.digest !== digests.get(page.id);
      })
      .map(maskedPage);
    const { lists, labels } = await outlinksOf(changed, source);
    batch.labels = batch.labels.concat(labels);
    changed.forEach((page, at) => {
      batch.pages.push(analysePage(page, lists[at] as Uint32Array, reader));
      characters += page.text.length;
    });
    await breathe();
  }
  batch.pages.sort((a, b) => a.id - b.id);
  return { batch: { ...batch, dictionary: writer.finish() }, taken };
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
      if (!current.has(origin)) current.set(origin, await source.boilerplateOf(origin));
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
    const { batch, taken } = await prepare(ids, index, source);
    state = after(state, batch);
    if (!(await index.writePages(batch, state)) || signal?.aborted) return false;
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

export async function updateIndex(index: SearchIndex, source: IndexSource, options: UpdateOptions): Promise<void> {
  const { isAtRest, skipsGraph, signal, onProgress } = options;
  for (let read = 0, hasMore = true; hasMore && !signal?.aborted; ) {
    const state = await index.state();
    const changes = await source.changesAfter(state.cursor, BATCH.pages);
    if (changes.length === 0) break;
    const most = changes.length > PAGES_DURING_CRAWL && !(await isAtRest()) ? PAGES_DURING_CRAWL : BATCH.pages;
    const ids = changes.slice(0, most).map(({ id }) => id);
    const { batch, taken } = await prepare(ids, index, source);
    const isWritten = await index.writePages(batch, after(state, batch, changes[taken - 1]?.cursor));
    // What a crawl stores meanwhile is left for the next time, or this might never end.
    hasMore = !isWritten || taken < changes.length || taken === BATCH.pages;
    read += isWritten ? taken : 0;
    onProgress?.(read);
  }
  while (!signal?.aborted && !skipsGraph) {
    const state = await index.state();
    if (!(await needsSettling(state, isAtRest))) return;
    if ((await settle(state, index, source, signal)) || !(await isAtRest())) return;
  }
}
