// The stretch of a page that shows most of the query, in the page's own spelling.
import { type Details, SECTION_FIELDS, STRIDE } from '../../core/search-index.ts';
import { type Token, tokensAmong, tokensIn } from '../analysis/tokens.ts';
import type { Searched } from '../indexing/searched.ts';
import { placesOf } from '../query/terms.ts';

/** From a UTF-16 offset up to another. */
export type Span = [start: number, end: number];

const SNIPPET = { characters: 200, ofChinese: 100, lead: 0.2 };
/** How many strides of the term vector a snippet is chosen from. */
const STRETCH = 2;
/** What is read where the term vector does not lead to a word: it may be of an older text, or the word part of a name. */
const MAX_READ = 100_000;

/** What to show, as a page of this language has it. */
interface Wanted {
  spellings: Token[][];
  language: string;
}

interface Guide {
  details: Details;
  titleLength: number;
}

interface Occurrence {
  start: number;
  end: number;
  spelling: number;
}

const termsOf = ({ form }: Token) => [form.term, form.accentedTerm ?? form.term];
const isSame = (one: Token | undefined, other: Token) =>
  one !== undefined && termsOf(one).some((term) => termsOf(other).includes(term));

function occurrencesIn(text: string, { spellings, language }: Wanted): Occurrence[] {
  const initials = language === '' ? spellings.flat().map(({ form }) => form.term.charCodeAt(0) | 32) : undefined;
  const tokens = tokensIn(language, tokensAmong(text, initials));
  const firsts = new Set(spellings.flatMap(([first]) => (first ? termsOf(first) : [])));
  const found: Occurrence[] = [];
  tokens.forEach(({ form, start }, at) => {
    const known = found.length;
    if (firsts.has(form.term) || (form.accentedTerm && firsts.has(form.accentedTerm))) {
      spellings.forEach((wanted, spelling) => {
        if (wanted.every((token, offset) => isSame(tokens[at + offset], token)))
          found.push({ start, end: (tokens[at + wanted.length - 1] as Token).end, spelling });
      });
    }
    if (!form.parts || found.length > known) return;
    for (const part of tokensIn(language, form.parts)) {
      const spelling = spellings.findIndex((wanted) => wanted.length === 1 && isSame(wanted[0], part));
      if (spelling >= 0) found.push({ start: start + part.start, end: start + part.end, spelling });
    }
  });
  return found;
}

export function highlightsIn(text: string, wanted: Wanted): Span[] {
  const spans: Span[] = [];
  for (const { start, end } of occurrencesIn(text, wanted)) {
    const last = spans.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else spans.push([start, end]);
  }
  return spans;
}

/** The stretch of some terms that has the most different spellings, going by the index. It spares reading the rest. */
function likeliestStretch({ termVector, offsets }: Details, [from, to]: Span, { spellings }: Wanted): Span | undefined {
  const kinds = new Uint16Array(offsets.length);
  const stretch = Math.min(spellings.length, STRETCH);
  for (const tokens of spellings) {
    let next = Math.floor(from / STRIDE);
    for (const place of placesOf(
      tokens.map(({ form }) => form.hash),
      termVector.subarray(from, to),
    )) {
      const last = Math.floor((from + place) / STRIDE);
      for (next = Math.max(next, last - stretch + 1); next <= last; next++) (kinds[next] as number)++;
    }
  }
  let most = 0;
  for (let at = 0; at < kinds.length; at++) most = Math.max(most, kinds[at] as number);
  const first = kinds.indexOf(most);
  return most > 0
    ? [offsets[first] as number, offsets[first + stretch + 1] ?? (offsets[first] as number) + 2000]
    : undefined;
}

/** Where the most different spellings stand within `width` characters. */
function richestPlace(text: string, [from, to]: Span, wanted: Wanted, width: number): number | undefined {
  const found = occurrencesIn(text.slice(from, to), wanted);
  let richest: { start?: number; kinds: number } = { kinds: 0 };
  found.forEach(({ start }, at) => {
    const near = found.slice(at, at + 40).filter(({ end }) => end <= start + width);
    const kinds = new Set(near.map(({ spelling }) => spelling)).size;
    if (kinds > richest.kinds) richest = { start: from + start, kinds };
  });
  return richest.start;
}

/** In the section, if it shows any of the query or is not the top of the page. Gives the text to cut from, too. */
function placeIn(
  { text, sections }: Searched,
  at: number,
  wanted: Wanted,
  width: number,
  guide: Guide,
): { place: number; within: Span } {
  const { details, titleLength } = guide;
  const termAt = (section: number) => details.sections[section * SECTION_FIELDS.count] ?? details.sections[2] ?? 0;
  const within: Span = [sections[at]?.start ?? 0, sections[at + 1]?.start ?? text.length];
  const find = (terms: Span, [from, to]: Span) => {
    const [start, end] = likeliestStretch(details, terms, wanted) ?? [0, 0];
    return richestPlace(text, [Math.max(start, from), Math.min(end, to)], wanted, width);
  };
  const own = find([termAt(at), termAt(at + 1)], within);
  if (own !== undefined || at > 0) return { place: own ?? within[0], within };
  const whole: Span = [0, text.length];
  return {
    place: find([titleLength, termAt(Infinity)], whole) ?? richestPlace(text, [0, MAX_READ], wanted, width) ?? 0,
    within: whole,
  };
}

/** Moves a cut to a space close by, or at least out of a surrogate pair. */
function cutNear(text: string, at: number, step: 1 | -1): number {
  if (at <= 0 || at >= text.length) return Math.min(Math.max(at, 0), text.length);
  for (let moved = 0; moved < 15; moved++) if (/\s/.test(text.charAt(at + step * moved))) return at + step * moved;
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at - 1 : at;
}

/** `at` is the section to take it from. */
export function snippetOf(searched: Searched, at: number, wanted: Wanted, guide: Guide): string {
  const { text } = searched;
  const isChinese = text.slice(0, 200).replace(/[^\u3040-\u9fff]+/g, '').length > 50;
  const width = isChinese ? SNIPPET.ofChinese : SNIPPET.characters;
  const lead = Math.round(width * SNIPPET.lead);
  const { place, within } = placeIn(searched, at, wanted, width - lead, guide);
  // A heading with little below it is read together with what follows.
  const last = within[1] - within[0] < 2 * lead ? text.length : within[1];
  const from = Math.max(Math.min(place - lead, last - width), within[0]);
  const [start, end] = [Math.max(cutNear(text, from, -1), within[0]), Math.min(cutNear(text, from + width, 1), last)];
  const shown = text.slice(start, end).replace(/\s+/g, ' ').trim();
  return `${start > within[0] ? '…' : ''}${shown}${end < last ? '…' : ''}`;
}
