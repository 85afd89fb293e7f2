// A stored page's sections, found again from its Markdown and its places, with no HTML to parse.
import { keyed, type Line, type UnkeyedLine, unkeyedLines } from './lines.ts';

/** Where a section begins: at a heading, or at a defined term, a table's row or a PDF's page that has an anchor. */
export interface Place {
  /** From 1 to 6 for a heading, and otherwise 0. */
  level: number;
  /** Its first line, as plain text. */
  title: string;
  /** The fragment that leads there, without `#` and not encoded. */
  anchor?: string;
  /** The key of its line of Markdown. Unlike an offset, it outlasts the removal of boilerplate. */
  key: number;
}

export interface Section extends Omit<Place, 'key'> {
  /** The titles of the headings above it, from the outermost down to its own. */
  headings: string[];
  /** From its first line up to the next section. */
  markdown: string;
  /** Where it begins in the page's `text`. One that `text` lacks begins where the next does. */
  start: number;
}

/** So many places in a row may have gone with the boilerplate. */
const LOOKAHEAD = 50;
/** Terms that the text lacks may cost so many readings of it. After that, each is sought only close by. */
const MISSES = { readings: 50, near: 2000 };
/** A place's title is cut to this. */
export const MAX_TITLE_LENGTH = 200;
/** The title of a callout, after which the section goes on. */
const CALLOUT = /^(?:note|tip|hint|caution|warning|important|attention|danger|注意|注|提示|警告|重要)[:：]?$/i;

export interface SectionedText {
  markdown: string;
  text: string;
  places?: Place[];
}

/** A page that an earlier release stored has no places, nor has a Markdown file's own markup. */
const headingIn = (line: string, level: number) => ({
  level,
  title: line
    .slice(level + 1, 10 * MAX_TITLE_LENGTH)
    .replace(/\\(.)|\]\(\S*\)|[*`[]/g, '$1')
    .slice(0, MAX_TITLE_LENGTH),
  anchor: undefined,
});

/** Where each line that is one of the titles begins, from the last time to the first. Lines are cut as titles are. */
function startsOfLines(text: string, titles: string[]): Map<string, number[]> {
  const starts = new Map(titles.map((title): [string, number[]] => [title, []]));
  const lengths = new Set(titles.map(({ length }) => length));
  for (let start = 0, end = 0; start <= text.length; start = end + 1) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    const length = Math.min(end - start, MAX_TITLE_LENGTH);
    if (lengths.has(length)) starts.get(text.slice(start, start + length))?.push(start);
  }
  for (const list of starts.values()) list.reverse();
  return starts;
}

const levelOf = ({ kind, text }: Pick<UnkeyedLine, 'kind' | 'text'>) => (kind === 'heading' ? text.indexOf(' ') : 0);

/** A section, and the line of the Markdown at which it begins. */
type Opening = Pick<Section, 'level' | 'title' | 'anchor' | 'start'> & { line: number };

/** Goes through a page's text, from one section's title to the next. */
class TitleFinder {
  readonly #lined: string;
  readonly #starts: Map<string, number[]>;
  #searched = 0;
  #spare: number;

  constructor(text: string, headings: string[]) {
    this.#lined = `\n${text}`;
    this.#starts = startsOfLines(text, headings);
    this.#spare = MISSES.readings * text.length;
  }

  hasRepeatedHeading(): boolean {
    return [...this.#starts.values()].some(({ length }) => length > 1);
  }

  /** The lines that are all a heading's title and have not been passed. The nearest is the last. */
  linesAhead(title: string): number[] {
    const ahead = this.#starts.get(title) ?? [];
    while ((ahead.at(-1) ?? Infinity) < this.#searched) ahead.pop();
    return ahead;
  }

  /** Where a title next opens a line of the text, or -1. */
  pass(level: number, title: string): number {
    const start = level > 0 ? (this.linesAhead(title).at(-1) ?? -1) : this.#termAhead(title);
    if (start >= 0) this.#searched = start + 1;
    return start;
  }

  #termAhead(title: string): number {
    const within = this.#spare > 0 ? this.#lined : this.#lined.slice(0, this.#searched + MISSES.near);
    const start = within.indexOf(`\n${title}`, this.#searched);
    if (start < 0) this.#spare -= this.#lined.length - 1 - this.#searched;
    return start;
  }
}

/** Where in `places` a line's own is, if it is among those that are `next`. Otherwise -1. */
function placeOf(line: Line, places: Place[], next: number): number {
  const level = levelOf(line);
  const end = line.letters > 0 ? Math.min(next + LOOKAHEAD, places.length) : 0;
  for (let at = next; at < end; at++) if (places[at]?.key === line.key && places[at]?.level === level) return at;
  return -1;
}

/** One that the text lacks starts at -1. */
function openingsIn(lines: UnkeyedLine[], text: string, places: Place[]): Opening[] {
  const headings = places.filter(({ level }) => level > 0);
  const headingsByKey = new Map(headings.map((place) => [place.key, place]));
  const written = lines.map((line) => (line.kind === 'heading' ? headingIn(line.text, levelOf(line)) : undefined));
  const titles = [...headings, ...written.filter((heading) => heading !== undefined)].map(({ title }) => title);
  const finder = new TitleFinder(text, titles);
  // Keys take most of the time, and only a term, a row or a table of contents is found by that of another line.
  const needsAll = headings.length < places.length || finder.hasRepeatedHeading();
  const numbers: number[] = [];
  const wanted = lines.filter((line, at) => line.text !== '' && (needsAll || written[at]) && numbers.push(at));

  const openings: Opening[] = [];
  let next = 0;
  keyed(wanted).forEach((line, nth) => {
    const at = numbers[nth] as number;
    const found = placeOf(line, places, next);
    if (found >= 0) next = found + 1;
    const place = found >= 0 ? places[found] : written[at];
    if (!place) {
      // A table of contents repeats the headings, in the text too.
      const repeated = line.kind === 'fixed' ? undefined : headingsByKey.get(line.key);
      if (repeated && finder.linesAhead(repeated.title).length > 1) finder.pass(repeated.level, repeated.title);
      return;
    }
    const { level, title, anchor } = place;
    if (!anchor && CALLOUT.test(title)) return;
    // An article's headline is not in its text.
    const start = at === 0 && !text.startsWith(title) ? 0 : finder.pass(level, title);
    openings.push({ level, title, anchor, start, line: at });
  });
  return openings;
}

/** The page's sections in order, and its Markdown's lines. What stands before the first place is one with no title. */
export function outlineOf({ markdown, text, places = [] }: SectionedText): {
  openings: Opening[];
  lines: UnkeyedLine[];
} {
  const lines = unkeyedLines(markdown);
  const openings = openingsIn(lines, text, places);
  if (lines.slice(0, openings[0]?.line).some((line) => /\S/.test(line.text)))
    openings.unshift({ level: 0, title: '', start: 0, line: 0 });
  for (let at = openings.length - 1; at >= 0; at--) {
    const opening = openings[at] as Opening;
    if (opening.start < 0) opening.start = openings[at + 1]?.start ?? text.length;
  }
  return { openings, lines };
}

/** The same, each with its Markdown and the headings above it. */
export function sectionsOf(page: SectionedText): Section[] {
  const { openings, lines } = outlineOf(page);
  const above: Opening[] = [];
  return openings.map((opening, at) => {
    const { line, ...section } = opening;
    while (section.level > 0 && (above.at(-1)?.level ?? 0) >= section.level) above.pop();
    if (section.level > 0) above.push(opening);
    const own = lines.slice(line, openings[at + 1]?.line).map(({ text }) => text);
    return { ...section, headings: above.map(({ title }) => title), markdown: own.join('\n').trimEnd() };
  });
}

/** For a URL's `hash`, which would take an anchor's own percent sign for an escape. */
export const fragmentOf = (anchor: string): string => anchor.replaceAll('%', '%25');
