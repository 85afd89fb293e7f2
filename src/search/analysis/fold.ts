// Spellings that should find each other are brought to one.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const LIGATURES: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
/** Accents, the vowel points of Hebrew and Arabic, and the soft hyphen. Other scripts' marks are their vowels. */
const DROPPED = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u0652]|\u00ad/g;

/** Case, accents and width. */
export function foldWord(word: string): string {
  if (/^\w+$/.test(word)) return word.toLowerCase();
  return word
    .normalize('NFKD')
    .toLowerCase()
    .replace(DROPPED, '')
    .replace(/[ßæœøłđıς]/g, (letter) => LIGATURES[letter] ?? letter)
    .replace(/^(?:[cdjlmnst]|qu)['’](?=..)|['’]s$|[^\p{L}\p{N}\p{M}+#]/gu, '')
    .normalize('NFC');
}

type Convert = (text: string) => string;
let toSimplified: Convert[] | undefined;

/**
 * Width, and traditional characters to simplified ones. Each character is folded alone, so that a run folds alike
 * in a query and in any sentence.
 */
export function foldCharacter(character: string): string {
  const plain = character.normalize('NFKC');
  if (!/\p{sc=Han}/u.test(plain)) return plain;
  toSimplified ??= ['tw', 'hk', 'tw'].map((from) => require('opencc-js/t2cn').Converter({ from, to: 'cn' }));
  return toSimplified.reduce((text, convert) => convert(text), plain);
}
