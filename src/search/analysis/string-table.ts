// Numbers each distinct string. One is looked up where it stands in a text, or by its two halves, since making it for a
// `Map` takes five times as long.
import { doubled } from '../../base/numbers.ts';

/** Chosen afresh, so that no page can be written whose strings all want one slot. */
const [SEED, FACTOR] = [(Math.random() * 2 ** 32) | 0, 0x9e3779b1 | 0];

let joined = new Uint16Array(1024);

function copy(text: string, start: number, end: number): void {
  const units = joined;
  for (let at = start; at < end; at++) units[at] = String.prototype.charCodeAt.call(text, at - start);
}

export class StringTable {
  size = 0;
  /** The strings' UTF-16 units, one after another, and where each begins. */
  #units = new Uint16Array(8192);
  #starts = new Uint32Array(1024);
  /** In pairs: a string's hash, and its place plus one. */
  #slots = new Int32Array(4096);

  /** A new string's place is the `size` before it came. */
  placeAt(codes: Uint16Array, start: number, end: number): number {
    let hash = SEED;
    for (let at = start; at < end; at++) {
      hash = Math.imul(hash ^ (codes[at] as number), FACTOR);
      hash ^= hash >>> 15;
    }
    const slots = this.#slots;
    let slot = slotFor(hash, slots);
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & (slots.length - 1)) {
      const place = (slots[slot + 1] as number) - 1;
      if (slots[slot] === hash && this.#isSame(place, codes, start, end)) return place;
    }
    slots[slot] = hash;
    slots[slot + 1] = this.size + 1;
    return this.#add(codes, start, end);
  }

  placeOf(head: string, tail: string): number {
    const { length } = head;
    const end = length + tail.length;
    while (end > joined.length) joined = doubled(joined);
    copy(head, 0, length);
    copy(tail, length, end);
    return this.placeAt(joined, 0, end);
  }

  /** By place. */
  strings(): string[] {
    const starts = this.#starts;
    const text = Buffer.from(this.#units.buffer).toString('utf16le', 0, 2 * (starts[this.size] as number));
    return Array.from({ length: this.size }, (_, place) => text.slice(starts[place], starts[place + 1]));
  }

  #add(codes: Uint16Array, start: number, end: number): number {
    let own = this.#starts[this.size++] as number;
    while (own + end - start > this.#units.length) this.#units = doubled(this.#units);
    const units = this.#units;
    for (let at = start; at < end; at++) units[own++] = codes[at] as number;
    if (this.size === this.#starts.length) this.#starts = doubled(this.#starts);
    this.#starts[this.size] = own;
    if (4 * this.size > this.#slots.length) this.#grow();
    return this.size - 1;
  }

  #isSame(place: number, codes: Uint16Array, start: number, end: number): boolean {
    const units = this.#units;
    let own = this.#starts[place] as number;
    if ((this.#starts[place + 1] as number) - own !== end - start) return false;
    for (let at = start; at < end; at++) if (units[own++] !== codes[at]) return false;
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
