// Merges the newest segments into one, which drops the postings that tombstones cover and keeps searches to few reads.
import type { Sql } from '../../sql.ts';
import { type Block, BlockWriter, ListReader, TermReader } from './blocks.ts';
import { PostingList } from './posting-list.ts';
import { deletionsIn, insertBlocks, insertSegment, readSegments, type Segment, segmentId } from './segments.ts';

/** A segment is merged with all that follow it, once they are so many times its size together. */
const RATIOS = { growing: 6, settled: 0.25 };
const BLOCKS_AT_ONCE = 200;

/** Goes through a segment's terms, and deletes the blocks that it has read, so that their room is used again. */
class Cursor {
  readonly segment: number;
  terms = new TermReader(new Uint8Array());
  lists: ListReader | undefined;
  #blocks: Omit<Block, 'last'>[] = [];
  /** The last term that has been read. Without it, PostgreSQL would step over all the deleted blocks each time. */
  #after = '';

  constructor(segment: number) {
    this.segment = segment;
  }

  /** False if it must `refill` first. */
  next(): boolean {
    if (this.terms.next()) return true;
    const block = this.#blocks.pop();
    if (!block) return false;
    this.terms = new TermReader(block.terms);
    this.lists = new ListReader(block.lists);
    return this.next();
  }

  /** Moves to the next term, if there is one. */
  async refill(sql: Sql): Promise<boolean> {
    const rows = await sql.all<Block>(
      `SELECT last_term AS last, terms, lists FROM blocks WHERE segment = ? AND last_term > ?
        ORDER BY last_term LIMIT ${BLOCKS_AT_ONCE}`,
      this.segment,
      this.#after,
    );
    const last = rows.at(-1)?.last;
    if (last === undefined) return false;
    await sql.run(
      'DELETE FROM blocks WHERE segment = ? AND last_term > ? AND last_term <= ?',
      this.segment,
      this.#after,
      last,
    );
    this.#after = last;
    this.#blocks = rows.reverse();
    return this.next();
  }
}

/** Writes terms until some cursors must refill, and gives those. */
function mergeTerms(cursors: Cursor[], deletions: Float64Array, writer: BlockWriter): Cursor[] {
  const list = new PostingList();
  const spent: Cursor[] = [];
  while (spent.length === 0) {
    let { term } = (cursors[0] as Cursor).terms;
    for (const { terms } of cursors) if (terms.term < term) term = terms.term;
    let wordCount = 0;
    list.length = 0;
    for (const cursor of cursors) {
      if (cursor.terms.term !== term) continue;
      const lists = cursor.lists as ListReader;
      const length = lists.next();
      list.merge(lists.postings, length, cursor.segment, deletions);
      wordCount += cursor.terms.wordCount;
      if (!cursor.next()) spent.push(cursor);
    }
    if (list.length > 0 || wordCount > 0) writer.add(term, wordCount, list.postings, 0, list.length);
  }
  return spent;
}

async function merge(sql: Sql, id: number, segments: Segment[], hasOlder: boolean): Promise<void> {
  const deletions = deletionsIn(segments.slice(1));
  const highestPage = Math.max(...segments.map((segment) => segment.highestPage));
  const writer = new BlockWriter(highestPage);
  const cursors = new Set(segments.map((segment) => new Cursor(segment.id)));
  let bytes = 0;
  for (let spent = [...cursors]; ; spent = mergeTerms([...cursors], deletions, writer)) {
    for (const cursor of spent) if (!(await cursor.refill(sql))) cursors.delete(cursor);
    if (cursors.size === 0) break;
    bytes += await insertBlocks(sql, id, writer.blocks.splice(0));
  }
  writer.flush();
  bytes += await insertBlocks(sql, id, writer.blocks);
  const tombstones = new Set(hasOlder ? segments.flatMap((segment) => [...segment.tombstones]) : []);
  await sql.run('DELETE FROM segments WHERE id >= ?', segments[0]?.id);
  await insertSegment(sql, { id, bytes, highestPage, tombstones: Uint32Array.from(tombstones).sort() });
}

export async function mergeIfDue(sql: Sql, version: number, state: keyof typeof RATIOS): Promise<void> {
  const segments = await readSegments(sql);
  let later = segments.reduce((bytes, segment) => bytes + segment.bytes, 0);
  const first = segments.slice(0, -1).findIndex(({ bytes }) => {
    later -= bytes;
    return later >= RATIOS[state] * bytes;
  });
  if (first >= 0) await merge(sql, segmentId(version, true), segments.slice(first), first > 0);
}
