// Rewards pages on which a query's neighbouring words stand as they do in the query, or near each other.
import type { Wishes } from '../query/match.ts';
import type { View } from '../view.ts';
import { normOf, rarity, saturated } from './bm25.ts';
import { CLOSE_READING } from './weights.ts';

/** Words further apart than this many tokens have nothing to do with each other. */
const REACH = 100;

export function placesOf(hashes: number[], trail: Uint16Array): number[] {
  const places: number[] = [];
  const first = hashes[0] as number;
  for (let at = trail.indexOf(first); at >= 0; at = trail.indexOf(first, at + 1)) {
    if (hashes.every((hash, offset) => trail[at + offset] === hash)) places.push(at);
  }
  return places;
}

interface Placed {
  places: number[];
  length: number;
}

/** Each place of the one counts by how close the nearest place of the other is. */
function closeness(one: Placed, other: Placed): number {
  let sum = 0;
  let next = 0;
  for (const place of one.places) {
    while ((other.places[next] ?? Infinity) <= place) next++;
    const after = (other.places[next] ?? Infinity) - place - one.length;
    const before = place - (other.places[next - 1] ?? -Infinity) - other.length;
    const gap = Math.min(after < 0 ? Infinity : after, before < 0 ? Infinity : before);
    if (gap < REACH) sum += 1 / (1 + gap);
  }
  return sum;
}

export function nearnessOf(id: number, trail: Uint16Array, { texts }: Wishes, view: View) {
  const norm = normOf(view.lengths[id] as number);
  const found = { phrase: 0, nearness: 0 };
  for (const units of texts.filter(({ length }) => length > 1)) {
    const placed = units.map(({ tokens, at, pages }) => {
      const hashes = tokens.map(({ form }) => form.hash);
      return { at, pages, length: hashes.length, places: placesOf(hashes, trail) };
    });
    placed.reduce((first, second) => {
      const weight = rarity(Math.max(first.pages, second.pages), view);
      const seconds = new Set(second.places);
      const together = first.places.filter((place) => seconds.has(place + second.at - first.at)).length;
      found.phrase += CLOSE_READING.phrase * weight * saturated(together, norm);
      found.nearness += CLOSE_READING.nearness * weight * saturated(closeness(first, second), norm);
      return second;
    });
  }
  return found;
}
