// The terms that tokens are filed under: stems, characters, pairs of joined tokens, Chinese words, and names.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Jieba } from '@node-rs/jieba';
import { MARKS, namesIn, partTerm } from './names.ts';
import { MAX_TERM, type Token } from './tokens.ts';

const require = createRequire(import.meta.url);
let jieba: Jieba | undefined;

function loadJieba(): Jieba {
  const dictionary = readFileSync(join(dirname(require.resolve('@node-rs/jieba')), 'dict.txt'));
  return require('@node-rs/jieba').Jieba.withDict(dictionary);
}

/** Cuts Chinese into words. Each stretch is cut alone. */
export function chineseWords(stretches: string[]): string[] {
  // A page in English may have a stray character, which is not worth loading the dictionary for.
  if (stretches.every(({ length }) => length === 1)) return stretches;
  jieba ??= loadJieba();
  return jieba.cut(stretches.join(' '), true).filter((word) => word !== ' ' && word.length <= MAX_TERM);
}

/** The mark keeps a word apart from the same two characters across the edge of two words. */
export const wordTerm = (word: string): string => MARKS.chineseWord + word;

const headOfPair = ({ form }: Token) => (form.script === 'spaced' ? `${form.word}.` : form.word);

export const pairTerm = (first: Token, second: Token): string => headOfPair(first) + second.form.word;

/** Is told of each use in a text. */
export interface TermCounter {
  /** The two together are the term. */
  term(head: string, tail: string): void;
  /** A Chinese word or a name that is worth suggesting. */
  word(word: string): void;
}

/** What stands last in all that joins two words, or opens a name. */
const JOINING = new Uint8Array(0x10000);
for (const character of '.-_:>．') JOINING[character.charCodeAt(0)] = 1;

/** If not, and unless the next one may, a word of a spaced script is in no compound. */
export const mayJoinAt = (codes: Uint16Array, start: number): boolean =>
  start > 0 && JOINING[codes[start - 1] as number] === 1;

/** Counts the terms that several tokens make. With their `text`, whole names are counted too. */
export function readCompounds(tokens: Token[], counter: TermCounter, text?: string): void {
  const stretches: string[] = [];
  let last: Token | undefined;
  for (const token of tokens) {
    const { form } = token;
    if (last && token.isJoined) counter.term(headOfPair(last), form.word);
    if (form.script === 'han') {
      if (token.isJoined && last?.form.script === 'han') stretches[stretches.length - 1] += form.word;
      else stretches.push(form.word);
    }
    last = token;
  }
  for (const word of chineseWords(stretches)) {
    counter.term(MARKS.chineseWord, word);
    if (word.length > 1) counter.word(word);
  }
  for (const { spelling } of text ? namesIn(text, tokens) : []) {
    counter.term(MARKS.name, spelling);
    counter.word(spelling);
  }
}

export function countTerms(tokens: Token[], text?: string): Map<string, number> {
  const counts = new Map<string, number>();
  const term = (head: string, tail = '') => void counts.set(head + tail, (counts.get(head + tail) ?? 0) + 1);
  for (const { form } of tokens) {
    term(form.term);
    if (form.accentedTerm) term(form.accentedTerm);
    for (const part of form.parts ?? []) term(partTerm(part));
  }
  readCompounds(tokens, { term, word() {} }, text);
  return counts;
}
