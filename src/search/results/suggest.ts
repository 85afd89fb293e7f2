// Completions and corrections, from the words of the indexed pages.
import { foldWord } from '../analysis/fold.ts';
import { namesIn, nameTerm } from '../analysis/names.ts';
import { isTraditional, toTraditional } from '../analysis/regional.ts';
import { type Token, tokensOf } from '../analysis/tokens.ts';
import type { Corpus } from '../corpus.ts';
import { spellingsOf } from '../indexing/words.ts';
import { ANY_PAGE, type Condition, inAll, UNRESTRICTED, withTerm } from '../query/condition.ts';
import type { QueryTerms } from '../query/match.ts';
import { termsOf } from '../query/terms.ts';
import { spellingOf } from '../query/units.ts';

const ALPHABET = [...'abcdefghijklmnopqrstuvwxyz'];
const LOOKED_THROUGH = 2000;
const MAX_CORRECTED = 4;
/** From this length, a word may have two slips. */
const LONG_WORD = 7;
/** So many words are tried for each completion that is wanted. */
const TRIES = 5;
/** Its repeat takes one character at a time, or a row of dashes could be read in countless ways. */
const UNFINISHED_NAME = /(?:--|__?|[\p{sc=Latin}\d](?=[\p{sc=Latin}\d]*(?:[._-]|::)))(?:[\p{sc=Latin}\d._-]|::)*$/u;

/** The list of words is not pruned when pages go, so a word is offered only if a page `among` these still has it. */
async function stillUsed(words: string[], count: number, corpus: Corpus, among = ANY_PAGE): Promise<string[]> {
  const used: string[] = [];
  // Otherwise a visitor could list the words of a restricted page, by completing after one of its own.
  const readable = corpus.hidesOrder ? inAll([among, UNRESTRICTED]) : among;
  for (const word of words) {
    if (used.length === count) break;
    const tokens = tokensOf(word);
    const term = namesIn(word, tokens).length > 0 ? nameTerm(word) : termsOf(tokens, corpus)[0]?.[0];
    if (term && (await corpus.count(inAll([withTerm(term), readable]))) > 0) used.push(word);
  }
  return used;
}

/** A folded word with its accents, if most pages give it any. */
async function asWritten(word: string, { words }: Corpus): Promise<string> {
  const [entry] = await words.wordsFrom(spellingsOf(word), 1);
  const isUsual = entry !== undefined && (await words.wordsAmong([word, entry]))[0] === entry;
  return isUsual ? entry.slice(spellingsOf(word).length) : word;
}

/** Where the last word may begin, with its spelling so far. In a run of characters, the longest ending comes first. */
function endingsOf(text: string): [start: number, spelling: string][] {
  const name = UNFINISHED_NAME.exec(text.slice(-100))?.[0];
  if (name) return [[text.length - name.length, name.replace(/[^._:-]+/g, foldWord)]];
  const tokens = tokensOf(text);
  if (tokens.at(-1)?.end !== text.length) return [];
  let first = tokens.length - 1;
  while (tokens[first]?.isJoined && tokens[first]?.form.script !== 'spaced' && tokens.length - first < 6) first--;
  return tokens.slice(first).map(({ start }, at) => [start, spellingOf(tokens.slice(first + at))]);
}

/** The text with its last word completed in several ways. `pagesWith` gives the pages for the words before it. */
export async function completionsOf(
  text: string,
  count: number,
  corpus: Corpus,
  pagesWith: (query: string) => Promise<Condition>,
): Promise<string[]> {
  for (const [start, spelling] of endingsOf(text)) {
    const before = text.slice(0, start);
    const words = await stillUsed(
      await corpus.words.wordsFrom(spelling, TRIES * count),
      count,
      corpus,
      await pagesWith(before),
    );
    const typed = (word: string) => text.slice(start) + [...toTraditional(word)].slice([...spelling].length).join('');
    // The `l'` of `l'eau` is no part of the word.
    const elided = /^.*['’]/.exec(text.slice(start))?.[0] ?? '';
    const lead = foldWord(text.slice(start + elided.length)) === spelling ? elided : '';
    const shown = async (word: string) =>
      before + (isTraditional(text) && /\p{sc=Han}/u.test(word) ? typed(word) : lead + (await asWritten(word, corpus)));
    if (words.length > 0) return Promise.all(words.map(shown));
  }
  return [];
}

function oneSlipFrom(word: string): string[] {
  return Array.from({ length: word.length + 1 }, (_, at) => {
    const [head, tail] = [word.slice(0, at), word.slice(at)];
    const swapped = head + tail.charAt(1) + tail.charAt(0) + tail.slice(2);
    const typed = ALPHABET.flatMap((letter) => [head + letter + tail, head + letter + tail.slice(1)]);
    return [head + tail.slice(1), swapped, ...typed];
  }).flat();
}

function isWithin(slips: number, a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > slips) return false;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const [x, y] = [a.slice(same), b.slice(same)];
  if (x === y || slips === 0) return x === y;
  const rests = [
    [x.slice(1), y],
    [x, y.slice(1)],
    [x.slice(1), y.slice(1)],
  ] as [string, string][];
  if (x[0] === y[1] && x[1] === y[0]) rests.push([x.slice(2), y.slice(2)]);
  return rests.some((rest) => isWithin(slips - 1, ...rest));
}

async function corrected(word: string, corpus: Corpus): Promise<string | undefined> {
  const known = await corpus.words.wordsAmong(oneSlipFrom(word));
  // Two letters in the wrong order are likelier than a stray one: `dumsp` is `dumps`, though `dump` be commoner.
  const isSwapped = (other: string) => `${[...other].sort()}` === `${[...word].sort()}`;
  const [close] = await stillUsed([...known.filter(isSwapped), ...known], 1, corpus);
  if (close) return close;
  const slips = word.length < LONG_WORD ? 1 : 2;
  // Names that share their opening are many, so more of it is taken for granted.
  const opening = /^[_-]*[^._:-]+[._:-]/.exec(word)?.[0] ?? word.charAt(0);
  const similar = (await corpus.words.wordsFrom(opening, LOOKED_THROUGH)).filter((other) =>
    isWithin(slips, word, other),
  );
  return (await stillUsed(similar, 1, corpus))[0];
}

/** The query with each name or word that no page has replaced by the commonest one like it. */
export async function correctionOf(query: string, { texts }: QueryTerms, corpus: Corpus): Promise<string | null> {
  const units = texts.flat();
  const unknown = new Set(
    units.filter(({ pages }) => pages === 0).flatMap(({ tokens }) => tokens.map(({ form }) => form.word)),
  );
  const unfound = new Set(
    units.filter(({ isFound, tokens }) => !isFound && tokens.length === 1).map(({ tokens }) => spellingOf(tokens)),
  );
  if (unknown.size === 0) return null;
  const tokens = tokensOf(query);
  const isIn =
    ({ start, end }: { start: number; end: number }) =>
    (token: Token) =>
      token.start >= start && token.end <= end;
  const names = namesIn(query, tokens).filter(
    (name) => /\p{L}/u.test(name.spelling) && tokens.filter(isIn(name)).some(({ form }) => unknown.has(form.word)),
  );
  const words = tokens.filter(({ form }) => unfound.has(form.word) && /^\p{L}{3,30}$/u.test(form.word));

  const mends: { start: number; end: number; correction: string }[] = [];
  const slips = [...names, ...words.map(({ form, start, end }) => ({ spelling: form.word, start, end }))];
  for (const { spelling, start, end } of slips.slice(0, MAX_CORRECTED)) {
    const correction = mends.some((mend) => start < mend.end && end > mend.start)
      ? undefined
      : await corrected(spelling, corpus);
    if (correction && correction !== spelling)
      mends.push({ start, end, correction: await asWritten(correction, corpus) });
  }
  const mended = mends
    .sort((a, b) => b.start - a.start)
    .reduce((text, { start, end, correction }) => text.slice(0, start) + correction + text.slice(end), query);
  return mended === query ? null : mended;
}
