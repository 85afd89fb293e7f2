// BM25, summed over a page's fields. A posting's impact says which field has the term, and how often.
import { impactOf, ownerOf } from '../../core/search-index.ts';
import type { Found, MeanLengths } from '../backend.ts';
import { type Field, IMPACT_LEVELS } from '../indexing/impacts.ts';
import { withStatic } from '../ranking/bm25.ts';
import { BM25, FIELD_WEIGHTS } from '../ranking/weights.ts';
import { type PageSet, zerosFor } from './page-set.ts';
import type { View } from './view.ts';

export interface ScoredTerm {
  weight: number;
  postings: Uint32Array;
}

const FREQUENCIES = Float64Array.from(IMPACT_LEVELS, ({ frequency }) => frequency);
/** What a term is worth at most, which more uses of it come ever closer to. */
const LIMITS = Float64Array.from(IMPACT_LEVELS, ({ field }) => FIELD_WEIGHTS[field] * (BM25.k1 + 1));
const firstImpactOf = (name: Field) => IMPACT_LEVELS.findIndex(({ field }) => field === name);
const [TITLE, HEADINGS] = [firstImpactOf('title'), firstImpactOf('headings')];

/** `saturated`, with what is the same for all pages worked out once. */
function addTerm(
  { weight, postings }: ScoredTerm,
  among: PageSet,
  scores: Float64Array,
  view: View,
  means: MeanLengths,
) {
  const { lengths, titleLengths } = view;
  const { k1, b, titleB } = BM25;
  const [textBase, textSlope] = [k1 * (1 - b), (k1 * b) / means.length];
  const [titleBase, titleSlope] = [k1 * (1 - titleB), (k1 * titleB) / means.titleLength];
  for (let at = 0; at < postings.length; at++) {
    const id = ownerOf(postings[at] as number);
    if (id >= among.length) break;
    if (among[id] === 0) continue;
    const impact = impactOf(postings[at] as number);
    const frequency = FREQUENCIES[impact] as number;
    let damping = k1;
    if (impact < TITLE) damping = textBase + textSlope * (lengths[id] as number);
    else if (impact < HEADINGS) damping = titleBase + titleSlope * (titleLengths[id] as number);
    (scores[id] as number) += (weight * (LIMITS[impact] as number) * frequency) / (frequency + damping);
  }
}

/** By page id, for the pages `among` these, which are `ids`. Use them before the next `await`. */
export function scoresOf(terms: ScoredTerm[], among: PageSet, ids: Uint32Array, view: View, means: MeanLengths) {
  const scores = zerosFor(view.size);
  for (const term of terms) addTerm(term, among, scores, view, means);
  const { standings, lists } = view;
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] as number;
    scores[id] = withStatic(scores[id] as number, standings[id] as number, lists[id] === 1);
  }
  return scores;
}

/** One page's score, by field. */
export function wordedOf(id: number, terms: ScoredTerm[], view: View, means: MeanLengths): Found['worded'] {
  const parts: Found['worded'] = {};
  const scores = new Float64Array(id + 1);
  for (const { weight, postings } of terms) {
    for (const posting of postings.filter((each) => ownerOf(each) === id)) {
      const { field } = IMPACT_LEVELS[impactOf(posting)] as { field: Field };
      scores[id] = parts[field] ?? 0;
      addTerm({ weight, postings: Uint32Array.of(posting) }, view.live, scores, view, means);
      parts[field] = scores[id];
    }
  }
  return parts;
}
