// Phrases and NEAR. The index finds the pages with all the words, and their term vectors show the order.
import { setImmediate as breathe } from 'node:timers/promises';
import type { PhrasesCondition } from '../query/condition.ts';
import { hashesOf, placesOf } from '../query/terms.ts';
import { idsIn, type PageSet, setOf } from './page-set.ts';
import type { View } from './view.ts';

const READ_AT_ONCE = { pages: 2000, terms: 4_000_000 };

/** At most `distance` terms lie between the end of the first phrase and the start of the last. */
function areNear(phrases: number[][], distance: number, terms: Uint16Array): boolean {
  if (phrases.length === 1) return placesOf(phrases[0] as number[], terms, 1).length > 0;
  const found = phrases.flatMap((hashes, which) =>
    placesOf(hashes, terms).map((at) => ({ at, which, end: at + hashes.length })),
  );
  const ends = phrases.map(() => -Infinity);
  return found
    .sort((a, b) => a.at - b.at)
    .some(({ at, which, end }) => {
      ends[which] = end;
      return at - Math.min(...ends) <= distance;
    });
}

function* batchesOf(ids: Uint32Array, { entries }: View): Generator<number[]> {
  let [batch, terms]: [number[], number] = [[], 0];
  for (const id of ids) {
    terms += entries[id]?.length ?? 0;
    if (batch.push(id) < READ_AT_ONCE.pages && terms < READ_AT_ONCE.terms) continue;
    yield batch;
    [batch, terms] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

async function find(wanted: PhrasesCondition, among: PageSet, view: View): Promise<Uint32Array> {
  const { phrases, distance, titleOnly, hidesOrder } = wanted;
  const candidates = idsIn(among);
  const hashes = new Map(
    ['', ...view.languages].map((code) => [code, phrases.map((tokens) => hashesOf(tokens, code))]),
  );
  // The database looks for a phrase faster than it hands a page's terms over.
  const [first] = hashes.get('') as number[][];
  const holding = view.languages.length === 0 && !hidesOrder ? Uint16Array.from(first ?? []) : undefined;
  const found: number[] = [];
  for (const batch of batchesOf(candidates, view)) {
    for (const { id, termVector } of await view.index.termVectors(batch, holding)) {
      const { titleLength = 0, length = 0, restricted } = view.entries[id] ?? {};
      const isIn = (from: number, to: number) =>
        areNear(hashes.get(view.languageOf(id)) ?? [], distance, termVector.subarray(from, to));
      if (isIn(0, titleLength) || (!titleOnly && ((hidesOrder && restricted) || isIn(titleLength, length))))
        found.push(id);
    }
    if (candidates.length > batch.length) await breathe();
  }
  return Uint32Array.from(found);
}

/** `among` are the pages with all their words. */
export async function withPhrases(wanted: PhrasesCondition, among: PageSet, view: View): Promise<PageSet> {
  const words = wanted.phrases.map((tokens) => tokens.map(({ form }) => form.accented ?? form.word));
  const key = JSON.stringify({ ...wanted, phrases: words });
  return setOf(await view.cached(key, () => find(wanted, among, view)), view.size);
}
