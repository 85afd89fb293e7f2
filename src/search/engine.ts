import { wholeNumber } from '../config/whole-number.ts';
import { quoted, usageError } from '../core/errors.ts';
import type { SynonymRule } from '../core/search-index.ts';
import { lexiconOf } from './analysis/lexicon.ts';
import type { Audience } from './audience.ts';
import { Corpus, type SearchedCrawl } from './corpus.ts';
import { markKey } from './marks.ts';
import { ANY_PAGE, type Condition, NO_PAGE } from './query/condition.ts';
import { match } from './query/match.ts';
import { parseQuery, type Query } from './query/parse.ts';
import { MAX_QUERY_CHARACTERS } from './query/pieces.ts';
import { type CrawlMark, rank } from './ranking/rank.ts';
import { countsOf, hitFor, hitsOf } from './results/present.ts';
import { checkOptions, checkText, type SearchOptions, type SearchResult } from './results/request.ts';
import { type Model, matchSimilar } from './results/similar.ts';
import { completionsOf, correctionOf } from './results/suggest.ts';

export interface MarkOptions {
  /** Null takes the mark back. */
  useful: boolean | null;
  /** The query that the page answered well or badly. */
  query?: string;
  /** The page in whose list of similar pages it stood. The mark then applies to that list alone. */
  like?: string | URL;
  /** The crawl, where several have the page. */
  name?: string;
}

export interface Engine {
  search(query: string, options?: SearchOptions): Promise<SearchResult>;
  /** With `name`, from that crawl alone. */
  complete(text: string, limit?: number, name?: string): Promise<string[]>;
  mark(url: string | URL, options: MarkOptions): Promise<void>;
}

export interface EngineParts {
  /** The crawl of a name, or else all, each with its index brought up to date. */
  crawlsFor(name?: string): Promise<SearchedCrawl[]>;
  words?: SynonymRule[];
  audience?: Audience;
}

const MAX_COMPLETIONS = 50;

/** Of several crawls that have a page, the first counts. Where none has it, the first refusal does. */
export async function firstOf<Item, Result>(items: Item[], find: (item: Item) => Promise<Result>): Promise<Result> {
  const refusals: unknown[] = [];
  for (const item of items) {
    try {
      return await find(item);
    } catch (error) {
      refusals.push(error);
    }
  }
  throw refusals[0];
}

/** The public gets one refusal for any other URL, and so cannot ask which URLs the store has. */
async function publicModelAt(url: string, corpus: Corpus): Promise<Model> {
  const admitted: Condition = { kind: 'filter', filter: { field: 'url', is: url } };
  const lists = [{ pages: admitted, order: 'score', count: 1 } as const];
  const [[listed] = []] = await corpus.retrieve({ terms: [], admitted, complete: NO_PAGE, lists, explains: false });
  for (const crawl of listed ? [listed.crawl] : corpus.crawls) {
    const id = listed?.entry.id ?? (await crawl.pageId(url).catch(() => undefined));
    const [page] = id === undefined ? [] : await crawl.source.pages([id]);
    if (page && !page.restricted) return { crawl, page };
  }
  throw usageError(`${quoted(url)} is not a public page of this search`, { code: 'not-stored' });
}

const modelAt = (url: string | URL, { crawls }: Corpus): Promise<Model | undefined> =>
  firstOf(crawls, async (crawl) => {
    const [page] = await crawl.source.pages([await crawl.pageId(url)]);
    return page && { crawl, page };
  });

/** A list of similar pages has marks of its own only in its model's crawl. */
async function marksFor(query: Query | undefined, model: Model | undefined, { crawls }: Corpus): Promise<CrawlMark[]> {
  const key = markKey(query, model?.page.id);
  const lists = crawls.map(async (crawl) => {
    const marks = await crawl.source.marks(model && model.crawl !== crawl ? '' : key);
    return marks.map((mark) => ({ ...mark, crawl }));
  });
  return (await Promise.all(lists)).flat();
}

export function createEngine({ crawlsFor, words = [], audience = 'members' }: EngineParts): Omit<Engine, 'mark'> {
  const lexicon = lexiconOf(words);
  const isPublished = audience !== 'members';
  const corpusFor = async (name?: string) => new Corpus(await crawlsFor(name), audience);

  async function search(
    text: string,
    options: ReturnType<typeof checkOptions>,
    corpus: Corpus,
    isTyped = true,
  ): Promise<SearchResult> {
    const { like, offset, limit, sort, explain } = options;
    const query = parseQuery(text);
    const model =
      like === undefined
        ? undefined
        : await (isPublished ? publicModelAt(String(like), corpus) : modelAt(like, corpus));
    const asked = query && (await match(query, corpus, lexicon));
    const matches = model ? await matchSimilar(model, corpus, asked) : asked;
    const flags = { didYouMean: null, isCorrected: false, isIndexing: corpus.crawls.some((own) => own.isIndexing) };
    if (!matches) return { total: 0, hits: [], counts: { sites: [], types: [] }, ...flags };

    const mended =
      isTyped && asked ? await correctionOf(text.slice(0, MAX_QUERY_CHARACTERS), asked.queryTerms, corpus) : null;
    const didYouMean = mended !== null && (await corpus.count(await pagesWith(mended, corpus))) > 0 ? mended : null;
    if (didYouMean && matches.total === 0)
      return { ...(await search(didYouMean, options, corpus, false)), didYouMean, isCorrected: true };

    const marks = await marksFor(query, model, corpus);
    const ranked = await rank(matches, marks, { count: offset + limit, sort, explain }, corpus);
    const hits = await hitsOf(ranked.slice(offset), { corpus, queryTerms: matches.queryTerms, isPublished, explain });
    const shown = hits.flatMap((hit) => hitFor(audience, hit) ?? []);
    return { total: matches.total, hits: shown, counts: await countsOf(matches, corpus), ...flags, didYouMean };
  }

  /** Those with all of a query's words, or else with some. */
  async function pagesWith(text: string, corpus: Corpus): Promise<Condition> {
    const query = parseQuery(text);
    return query ? (await match(query, corpus, lexicon)).admitted : ANY_PAGE;
  }

  return {
    async search(text, given = {}) {
      const [query, options] = [checkText(text), checkOptions(given)];
      return search(query, options, await corpusFor(given.name));
    },

    async complete(text, limit = 8, name = undefined) {
      const count = wholeNumber('limit', limit, MAX_COMPLETIONS);
      if (checkText(text).length > MAX_QUERY_CHARACTERS) return [];
      const corpus = await corpusFor(name);
      return completionsOf(text, count, corpus, (before) => pagesWith(before.replace(/.*\bOR\s/s, ''), corpus));
    },
  };
}

export async function markPage(
  { source, pageId }: Pick<SearchedCrawl, 'source' | 'pageId'>,
  url: string | URL,
  options: MarkOptions,
): Promise<void> {
  const { useful, query = '', like } = options ?? {};
  if (typeof useful !== 'boolean' && useful !== null)
    throw usageError(`useful must be true, false or null, not ${quoted(useful)}`);
  const key = markKey(parseQuery(checkText(query)), like === undefined ? undefined : await pageId(like));
  if (query !== '' && key === '') throw usageError(`the query ${quoted(query)} has no words`, { code: 'no-words' });
  const id = await pageId(url);
  await (useful === null ? source.clearMark(id, key) : source.mark({ id, query: key, useful }));
}
