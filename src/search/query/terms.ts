// A query's tokens to the terms that they are filed under, and the pages that have them.
import { IMPACTS } from '../../core/search-index.ts';
import { pairTerm, wordTerm } from '../analysis/terms.ts';
import { formIn, type Token } from '../analysis/tokens.ts';
import { IMPACT_LEVELS } from '../indexing/impacts.ts';
import { TERM_WEIGHTS } from '../ranking/weights.ts';
import type { View } from '../view.ts';
import { type PageSet, setOfRows } from './page-set.ts';
import { spellingOf } from './units.ts';

const IS_TITLE = IMPACT_LEVELS.map(({ field }) => field === 'title');

/** A query has no language, so a word stands for its stem in each language of the index. */
export function termOf({ form }: Token, { languages }: View): string {
  const others = languages
    .map((language) => formIn(language, form))
    .flatMap(({ term, accentedTerm }) => [term, accentedTerm ?? term]);
  return [...new Set([form.term, ...others])].join(' ');
}

export const hashesOf = (tokens: Token[], language: string): number[] =>
  tokens.map(({ form }) => formIn(language, form).hash);

export function placesOf(hashes: number[], termVector: Uint16Array, most = Infinity): number[] {
  const places: number[] = [];
  const first = hashes[0] as number;
  for (let at = termVector.indexOf(first); at >= 0; at = termVector.indexOf(first, at + 1)) {
    let same = 1;
    while (same < hashes.length && termVector[at + same] === hashes[same]) same++;
    if (same === hashes.length && places.push(at) === most) break;
  }
  return places;
}

export const pairsOf = (tokens: Token[]): string[] =>
  tokens.flatMap((token, at) => (at > 0 && token.isJoined ? [pairTerm(tokens[at - 1] as Token, token)] : []));

/** The terms that score for one spelling of a unit, with their weights. */
export function termsOf(tokens: Token[], view: View): [term: string, weight: number][] {
  const pairs = pairsOf(tokens);
  const spaced = tokens.filter(({ form }) => form.script === 'spaced').map((token) => termOf(token, view));
  const isChinese = tokens.every(({ form }) => form.script === 'han');
  const weighted = (terms: string[], weight: number) => terms.map((term): [string, number] => [term, weight]);
  if (isChinese) return [[wordTerm(spellingOf(tokens)), TERM_WEIGHTS.word], ...weighted(pairs, TERM_WEIGHTS.pair)];
  return [...weighted(spaced, pairs.length > 0 ? TERM_WEIGHTS.part : 1), ...weighted(pairs, 1)];
}

export async function withAnyTerm(terms: string[], titleOnly: boolean, view: View): Promise<PageSet> {
  const lists = await Promise.all(terms.map(view.postings));
  return setOfRows(titleOnly ? lists.map((rows) => rows.filter((row) => IS_TITLE[row % IMPACTS])) : lists, view.size);
}

export const withTerm = (term: string, titleOnly: boolean, view: View): Promise<PageSet> =>
  withAnyTerm([term], titleOnly, view);
