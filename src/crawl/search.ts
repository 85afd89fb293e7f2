// Joins search to a store.
import { readTextFile } from '../input/text-file.ts';
import { quoted, wrongCall } from '../model/errors.ts';
import type { PageRecord } from '../model/record.ts';
import { createEngine, type Engine } from '../search/engine.ts';
import type { Store } from '../store/store.ts';

export interface StoreOptions {
  /** A file of the user's own words and synonyms, for searches. */
  words?: string;
  /** Told how many pages a search has indexed so far, where it has some to index first. */
  onIndexing?(pages: number): void;
}

type Lookup = (url: string | URL) => Promise<PageRecord | undefined>;

const MAX_HOPS = 10;

/** A redirect or a copy stands for the page that it leads to. */
async function storedPageId(url: string | URL, lookUp: Lookup): Promise<number> {
  let record = await lookUp(url);
  for (let hops = 0; record && hops < MAX_HOPS; hops++) {
    if (record.outcome === 'stored') return record.id;
    const next = record.redirectTo ?? record.duplicateOf;
    if (!next) break;
    record = await lookUp(next);
  }
  throw wrongCall(`${quoted(String(url))} is not a stored page${record ? `: its outcome is ${record.outcome}` : ''}`);
}

export async function openEngine(store: Store, lookUp: Lookup, { words, onIndexing }: StoreOptions): Promise<Engine> {
  return createEngine({
    words: words === undefined ? undefined : readTextFile(words),
    index: await store.index(),
    source: store.source,
    pageId: (url) => storedPageId(url, lookUp),
    isAtRest: async () => (await store.holder()) === undefined,
    onProgress: onIndexing,
  });
}
