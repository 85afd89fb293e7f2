// Phrases and NEAR. The index finds the pages with all the words, and their term vectors show the order.
import { setImmediate as breathe } from 'node:timers/promises';
import type { Token } from '../analysis/tokens.ts';
import type { View } from '../view.ts';
import { idsIn, inAll, type PageSet, setOf } from './page-set.ts';
import { hashesOf, pairsOf, placesOf, termOf, withTerm } from './terms.ts';

const READ_AT_ONCE = { pages: 2000, terms: 4_000_000 };

/** Phrases that stand within `distance` terms of each other. A single phrase need only stand somewhere. */
export interface PhraseQuery {
  phrases: Token[][];
  distance: number;
  titleOnly: boolean;
}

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

/** Pairs of characters narrow the search, but would tell the order where that is secret. */
function termsToHave(tokens: Token[], view: View): string[] {
  const characters = view.unordered
    ? []
    : tokens.map((token) => (token.form.script === 'spaced' ? { ...token, isJoined: false } : token));
  const isInPair = (at: number) => characters[at + 1]?.isJoined || (at > 0 && characters[at]?.isJoined);
  return [...tokens.filter((_, at) => !isInPair(at)).map((token) => termOf(token, view)), ...pairsOf(characters)];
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

async function find({ phrases, distance, titleOnly }: PhraseQuery, view: View): Promise<Uint32Array> {
  const terms = [...new Set(phrases.flatMap((tokens) => termsToHave(tokens, view)))];
  const sets = await Promise.all(terms.map((term) => withTerm(term, titleOnly, view)));
  const candidates = idsIn(inAll([view.live, ...sets], view.size));
  if (phrases.flat().length === 1) return candidates;

  const hashes = new Map(
    ['', ...view.languages].map((code) => [code, phrases.map((tokens) => hashesOf(tokens, code))]),
  );
  // The database looks for a phrase faster than it hands a page's terms over.
  const [first] = hashes.get('') as number[][];
  const holding = view.languages.length === 0 && !view.unordered ? Uint16Array.from(first ?? []) : undefined;
  const found: number[] = [];
  for (const batch of batchesOf(candidates, view)) {
    for (const { id, termVector } of await view.index.termVectors(batch, holding)) {
      const { titleLength = 0, length = 0 } = view.entries[id] ?? {};
      const isIn = (from: number, to: number) =>
        areNear(hashes.get(view.languageOf(id)) ?? [], distance, termVector.subarray(from, to));
      if (isIn(0, titleLength) || (!titleOnly && (view.unordered?.[id] || isIn(titleLength, length)))) found.push(id);
    }
    if (candidates.length > batch.length) await breathe();
  }
  return Uint32Array.from(found);
}

export async function withPhrases(query: PhraseQuery, view: View): Promise<PageSet> {
  const words = query.phrases.map((tokens) => tokens.map(({ form }) => form.accented ?? form.word));
  return setOf(await view.cached(JSON.stringify({ ...query, phrases: words }), () => find(query, view)), view.size);
}
