// Takes the best matches by BM25 and their links, rescores them, and puts them in their tiers.
import type { Details, Mark } from '../../core/search-index.ts';
import type { Retrieval } from '../backend.ts';
import type { Candidate, Corpus, SearchedCrawl } from '../corpus.ts';
import type { Field } from '../indexing/impacts.ts';
import { type Condition, inAll, inAny, NO_PAGE, outside, withTerm } from '../query/condition.ts';
import type { Matches } from '../query/match.ts';
import { dateOrderOf, idf, linksPart, shareOf } from './bm25.ts';
import { type Bonuses, rescore } from './rescoring.ts';
import { RESCORING, SHARES } from './weights.ts';

/** They add up to the score. */
export type ScoreParts = Partial<Record<Field | keyof Bonuses | 'links' | 'list' | 'mark' | 'allWords', number>>;

export type CrawlMark = Mark & { crawl: SearchedCrawl };

export interface Ranked extends Candidate {
  isFirst: boolean;
  bonuses?: Bonuses;
  /** If it was rescored. */
  details?: Details;
  lift?: number;
  /** For this search, or else for all. */
  mark?: Mark;
  move?: number;
}

export interface Wanted {
  /** How many of the first. */
  count: number;
  sort: 'relevance' | 'date';
  explain?: boolean;
}

const MAX_TAUGHT = 20;

const sum = (parts: ScoreParts = {}) => Object.values(parts).reduce((total, part) => total + part, 0);
const highest = (pages: Ranked[]) => pages.reduce((top, { score }) => Math.max(top, score), 0);
const isOf = (page: Candidate, { crawl, id }: CrawlMark) => page.crawl === crawl && page.entry.id === id;

function pagesOf(marks: CrawlMark[], { crawls }: Corpus): Condition {
  const own = (crawl: SearchedCrawl) => marks.filter((mark) => mark.crawl === crawl).map(({ id }) => id);
  const lists = crawls.map((crawl) => ({ kind: 'pages', crawl: crawl.name, ids: own(crawl) }) as const);
  return inAny(lists.filter(({ ids }) => ids.length > 0));
}

/** Terms that no page has are left out. */
async function weighed({ queryTerms }: Matches, corpus: Corpus): Promise<Retrieval['terms']> {
  const all = [...queryTerms.terms];
  const counts = await Promise.all(all.map(([term]) => corpus.count(withTerm(term))));
  return all.flatMap(([term, weight], at): Retrieval['terms'] => {
    const pages = counts[at] ?? 0;
    return pages > 0 ? [[term, weight * idf(pages, corpus)]] : [];
  });
}

/** All that may end among the first: rescoring only raises the best pages, and a mark moves only its own. */
async function candidatesOf(matches: Matches, marks: CrawlMark[], wanted: Wanted, corpus: Corpus): Promise<Ranked[]> {
  const { admitted, first, total, complete } = matches;
  const leading = first === admitted ? admitted : inAll([admitted, first]);
  const leaders = await corpus.count(leading);
  const tiers = leaders > 0 && leaders < total ? [leading, inAll([admitted, outside(first)])] : [admitted];
  const count = wanted.count + marks.length;
  const listsIn = (pages: Condition, tier: number): Retrieval['lists'] => [
    // The best of the second tier is always needed, for the first to be lifted above it.
    {
      pages,
      order: 'score',
      count: Math.max(Math.max(count, RESCORING.pages) - (tier > 0 ? leaders : 0), 1) + marks.length,
    },
    ...(wanted.sort === 'date' ? [{ pages, order: 'date', count } as const] : []),
    ...(marks.length > 0 ? [{ pages: inAll([pages, pagesOf(marks, corpus)]), order: 'score', count } as const] : []),
  ];
  const lists = tiers.flatMap(listsIn);
  const terms = await weighed(matches, corpus);
  const found = await corpus.retrieve({ terms, admitted, complete, lists, explains: wanted.explain === true });
  const pages = found.flatMap((list, at) =>
    list.map((page) => ({ ...page, isFirst: at < lists.length / tiers.length })),
  );
  return [...new Map(pages.map((page) => [`${page.crawl.name} ${page.entry.id}`, page])).values()];
}

/** The pages that were marked for this very query, whether they match it or not. */
async function taughtBy(marks: CrawlMark[], corpus: Corpus): Promise<{ page: Candidate; useful: boolean }[]> {
  const own = marks.filter(({ query }) => query !== '');
  if (own.length === 0) return [];
  const admitted = pagesOf(own, corpus);
  const lists = [{ pages: admitted, order: 'score', count: own.length } as const];
  const [pages = []] = await corpus.retrieve({ terms: [], admitted, complete: NO_PAGE, lists, explains: false });
  return own
    .flatMap((mark) => pages.filter((page) => isOf(page, mark)).map((page) => ({ page, useful: mark.useful })))
    .slice(0, MAX_TAUGHT);
}

/** The first `count` matches, in order. */
export async function rank(matches: Matches, marks: CrawlMark[], wanted: Wanted, corpus: Corpus): Promise<Ranked[]> {
  if (matches.total === 0) return [];
  const pages = await candidatesOf(matches, marks, wanted, corpus);
  const places = new Map(corpus.crawls.map((crawl, at) => [crawl, at]));
  const byAge = (a: Ranked, b: Ranked) =>
    (places.get(a.crawl) ?? 0) - (places.get(b.crawl) ?? 0) || a.entry.id - b.entry.id;
  pages.sort((a, b) => Number(b.isFirst) - Number(a.isFirst) || b.score - a.score || byAge(a, b));

  const leaders = pages.slice(0, RESCORING.pages);
  const rescored = await rescore(leaders, matches.queryTerms, await taughtBy(marks, corpus), corpus);
  for (const [at, page] of leaders.entries()) {
    Object.assign(page, rescored[at]);
    page.score += sum(page.bonuses) * shareOf(page.entry.kind === 'list');
  }

  // The pages with all the words go above the best of those without.
  const lift = highest(pages.filter(({ isFirst }) => !isFirst));
  for (const page of pages) if (page.isFirst) Object.assign(page, { lift, score: page.score + lift });

  // A mark for this query puts a page first or last. One for no query only nudges it.
  const top = highest(pages);
  for (const page of marks.length > 0 ? pages : []) {
    page.mark = marks.findLast((mark) => isOf(page, mark));
    if (!page.mark) continue;
    const { query, useful } = page.mark;
    page.move = query === '' ? page.score * SHARES.mark * (useful ? 1 : -1) : useful ? top : -page.score;
    page.score += page.move;
  }

  const orderOf = ({ entry, score }: Ranked) => (wanted.sort === 'date' ? dateOrderOf(entry, score) : score);
  return pages.sort((a, b) => orderOf(b) - orderOf(a) || byAge(a, b)).slice(0, wanted.count);
}

export function partsOf({ worded, bonuses, standing, entry, lift, move }: Ranked): ScoreParts {
  const own = { ...worded, ...bonuses, links: linksPart(sum(worded), standing) };
  const parts = { ...own, list: sum(own) * (shareOf(entry.kind === 'list') - 1), allWords: lift, mark: move };
  return Object.fromEntries(Object.entries(parts).filter(([, part]) => part));
}
