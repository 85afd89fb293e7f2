// The terms that tokens are filed under: stems, characters, pairs of joined tokens, Chinese words, and names.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Jieba } from '@node-rs/jieba';
import { namesIn, nameTerm, partTerm } from './names.ts';
import { type Form, MAX_TERM, type Token, tokensIn, tokensOf } from './tokens.ts';

const require = createRequire(import.meta.url);
let jieba: Jieba | undefined;

function loadJieba(): Jieba {
  const dictionary = readFileSync(join(dirname(require.resolve('@node-rs/jieba')), 'dict.txt'));
  return require('@node-rs/jieba').Jieba.withDict(dictionary);
}

/** Cuts Chinese into words. Each stretch is cut alone. */
export function chineseWords(stretches: string[]): string[] {
  if (stretches.length === 0) return [];
  jieba ??= loadJieba();
  return jieba.cut(stretches.join(' '), true).filter((word) => word !== ' ' && word.length <= MAX_TERM);
}

/** The mark keeps a word apart from the same two characters across the edge of two words. */
export const wordTerm = (word: string): string => `_${word}`;

export const pairTerm = ({ form: first }: Token, { form: second }: Token): string =>
  first.script === 'spaced' ? `${first.word}.${second.word}` : first.word + second.word;

export interface Counting {
  /** The text of the tokens. With it, whole names are counted too. */
  text?: string;
  /** Is told of the words that are worth suggesting, once or more. */
  spell?(word: Form | string): void;
  counts?: Map<string, number>;
}

export function countTerms(tokens: Token[], { text, spell, counts = new Map() }: Counting = {}): Map<string, number> {
  const count = (term: string, uses = 1) => counts.set(term, (counts.get(term) ?? 0) + uses);
  const forms: Form[] = [];
  const stretches: string[] = [];
  let last: Token | undefined;
  for (const token of tokens) {
    const { form } = token;
    if (last && token.isJoined) count(pairTerm(last, token));
    if (form.uses++ === 0) forms.push(form);
    if (form.script === 'han') {
      if (token.isJoined && last?.form.script === 'han') stretches[stretches.length - 1] += form.word;
      else stretches.push(form.word);
    }
    last = token;
  }
  for (const form of forms) {
    const { term, script, accentedTerm, parts, uses } = form;
    form.uses = 0;
    count(term, uses);
    if (accentedTerm) count(accentedTerm, uses);
    if (parts) for (const part of parts) count(partTerm(part), uses);
    if (script === 'spaced') spell?.(form);
  }
  for (const word of chineseWords(stretches)) {
    count(wordTerm(word));
    if (word.length > 1) spell?.(word);
  }
  for (const { spelling } of text ? namesIn(text, tokens) : []) {
    count(nameTerm(spelling));
    spell?.(spelling);
  }
  return counts;
}

/** The terms of a short text of a page, such as its title. */
export const termsIn = (language: string, text: string): Map<string, number> =>
  countTerms(tokensIn(language, tokensOf(text)), { text });
