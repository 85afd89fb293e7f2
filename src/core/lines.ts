// Lines of text and of Markdown, keyed so that the same words match whatever marks them up.
import { codesOf } from '../base/codes.ts';

export interface Line {
  text: string;
  key: number;
  /** A Chinese character counts as two. */
  letters: number;
  /** Code and the rows of a table are `fixed`: they mean nothing apart from their neighbours. */
  kind?: 'heading' | 'fixed';
}

/** FNV-1a, cut to what V8 holds without a heap number. */
const HASH_START = 0x811c9dc5 | 0;
const HASH_FACTOR = 0x01000193;
const keyOf = (hash: number) => (hash ^ (hash >>> 15)) & 0x3fffffff;

export function keyOfLine(text: string): number {
  let hash = HASH_START;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), HASH_FACTOR);
  return keyOf(hash);
}

/** Besides ASCII, the spaces, dashes and quotes of Western text. */
const BEYOND_PLAIN = /[^\0-\x7f\xa0\xa7\xa9\xab\xbb\u2010-\u2027]/;

/** Without all but letters and numbers. Unicode's tables are slow, and most text does without them. */
export const lettersOf = (text: string): string =>
  text.replace(BEYOND_PLAIN.test(text) ? /[^\p{L}\p{N}]+/gu : /[^a-zA-Z\d]+/g, '');

const [ALPHANUMERIC, NOT_PLAIN] = [1, 2];
/** By UTF-16 unit. */
const KINDS = new Uint8Array(0x10000).fill(NOT_PLAIN);
for (const first of [0, 0x2000]) {
  for (let code = first; code < first + 0x100; code++) {
    const character = String.fromCharCode(code);
    if (!BEYOND_PLAIN.test(character)) KINDS[code] = /[a-z\d]/i.test(character) ? ALPHANUMERIC : 0;
  }
}

/** Gives the line its key and its letters, unless it is beyond plain text. */
function keyPlain(line: Line, codes: Uint16Array, start: number, end: number): boolean {
  const kinds = KINDS;
  let hash = HASH_START;
  let letters = 0;
  let met = 0;
  for (let at = start; at < end; at++) {
    const code = codes[at] as number;
    const kind = kinds[code] as number;
    // Any other unit leaves the hash as it is. A branch would be mispredicted at each word's end.
    const mask = -(kind & ALPHANUMERIC);
    hash = Math.imul(hash ^ (code & mask), (HASH_FACTOR & mask) | 1);
    letters -= mask;
    met |= kind;
  }
  line.key = keyOf(hash);
  line.letters = letters;
  return met < NOT_PLAIN;
}

/** Lines that are keyed by what each of them shows. `joined` is all that, parted by line feeds. */
function linesShowing(texts: string[], shown: string[], joined = shown.join('\n')): Line[] {
  const codes = codesOf(joined);
  let start = 0;
  return shown.map((own, at) => {
    const line: Line = { text: texts[at] as string, key: 0, letters: 0, kind: undefined };
    const end = start + own.length;
    if (!keyPlain(line, codes, start, end)) {
      const words = lettersOf(own);
      const isWide = words.charCodeAt(words.length >> 1) > 0x3000;
      line.key = keyOfLine(words);
      line.letters = words.length * (isWide ? 2 : 1);
    }
    start = end + 1;
    return line;
  });
}

function split(text: string, atEachEnd: number): string[] {
  const lines = text.split('\n');
  return lines.length > 2 * atEachEnd ? [...lines.slice(0, atEachEnd), ...lines.slice(-atEachEnd)] : lines;
}

export function textLines(text: string, atEachEnd = Infinity): Line[] {
  const texts = split(text, atEachEnd);
  return linesShowing(texts, texts, atEachEnd === Infinity ? text : undefined);
}

const UNSHOWN =
  /^[\s>*-]*\d+[.)] |!\[(?:[^\]\\]|\\.){0,500}\]\([^()\s]*\)|(?<!\\)(?:\]\([^()\s]*\)|<\/?[a-z]+(?: [^<>]*)?>)/g;

const mayHide = (text: string) => text.includes('](') || text.includes('<') || /^[\s>*-]*\d/.test(text);

export type UnkeyedLine = Pick<Line, 'text' | 'kind'> & { isCode: boolean };

function kindOf(text: string): Line['kind'] {
  if (KINDS[text.charCodeAt(0)] === ALPHANUMERIC) return undefined;
  if (/^[\s>]*(?:\||<\/?(?:table|tr)>|\$\$)/.test(text)) return 'fixed';
  return /^#+ /.test(text) ? 'heading' : undefined;
}

export function unkeyedLines(markdown: string, atEachEnd = Infinity): UnkeyedLine[] {
  let fence: string | undefined;
  // Every other line is blank.
  return split(markdown, 2 * atEachEnd).map((text) => {
    if (text === '' && fence === undefined) return { text, kind: undefined, isCode: false };
    const ticks = text.includes('```') ? /^[\s>]*(?:[-*] |\d+[.)] )*(`{3,})[^`]*$/.exec(text)?.[1] : undefined;
    const isCode = fence !== undefined || ticks !== undefined;
    if (ticks && (fence === undefined || ticks === fence)) fence = fence ? undefined : ticks;
    return { text, kind: isCode ? 'fixed' : kindOf(text), isCode };
  });
}

const shownOf = ({ text, isCode }: UnkeyedLine) =>
  text !== '' && !isCode && mayHide(text) ? text.replace(UNSHOWN, '') : text;

export function keyed(unkeyed: UnkeyedLine[]): Line[] {
  const lines = linesShowing(
    unkeyed.map(({ text }) => text),
    unkeyed.map(shownOf),
  );
  unkeyed.forEach(({ kind, isCode }, at) => {
    const line = lines[at] as Line;
    line.kind = kind;
    if (isCode) line.letters = 1;
  });
  return lines;
}

export const markdownLines = (markdown: string, atEachEnd = Infinity): Line[] =>
  keyed(unkeyedLines(markdown, atEachEnd));
