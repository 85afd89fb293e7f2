import { IMPACTS, type SourcePage } from '../../core/search-index.ts';
import { isStopWord } from '../analysis/stop-words.ts';
import { countTerms } from '../analysis/terms.ts';
import { tokensIn, tokensOf } from '../analysis/tokens.ts';
import { type Matches, noTerms } from '../query/match.ts';
import { idsIn, inAll } from '../query/page-set.ts';
import { scoredTerm } from '../ranking/bm25.ts';
import type { View } from '../view.ts';

const READ_CHARACTERS = 20_000;
const TERMS = { weighed: 120, kept: 25 };

/** Matches the other pages that share a page's most telling terms. With `among`, only pages that are in it. */
export async function matchSimilar(page: SourcePage, view: View, among?: Matches): Promise<Matches> {
  const counts = countTerms(
    tokensIn(view.languageOf(page.id), tokensOf(`${page.ownTitle}\n${page.text.slice(0, READ_CHARACTERS)}`)),
  );
  const frequent = [...counts]
    .filter(([term]) => term.length > 1 && !isStopWord(term.replace(/^_/, '')))
    .sort((a, b) => b[1] - a[1]);
  const weightOf = (term: string) => 1 + Math.log(counts.get(term) ?? 1);
  const weighed = await Promise.all(
    frequent.slice(0, TERMS.weighed).map(([term]) => scoredTerm(term, weightOf(term), view)),
  );
  const telling = weighed
    .filter(({ rows }) => rows.some((row) => Math.floor(row / IMPACTS) !== page.id))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, TERMS.kept);

  const sharing = new Uint8Array(view.size);
  for (const { rows } of telling) for (const row of rows) sharing[Math.floor(row / IMPACTS)] = 1;
  sharing[page.id] = 0;
  const complete = inAll([sharing, among?.complete ?? view.live], view.size);
  const queryTerms = among?.queryTerms ?? noTerms();
  for (const { term } of telling) queryTerms.terms.set(term, weightOf(term));
  return { ids: idsIn(complete), admitted: complete, complete, first: complete, queryTerms };
}
