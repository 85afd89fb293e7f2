// Lines of text and of Markdown, keyed so that the same words match whatever marks them up.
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
const hashOn = (hash: number, code: number) => Math.imul(hash ^ code, 0x01000193);
const keyOf = (hash: number) => (hash ^ (hash >>> 15)) & 0x3fffffff;

export function keyOfLine(text: string): number {
  let hash = HASH_START;
  for (let at = 0; at < text.length; at++) hash = hashOn(hash, text.charCodeAt(at));
  return keyOf(hash);
}

/** Besides ASCII, the spaces, dashes and quotes of Western text. */
const BEYOND_PLAIN = /[^\0-\x7f\xa0\xa7\xa9\xab\xbb\u2010-\u2027]/;

/** Without all but letters and numbers. Unicode's tables are slow, and most text does without them. */
export const lettersOf = (text: string): string =>
  text.replace(BEYOND_PLAIN.test(text) ? /[^\p{L}\p{N}]+/gu : /[^a-zA-Z\d]+/g, '');

const IS_ALPHANUMERIC = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[a-z\d]/i.test(String.fromCharCode(code))),
);

function plainLineOf(text: string, shown: string, kind: Line['kind']): Line {
  let hash = HASH_START;
  let letters = 0;
  for (let at = 0, { length } = shown; at < length; at++) {
    const code = String.prototype.charCodeAt.call(shown, at);
    if (code >= 128 || IS_ALPHANUMERIC[code] === 0) continue;
    hash = hashOn(hash, code);
    letters++;
  }
  return { text, key: keyOf(hash), letters, kind };
}

function lineOf(text: string, shown: string, kind?: Line['kind']): Line {
  if (!BEYOND_PLAIN.test(shown)) return plainLineOf(text, shown, kind);
  const words = lettersOf(shown);
  const isWide = words.charCodeAt(words.length >> 1) > 0x3000;
  return { text, key: keyOfLine(words), letters: words.length * (isWide ? 2 : 1), kind };
}

function split(text: string, atEachEnd: number): string[] {
  const lines = text.split('\n');
  return lines.length > 2 * atEachEnd ? [...lines.slice(0, atEachEnd), ...lines.slice(-atEachEnd)] : lines;
}

export const textLines = (text: string, atEachEnd = Infinity): Line[] =>
  split(text, atEachEnd).map((line) => lineOf(line, line));

const UNSHOWN =
  /^[\s>*-]*\d+[.)] |!\[(?:[^\]\\]|\\.){0,500}\]\([^()\s]*\)|(?<!\\)(?:\]\([^()\s]*\)|<\/?[a-z]+(?: [^<>]*)?>)/g;

const MAY_HIDE = /^[\s>*-]*\d|\]\(|</;

export type UnkeyedLine = Pick<Line, 'text' | 'kind'> & { isCode: boolean };

export function unkeyedLines(markdown: string, atEachEnd = Infinity): UnkeyedLine[] {
  let fence: string | undefined;
  // Every other line is blank.
  return split(markdown, 2 * atEachEnd).map((text) => {
    if (text === '' && fence === undefined) return { text, kind: undefined, isCode: false };
    const ticks = text.includes('```') ? /^[\s>]*(?:[-*] |\d+[.)] )*(`{3,})[^`]*$/.exec(text)?.[1] : undefined;
    const isCode = fence !== undefined || ticks !== undefined;
    if (ticks && (fence === undefined || ticks === fence)) fence = fence ? undefined : ticks;
    const isFixed = isCode || /^[\s>]*(?:\||<\/?(?:table|tr)>|\$\$)/.test(text);
    return { text, kind: isFixed ? 'fixed' : /^#+ /.test(text) ? 'heading' : undefined, isCode };
  });
}

export function keyed({ text, kind, isCode }: UnkeyedLine): Line {
  if (isCode) return { text, key: lineOf(text, text).key, letters: 1, kind };
  if (text === '') return plainLineOf(text, text, kind);
  return lineOf(text, MAY_HIDE.test(text) ? text.replace(UNSHOWN, '') : text, kind);
}

export const markdownLines = (markdown: string, atEachEnd = Infinity): Line[] =>
  unkeyedLines(markdown, atEachEnd).map(keyed);
