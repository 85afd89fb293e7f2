// Numbers each distinct term. A term is looked up by its two halves, since joining them for a `Map` takes five times as long.
import { doubled } from '../../base/numbers.ts';

/** Chosen afresh, so that no page can be written whose terms all want one slot. */
const [SEED, FACTOR] = [(Math.random() * 2 ** 32) | 0, 0x9e3779b1 | 0];

export class TermTable {
  size = 0;
  /** The terms' UTF-16 units, one after another, and where each begins. */
  #units = new Uint16Array(8192);
  #starts = new Uint32Array(1024);
  /** In pairs: a term's hash, and its place plus one. */
  #slots = new Int32Array(4096);

  /** A new term's place is the `size` before it came. */
  placeOf(head: string, tail: string): number {
    const start = this.#starts[this.size] as number;
    const end = start + head.length + tail.length;
    while (end > this.#units.length) this.#units = doubled(this.#units);
    const hash = this.#copy(tail, start + head.length, this.#copy(head, start, SEED));
    const slots = this.#slots;
    let slot = slotFor(hash, slots);
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & (slots.length - 1)) {
      const place = (slots[slot + 1] as number) - 1;
      if (slots[slot] === hash && this.#isSame(place, start, end)) return place;
    }
    slots[slot] = hash;
    slots[slot + 1] = ++this.size;
    if (this.size === this.#starts.length) this.#starts = doubled(this.#starts);
    this.#starts[this.size] = end;
    if (4 * this.size > slots.length) this.#grow();
    return this.size - 1;
  }

  /** By place. */
  terms(): string[] {
    const starts = this.#starts;
    const text = Buffer.from(this.#units.buffer).toString('utf16le', 0, 2 * (starts[this.size] as number));
    return Array.from({ length: this.size }, (_, place) => text.slice(starts[place], starts[place + 1]));
  }

  /** Gives the hash so far. */
  #copy(text: string, start: number, seed: number): number {
    const units = this.#units;
    let hash = seed;
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      units[start + at] = unit;
      hash = Math.imul(hash ^ unit, FACTOR);
      hash ^= hash >>> 15;
    }
    return hash;
  }

  #isSame(place: number, start: number, end: number): boolean {
    const units = this.#units;
    let own = this.#starts[place] as number;
    if ((this.#starts[place + 1] as number) - own !== end - start) return false;
    for (let at = start; at < end; at++) if (units[own++] !== units[at]) return false;
    return true;
  }

  #grow(): void {
    const earlier = this.#slots;
    const slots = new Int32Array(4 * earlier.length);
    for (let from = 0; from < earlier.length; from += 2) {
      if (earlier[from + 1] === 0) continue;
      let slot = slotFor(earlier[from] as number, slots);
      while (slots[slot + 1] !== 0) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = earlier[from] as number;
      slots[slot + 1] = earlier[from + 1] as number;
    }
    this.#slots = slots;
  }
}

const slotFor = (hash: number, slots: Int32Array) => (hash << 1) & (slots.length - 1);
