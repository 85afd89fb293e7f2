// The terms that tokens are filed under: stems, characters, pairs of joined tokens, Chinese words, and names.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Jieba } from '@node-rs/jieba';
import { MARKS, namesIn, partTerm } from './names.ts';
import { type Form, MAX_TERM, type Token } from './tokens.ts';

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
  /** It stands for its term, its `accentedTerm` and the `partTerm` of each of its parts. */
  form(form: Form): void;
  /** The two together are the term. */
  term(head: string, tail: string): void;
  /** A Chinese word or a name that is worth suggesting. */
  word(word: string): void;
}

/** With the `text` of the tokens, whole names are counted too. */
export function readTerms(tokens: Token[], counter: TermCounter, text?: string): void {
  const stretches: string[] = [];
  let last: Token | undefined;
  for (const token of tokens) {
    const { form } = token;
    counter.form(form);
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
  const form = ({ term: own, accentedTerm, parts }: Form) => {
    term(own);
    if (accentedTerm) term(accentedTerm);
    if (parts) for (const part of parts) term(partTerm(part));
  };
  readTerms(tokens, { form, term, word() {} }, text);
  return counts;
}
