// Text to tokens: a word of a spaced script, or one character of a script that is written without spaces.

import { LRUCache } from 'lru-cache';
import { cached } from '../../base/cache.ts';
import { codesOf } from '../../base/codes.ts';
import { keyOfLine } from '../../core/lines.ts';
import { bareWord, foldCharacter, foldWord } from './fold.ts';
import { ShortWords, startOfWord } from './short-words.ts';
import { stemIn, stemOf } from './stem.ts';

export interface Form {
  /** Folded. */
  word: string;
  /** Folded and stemmed. */
  term: string;
  /** With its accents, where it has any. */
  accented: string | undefined;
  /** A second term, where accents lead to another stem. */
  accentedTerm: string | undefined;
  /** The words of a camelCase name. */
  parts: Token[] | undefined;
  /** The term in 16 bits. */
  hash: number;
  script: 'spaced' | 'han' | 'hiragana' | 'unspaced';
  /** The indexer's count of the pages that have it, and whose count that is. */
  counter: object | undefined;
  pages: number;
  lastPage: number;
  /** How often it stands in the text whose terms are being counted. */
  uses: number;
}

export interface Token {
  form: Form;
  start: number;
  end: number;
  /** It continues the token before it, in a run of characters or in a name such as `os.path`. */
  isJoined: boolean;
}

const MAX_WORD = 64;
/** Folding can make a word far longer, and PostgreSQL indexes no value of more than some 2,700 bytes. */
export const MAX_TERM = 4 * MAX_WORD;
const UNSPACED =
  '\\u0e01-\\u0e3a\\u0e40-\\u0e4e\\u0e81-\\u0ecd\\u1780-\\u17d3\\u1100-\\u11ff\\u2f00-\\u2fd5\\u3005-\\u3007\\u3041-\\u3096' +
  '\\u30a1-\\u30fa\\u30fc\\u3131-\\u318e\\u3400-\\u4dbf\\u4e00-\\u9fff\\uac00-\\ud7a3\\uf900-\\ufaff\\uff66-\\uff9d\\u{20000}-\\u{323af}';
const CHARACTER = `[\\u1100-\\u115f][\\u1160-\\u11ff]{1,2}|[${UNSPACED}][\\u3099\\u309a\\uff9e\\uff9f]?`;
const LETTER = `(?:[a-zA-Z0-9]|(?![\\0-\\x7f${UNSPACED}])[\\p{L}\\p{N}\\p{M}\\u00ad])`;
const SIGNS = '(?:[+＋]{2}|(?<=(?<![a-zA-Z0-9])[a-gjA-GJｃＣ])[#＃](?![a-zA-Z0-9]))';
export const TOKEN = new RegExp(
  `[vV](?=\\d+\\.\\d)|${LETTER}{1,${MAX_WORD}}(?:['’]${LETTER}{1,${MAX_WORD}})?${SIGNS}?|${CHARACTER}`,
  'gu',
);
const IS_CHARACTER = new RegExp(`^[${UNSPACED}]`, 'u');

const forms = new LRUCache<string, Form>({ max: 50_000 });

const HUMP = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;

const hashOf = (term: string) => keyOfLine(term) & 0xffff;

function partsOf(spelling: string): Token[] | undefined {
  if (!/[a-z]/.test(spelling) || spelling.search(HUMP) < 0) return undefined;
  let end = 0;
  return spelling.split(HUMP).flatMap((part) => {
    end += part.length;
    return part.length > 1 ? { form: formOf(part.toLowerCase()), start: end - part.length, end, isJoined: false } : [];
  });
}

function formOf(spelling: string): Form {
  const isCharacter = IS_CHARACTER.test(spelling);
  const word = isCharacter ? foldCharacter(spelling) : foldWord(spelling).slice(0, MAX_TERM);
  const term = isCharacter ? word : stemOf(word);
  const kind = /\p{sc=Han}/u.test(word) ? 'han' : /\p{sc=Hiragana}/u.test(word) ? 'hiragana' : 'unspaced';
  const bare = isCharacter || /^\w+$/.test(spelling) ? word : bareWord(spelling).slice(0, MAX_TERM);
  return {
    word,
    term,
    accented: bare === word ? undefined : bare,
    accentedTerm: undefined,
    parts: isCharacter ? undefined : partsOf(spelling),
    hash: hashOf(term),
    script: isCharacter ? kind : 'spaced',
    counter: undefined,
    pages: 0,
    lastPage: 0,
    uses: 0,
  };
}

const shortWords = new ShortWords(formOf);

/** The spellings of a word share one form where they can, so that a page counts once for it. */
function sharedFormOf(spelling: string): Form {
  const form = formOf(spelling);
  const { word, script } = form;
  if (form.accented || form.parts) return form;
  const short = script === 'spaced' ? shortWords.at(word, Uint16Array.from(Buffer.from(word)), 0) : undefined;
  const plain = short ?? (word === spelling ? form : cached(forms, word, formOf));
  return plain.word === word && plain.script === script ? plain : form;
}

const formsByLanguage = new Map<string, WeakMap<Form, Form>>();

/**
 * A word as it is filed for a page of a `stemmedLanguage`. Stemmers expect accents, and people leave them out, so both
 * spellings are stemmed.
 */
export function formIn(language: string, form: Form): Form {
  if (language === '' || form.script !== 'spaced') return form;
  const known = formsByLanguage.get(language) ?? new WeakMap<Form, Form>();
  let own = known.get(form);
  if (own) return own;
  own = form;
  if (/^\p{sc=Latin}{3,}$/u.test(form.word)) {
    const [term, other] = [form.word, form.accented].map((word) => word && `${language}~${stemIn(language, word)}`) as [
      string,
      string?,
    ];
    own = { ...form, term, accentedTerm: other === term ? undefined : other, hash: hashOf(term), counter: undefined };
  }
  formsByLanguage.set(language, known.set(form, own));
  return own;
}

export const tokensIn = (language: string, tokens: Token[]): Token[] =>
  language === '' ? tokens : tokens.map((token) => ({ ...token, form: formIn(language, token.form) }));

const JOINERS = [...'._．'].map((character) => character.charCodeAt(0));

function joins(last: Token, form: Form, start: number, codes: Uint16Array): boolean {
  if (form.script !== 'spaced') return last.form.script !== 'spaced' && start === last.end;
  return last.form.script === 'spaced' && start === last.end + 1 && JOINERS.includes(codes[last.end] as number);
}

/** In `v1.2`, the `v` is a token by itself. */
const mayOpenVersion = (text: string, codes: Uint16Array, at: number) =>
  ((codes[at] as number) | 32) === 0x76 && /\d/.test(text.charAt(at + 1));

/** Stands for any word that is of no interest. */
const OTHER: Form = { ...formOf('0'), term: ' ' };

export const tokensOf = (text: string): Token[] => tokensAmong(text, undefined);

/** With `initials`, a plain word that begins with another letter is not analysed. An English stem keeps its first letter. */
export function tokensAmong(text: string, initials: number[] | undefined): Token[] {
  const tokens: Token[] = [];
  let last: Token | undefined;
  const codes = codesOf(text);
  for (let start = startOfWord(codes, 0), end = 0; start < codes.length; start = startOfWord(codes, end)) {
    const instead = initials?.includes((codes[start] as number) | 32) === false ? OTHER : undefined;
    let form = mayOpenVersion(text, codes, start) ? undefined : shortWords.at(text, codes, start, instead);
    if (form) end = shortWords.end;
    else {
      TOKEN.lastIndex = start;
      const match = TOKEN.exec(text);
      if (!match) break;
      start = match.index;
      end = TOKEN.lastIndex;
      form = cached(forms, match[0], sharedFormOf);
      if (form.term === '') continue;
    }
    last = { form, start, end, isJoined: last !== undefined && joins(last, form, start, codes) };
    tokens.push(last);
  }
  return tokens;
}
