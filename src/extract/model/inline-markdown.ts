// A line's spans as CommonMark. A page's text stays text: nothing in it becomes markup or HTML.
import { MARK, type Span } from './blocks.ts';

const MAY_BE_MARKUP = /[\\`*[\]<~_&]/;

export const escapeText = (text: string): string =>
  MAY_BE_MARKUP.test(text)
    ? text.replace(/[\\`*[\]<~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)/gu, '\\$&')
    : text;

/** A run of backticks longer than any in the code. */
export function fenceFor(code: string, least: number): string {
  if (!code.includes('`')) return '`'.repeat(least);
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

/** Spaces mean nothing in TeX, and keep a reader that knows no maths from finding a tag or a link in it. */
export const inertTex = (tex: string): string =>
  tex
    .replace(/<(?=\S)|\](?=[([])/g, '$& ')
    .replaceAll('`', '‘')
    .replace(/\\$/, '\\ ');

/** All but the visible ASCII that `destination` leaves alone. */
const MAY_NEED_ESCAPES = /[^!-%'*-;=?-[\]-_a-{}~]/;

function destination(url: string): string {
  if (!MAY_NEED_ESCAPES.test(url)) return url;
  return url
    .replace(/[()\s\\<>`|]/g, (character) => encodeURIComponent(character).replace('(', '%28').replace(')', '%29'))
    .replace(/&(?=#?\w+;)/g, '&amp;');
}

function leaf({ type, text, source = '', link }: Span): string {
  switch (type) {
    case 'text':
      return escapeText(text);
    case 'break':
      return '\n';
    case 'formula':
      return `$${inertTex(text)}$`;
    case 'image':
      return `![${escapeText(text)}](${destination(source)})`;
    case 'embed':
      return link ? escapeText(text) : `[${escapeText(text)}](${destination(source)})`;
    case 'code': {
      const fence = text.includes('`') && fenceFor(text, 1);
      return fence ? `${fence} ${text} ${fence}` : `\`${text}\``;
    }
  }
}

const BOTH = MARK.strong | MARK.emphasis;
const LINK = 32;

export const TAGS: [mark: number, tag: string][] = [
  [MARK.struck, 'del'],
  [MARK.strong, 'strong'],
  [MARK.emphasis, 'em'],
  [MARK.raised, 'sup'],
  [MARK.lowered, 'sub'],
];
const DELIMITERS: Record<number, string> = {
  [MARK.strong]: '**',
  [MARK.emphasis]: '*',
  [BOTH]: '***',
  [MARK.struck]: '~~',
};
/** Of those that reach equally far, the first goes outside. */
const ORDER = [LINK, MARK.struck, BOTH, MARK.strong, MARK.emphasis, MARK.raised, MARK.lowered];

export const tagged = (inner: string, marks: number): string =>
  TAGS.reduceRight((html, [mark, tag]) => (marks & mark ? `<${tag}>${html}</${tag}>` : html), inner);

const isLetter = (character: string) => /[\p{L}\p{N}]/u.test(character);
const isBoundary = (character: string) => /^$|[ \n!-/:-@[-`{-~\p{P}]/u.test(character);

/** CommonMark's rules of flanking. `**注意：**旧` fails them, and is written with tags. */
function canDelimit(delimiter: string, before: string, inner: string, after: string): boolean {
  const first = inner.charAt(0);
  const last = inner.charAt(inner.length - 1);
  const ends = before + first + last + after;
  if (ends.includes('*') || ends.includes('~') || /\s/.test(first + last)) return false;
  return delimiter !== '' && (isLetter(first) || isBoundary(before)) && (isLetter(last) || isBoundary(after));
}

/** A line that is written piece by piece. How a piece is written depends on the next, so the last one waits. */
class Pieces {
  #markdown = '';
  #before = '';
  #text: string | undefined;
  /** The marks that are still to be put around it. */
  #marks = 0;

  add(text: string, marks = 0): void {
    // What is marked next begins with a delimiter or a tag, and takes a tag if this ends in a delimiter.
    if (this.#text !== undefined) this.#write(this.#text, marks ? '<' : text.charAt(0));
    this.#text = text;
    this.#marks = marks;
  }

  end(): string {
    if (this.#text !== undefined) this.#write(this.#text, '');
    return this.#markdown;
  }

  #write(piece: string, after: string): void {
    let text = piece;
    if (this.#marks) {
      const delimiter = DELIMITERS[this.#marks] ?? '';
      text = canDelimit(delimiter, this.#before, text, after)
        ? delimiter + text + delimiter
        : tagged(text, this.#marks);
    } else if (after === '[' && text.endsWith('!')) text = `${text.slice(0, -1)}\\!`;
    else if (this.#before === '`' && text.startsWith('`')) text = `<!---->${text}`;
    this.#markdown += text;
    this.#before = text.charAt(text.length - 1);
  }
}

/** Where the spans from `at` on stop having a mark, or their link. */
function reachOf(mark: number, spans: Span[], at: number, to: number, done: number): number {
  const { link: own } = spans[at] as Span;
  let reach = at;
  if (mark === LINK) while (own !== undefined && reach < to && spans[reach]?.link === own) reach++;
  else {
    while (reach < to && ((spans[reach] as Span).marks & mark) === mark) reach++;
    // A mark never cuts a link in two.
    const link = done & LINK || reach === to ? undefined : spans[reach]?.link;
    while (link !== undefined && reach > at && spans[reach - 1]?.link === link) reach--;
  }
  return reach;
}

const isGap = (character: string | undefined) => character === ' ' || character === '\n';

function addMarked(pieces: Pieces, inner: string, mark: number, link = ''): void {
  // Marks go inside the spaces at either end, or Markdown does not see them.
  let start = 0;
  let end = inner.length;
  while (start < end && isGap(inner[start])) start++;
  while (start < end && isGap(inner[end - 1])) end--;
  if (start > 0 || start === end) pieces.add(inner.slice(0, start));
  if (start === end) return;
  const core = inner.slice(start, end);
  if (mark !== LINK) pieces.add(core, mark);
  else pieces.add(`[${core.includes('\n') ? core.replaceAll('\n', ' ') : core}](${destination(link)})`);
  if (end < inner.length) pieces.add(inner.slice(end));
}

/** `done` has the marks that are already put around these spans. */
function write(spans: Span[], from: number, to: number, done: number): string {
  const pieces = new Pieces();
  for (let at = from; at < to; ) {
    const span = spans[at] as Span;
    const open = (span.marks | (span.link === undefined ? 0 : LINK)) & ~done;
    if (open === 0 && to - from === 1) return leaf(span);
    let outer = 0;
    let end = at;
    for (let order = 0; open !== 0 && order < ORDER.length; order++) {
      const mark = ORDER[order] as number;
      const reach = (open & mark) === mark ? reachOf(mark, spans, at, to, done) : at;
      if (reach <= end) continue;
      outer = mark;
      end = reach;
    }
    if (outer === 0) pieces.add(leaf(span));
    else addMarked(pieces, write(spans, at, end, done | outer), outer, span.link);
    at = Math.max(end, at + 1);
  }
  return pieces.end();
}

/** A break is a line feed. */
export const inlineMarkdown = (spans: Span[]): string => write(spans, 0, spans.length, 0);
