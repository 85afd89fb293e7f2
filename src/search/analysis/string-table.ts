// Numbers each distinct string. One is looked up where it stands in a text, or by its two halves, since making it for a
// `Map` takes five times as long.
import { doubled } from '../../base/numbers.ts';

/** Chosen afresh, so that no page can be written whose strings all want one slot. */
const SALTS = new Int32Array(3).map(() => (Math.random() * 2 ** 32) | 1);

let joined = new Uint16Array(1024);

function copy(text: string, start: number, end: number): void {
  const units = joined;
  for (let at = start; at < end; at++) units[at] = String.prototype.charCodeAt.call(text, at - start);
}

function hashOf(codes: Uint16Array, start: number, end: number): number {
  let hash = SALTS[2] as number;
  for (let at = start; at < end; at++) {
    hash = Math.imul(hash ^ (codes[at] as number), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

export class StringTable {
  size = 0;
  /** The strings' UTF-16 units, one after another, and where each begins. */
  #units = new Uint16Array(8192);
  #starts = new Uint32Array(1024);
  /**
   * In threes: a key of two numbers, and a place plus one. A single character, or up to eight of ASCII, is its own key,
   * with its length in the top four bits, and so is found in one look into memory. Any other string's is its hash.
   */
  #slots = new Int32Array(3 << 11);
  #bits = 11;

  /** A new string's place is the `size` before it came. */
  placeAt(codes: Uint16Array, start: number, end: number): number {
    let low = 0;
    let high = 0;
    let all = end - start > 8 ? 0x80 : 0;
    for (let at = start; at < end && all < 0x80; at++) {
      const code = codes[at] as number;
      high = (high << 7) | (low >>> 21);
      low = ((low << 7) & 0xfffffff) | code;
      all |= code;
    }
    const isOwnKey = all < 0x80 || end - start === 1;
    if (!isOwnKey) low = hashOf(codes, start, end);
    high = isOwnKey ? high | ((end - start) << 28) : 0xf << 28;

    const slots = this.#slots;
    let slot = this.#slotFor(low, high);
    for (; slots[slot + 2] !== 0; slot = slot + 3 < slots.length ? slot + 3 : 0) {
      const place = (slots[slot + 2] as number) - 1;
      if (slots[slot] === low && slots[slot + 1] === high && (isOwnKey || this.#isSame(place, codes, start, end)))
        return place;
    }
    slots[slot] = low;
    slots[slot + 1] = high;
    slots[slot + 2] = this.size + 1;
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

  #slotFor(low: number, high: number): number {
    const sum = (Math.imul(low, SALTS[0] as number) + Math.imul(high, SALTS[1] as number)) | 0;
    return 3 * (Math.imul(sum ^ (sum >>> 15), 0x9e3779b1) >>> (32 - this.#bits));
  }

  #add(codes: Uint16Array, start: number, end: number): number {
    let own = this.#starts[this.size++] as number;
    while (own + end - start > this.#units.length) this.#units = doubled(this.#units);
    const units = this.#units;
    for (let at = start; at < end; at++) units[own++] = codes[at] as number;
    if (this.size === this.#starts.length) this.#starts = doubled(this.#starts);
    this.#starts[this.size] = own;
    if (this.size > 0.625 * (1 << this.#bits)) this.#grow();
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
    const slots = new Int32Array(3 << ++this.#bits);
    this.#slots = slots;
    for (let from = 0; from < earlier.length; from += 3) {
      if (earlier[from + 2] === 0) continue;
      let slot = this.#slotFor(earlier[from] as number, earlier[from + 1] as number);
      while (slots[slot + 2] !== 0) slot = slot + 3 < slots.length ? slot + 3 : 0;
      for (let at = 0; at < 3; at++) slots[slot + at] = earlier[from + at] as number;
    }
  }
}
