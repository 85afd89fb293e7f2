/** One byte for each page id, which is 1 for the pages in the set. */
export type PageSet = Uint8Array;

export function setOf(ids: Iterable<number>, size: number): PageSet {
  const set = new Uint8Array(size);
  for (const id of ids) set[id] = 1;
  return set;
}

/** The pages that are in at least so many of the sets. */
export function inAtLeast(least: number, sets: PageSet[], size: number): PageSet {
  if (sets.length === 1 && least === 1) return sets[0] as PageSet;
  const counts = new Uint16Array(size);
  for (const set of sets) for (let id = 0; id < size; id++) counts[id] = (counts[id] as number) + (set[id] as number);
  const found = new Uint8Array(size);
  for (let id = 0; id < size; id++) found[id] = (counts[id] as number) >= least ? 1 : 0;
  return found;
}

export const inAll = (sets: PageSet[], size: number): PageSet => inAtLeast(sets.length, sets, size);

/** The pages whose sets weigh more than `bar` together. */
export function weighingOver(bar: number, sets: PageSet[], weights: number[]): PageSet {
  const sums = new Float32Array(sets[0]?.length ?? 0);
  for (const [at, set] of sets.entries()) {
    const weight = weights[at] as number;
    for (let id = 0; id < sums.length; id++) sums[id] = (sums[id] as number) + weight * (set[id] as number);
  }
  const found = new Uint8Array(sums.length);
  for (let id = 0; id < sums.length; id++) found[id] = (sums[id] as number) > bar ? 1 : 0;
  return found;
}

export function sizeOf(set: PageSet): number {
  let count = 0;
  for (let id = 0; id < set.length; id++) count += set[id] as number;
  return count;
}

export function idsIn(set: PageSet): Uint32Array {
  const ids = new Uint32Array(set.length);
  let count = 0;
  for (let id = 0; id < set.length; id++) if (set[id]) ids[count++] = id;
  return ids.subarray(0, count);
}
