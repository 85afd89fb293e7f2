import { ownerOf } from '../../core/search-index.ts';

/** One byte for each page id, which is 1 for the pages in the set. */
export type PageSet = Uint8Array;

export function setOf(ids: Iterable<number>, size: number): PageSet {
  const set = new Uint8Array(size);
  for (const id of ids) set[id] = 1;
  return set;
}

export function setOfPostings(lists: Uint32Array[], size: number): PageSet {
  const set = new Uint8Array(size);
  for (const postings of lists) for (let at = 0; at < postings.length; at++) set[ownerOf(postings[at] as number)] = 1;
  return set;
}

/** A set's length is a multiple of 4, so that it can be read four pages at a time. */
const inFours = (set: PageSet) => new Int32Array(set.buffer);

export function combined(sets: PageSet[], needsAll: boolean, size: number): PageSet {
  const [first = new Uint8Array(size), ...others] = new Set(sets);
  if (others.length === 0) return first;
  const found = first.slice();
  const fours = inFours(found);
  for (const other of others.map(inFours)) {
    if (needsAll) for (let at = 0; at < fours.length; at++) (fours[at] as number) &= other[at] as number;
    else for (let at = 0; at < fours.length; at++) (fours[at] as number) |= other[at] as number;
  }
  return found;
}

export function complement(set: PageSet): PageSet {
  const found = set.slice();
  const fours = inFours(found);
  for (let at = 0; at < fours.length; at++) (fours[at] as number) ^= 0x01010101;
  return found;
}

let room = new Float64Array(0);

/** A zero for each page. The next call overwrites them, since fresh memory takes longer than most searches. */
export function zerosFor(size: number): Float64Array {
  if (room.length < size) room = new Float64Array(size);
  return room.subarray(0, size).fill(0);
}

/** The pages whose sets weigh more than `bar` together. */
export function weighingOver(bar: number, sets: PageSet[], weights: number[]): PageSet {
  const sums = zerosFor(sets[0]?.length ?? 0);
  const found = new Uint8Array(sums.length);
  for (const [at, set] of sets.entries()) {
    const weight = weights[at] as number;
    const fours = inFours(set);
    for (let four = 0; four < fours.length; four++) {
      if (fours[four] === 0) continue;
      for (let id = 4 * four; id < 4 * four + 4; id++) (sums[id] as number) += weight * (set[id] as number);
    }
  }
  for (let id = 0; id < sums.length; id++) found[id] = Number((sums[id] as number) > bar);
  return found;
}

export function sizeOf(set: PageSet): number {
  let count = 0;
  const fours = inFours(set);
  // The product's top byte is the sum of the four.
  for (let at = 0; at < fours.length; at++) count += Math.imul(fours[at] as number, 0x01010101) >>> 24;
  return count;
}

export function idsIn(set: PageSet): Uint32Array {
  const size = sizeOf(set);
  const ids = new Uint32Array(size + 1);
  let count = 0;
  const fours = inFours(set);
  for (let four = 0; count < size; four++) {
    if (fours[four] === 0) continue;
    // Each is written, and the next overwrites one that is not in the set. A branch here would be guessed wrongly.
    for (let id = 4 * four; id < 4 * four + 4; id++) {
      ids[count] = id;
      count += set[id] as number;
    }
  }
  return ids.subarray(0, size);
}
