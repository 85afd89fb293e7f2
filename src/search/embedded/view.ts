// The index at one version, with what every query needs of it in memory.
import { LRUCache } from 'lru-cache';
import type { IndexEntry, SearchIndex } from '../../core/search-index.ts';
import { stemmedLanguage } from '../analysis/stem.ts';
import { standingOf } from '../ranking/bm25.ts';
import type { PageSet } from './page-set.ts';

const CACHE_BYTES = 64e6;

export interface View {
  index: SearchIndex;
  version: number;
  /** The next multiple of 4 above the highest page id. The arrays below are by id. */
  size: number;
  live: PageSet;
  entries: (IndexEntry | undefined)[];
  lengths: Float32Array;
  titleLengths: Float32Array;
  standings: Float32Array;
  /** Each page's site and type, as a place in a list of names. */
  kinds: Record<'site' | 'type', { names: string[]; codes: Uint32Array }>;
  /** Each page's `stemmedLanguage`, and those that any page has besides English. */
  languageOf(id: number): string;
  languages: string[];
  lists: PageSet;
  /** Of several terms parted by spaces, the postings of any. */
  postings(term: string): Promise<Uint32Array>;
  /** Keeps a list of ids for as long as the view lasts. */
  cached(key: string, read: () => Promise<Uint32Array>): Promise<Uint32Array>;
  where(test: (entry: IndexEntry) => boolean): PageSet;
}

function coded(entries: View['entries'], name: 'site' | 'type' | 'language'): View['kinds']['site'] {
  const known = new Map<string, number>();
  const codes = new Uint32Array(entries.length);
  for (const entry of entries) {
    if (entry && !known.has(entry[name])) known.set(entry[name], known.size);
    if (entry) codes[entry.id] = known.get(entry[name]) ?? 0;
  }
  return { names: [...known.keys()], codes };
}

/** Reads only what has changed since the `earlier` view. */
export async function viewOf(index: SearchIndex, version: number, earlier?: View): Promise<View> {
  const changes = await index.entriesSince(earlier?.version ?? 0);
  const size = changes.entries.reduce((most, { id }) => Math.max(most, (id | 3) + 1), earlier?.size ?? 4);
  const entries = Array.from({ length: size }, (_, id) => earlier?.entries[id]);
  for (const entry of changes.entries) entries[entry.id] = entry;
  for (const id of changes.removed) if (id < size) entries[id] = undefined;
  return viewOver(index, version, entries, (await index.staticRanks()).ranks);
}

/** `entries` are by id, and as many as the view's `size`. */
function viewOver(index: SearchIndex, version: number, entries: View['entries'], pageRanks: Float32Array): View {
  const size = entries.length;
  const where = (test: (entry: IndexEntry) => boolean) => {
    const set = new Uint8Array(size);
    for (const entry of entries) if (entry && test(entry)) set[entry.id] = 1;
    return set;
  };
  const live = where(() => true);
  const standings = new Float32Array(size);
  standings.set(pageRanks.subarray(0, size).map(standingOf));

  const tags = coded(entries, 'language');
  const languages = tags.names.map(stemmedLanguage);

  const cache = new LRUCache<string, Uint32Array>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (list) => list.byteLength + 300,
  });
  const cached = async (key: string, read: () => Promise<Uint32Array>) => {
    const list = cache.get(key) ?? (await read());
    cache.set(key, list);
    return list;
  };
  return {
    index,
    version,
    size,
    live,
    entries,
    standings,
    where,
    lengths: Float32Array.from(entries, (entry) => entry?.length ?? 0),
    titleLengths: Float32Array.from(entries, (entry) => entry?.titleLength ?? 0),
    kinds: { site: coded(entries, 'site'), type: coded(entries, 'type') },
    languageOf: (id) => languages[tags.codes[id] as number] ?? '',
    languages: [...new Set(languages)].filter(Boolean),
    lists: where(({ kind }) => kind === 'list'),
    postings: (term) => cached(term, () => index.postings(term.split(' '))),
    cached,
  };
}
