// A query's tokens to the terms that they are filed under, and the pages that have them.
import { pairTerm, wordTerm } from '../analysis/terms.ts';
import { formIn, type Token } from '../analysis/tokens.ts';
import type { Corpus } from '../corpus.ts';
import { TERM_WEIGHTS } from '../ranking/weights.ts';
import { type Condition, inAll, type Phrases, withTerm } from './condition.ts';
import { spellingOf } from './units.ts';

/** A query has no language, so a word stands for its stem in each language of the index. */
export function termOf({ form }: Token, { languages }: Corpus): string {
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
export function termsOf(tokens: Token[], corpus: Corpus): [term: string, weight: number][] {
  const pairs = pairsOf(tokens);
  const spaced = tokens.filter(({ form }) => form.script === 'spaced').map((token) => termOf(token, corpus));
  const isChinese = tokens.every(({ form }) => form.script === 'han');
  const weighted = (terms: string[], weight: number) => terms.map((term): [string, number] => [term, weight]);
  if (isChinese) return [[wordTerm(spellingOf(tokens)), TERM_WEIGHTS.word], ...weighted(pairs, TERM_WEIGHTS.pair)];
  return [...weighted(spaced, pairs.length > 0 ? TERM_WEIGHTS.part : 1), ...weighted(pairs, 1)];
}

/** Pairs of characters narrow the search, but would tell the order where that is secret. */
function termsToHave(tokens: Token[], corpus: Corpus): string[] {
  const characters = corpus.hidesOrder
    ? []
    : tokens.map((token) => (token.form.script === 'spaced' ? { ...token, isJoined: false } : token));
  const isInPair = (at: number) => characters[at + 1]?.isJoined || (at > 0 && characters[at]?.isJoined);
  return [...tokens.filter((_, at) => !isInPair(at)).map((token) => termOf(token, corpus)), ...pairsOf(characters)];
}

export function withPhrases(wanted: Phrases, corpus: Corpus): Condition {
  const terms = new Set(wanted.phrases.flatMap((tokens) => termsToHave(tokens, corpus)));
  const among = inAll(Array.from(terms, (term) => withTerm(term, wanted.titleOnly)));
  return wanted.phrases.flat().length === 1
    ? among
    : { ...wanted, kind: 'phrases', among, hidesOrder: corpus.hidesOrder };
}
