// BM25, summed over a page's fields. The impact in a row's id says which field has the term, and how often.
import { IMPACTS } from '../../core/search-index.ts';
import { type Field, IMPACT_LEVELS } from '../indexing/impacts.ts';
import type { PageSet } from '../query/page-set.ts';
import type { View } from '../view.ts';
import { BM25, FIELD_WEIGHTS } from './weights.ts';

export interface ScoredTerm {
  term: string;
  /** Its weight in the query, times its IDF. */
  weight: number;
  rows: Uint32Array;
}

const FREQUENCIES = Float64Array.from(IMPACT_LEVELS, ({ frequency }) => frequency);
const firstImpactOf = (name: Field) => IMPACT_LEVELS.findIndex(({ field }) => field === name);
const [TITLE, HEADINGS] = [firstImpactOf('title'), firstImpactOf('headings')];

export const idf = (pages: number, view: View): number =>
  Math.log(1 + (Math.max(view.pages - pages, 0) + 0.5) / (pages + 0.5));

export const saturated = (frequency: number, norm = 1): number =>
  (frequency * (BM25.k1 + 1)) / (frequency + BM25.k1 * norm);

export const normOf = (length: number, b = BM25.b): number => 1 - b + b * length;

const counted = new WeakMap<Uint32Array, number>();

function pagesIn(rows: Uint32Array): number {
  let pages = counted.get(rows) ?? 0;
  if (pages > 0) return pages;
  for (let at = 0, last = -1; at < rows.length; at++) {
    const id = ((rows[at] as number) / IMPACTS) | 0;
    if (id !== last) pages++;
    last = id;
  }
  counted.set(rows, pages);
  return pages;
}

export async function scoredTerm(term: string, weight: number, view: View): Promise<ScoredTerm> {
  const rows = await view.postings(term);
  return { term, weight: weight * idf(pagesIn(rows), view), rows };
}

function worthOf(id: number, impact: number, view: View): number {
  let norm = 1;
  if (impact < TITLE) norm = normOf(view.lengths[id] as number);
  else if (impact < HEADINGS) norm = normOf(view.titleLengths[id] as number, BM25.titleB);
  return saturated(FREQUENCIES[impact] as number, norm);
}

/** By page id, for the pages `among` these. */
export function scoresOf(terms: ScoredTerm[], among: PageSet, view: View): Float64Array {
  const scores = new Float64Array(view.size);
  const weights = Float64Array.from(IMPACT_LEVELS, ({ field }) => FIELD_WEIGHTS[field]);
  for (const { weight, rows } of terms) {
    for (let at = 0; at < rows.length; at++) {
      const id = ((rows[at] as number) / IMPACTS) | 0;
      if (id >= among.length) break;
      if (among[id] === 0) continue;
      const impact = (rows[at] as number) % IMPACTS;
      scores[id] = (scores[id] as number) + weight * (weights[impact] as number) * worthOf(id, impact, view);
    }
  }
  return scores;
}

/** One page's score, by field. */
export function partsOf(id: number, terms: ScoredTerm[], view: View): Partial<Record<Field, number>> {
  const parts: Partial<Record<Field, number>> = {};
  for (const { weight, rows } of terms) {
    for (const row of rows.filter((each) => Math.floor(each / IMPACTS) === id)) {
      const { field } = IMPACT_LEVELS[row % IMPACTS] as { field: Field };
      parts[field] = (parts[field] ?? 0) + weight * FIELD_WEIGHTS[field] * worthOf(id, row % IMPACTS, view);
    }
  }
  return parts;
}
