// Reads a store's records: all of them, or one with what else is known of it.
import type { PageRecord } from '../../core/record.ts';
import { parseSeed } from '../../core/seed.ts';
import { bareFragmentOf, canonicalize, canonicalizePage } from '../../core/url.ts';
import type { PageRepository, Store } from '../../store/store.ts';
import { patternFinder } from './patterns.ts';

const BATCH = 32;
const MAX_STEPS = 50;

export type PathStep = Pick<PageRecord, 'id' | 'url' | 'title' | 'anchor'>;

export interface PageDetails {
  record: PageRecord;
  /** The pages that led to it, from the seed on. */
  path: PathStep[];
  /** How the user has marked the page itself. */
  useful: boolean | null;
  /** Those that left it out. */
  patterns: string[];
}

export async function* recordsIn(
  repository: PageRepository,
  all: boolean,
  since?: number,
): AsyncGenerator<PageRecord, void> {
  const batchAfter = all ? repository.allAfter : repository.storedAfter;
  for (let cursor = 0, more = true; more; ) {
    const batch = await batchAfter(cursor, BATCH, since);
    more = batch.length > 0;
    for (const entry of batch) {
      cursor = entry.cursor;
      yield entry.record;
    }
  }
}

/** A bare fragment is a route if the store has such a page, and otherwise a place. */
export async function recordAt(repository: PageRepository, url: URL): Promise<PageRecord | undefined> {
  const route = bareFragmentOf(url.hash) ? await repository.recordByKey(canonicalizePage(url).key) : undefined;
  return route ?? repository.recordByKey(canonicalize(url).key);
}

export async function findPage({ repository }: Store, url: string | URL): Promise<PageRecord | undefined> {
  const seed = parseSeed(url);
  const href = seed.url + bareFragmentOf(String(url).trim());
  const record = await recordAt(repository, new URL(href));
  return record ?? (seed.schemeGuessed ? recordAt(repository, new URL(href.replace('https:', 'http:'))) : undefined);
}

async function pathTo({ parent }: PageRecord, repository: PageRepository): Promise<PathStep[]> {
  const steps: PathStep[] = [];
  for (let next = parent; next && steps.length < MAX_STEPS; ) {
    const record = await repository.recordByKey(canonicalizePage(new URL(next)).key);
    if (!record || steps.some(({ id }) => id === record.id)) break;
    steps.unshift({ id: record.id, url: record.url, title: record.title, anchor: record.anchor });
    next = record.parent;
  }
  return steps;
}

export async function detailsOf(store: Store, url: string): Promise<PageDetails | undefined> {
  const record = await findPage(store, url);
  if (!record) return undefined;
  const mark = (await store.source.marks('')).find(({ id }) => id === record.id);
  const patterns = (await patternFinder(store))(record);
  return { record, path: await pathTo(record, store.repository), useful: mark?.useful ?? null, patterns };
}
