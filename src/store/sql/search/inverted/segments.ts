// The inverted index is a row of segments, as Lucene's is. Each write adds one, and none is changed.
import { sortedPlaces } from '../../../../base/radix-sort.ts';
import { type Dictionary, IMPACTS, impactOf, ownerOf, type PagePostings } from '../../../../core/search-index.ts';
import type { Sql } from '../../sql.ts';
import { packAscending, unpackAscending } from '../packed.ts';
import { type Block, BlockWriter } from './blocks.ts';
import type { Deletions } from './posting-list.ts';

/** About what the postings under a tombstone take, which merging gives back. */
const TOMBSTONE_BYTES = 300;

export interface Segment {
  /** A later one's is higher. */
  id: number;
  bytes: number;
  highestPage: number;
  tombstones: Uint32Array;
}

/** A write of some version adds a segment, and may then merge. */
export const segmentId = (version: number, isMerged: boolean): number => 2 * version + Number(isMerged);

/** The databases sort text by its code points, and JavaScript by UTF-16. This makes the one order the other. */
export const sortable = (term: string): string =>
  term.replace(/[\ud800-\uffff]/g, (unit) => String.fromCodePoint(0x10000 + unit.charCodeAt(0)));

/** The oldest first. */
export async function readSegments(sql: Sql): Promise<Segment[]> {
  const rows = await sql.all<Omit<Segment, 'tombstones'> & { tombstones: Uint8Array | null }>(
    'SELECT id, bytes, highest_page AS highestPage, tombstones FROM segments ORDER BY id',
  );
  return rows.map((row) => ({ ...row, tombstones: unpackAscending(row.tombstones) }));
}

export function deletionsIn(segments: { id: number; tombstones: Uint32Array | number[] }[]): Deletions {
  const highest = segments.reduce((most, { tombstones }) => Math.max(most, tombstones.at(-1) ?? -1), -1);
  const deletions = new Float64Array(highest + 1);
  for (const { id, tombstones } of segments) for (const tombstone of tombstones) deletions[tombstone] = id;
  return deletions;
}

/** Gives their size. */
export async function insertBlocks(sql: Sql, segment: number, blocks: Block[]): Promise<number> {
  await sql.insert(
    'blocks',
    blocks.map(({ last, terms, lists }) => ({ segment, last_term: sortable(last), terms, lists })),
  );
  return blocks.reduce((bytes, { terms, lists }) => bytes + terms.length + lists.length, 0);
}

export const insertSegment = (sql: Sql, { id, bytes, highestPage, tombstones }: Segment): Promise<void> =>
  sql.insert('segments', [
    {
      id,
      bytes: bytes + TOMBSTONE_BYTES * tombstones.length,
      highest_page: highestPage,
      tombstones: packAscending(tombstones),
    },
  ]);

function countEach(postings: Uint32Array, counts: Uint32Array): void {
  for (let at = 0; at < postings.length; at++) (counts[ownerOf(postings[at] as number) + 1] as number)++;
}

function placeEach({ id, postings }: PagePostings, all: Uint32Array, ends: Uint32Array): void {
  const first = id * IMPACTS;
  for (let at = 0; at < postings.length; at++) {
    const posting = postings[at] as number;
    all[(ends[ownerOf(posting)] as number)++] = first + impactOf(posting);
  }
}

/** A counting sort. Each term's postings end at its place in `ends`, and begin where those of the term before end. */
function inverted(pages: PagePostings[], termCount: number): { postings: Uint32Array; ends: Uint32Array } {
  const ends = new Uint32Array(termCount + 1);
  for (const { postings } of pages) countEach(postings, ends);
  for (let term = 0; term < termCount; term++) (ends[term + 1] as number) += ends[term] as number;
  const all = new Uint32Array(ends[termCount] as number);
  for (const page of pages) placeEach(page, all, ends);
  return { postings: all, ends };
}

export async function addSegment(
  sql: Sql,
  version: number,
  { terms, wordCounts }: Dictionary,
  pages: PagePostings[],
  tombstones: number[],
): Promise<void> {
  const inOrder = pages.toSorted((a, b) => a.id - b.id);
  const { postings, ends } = inverted(inOrder, terms.length);
  const highestPage = inOrder.at(-1)?.id ?? 0;
  const writer = new BlockWriter(highestPage);
  sortedPlaces(terms).forEach((term) => {
    const from = term > 0 ? (ends[term - 1] as number) : 0;
    const to = ends[term] as number;
    const wordCount = wordCounts[term] as number;
    if (to > from || wordCount > 0) writer.add(terms[term] as string, wordCount, postings, from, to);
  });
  writer.flush();
  if (writer.blocks.length + tombstones.length === 0) return;
  const id = segmentId(version, false);
  const bytes = await insertBlocks(sql, id, writer.blocks);
  await insertSegment(sql, { id, bytes, highestPage, tombstones: Uint32Array.from(tombstones).sort() });
}
