// Text to tokens: a word of a spaced script, or one character of a script that is written without spaces.

import { detached } from '../../base/cache.ts';
import { codesOf } from '../../base/codes.ts';
import { keyOfLine } from '../../core/lines.ts';
import { boundsIn, MAX_WORD, UNSPACED } from './bounds.ts';
import { bareWord, foldCharacter, foldWord } from './fold.ts';
import { stemIn, stemOf } from './stem.ts';
import { StringTable } from './string-table.ts';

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
}

export interface Token {
  form: Form;
  start: number;
  end: number;
  /** It continues the token before it, in a run of characters or in a name such as `os.path`. */
  isJoined: boolean;
}

/** Folding can make a word far longer, and PostgreSQL indexes no value of more than some 2,700 bytes. */
export const MAX_TERM = 4 * MAX_WORD;
const IS_CHARACTER = new RegExp(`^[${UNSPACED}]`, 'u');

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

const newForm = (word: string, term: string, script: Form['script'], accented?: string, parts?: Token[]): Form => ({
  script,
  hash: hashOf(term),
  accentedTerm: undefined,
  parts,
  accented,
  word,
  term,
});

export function formOf(spelling: string): Form {
  if (/^[a-z\d]+$/.test(spelling)) return newForm(spelling, stemOf(spelling), 'spaced');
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

const MAX_KNOWN = 50_000;
let known = { spellings: new StringTable(), forms: [] as Form[] };

/** As `formOf`, and remembered. `codes` are those of `text`. */
export function formAt(text: string, codes: Uint16Array, start: number, end: number): Form {
  if (known.forms.length === MAX_KNOWN) known = { spellings: new StringTable(), forms: [] };
  const { spellings, forms } = known;
  const place = spellings.placeAt(codes, start, end);
  if (place === forms.length) forms.push(formOf(detached(text.slice(start, end))));
  return forms[place] as Form;
}

const formsByLanguage = new Map<string, WeakMap<Form, Form>>();

/**
 * A word as it is filed for a page of a `stemmedLanguage`. Stemmers expect accents, and people leave them out, so both
 * spellings are stemmed.
 */
export function formIn(language: string, form: Form): Form {
  if (language === '' || form.script !== 'spaced') return form;
  const forms = formsByLanguage.get(language) ?? new WeakMap<Form, Form>();
  let own = forms.get(form);
  if (own) return own;
  own = form;
  if (/^\p{sc=Latin}{3,}$/u.test(form.word)) {
    const [term, other] = [form.word, form.accented].map((word) => word && `${language}~${stemIn(language, word)}`) as [
      string,
      string?,
    ];
    own = { ...form, term, accentedTerm: other === term ? undefined : other, hash: hashOf(term) };
  }
  formsByLanguage.set(language, forms.set(form, own));
  return own;
}

export const tokensIn = (language: string, tokens: Token[]): Token[] =>
  language === '' ? tokens : tokens.map((token) => ({ ...token, form: formIn(language, token.form) }));

const JOINERS = [...'._．'].map((character) => character.charCodeAt(0));

function joins(last: Token, { script }: Form, start: number, codes: Uint16Array): boolean {
  if (script !== 'spaced') return start === last.end && last.form.script !== 'spaced';
  const between = codes[last.end] as number;
  return between !== 0x20 && start === last.end + 1 && JOINERS.includes(between) && last.form.script === 'spaced';
}

/** Puts a token after the others of its text. */
export function addToken(tokens: Token[], form: Form, start: number, end: number, codes: Uint16Array): void {
  const isJoined = tokens.length > 0 && joins(tokens[tokens.length - 1] as Token, form, start, codes);
  tokens.push({ form, start, end, isJoined });
}

/** In ASCII, and with no capital within it that may make it a camelCase name. */
function isPlain(codes: Uint16Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    const code = codes[at] as number;
    if (code > 0x7a || code < 0x30 || (at > start && code > 0x39 && code < 0x61)) return false;
  }
  return true;
}

/** Stands for any word that is of no interest. */
const OTHER: Form = { ...formOf('0'), term: ' ' };

export const tokensOf = (text: string): Token[] => tokensAmong(text, undefined);

/** With `initials`, a plain word that begins with another letter is not analysed. An English stem keeps its first letter. */
export function tokensAmong(text: string, initials: number[] | undefined): Token[] {
  const tokens: Token[] = [];
  const codes = codesOf(text, ' ');
  const bounds = boundsIn(text, codes);
  for (let at = 0; at < bounds.length; at += 2) {
    const start = bounds[at] as number;
    const end = bounds[at + 1] as number;
    const isOther = initials?.includes((codes[start] as number) | 32) === false && isPlain(codes, start, end);
    const form = isOther ? OTHER : formAt(text, codes, start, end);
    if (form.term !== '') addToken(tokens, form, start, end, codes);
  }
  return tokens;
}
