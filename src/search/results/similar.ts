import type { SourcePage } from '../../core/search-index.ts';
import { stemmedLanguage } from '../analysis/stem.ts';
import { isStopWord } from '../analysis/stop-words.ts';
import { countTerms } from '../analysis/terms.ts';
import { tokensIn, tokensOf } from '../analysis/tokens.ts';
import type { Corpus, SearchedCrawl } from '../corpus.ts';
import { type Condition, inAll, outside, withTerm } from '../query/condition.ts';
import { type Matches, noTerms } from '../query/match.ts';
import { idf } from '../ranking/bm25.ts';

const READ_CHARACTERS = 20_000;
const TERMS = { weighed: 120, kept: 25 };

/** The page that others are to be like. */
export interface Model {
  crawl: SearchedCrawl;
  page: SourcePage;
}

/** Matches the other pages that share a page's most telling terms. With `among`, only pages that are in it. */
export async function matchSimilar({ crawl, page }: Model, corpus: Corpus, among?: Matches): Promise<Matches> {
  const text = `${page.ownTitle}\n${page.text.slice(0, READ_CHARACTERS)}`;
  const counts = countTerms(tokensIn(stemmedLanguage(page.meta?.language), tokensOf(text)));
  const frequent = [...counts]
    .filter(([term]) => term.length > 1 && !isStopWord(term.replace(/^_/, '')))
    .sort((a, b) => b[1] - a[1]);
  const weighed = frequent.slice(0, TERMS.weighed).map(async ([term, count]) => {
    const [weight, pages] = [1 + Math.log(count), await corpus.count(withTerm(term))];
    return { term, weight, pages, worth: weight * idf(pages, corpus) };
  });
  const telling = (await Promise.all(weighed))
    .filter(({ pages }) => pages > 1)
    .sort((a, b) => b.worth - a.worth)
    .slice(0, TERMS.kept);

  const sharing: Condition = { kind: 'terms', terms: telling.map(({ term }) => term), titleOnly: false };
  const others = outside({ kind: 'pages', crawl: crawl.name, ids: [page.id] });
  const admitted = inAll([sharing, others, ...(among ? [among.complete] : [])]);
  const queryTerms = among?.queryTerms ?? noTerms();
  for (const { term, weight } of telling) queryTerms.terms.set(term, weight);
  return { admitted, total: await corpus.count(admitted), complete: admitted, first: admitted, queryTerms };
}
