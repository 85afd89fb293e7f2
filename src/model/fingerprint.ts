/** With fewer words than this, a page is a copy only of one with the same text and link targets. */
export const SHORT_PAGE_WORDS = 50;
export const SKETCH_SIZE = 256;

/** How far a near copy may differ, on either side: a share of its words, up to a number. */
const NEAR = { share: 0.02, most: 10 };
/** The same for a page that names the other as its canonical address. */
const DECLARED = { share: 0.1, most: 50 };

/** What a store keeps of a page, to know its copies by. */
export interface Print {
  /** Those outside links, so that a large menu does not make the rest look like a trifle. */
  words: number;
  /** A digest of the heading, and of whatever else a copy must have exactly. */
  kind: number;
  /** The first is the same for exact copies. Near copies are likely to share one of the others. */
  keys: number[];
  /** The count of words in each of some buckets, so that two sketches differ by the words that differ. */
  sketch: Uint8Array;
}

export interface Fingerprint extends Print {
  /** Each line's hash, less its dates, numbers and the words of the page's own address. */
  lines: Uint32Array;
  /** A hash for each different figure, with the line that it stands in. */
  figures: Uint32Array;
}

/** About how many words one has that the other lacks, whichever is more. */
export function wordsApart(a: Print, b: Print): number {
  let [onlyA, onlyB] = [0, 0];
  a.sketch.forEach((count, bucket) => {
    // Counts wrap around, so the difference is read as a signed byte.
    const difference = ((count - (b.sketch[bucket] ?? 0)) << 24) >> 24;
    if (difference > 0) onlyA += difference;
    else onlyB -= difference;
  });
  return Math.max(onlyA, onlyB);
}

export function isCopy(a: Print, b: Print, { declared = false } = {}): boolean {
  if (a.keys[0] === b.keys[0]) return true;
  const words = Math.min(a.words, b.words);
  if (words < SHORT_PAGE_WORDS || a.kind !== b.kind) return false;
  const { share, most } = declared ? DECLARED : NEAR;
  return wordsApart(a, b) <= Math.min(words * share, most);
}
