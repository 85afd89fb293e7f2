// BM25, summed over a page's fields. The impact in a row's id says which field has the term, and how often.
import { IMPACTS } from '../../core/search-index.ts';
import type { Found, MeanLengths } from '../backend.ts';
import { type Field, IMPACT_LEVELS } from '../indexing/impacts.ts';
import { normOf, saturated, withStatic } from '../ranking/bm25.ts';
import { BM25, FIELD_WEIGHTS } from '../ranking/weights.ts';
import type { PageSet } from './page-set.ts';
import type { View } from './view.ts';

export interface ScoredTerm {
  weight: number;
  rows: Uint32Array;
}

const FREQUENCIES = Float64Array.from(IMPACT_LEVELS, ({ frequency }) => frequency);
const WEIGHTS = Float64Array.from(IMPACT_LEVELS, ({ field }) => FIELD_WEIGHTS[field]);
const firstImpactOf = (name: Field) => IMPACT_LEVELS.findIndex(({ field }) => field === name);
const [TITLE, HEADINGS] = [firstImpactOf('title'), firstImpactOf('headings')];

function worthOf(id: number, impact: number, view: View, means: MeanLengths): number {
  let norm = 1;
  if (impact < TITLE) norm = normOf((view.lengths[id] as number) / means.length);
  else if (impact < HEADINGS) norm = normOf((view.titleLengths[id] as number) / means.titleLength, BM25.titleB);
  return (WEIGHTS[impact] as number) * saturated(FREQUENCIES[impact] as number, norm);
}

function addTerm({ weight, rows }: ScoredTerm, among: PageSet, scores: Float64Array, view: View, means: MeanLengths) {
  for (let at = 0; at < rows.length; at++) {
    const id = ((rows[at] as number) / IMPACTS) | 0;
    if (id >= among.length) break;
    if (among[id] === 1) (scores[id] as number) += weight * worthOf(id, (rows[at] as number) % IMPACTS, view, means);
  }
}

/** By page id, for the pages `among` these, which are `ids`. */
export function scoresOf(terms: ScoredTerm[], among: PageSet, ids: Uint32Array, view: View, means: MeanLengths) {
  const scores = new Float64Array(view.size);
  for (const term of terms) addTerm(term, among, scores, view, means);
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] as number;
    scores[id] = withStatic(scores[id] as number, view.standings[id] as number, view.lists[id] === 1);
  }
  return scores;
}

/** One page's score, by field. */
export function wordedOf(id: number, terms: ScoredTerm[], view: View, means: MeanLengths): Found['worded'] {
  const parts: Found['worded'] = {};
  for (const { weight, rows } of terms) {
    for (const row of rows.filter((each) => Math.floor(each / IMPACTS) === id)) {
      const { field } = IMPACT_LEVELS[row % IMPACTS] as { field: Field };
      parts[field] = (parts[field] ?? 0) + weight * worthOf(id, row % IMPACTS, view, means);
    }
  }
  return parts;
}
