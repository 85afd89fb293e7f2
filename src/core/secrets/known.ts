// Takes secrets whose values are known out of a text, however they are escaped there.
import { unescapedBytes } from '../../base/bytes.ts';
import { percentEncode } from '../../base/encoding/index.ts';
import { edited } from './bodies.ts';
import { maskMessage, REDACTED } from './mask.ts';
import { looksRandom } from './names.ts';

export interface KnownSecret {
  value: string;
  /** For one that may as well be a word of the text: it is a secret only after one of these names. */
  after?: string[];
  /** It may be the id of something, such as a project, so the site's own URLs keep it. */
  mayBeId?: boolean;
  /** No text has it by chance, even if it does not look random. */
  isSure?: boolean;
  /** Its name says what it is the id of, such as a customer, so a document may print it with reason. */
  isNamedId?: boolean;
}

export interface Redactor {
  /** A URL of the site keeps a secret under a telling name: the crawl has to ask for it, and exports mask it. */
  text(text: string): string;
  /** Leaves none, not even in URLs. */
  code(text: string): string;
  /** For a body that is text. Gives the same object if it has no secret. */
  bytes(body: Uint8Array): Uint8Array;
  /** A copy of plain data, with each of its strings redacted. */
  value<Value>(value: Value): Value;
}

const MAX_URL_LENGTH = 2048;
const URL_BREAK = /[\s"'`<>]/;
const LINK_START = /\b(?:href|src|action)=["']?$/i;
/** An escape ends in a letter or a digit, and so may a character of GBK or Shift_JIS. */
const WORD_START = String.raw`(?<=^|[^a-zA-Z\d]|[\x81-\xfe\\][a-zA-Z\d]|(?:%(?:25)?|\\x|\\u\w\w)[\da-fA-F]{2})`;
const WORD_END = String.raw`(?![a-zA-Z\d])`;
const SEPARATOR = String.raw`(?:["'\\ ]|&quot;|%2[02]){0,4}(?:[:=]|%3[ADad])(?:["'\\ ]|&quot;|%2[02]){0,4}`;

const hex = (code: number, digits: number) =>
  code
    .toString(16)
    .padStart(digits, '0')
    .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);

const unitsOf = (character: string) => character.split('').map((unit) => hex(unit.charCodeAt(0), 4));

/** All that the Encoding Standard can write, less those that are parts of others. */
const ENCODINGS = [
  ...'utf-8 gb18030 big5 shift_jis euc-jp euc-kr koi8-r koi8-u ibm866 macintosh x-mac-cyrillic'.split(' '),
  ...[2, 3, 4, 5, 6, 7, 8, 10, 13, 14, 15, 16].map((part) => `iso-8859-${part}`),
  ...[874, 1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258].map((page) => `windows-${page}`),
];

const bytesIn = (percentEncoded: string) => [...Buffer.from(unescapedBytes(percentEncoded), 'latin1')];

/** Its bytes in each encoding that has it. */
function bytesOf(character: string): number[][] {
  if (character < '\x80') return [[character.charCodeAt(0)]];
  const encoded = new Set(ENCODINGS.map((encoding) => percentEncode(character, encoding, '')));
  return [...encoded].filter((bytes) => !bytes.startsWith('%26%23')).map(bytesIn);
}

const inUrl = (byte: number) => `%(?:25)?${hex(byte, 2)}`;
/** Byte by byte, since one after the first may be a letter, which URLs leave as it is. */
const rawOrInUrl = (byte: number) => `(?:${inUrl(byte)}|\\x${byte.toString(16)})`;

/** ISO-2022-JP shifts in and out once for a whole run of characters. */
function inJis(character: string): string[] {
  const [, bytes] =
    /^%1B\$B(.+)%1B\(B$/.exec(character < '\x80' ? '' : percentEncode(character, 'iso-2022-jp', '%')) ?? [];
  const own = bytes && bytesIn(bytes).map(rawOrInUrl).join('');
  return own ? [String.raw`(?:\x1b\$B)?${own}(?:\x1b\([BJ])?`] : [];
}

/** As it is, as its bytes read as Latin-1, and as URLs, HTML, JSON and scripts escape it, once or twice. */
function patternFor(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const [code, units] = [character.codePointAt(0) as number, unitsOf(character)];
  const forms = [
    ...bytesOf(character).map((bytes) => bytes.map(bytes[0] === code && !bytes[1] ? inUrl : rawOrInUrl).join('')),
    ...inJis(character),
    `&(?:amp;)?(?:#0{0,4}${code}|#[xX]0{0,4}${hex(code, 1)}|[a-zA-Z]{2,8});`,
    units.map((unit) => String.raw`\\{1,4}u${unit}`).join(''),
    String.raw`\\{1,4}x${hex(code, 2)}`,
    ...(character === ' ' ? [String.raw`\+`] : []),
    String.raw`\\{0,7}` + character.replace(/[$()*+.?[\\\]^{|}]/, '\\$&'),
  ];
  return `(?:${forms.join('|')})`;
}

const escaped = (text: string) => Array.from(text, patternFor).join('');

const anyCase = (name: string) =>
  Array.from(name, (each) => (/[a-z]/i.test(each) ? `[${each.toLowerCase()}${each.toUpperCase()}]` : patternFor(each)));

function patternOf({ value, after }: KnownSecret): RegExp {
  if (!after && looksRandom(value)) return new RegExp(escaped(value), 'g');
  if (!after) {
    // One that is made of words may be a part of longer ones.
    const [start, end] = [/^[a-z\d]/i.test(value) ? WORD_START : '', /[a-z\d]$/i.test(value) ? WORD_END : ''];
    return new RegExp(start + escaped(value) + end, 'g');
  }
  const names = after.map((name) => anyCase(name).join('') + (name.endsWith(' ') ? '' : SEPARATOR));
  return new RegExp(`(?<=(?<![a-zA-Z\\d])(?:${names.join('|')}))${escaped(value)}${WORD_END}`, 'g');
}

interface Search {
  /** No escape changes it, so a text without it needs no closer look. */
  longestRun: string;
  pattern?: RegExp;
}

const searches = new WeakMap<KnownSecret, Search>();

function searchFor(secret: KnownSecret): Search {
  const runs = () => secret.value.split(/[^a-z\d]+/i).sort((a, b) => b.length - a.length);
  const search = searches.get(secret) ?? { longestRun: runs()[0] ?? '' };
  searches.set(secret, search);
  return search;
}

/** The part of a URL that comes before this place in a text, if it lies in one. */
function urlBefore(text: string, at: number): string | undefined {
  let start = at;
  while (start > 0 && at - start < MAX_URL_LENGTH && !URL_BREAK.test(text.charAt(start - 1))) start--;
  const run = text.slice(start, at).replaceAll('\\/', '/');
  return /[/?#]/.test(run) || LINK_START.test(text.slice(Math.max(start - 9, 0), start)) ? run : undefined;
}

/** `doubtful` is what a text may have by chance or with reason: a password that is made of words, or a customer's id. */
type Taken = 'secret' | 'doubtful';

const kindOf = ({ value, isSure, isNamedId }: KnownSecret): Taken =>
  isSure || (looksRandom(value) && !isNamedId) ? 'secret' : 'doubtful';

const cleared = new WeakMap<object, Taken>();

/** What a redactor's `value` took out as it made this copy. */
export const takenFrom = (copy: object): Taken | undefined => cleared.get(copy);

/**
 * `secrets` is asked each time, as a page's own load may bring more. `isOwn` tells the site's hosts from others.
 * `onChange` hears of each text that has lost a secret.
 */
export function createRedactor(
  secrets: () => KnownSecret[],
  isOwn: (hostname: string) => boolean,
  onChange?: (before: string, after: string) => void,
): Redactor {
  let taken: Taken | undefined;

  function isNeeded({ mayBeId }: KnownSecret, found: string, url: string | undefined): boolean {
    if (url === undefined) return false;
    const hostname = /^[^/?#]*\/\/([^/?#:]+)/.exec(url)?.[1];
    if (hostname !== undefined && !isOwn(hostname)) return false;
    return mayBeId === true || !maskMessage(url + found).endsWith(found);
  }

  function redact(given: string, known: KnownSecret[], sparesUrls: boolean): string {
    const result = known.reduce((text, secret) => {
      const search = searchFor(secret);
      if (!text.includes(search.longestRun)) return text;
      search.pattern ??= patternOf(secret);
      return text.replace(search.pattern, (found, at: number) => {
        if (sparesUrls && isNeeded(secret, found, urlBefore(text, at))) return found;
        if (taken !== 'secret') taken = kindOf(secret);
        return REDACTED;
      });
    }, given);
    if (result !== given) onChange?.(given, result);
    return result;
  }

  function within(value: unknown, known: KnownSecret[]): unknown {
    if (typeof value === 'string') return redact(value, known, true);
    if (Array.isArray(value)) return value.map((item) => within(item, known));
    if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, within(item, known)]));
  }

  const text = (given: string) => redact(given, secrets(), true);
  return {
    text,
    code: (given) => redact(given, secrets(), false),
    bytes: (body) => edited(body, text),
    value<Value>(value: Value) {
      taken = undefined;
      const copy = within(value, secrets());
      if (taken && copy instanceof Object) cleared.set(copy, taken);
      return copy as Value;
    },
  };
}
