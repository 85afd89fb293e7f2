// Cuts a query's text into its units: the words that a page is expected to have.
import { entryAt, type Lexicon } from '../analysis/lexicon.ts';
import { isStopWord } from '../analysis/stop-words.ts';
import { chineseWords, pairTerm, wordTerm } from '../analysis/terms.ts';
import { type Token, tokensOf } from '../analysis/tokens.ts';
import { TERM_WEIGHTS } from '../ranking/weights.ts';

export interface Unit {
  tokens: Token[];
  /** The place of its first token in the text. */
  at: number;
  /** Present, though perhaps empty, if it is one of the user's own words. */
  synonyms?: Token[][];
}

const KOREAN_PARTICLE = /(?<=[가-힣]{2})(에서|으로|[은는을를의에])$/;

export const spellingOf = (tokens: Token[]): string => tokens.map(({ form }) => form.word).join('');

/** How many tokens each word of one run has. */
function lengthsIn(run: Token[]): number[] {
  const { script } = (run[0] as Token).form;
  const spelling = spellingOf(run);
  if (script === 'han') return chineseWords([spelling]).map((word) => [...word].length);
  const particle = KOREAN_PARTICLE.exec(spelling)?.[0].length;
  return particle ? [run.length - particle, particle] : [run.length];
}

function cut(tokens: Token[], lexicon: Lexicon): Unit[] {
  const units: Unit[] = [];
  for (let at = 0; at < tokens.length; ) {
    const entry = entryAt(lexicon, tokens, at);
    const script = tokens[at]?.form.script;
    let end = at + 1;
    while (tokens[end]?.isJoined && tokens[end]?.form.script === script && !entryAt(lexicon, tokens, end)) end++;
    for (const length of entry ? [entry.length] : lengthsIn(tokens.slice(at, end))) {
      if (at < tokens.length) units.push({ tokens: tokens.slice(at, at + length), at, synonyms: entry?.synonyms });
      at += length;
    }
  }
  return units;
}

/** In Japanese and Korean, the particles that cling to a word play the part of stop words. */
function isSlight({ tokens, synonyms }: Unit): boolean {
  const [first] = tokens as [Token];
  const spelling = spellingOf(tokens);
  if (synonyms) return false;
  if (first.form.script === 'spaced') return tokens.length === 1 && isStopWord(spelling);
  if (first.form.script === 'han') return isStopWord(spelling);
  return (
    first.isJoined &&
    (first.form.script === 'hiragana' || (KOREAN_PARTICLE.test(`가가${spelling}`) && tokens.length <= 2))
  );
}

export function unitsOf(text: string, lexicon: Lexicon): Unit[] {
  const units = cut(tokensOf(text), lexicon);
  const weighty = units.filter((unit) => !isSlight(unit));
  return weighty.length > 0 ? weighty : units;
}

export const pairsOf = (tokens: Token[]): string[] =>
  tokens.flatMap((token, at) => (at > 0 && token.isJoined ? [pairTerm(tokens[at - 1] as Token, token)] : []));

/** The terms that score for one spelling of a unit, with their weights. */
export function termsOf(tokens: Token[]): [term: string, weight: number][] {
  const pairs = pairsOf(tokens);
  const spaced = tokens.filter(({ form }) => form.script === 'spaced').map(({ form }) => form.term);
  const isChinese = tokens.every(({ form }) => form.script === 'han');
  const weighted = (terms: string[], weight: number) => terms.map((term): [string, number] => [term, weight]);
  if (isChinese) return [[wordTerm(spellingOf(tokens)), TERM_WEIGHTS.word], ...weighted(pairs, TERM_WEIGHTS.pair)];
  return [...weighted(spaced, pairs.length > 0 ? TERM_WEIGHTS.part : 1), ...weighted(pairs, 1)];
}
