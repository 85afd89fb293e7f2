// The stretch of a page that shows most of the query, in the page's own spelling.
import { type Token, tokensOf } from '../analysis/tokens.ts';

/** From a UTF-16 offset up to another. */
export type Span = [start: number, end: number];

const SNIPPET = { characters: 200, ofChinese: 100, lead: 0.2 };
/** A long text is read a part at a time, until one shows the whole query. */
const PART = 4000;
const MAX_PARTS = 50;

interface Hit {
  start: number;
  end: number;
  spelling: number;
}

function hitsIn(text: string, spellings: Token[][]): Hit[] {
  const tokens = tokensOf(text);
  const firsts = new Set(spellings.map(([first]) => first?.form.term));
  const hits: Hit[] = [];
  tokens.forEach(({ form, start }, at) => {
    if (!firsts.has(form.term)) return;
    spellings.forEach((wanted, spelling) => {
      if (!wanted.every((token, offset) => tokens[at + offset]?.form.term === token.form.term)) return;
      hits.push({ start, end: (tokens[at + wanted.length - 1] as Token).end, spelling });
    });
  });
  return hits;
}

export function highlightsIn(text: string, spellings: Token[][]): Span[] {
  const spans: Span[] = [];
  for (const { start, end } of hitsIn(text, spellings)) {
    const last = spans.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else spans.push([start, end]);
  }
  return spans;
}

/** Where the most different spellings stand within `width` characters. */
function richestPlace(text: string, spellings: Token[][], width: number): number {
  let richest = { start: 0, kinds: 0 };
  for (let part = 0; part < Math.min(text.length / PART, MAX_PARTS) && richest.kinds < spellings.length; part++) {
    const hits = hitsIn(text.slice(part * PART, (part + 1) * PART + width), spellings);
    hits.forEach(({ start }, at) => {
      const near = hits.slice(at, at + 40).filter(({ end }) => end <= start + width);
      const kinds = new Set(near.map(({ spelling }) => spelling)).size;
      if (kinds > richest.kinds) richest = { start: part * PART + start, kinds };
    });
  }
  return richest.start;
}

/** Moves a cut to a space close by, or at least out of a surrogate pair. */
function cutNear(text: string, at: number, step: 1 | -1): number {
  if (at <= 0 || at >= text.length) return Math.min(Math.max(at, 0), text.length);
  for (let moved = 0; moved < 15; moved++) if (/\s/.test(text.charAt(at + step * moved))) return at + step * moved;
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at - 1 : at;
}

export function snippetOf(text: string, spellings: Token[][]): string {
  const isChinese = (text.slice(0, 200).match(/[\u3040-\u9fff]/g)?.length ?? 0) > 50;
  const width = isChinese ? SNIPPET.ofChinese : SNIPPET.characters;
  const lead = Math.round(width * SNIPPET.lead);
  const place = richestPlace(text, spellings, width - lead);
  const from = Math.min(place - lead, text.length - width);
  const [start, end] = [cutNear(text, from, -1), cutNear(text, Math.max(from, 0) + width, 1)];
  const shown = text.slice(start, end).replace(/\s+/g, ' ').trim();
  return `${start > 0 ? '…' : ''}${shown}${end < text.length ? '…' : ''}`;
}
