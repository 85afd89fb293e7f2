// Scores every match by BM25 and its links, rescores the best, and puts them in their tiers.
import type { Details, Mark } from '../../core/search-index.ts';
import type { Field } from '../indexing/impacts.ts';
import type { Matches } from '../query/match.ts';
import { sizeOf } from '../query/page-set.ts';
import type { View } from '../view.ts';
import { best } from './best.ts';
import { partsOf, scoredTerm, scoresOf } from './bm25.ts';
import { type Bonuses, rescore } from './rescoring.ts';
import { RESCORING, SHARES } from './weights.ts';

/** They add up to the score. */
export type ScoreParts = Partial<Record<Field | keyof Bonuses | 'links' | 'list' | 'mark' | 'allWords', number>>;

export interface Ranking {
  /** By page id. */
  scores: Float64Array;
  explain(id: number): ScoreParts;
  /** Of the pages that were rescored. */
  details: Map<number, Details>;
}

/** Keeps pages in the order of their links where a query has no words. */
const LEAST_SCORE = 0.01;

const sum = (parts: ScoreParts) => Object.values(parts).reduce((total, part) => total + part, 0);

const linksPart = (score: number, pageRank: number) =>
  (score + LEAST_SCORE) * SHARES.links * (pageRank / (pageRank + 1));

/** A list only repeats what the pages behind it say. */
const shareOf = (id: number, { lists }: View) => (lists[id] ? 1 - SHARES.list : 1);

function addStatic(ids: Uint32Array, scores: Float64Array, view: View): void {
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] as number;
    scores[id] =
      ((scores[id] as number) + linksPart(scores[id] as number, view.ranks[id] as number)) * shareOf(id, view);
  }
}

function highest(ids: Uint32Array, scores: Float64Array, among: (id: number) => boolean): number {
  let top = 0;
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] as number;
    if ((scores[id] as number) > top && among(id)) top = scores[id] as number;
  }
  return top;
}

/** Lifts the pages with all the words above the best of those without. Returns by how much. */
function liftComplete({ ids, first: complete }: Matches, scores: Float64Array): number {
  const lift = highest(ids, scores, (id) => !complete[id]);
  if (lift > 0) for (const id of ids) if (complete[id]) scores[id] = (scores[id] as number) + lift;
  return lift;
}

export async function rank(matches: Matches, marks: Mark[], view: View): Promise<Ranking> {
  const { ids, first, queryTerms } = matches;
  const terms = await Promise.all([...queryTerms.terms].map(([term, weight]) => scoredTerm(term, weight, view)));
  const scores = scoresOf(terms, matches.admitted, view);
  addStatic(ids, scores, view);

  const leading = sizeOf(first);
  const isTiered = leading > 0 && leading < ids.length;
  const tiered = isTiered ? scores.slice() : scores;
  if (isTiered) liftComplete(matches, tiered);
  const leaders = best(ids, tiered, RESCORING.pages);
  const { bonuses, details } = await rescore(leaders, scores, matches, marks, view);
  for (const [at, id] of leaders.entries())
    scores[id] = (scores[id] as number) + sum(bonuses[at] ?? {}) * shareOf(id, view);
  const lift = isTiered ? liftComplete(matches, scores) : 0;

  // A mark for this query puts a page first or last. One for no query only nudges it.
  const top = marks.length > 0 ? highest(ids, scores, () => true) : 0;
  const moves = new Map(
    marks.map(({ id, query, useful }) => {
      const own = scores[id] ?? 0;
      return [id, query === '' ? own * SHARES.mark * (useful ? 1 : -1) : useful ? top : -own];
    }),
  );
  for (const [id, move] of moves) scores[id] = (scores[id] ?? 0) + move;

  return {
    scores,
    details,
    explain(id) {
      const worded = partsOf(id, terms, view);
      const own = {
        ...worded,
        ...bonuses[leaders.indexOf(id)],
        links: linksPart(sum(worded), view.ranks[id] as number),
      };
      const parts = {
        ...own,
        list: sum(own) * (shareOf(id, view) - 1),
        allWords: first[id] ? lift : 0,
        mark: moves.get(id),
      };
      return Object.fromEntries(Object.entries(parts).filter(([, part]) => part));
    },
  };
}
