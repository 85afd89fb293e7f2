// What every search asks of an index, as JSON. For a small one, that is read in a fraction of the time that opening it takes.
import type { IndexEntry, IndexState, SearchIndex } from '../../../core/search-index.ts';
import type { Sql } from '../sql.ts';
import type { Block } from './inverted/blocks.ts';
import { type Blocks, lookupIn } from './inverted/lookup.ts';
import { deletionsIn, readSegments, sortable } from './inverted/segments.ts';

const MOST = { bytes: 200_000, id: 2000 };

export interface Snapshot {
  state: IndexState;
  entries: IndexEntry[];
  ranks: number[];
  anchorHashes: number[];
  /** The bytes are in Base64. */
  segments: { id: number; tombstones: number[]; blocks: Record<keyof Block, string>[] }[];
}

const encoded = (bytes: Uint8Array) => Buffer.from(bytes).toString('base64');

/** Gives nothing for a large index. It is of no use if there is a write meanwhile. */
export async function takeSnapshot(index: SearchIndex, sql: Sql): Promise<Snapshot | undefined> {
  const all = await readSegments(sql);
  const isLarge = all.reduce((sum, { bytes }) => sum + bytes, 0) > MOST.bytes;
  if (isLarge || (await sql.get('SELECT 1 FROM entries WHERE id > ? LIMIT 1', MOST.id))) return undefined;
  const segments = all.map(async ({ id, tombstones }) => {
    const text = 'SELECT last_term AS last, terms, lists FROM blocks WHERE segment = ? ORDER BY last_term';
    const blocks = await sql.all<Block>(text, id);
    return {
      id,
      tombstones: [...tombstones],
      blocks: blocks.map(({ last, terms, lists }) => ({ last, terms: encoded(terms), lists: encoded(lists) })),
    };
  });
  const { ranks, anchorHashes } = await index.staticRanks();
  return {
    segments: await Promise.all(segments),
    state: await index.state(),
    entries: (await index.entriesSince(0)).entries,
    ranks: [...ranks],
    anchorHashes: [...anchorHashes],
  };
}

function blocksIn({ segments }: Snapshot): Blocks {
  const deletions = deletionsIn(segments);
  /** Those that may have a term in one of the ranges. */
  const within = (ranges: [from: string, to: string][]) =>
    segments.flatMap(({ id, blocks }) =>
      blocks
        .filter(({ last }, at) => ranges.some(([from, to]) => last >= from && (blocks[at - 1]?.last ?? '') < to))
        .map(({ terms, lists }) => ({
          segment: id,
          terms: Buffer.from(terms, 'base64'),
          lists: Buffer.from(lists, 'base64'),
        })),
    );
  const holding = (terms: string[]) => within(terms.map(sortable).map((term) => [term, term]));
  return {
    withLists: async (terms) => ({ blocks: holding(terms), deletions }),
    holding: async (terms) => holding(terms),
    between: async (from, to) => within([[sortable(from), sortable(to)]]),
  };
}

/** Answers from the snapshot, until its state is asked for and it is no longer `isCurrent`. */
export function withSnapshot(index: SearchIndex, snapshot: Snapshot, isCurrent: () => boolean): SearchIndex {
  const { state, entries, ranks, anchorHashes } = snapshot;
  let source: SearchIndex = {
    ...index,
    ...lookupIn(blocksIn(snapshot)),
    state: async () => state,
    entriesSince: async (version) => (version === 0 ? { entries, removed: [] } : index.entriesSince(version)),
    staticRanks: async () => ({ ranks: Float32Array.from(ranks), anchorHashes: Uint32Array.from(anchorHashes) }),
  };
  return {
    ...index,
    state() {
      if (source !== index && !isCurrent()) source = index;
      return source.state();
    },
    entriesSince: (version) => source.entriesSince(version),
    staticRanks: () => source.staticRanks(),
    postings: (terms) => source.postings(terms),
    wordsFrom: (prefix, limit) => source.wordsFrom(prefix, limit),
    wordsAmong: (words) => source.wordsAmong(words),
  };
}
