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
  /** The last `PostingsWriter` to meet it, and the places that this has for its term and its word. */
  writer: number;
  termPlace: number;
  wordPlace: number;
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

/** What indexing reads of each comes first, so that it lies together in memory. */
const newForm = (word: string, term: string, script: Form['script'], accented?: string, parts?: Token[]): Form => ({
  script,
  hash: hashOf(term),
  writer: 0,
  termPlace: 0,
  wordPlace: 0,
  accentedTerm: undefined,
  parts,
  accented,
  word,
  term,
});

function formOf(spelling: string): Form {
  if (IS_CHARACTER.test(spelling)) {
    const word = foldCharacter(spelling);
    return newForm(
      word,
      word,
      /\p{sc=Han}/u.test(word) ? 'han' : /\p{sc=Hiragana}/u.test(word) ? 'hiragana' : 'unspaced',
    );
  }
  const word = foldWord(spelling).slice(0, MAX_TERM);
  const bare = /^\w+$/.test(spelling) ? word : bareWord(spelling).slice(0, MAX_TERM);
  return newForm(word, stemOf(word), 'spaced', bare === word ? undefined : bare, partsOf(spelling));
}

const shortWords = new ShortWords((word) => newForm(word, stemOf(word), 'spaced'));

/** The block that has nearly all of Chinese, and the forms of its characters so far. */
const HAN = { first: 0x4e00, count: 0x5200 };
const hanForms = new Array<Form | undefined>(HAN.count).fill(undefined);

/** Gives nothing if a voicing mark follows, which `TOKEN` takes with the character. */
function hanAt(codes: Uint16Array, at: number): Form | undefined {
  const place = (codes[at] as number) - HAN.first;
  if (place < 0 || place >= HAN.count) return undefined;
  const next = at + 1 < codes.length ? (codes[at + 1] as number) : 0;
  if (next === 0x3099 || next === 0x309a || next === 0xff9e || next === 0xff9f) return undefined;
  hanForms[place] ??= formOf(String.fromCharCode(HAN.first + place));
  return hanForms[place];
}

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
    own = { ...form, term, accentedTerm: other === term ? undefined : other, hash: hashOf(term), writer: 0 };
  }
  formsByLanguage.set(language, known.set(form, own));
  return own;
}

export const tokensIn = (language: string, tokens: Token[]): Token[] =>
  language === '' ? tokens : tokens.map((token) => ({ ...token, form: formIn(language, token.form) }));

const JOINERS = [...'._．'].map((character) => character.charCodeAt(0));

/** It seldom has to look at a form, which may be far off in memory. */
function joinsWord(last: Token, start: number, codes: Uint16Array): boolean {
  const between = codes[last.end] as number;
  return between !== 0x20 && start === last.end + 1 && JOINERS.includes(between) && last.form.script === 'spaced';
}

const joins = (last: Token, { script }: Form, start: number, codes: Uint16Array) =>
  script === 'spaced' ? joinsWord(last, start, codes) : start === last.end && last.form.script !== 'spaced';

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
    if (form) {
      end = shortWords.end;
      last = { form, start, end, isJoined: last !== undefined && joinsWord(last, start, codes) };
      tokens.push(last);
      continue;
    }
    form = hanAt(codes, start);
    if (form) end = start + 1;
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
