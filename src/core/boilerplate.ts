// A site's boilerplate: the lines that many of its pages share. It is learnt from a sample of pages, and taken out when a
// page is read from the store, so that the first pages lose it too.

import { keyOfLine, type Line, markdownLines, textLines } from './lines.ts';
import { titleKeysOf } from './site-name.ts';
import type { SiteState } from './site-state.ts';
import type { Emphasis, PageText } from './visit.ts';

/** Every one of a site's first pages is counted, and then one in so many, up to a limit. */
const SAMPLE = { first: 100, thenOneIn: 16, most: 300 };
const MAX_COUNTERS = 1000;
/** Of a long page, only so many lines at either end are counted. */
const LINES_AT_EACH_END = 60;
const LEAST = { pages: 5, share: 0.25 };
/** Amid a page's own text, repeated lines shorter than this together are labels, such as "Returns:". */
const LABEL_LETTERS = 60;

/** The note of the kind `lines`, by origin. */
export interface LineCounts {
  /** The URLs in the sample, hashed: a page that is visited again must not count again. */
  pages: number[];
  /** The subjects of those pages, hashed: what the pages of one subject share is not the site's. */
  subjects?: number[];
  counts: [key: number, pages: number][];
}

export type Boilerplate = ReadonlySet<number>;

/** Stands for a boilerplate in the index. */
export const versionOf = (boilerplate: Boilerplate): number => [...boilerplate].reduce((sum, key) => sum + key, 0);

/** A boilerplate that notes which lines it is asked about while one page is read. */
export class TrackedBoilerplate {
  readonly whole: Boilerplate;
  readonly #asked: number[] = [];

  constructor(whole: Boilerplate) {
    this.whole = whole;
  }

  get size(): number {
    return this.whole.size;
  }

  get timesAsked(): number {
    return this.#asked.length;
  }

  has(key: number): boolean {
    this.#asked.push(key);
    return this.whole.has(key);
  }

  /** Whether the page would have read the same under another. An empty one is asked nothing, and cannot tell. */
  agreesWith(other: Boilerplate): boolean {
    const { whole } = this;
    const differing = new Set([...whole, ...other].filter((key) => whole.has(key) !== other.has(key)));
    return differing.size === 0 || (whole.size > 0 && other.size > 0 && !this.#asked.some((key) => differing.has(key)));
  }
}

const isLong = ({ letters }: Line) => letters >= LABEL_LETTERS;

const keysOfWorded = (lines: Line[]) => lines.filter(({ letters }) => letters > 0).map(({ key }) => key);

/** What a page adds to its site's counts. */
export function lineKeysOf({
  text,
  markdown,
  fullText,
  isChosen,
  title = '',
}: PageText & { title?: string }): number[] {
  if (isChosen) return titleKeysOf(title);
  const lists = [
    textLines(text, LINES_AT_EACH_END),
    markdownLines(markdown, LINES_AT_EACH_END),
    textLines(fullText, LINES_AT_EACH_END).filter(isLong),
  ];
  return [...new Set([...lists.flatMap(keysOfWorded), ...titleKeysOf(title)])];
}

export function isSampled({ pages }: LineCounts, url: string): boolean {
  const page = keyOfLine(url);
  const hasRoom = pages.length < SAMPLE.first || (pages.length < SAMPLE.most && page % SAMPLE.thenOneIn === 0);
  return hasRoom && !pages.includes(page);
}

/** Takes a page into the sample, changing the note in place, unless another page of its subject is in it. */
export function countLines(note: LineCounts, url: string, keys: number[], subject?: string): void {
  if (subject) {
    if (note.subjects?.includes(keyOfLine(subject))) return;
    note.subjects = [...(note.subjects ?? []), keyOfLine(subject)];
  }
  note.pages.push(keyOfLine(url));
  // Of equal counts the oldest are dropped, as they have had the longest to come again.
  const counts = new Map(keys.map((key) => [key, 1]));
  const others = note.counts.filter((entry) => !(counts.has(entry[0]) && counts.set(entry[0], entry[1] + 1)));
  note.counts = [...counts]
    .concat(others)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_COUNTERS);
}

/** Takes in lines that have been seen to replace the boilerplate's. Returns whether any is new. */
export function adoptLines(note: LineCounts, keys: number[]): boolean {
  const boilerplate = boilerplateOf(note);
  const fresh = new Set(keys.filter((key) => !boilerplate.has(key)));
  const adopted = Array.from(fresh, (key): [number, number] => [key, note.pages.length]);
  note.counts = [...adopted, ...note.counts.filter(([key]) => !fresh.has(key))].slice(0, MAX_COUNTERS);
  return fresh.size > 0;
}

/** A line on so many pages is the boilerplate's. */
export const leastPagesOf = ({ pages }: LineCounts): number => Math.max(LEAST.pages, LEAST.share * pages.length);

export function boilerplateOf(note: LineCounts): Boilerplate {
  const least = leastPagesOf(note);
  return new Set(note.counts.filter(([, count]) => count >= least).map(([key]) => key));
}

/** Drops each run of the boilerplate's lines that opens or closes the text, or is too long to be a label. */
function ownLines(lines: Line[], isShared: (line: Line) => boolean, isHeading: (line: Line) => boolean): Line[] {
  const kept: Line[] = [];
  /** Where in `kept` the run's lines with words are. */
  const run: number[] = [];
  let isStart = true;
  const endRun = (isEnd: boolean) => {
    const last = kept[run.at(-1) as number] as Line;
    // A heading or a label belongs to what follows it.
    if (!isEnd && (isHeading(last) || /[:：]\**$/.test(last.text))) run.pop();
    const goes = isStart || isEnd || run.reduce((total, at) => total + (kept[at] as Line).letters, 0) >= LABEL_LETTERS;
    const [from, to] = [run[0], run.at(-1)];
    if (goes && from !== undefined && to !== undefined) kept.splice(from, to - from + 1);
    run.length = 0;
  };
  for (const line of lines) {
    if (line.letters > 0 && isShared(line)) run.push(kept.length);
    else if (line.letters > 0) {
      if (run.length > 0) endRun(false);
      isStart = false;
    }
    kept.push(line);
  }
  if (run.length > 0) endRun(true);
  return kept;
}

const joined = (lines: Line[]) =>
  lines
    .map(({ text }) => text)
    .join('\n')
    .trim();
const joinedOf = (kept: Line[], all: Line[], whole: string) =>
  kept.length === all.length ? whole.trim() : joined(kept);
const hasWords = (lines: Line[]) => lines.some(({ letters }) => letters > 0);

/** Those whose words stand on none of the lines that are `kept`, which are in the same order. */
function linesGone(lines: Line[], kept: Line[]): Line[] {
  const dropped: Line[] = [];
  lines.forEach((line, at) => {
    if (line !== kept[at - dropped.length]) dropped.push(line);
  });
  const keys = new Set(dropped.map(({ key }) => key));
  if (keys.size > 0) for (const { key } of kept) keys.delete(key);
  return dropped.filter(({ key }) => keys.has(key));
}

/** The page less its site's boilerplate. Code and tables of data stay whole, and a page is never left with nothing. */
export function withoutBoilerplate<Page extends PageText>(
  page: Page,
  boilerplate: Pick<Boilerplate, 'has' | 'size'> | undefined,
): Page {
  if (!boilerplate?.size || page.isChosen) return page;
  const lines = textLines(page.text);
  const asideLines = textLines(page.asides ?? '');
  const isRepeated = ({ key, letters }: Line) => letters > 0 && boilerplate.has(key);
  if (!lines.some(isRepeated) && !asideLines.some(isRepeated)) return page;

  const marked = markdownLines(page.markdown);
  const keysOf = (kind: Line['kind']) =>
    new Set(marked.filter((line) => line.kind === kind && boilerplate.has(line.key)).map(({ key }) => key));
  const [fixed, headings] = [keysOf('fixed'), keysOf('heading')];
  const isShared = ({ key }: Line) => boilerplate.has(key) && !fixed.has(key);
  const isHeading = ({ key }: Line) => headings.has(key);
  const own = ownLines(lines, isShared, isHeading);
  if (hasWords(own)) {
    const text = joinedOf(own, lines, page.text);
    const lost = joined(linesGone(lines, own));
    const stays = (phrase: string) => !lost.includes(phrase) || text.includes(phrase);
    const { headings = [], bold = [], large = [] } = page.emphasis ?? {};
    const emphasis: Emphasis = {
      headings: headings.filter(stays),
      bold: bold.filter(stays),
      large: large.filter(stays),
    };
    // The headline opens only the Markdown, and what follows it is the start of the text.
    const [first] = marked;
    const start =
      first && first.letters > 0 && first.key !== lines[0]?.key && first.kind === 'heading' && !isShared(first) ? 1 : 0;
    const markdown = [...marked.slice(0, start), ...ownLines(marked.slice(start), isShared, isHeading)].filter(
      (line, at, all) => line.text !== '' || line.kind === 'fixed' || all[at - 1]?.text !== '',
    );
    const asides = page.asides && joined(asideLines.filter((line) => !isShared(line)));
    return { ...page, text, markdown: joinedOf(markdown, marked, page.markdown), asides, emphasis };
  }
  // What passed for the main text was all boilerplate, so the page's own paragraphs lie elsewhere in it.
  const elsewhere = textLines(page.fullText).filter((line) => isLong(line) && !boilerplate.has(line.key));
  if (elsewhere.length === 0) return page;
  return {
    ...page,
    text: joined(elsewhere),
    markdown: elsewhere.map(({ text }) => escapeLine(text)).join('\n\n'),
    asides: undefined,
    emphasis: undefined,
  };
}

const escapeLine = (text: string) => text.replace(/[\\`*_[\]<~&]|^[#>+=|-]/g, '\\$&');

export const countsFor = ({ origin }: URL, siteState: SiteState): Promise<LineCounts> =>
  siteState.open<LineCounts>('lines', origin, { pages: [], counts: [] });

export const boilerplateAt = async (url: URL, siteState: SiteState): Promise<Boilerplate> =>
  boilerplateOf(await countsFor(url, siteState));
