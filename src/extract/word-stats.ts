// The one pass over a page's words from which its fingerprint is made. It hashes them where they stand.

import { codesOf } from '../base/codes.ts';
import { LINK_MARK, SKETCH_SIZE } from '../core/fingerprint.ts';
import { WORD } from './words.ts';

const MAX_LINES = 2000;
const MAX_NUMBERED_LENGTH = 8000;

const WORD_HERE = new RegExp(WORD.source, 'uy');
/** Session and request ids. */
const TOKEN = /\b(?=[a-f-]{0,15}\d)[\da-f-]{16,64}\b/g;
const ID_LENGTH = 16;
/** A pager's numbers and a calendar's years are no data. */
const NUMBER_ALONE = /^[\s[(第]*\d+[\s\])页頁年]*$/;
const CHINESE_DATE = /^[一二三四五六七八九十日月年周星期]+$/;
const DATE_WORDS = `jan january feb february mar march apr april may jun june jul july aug august sep sept september oct
  october nov november dec december mon monday tue tues tueday tuesday wed wedday wednes wednesday thu thuday thurs thursday
  fri friday sat satday satur saturday sun sunday st nd rd th`;

/** FNV-1a. */
const HASH_START = 0x811c9dc5 | 0;
const hashOn = (hash: number, code: number) => Math.imul(hash ^ code, 0x01000193);

/** The hashes of a few words. Most others are turned away by their last byte. */
class Words {
  readonly #hashes = new Set<number>();
  readonly #lastBytes = new Int32Array(8);

  constructor(words: Iterable<string>) {
    for (const word of words) {
      let hash = HASH_START;
      for (let at = 0; at < word.length; at++) hash = hashOn(hash, word.charCodeAt(at));
      this.#hashes.add(hash);
      (this.#lastBytes[(hash >> 5) & 7] as number) |= 1 << hash;
    }
  }

  has(hash: number): boolean {
    return ((this.#lastBytes[(hash >> 5) & 7] as number) & (1 << hash)) !== 0 && this.#hashes.has(hash);
  }
}

const DATES = new Words(DATE_WORDS.split(/\s+/));

/** Signed, since V8 keeps a larger number in an object of its own. */
export function mix(a: number, b: number): number {
  const product = Math.imul(a ^ (a >>> 15) ^ b, 0x85ebca6b);
  return Math.imul(product ^ (product >>> 13), 0xc2b2ae35);
}

const isDigit = (code: number) => code >= 48 && code <= 57;
const isLetter = (code: number) => code >= 97 && code <= 122;
const mayBeInId = (code: number) => isDigit(code) || (code >= 97 && code <= 102) || code === 45;

/** Where the word that starts here ends, in any script: here, if none does. */
function endOfWord(text: string, start: number): number {
  WORD_HERE.lastIndex = start;
  return WORD_HERE.test(text) ? WORD_HERE.lastIndex : start;
}

interface CodedText {
  text: string;
  /** A line feed follows those of the text. */
  codes: Uint16Array;
  echoed: Words;
}

interface WordStats {
  words: number;
  linkWords: number;
  sketch: Uint8Array;
  /** A hash of each line, less its dates and numbers. */
  lines: number[];
  figures: Map<number, number>;
  /** The first of the lines that have a digit. */
  numbered: string;
}

/** The words of the ids in a line. */
function noiseIn(text: string, codes: Uint16Array, from: number, to: number): Words | undefined {
  // Looks back from where an id would end, and so passes over most characters.
  for (let start = from, at = 0; start + ID_LENGTH <= to; start = at + 1) {
    for (at = start + ID_LENGTH - 1; at >= start && mayBeInId(codes[at] as number); ) at--;
    if (at < start) return new Words(text.slice(from, to).match(TOKEN)?.join(' ').match(WORD) ?? []);
  }
  return undefined;
}

/** A smaller number may be part of a time or a date. */
function isSixtyOrMore(codes: Uint16Array, start: number, end: number): boolean {
  let value = 0;
  for (let at = start; at < end && value < 60; at++) value = 10 * value + (codes[at] as number) - 48;
  return value >= 60;
}

function countLine(sum: WordStats, { text, codes, echoed }: CodedText, from: number, to: number): void {
  const noise = noiseIn(text, codes, from, to);
  const found: number[] = [];
  let skeleton = 0;
  let exact = 0;
  let linkStart = -1;
  let hasDigit = false;
  let isPagerLink: boolean | undefined;
  for (let start = from, end = from; start < to; start = end) {
    const first = codes[start] as number;
    let hash = HASH_START;
    let code = first;
    if (isDigit(first)) for (; isDigit(code); code = codes[++end] as number) hash = hashOn(hash, code);
    else {
      for (; isLetter(code); code = codes[++end] as number) hash = hashOn(hash, code);
      if (code >= 128)
        for (const last = endOfWord(text, start); end < last; end++) hash = hashOn(hash, codes[end] as number);
    }
    if (end === start) {
      end += first >= 0xd800 && (text.codePointAt(start) as number) > 0xffff ? 2 : 1;
      if (first !== 0) continue;
      linkStart = linkStart < 0 ? end : -1;
      isPagerLink = undefined;
      continue;
    }
    (sum.sketch[mix(hash, 1) >>> 24] as number)++;
    hasDigit ||= isDigit(first);
    sum.words++;
    if (linkStart >= 0) sum.linkWords++;
    // A page that only repeats its URL, or a date, says nothing new.
    if (echoed.has(hash) || noise?.has(hash)) continue;
    exact = mix(exact, hash);
    if (!isDigit(first)) {
      const isDate = first < 128 ? DATES.has(hash) : CHINESE_DATE.test(text.slice(start, end));
      // Letters that touch a digit are part of a code, and say as little as a number does.
      const isInCode = first < 128 && (isDigit(code) || (start > from && isDigit(codes[start - 1] as number)));
      if (!isDate && !isInCode) skeleton = mix(skeleton, hash);
    } else if (isSixtyOrMore(codes, start, end)) {
      isPagerLink ??= linkStart >= 0 && NUMBER_ALONE.test(text.slice(linkStart, to).split(LINK_MARK, 1)[0] as string);
      if (!isPagerLink) found.push(hash);
    }
  }
  if (skeleton !== 0 && sum.lines.length < MAX_LINES) sum.lines.push(skeleton);
  if (hasDigit && sum.numbered.length + to - from < MAX_NUMBERED_LENGTH) sum.numbered += `${text.slice(from, to)}\n`;
  for (const hash of found) if (sum.figures.size < MAX_LINES) sum.figures.set(hash, mix(exact, hash));
}

/** `text` is in lower case, and `ownWords` are those of the page's URL. */
export function wordStatsOf(text: string, ownWords: Set<string>): WordStats {
  const sketch = new Uint8Array(SKETCH_SIZE);
  const sum: WordStats = { words: 0, linkWords: 0, sketch, lines: [], figures: new Map(), numbered: '' };
  const source = { text, codes: codesOf(text, '\n'), echoed: new Words(ownWords) };
  for (let from = 0, to = 0; from < source.codes.length; from = to + 1) {
    to = source.codes[from] === 10 ? from : (text.indexOf('\n', from) + 1 || text.length + 1) - 1;
    if (to > from) countLine(sum, source, from, to);
  }
  return sum;
}
