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
export function keyOfLine(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

/** Without all but letters and numbers. Unicode's tables are slow, and most text does without them. */
export const lettersOf = (text: string): string =>
  text.replace(/[\x80-\uffff]/.test(text) ? /[^\p{L}\p{N}]+/gu : /[^a-zA-Z\d]+/g, '');

function lineOf(text: string, shown: string, kind?: Line['kind']): Line {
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

const UNSHOWN = /^[\s>-]*\d+\. |!\[(?:[^\]\\]|\\.){0,500}\]\([^()\s]*\)|(?<!\\)\]\([^()\s]*\)/g;

export function markdownLines(markdown: string, atEachEnd = Infinity): Line[] {
  let fence: string | undefined;
  // Every other line is blank.
  return split(markdown, 2 * atEachEnd).map((line) => {
    const [, ticks] = /^[\s>]*(?:- |\d+\. )*(`{3,})[^`]*$/.exec(line) ?? [];
    const isCode = fence !== undefined || ticks !== undefined;
    if (ticks && (fence === undefined || ticks === fence)) fence = fence ? undefined : ticks;
    if (isCode) return { ...lineOf(line, line, 'fixed'), letters: 1 };
    const kind = /^[\s>]*\|/.test(line) ? 'fixed' : /^#+ /.test(line) ? 'heading' : undefined;
    return lineOf(line, line.replace(UNSHOWN, ''), kind);
  });
}
