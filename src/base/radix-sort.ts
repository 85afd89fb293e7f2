import { codesOf } from './codes.ts';

/** Below this many strings, comparing them is quicker. */
const FEW = 12;
const BUCKETS = 257;

/** Each method works on the strings `from` one of `places` `to` another, which are alike in their first `depth` units. */
class Sorter {
  readonly places: Uint32Array;
  /** Ranges that are yet to be sorted, each with its depth. */
  readonly work: number[] = [];
  readonly #codes: Uint16Array;
  readonly #starts: Uint32Array;
  readonly #spare: Uint32Array;
  readonly #units: Uint32Array;
  readonly #ends = new Uint32Array(BUCKETS + 1);
  #lowest = 0;
  #highest = 0;

  constructor(strings: string[]) {
    const { length } = strings;
    const [places, starts] = [new Uint32Array(length), new Uint32Array(length + 1)];
    for (let at = 0; at < length; at++) {
      places[at] = at;
      starts[at + 1] = (starts[at] as number) + (strings[at] as string).length;
    }
    this.places = places;
    this.#starts = starts;
    this.#codes = codesOf(strings.join(''));
    this.#spare = new Uint32Array(length);
    this.#units = new Uint32Array(length);
  }

  sort(from: number, to: number, depth: number): void {
    if (to - from <= FEW) this.#insert(from, to, depth);
    else if (this.#readUnits(from, to, depth)) this.#distribute(from, to, depth);
  }

  /** A unit plus one, or nothing past a string's end. */
  #unitOf(place: number, depth: number): number {
    const at = (this.#starts[place] as number) + depth;
    return at < (this.#starts[place + 1] as number) ? (this.#codes[at] as number) + 1 : 0;
  }

  #isAfter(one: number, other: number, depth: number): boolean {
    for (let at = depth; ; at++) {
      const unit = this.#unitOf(one, at);
      const difference = unit - this.#unitOf(other, at);
      if (difference !== 0 || unit === 0) return difference > 0;
    }
  }

  #insert(from: number, to: number, depth: number): void {
    const { places } = this;
    for (let next = from + 1; next < to; next++) {
      const place = places[next] as number;
      let at = next;
      for (; at > from && this.#isAfter(places[at - 1] as number, place, depth); at--)
        places[at] = places[at - 1] as number;
      places[at] = place;
    }
  }

  /** False if all the strings have ended. */
  #readUnits(from: number, to: number, depth: number): boolean {
    let lowest = 0x10000;
    let highest = 0;
    for (let at = from; at < to; at++) {
      const unit = this.#unitOf(this.places[at] as number, depth);
      this.#units[at] = unit;
      if (unit < lowest) lowest = unit;
      if (unit > highest) highest = unit;
    }
    this.#lowest = lowest;
    this.#highest = highest;
    return highest > 0;
  }

  #distribute(from: number, to: number, depth: number): void {
    const { places } = this;
    const units = this.#units;
    const ends = this.#ends;
    const spare = this.#spare;
    const lowest = this.#lowest;
    const shift = this.#highest - lowest < BUCKETS ? 0 : 8;
    const buckets = ((this.#highest - lowest) >> shift) + 1;
    ends.fill(0, 0, buckets + 1)[0] = from;
    for (let at = from; at < to; at++) (ends[(((units[at] as number) - lowest) >> shift) + 1] as number)++;
    for (let bucket = 0; bucket < buckets; bucket++) {
      const start = ends[bucket] as number;
      const count = ends[bucket + 1] as number;
      ends[bucket + 1] = start + count;
      if (count > 1) this.work.push(start, start + count, shift ? depth : depth + 1);
    }
    for (let at = from; at < to; at++)
      spare[(ends[((units[at] as number) - lowest) >> shift] as number)++] = places[at] as number;
    places.set(spare.subarray(from, to), from);
  }
}

/**
 * The places of strings in the order that `sort` would give the strings, in a fraction of its time. It is a radix sort
 * from the front, by the high and then the low byte of each UTF-16 unit.
 */
export function sortedPlaces(strings: string[]): Uint32Array {
  const sorter = new Sorter(strings);
  const { work } = sorter;
  for (work.push(0, strings.length, 0); work.length > 0; ) {
    const depth = work.pop() as number;
    const to = work.pop() as number;
    sorter.sort(work.pop() as number, to, depth);
  }
  return sorter.places;
}
