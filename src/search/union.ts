// Several indexes as one, at one moment. Rarity and mean lengths are then reckoned over all their pages, so that the
// scores of one compare with another's.
import { IMPACTS, type IndexEntry, type IndexSource, type SearchIndex } from '../core/search-index.ts';

/** What a union needs of one index at one version. */
export interface Part {
  index: SearchIndex;
  source: IndexSource;
  version: number;
  entries: IndexEntry[];
  ranks: Float32Array;
  /** Above its highest page id. */
  size: number;
}

/** Reads only what has changed since the `earlier` one. */
export async function partOf(index: SearchIndex, source: IndexSource, earlier?: Part): Promise<Part> {
  const { version } = await index.state();
  if (version === earlier?.version) return earlier;
  const changes = await index.entriesSince(earlier?.version ?? 0);
  const replaced = new Set([...changes.removed, ...changes.entries.map(({ id }) => id)]);
  const entries = [...(earlier?.entries ?? []).filter(({ id }) => !replaced.has(id)), ...changes.entries];
  const size = entries.reduce((most, { id }) => Math.max(most, id + 1), 0);
  return { index, source, version, entries, size, ranks: (await index.staticRanks()).ranks };
}

/** Each list has its commonest first. A word that more of them have, and higher up, goes first. */
function commonest(lists: string[][]): string[] {
  const weights = new Map<string, number>();
  for (const list of lists) list.forEach((word, at) => void weights.set(word, (weights.get(word) ?? 0) + 1 / (at + 1)));
  return [...weights].sort((a, b) => b[1] - a[1]).map(([word]) => word);
}

/** A page's id in the union is its own, plus the sizes of the parts before. Nothing can be written through it. */
export function unionOf<Own extends Part>(given: Own[]) {
  let size = 0;
  const parts = given.map((part) => {
    size += part.size;
    return { ...part, first: size - part.size };
  });
  type Placed = (typeof parts)[number];
  const partAt = (id: number) => parts.findLast(({ first }) => first <= id) as Placed;
  const each = <T>(read: (part: Placed) => Promise<T>) => Promise.all(parts.filter((part) => part.size > 0).map(read));
  const lifted = <Item extends { id: number }>(items: Item[], { first }: Placed) =>
    items.map((item) => ({ ...item, id: item.id + first }));

  async function byIds<Item extends { id: number }>(
    ids: number[],
    read: (part: Placed, ids: number[]) => Promise<Item[]>,
  ) {
    const found = await each(async (part) => {
      const own = ids.map((id) => id - part.first).filter((id) => id >= 0 && id < part.size);
      return own.length > 0 ? lifted(await read(part, own), part) : [];
    });
    return found.flat();
  }

  const index = {
    isReadOnly: true,
    state: async () => ({ version: 1, cursor: 0, unweighed: 0, weighed: 0 }),
    entriesSince: async () => ({ entries: parts.flatMap((part) => lifted(part.entries, part)), removed: [] }),

    async staticRanks() {
      const ranks = new Float32Array(size);
      for (const part of parts) ranks.set(part.ranks.subarray(0, part.size), part.first);
      return { ranks, anchorHashes: new Uint32Array() };
    },

    async postings(terms) {
      // A page that has been indexed since would pass for one of the next part.
      const lists = await each(async ({ index, first, size }) =>
        (await index.postings(terms)).filter((row) => row < size * IMPACTS).map((row) => row + first * IMPACTS),
      );
      const rows = new Uint32Array(lists.reduce((sum, { length }) => sum + length, 0));
      let at = 0;
      for (const list of lists) {
        rows.set(list, at);
        at += list.length;
      }
      return rows;
    },

    termVectors: (ids, holding) => byIds(ids, (part, own) => part.index.termVectors(own, holding)),
    details: (ids) => byIds(ids, (part, own) => part.index.details(own)),
    wordsFrom: async (prefix, limit) =>
      commonest(await each((part) => part.index.wordsFrom(prefix, limit))).slice(0, limit),
    wordsAmong: async (words) => commonest(await each((part) => part.index.wordsAmong(words))),
  } satisfies Partial<SearchIndex>;

  const source = {
    pages: (ids) => byIds(ids, (part, own) => part.source.pages(own)),

    /** A batch is of one part. */
    async somePages(ids) {
      const part = partAt(ids[0] as number);
      const end = ids.findIndex((id) => partAt(id) !== part);
      const { pages, taken } = await part.source.somePages(
        ids.slice(0, end < 0 ? undefined : end).map((id) => id - part.first),
      );
      return { pages: lifted(pages, part), taken };
    },

    async marks(query) {
      const model = Number(/^like:(\d+)$/.exec(query)?.[1]);
      const keyIn = (part: Placed) =>
        Number.isNaN(model) ? query : part === partAt(model) ? `like:${model - part.first}` : '';
      const lists = await each(async (part) =>
        lifted(
          (await part.source.marks(keyIn(part))).filter(({ id }) => id < part.size),
          part,
        ),
      );
      return lists.flat();
    },
  } satisfies Partial<IndexSource>;

  // A search asks no more of an index that is read-only.
  return { index: index as unknown as SearchIndex, source: source as unknown as IndexSource, parts, partAt };
}
