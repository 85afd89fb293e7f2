const MAX_LENGTH = 128;

/**
 * Remembers what stretches of markup mean, and finds them again where they stand, with no string made. A site writes the
 * same few hundred tags over and over. Each hash has one slot, so the size is fixed.
 */
export class Spellings<Meaning> {
  readonly #meanings: (Meaning | undefined)[];
  readonly #lengths: Uint8Array;
  readonly #codes: Uint16Array;
  /** For each slot, the hash that was last looked for in vain. */
  readonly #missed: Int32Array;
  #slot = 0;
  /** The last `find` has failed before, so what it looked for is worth keeping. */
  recurs = false;

  /** `slots` is a power of two. */
  constructor(slots: number) {
    this.#meanings = Array.from({ length: slots }, () => undefined);
    this.#lengths = new Uint8Array(slots);
    this.#codes = new Uint16Array(slots * MAX_LENGTH);
    this.#missed = new Int32Array(slots);
  }

  find(codes: Uint16Array, from: number, to: number): Meaning | undefined {
    this.recurs = false;
    if (to - from > MAX_LENGTH) return undefined;
    let hash = 0;
    for (let at = from; at < to; at++) hash = (Math.imul(hash, 31) + (codes[at] as number)) | 0;
    const slot = (Math.imul(hash, 0x9e3779b1) >>> 16) & (this.#lengths.length - 1);
    if (this.#lengths[slot] === to - from) {
      const kept = this.#codes;
      let at = from;
      for (let own = slot * MAX_LENGTH; at < to && kept[own] === codes[at]; own++) at++;
      if (at === to) return this.#meanings[slot];
    }
    this.recurs = this.#missed[slot] === hash;
    this.#missed[slot] = hash;
    this.#slot = slot;
    return undefined;
  }

  /** Keeps what the last `find` looked for. The meaning must hold no slice of the page, which would keep all of it alive. */
  keep(codes: Uint16Array, from: number, to: number, meaning: Meaning): void {
    this.#meanings[this.#slot] = meaning;
    this.#lengths[this.#slot] = to - from;
    this.#codes.set(codes.subarray(from, to), this.#slot * MAX_LENGTH);
  }
}
