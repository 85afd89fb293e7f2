import { wholeNumber } from '../config/whole-number.ts';
import { quoted, usageError } from '../core/errors.ts';
import type { IndexSource, SearchIndex, SourcePage, SynonymRule } from '../core/search-index.ts';
import type { UrlKeys } from '../core/secrets/url-keys.ts';
import { lexiconOf } from './analysis/lexicon.ts';
import { type Audience, hitFor, viewFor } from './audience.ts';
import { type UpdateOptions, updateIndex } from './indexing/update.ts';
import { markKey } from './marks.ts';
import { match } from './query/match.ts';
import { type PageSet, setOf } from './query/page-set.ts';
import { parseQuery } from './query/parse.ts';
import { MAX_QUERY_CHARACTERS } from './query/pieces.ts';
import { rank } from './ranking/rank.ts';
import { countsOf, hitsOf } from './results/present.ts';
import { checkOptions, checkText, type SearchOptions, type SearchResult } from './results/request.ts';
import { matchSimilar } from './results/similar.ts';
import { completionsOf, correctionOf } from './results/suggest.ts';
import { type View, viewOf } from './view.ts';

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

export interface EngineParts extends UpdateOptions {
  index: SearchIndex;
  source: IndexSource;
  /** The id of the stored page at a URL. It throws if there is none. */
  pageId(url: string | URL): Promise<number>;
  /** Those of a page's crawl. */
  urlKeys(id: number): Promise<UrlKeys>;
  crawlOf(id: number): string;
  words?: SynonymRule[];
  audience?: Audience;
  /** Indexes elsewhere. A search then waits only a moment for it, and answers from what is there. */
  background?: { catchUp(): Promise<void>; readonly isBusy: boolean };
}

const MAX_COMPLETIONS = 50;

export function createEngine(parts: EngineParts): Engine {
  const { index, source, pageId, crawlOf, audience = 'members' } = parts;
  const lexicon = lexiconOf(parts.words ?? []);
  let latest: { whole: View; shown: View; keys: Map<string, UrlKeys> } | undefined;
  let updating: Promise<unknown> = Promise.resolve();

  /** Indexes what is new, one call at a time. */
  async function update(): Promise<View> {
    await parts.background?.catchUp();
    const next = updating.then(async () => {
      if (!parts.background) await updateIndex(index, source, parts);
      const whole = await viewOf(index, latest?.whole);
      if (whole !== latest?.whole) latest = { whole, shown: viewFor(audience, whole), keys: new Map() };
      return latest.shown;
    });
    updating = next.catch(() => {});
    return next;
  }

  /** They stand for as long as the index does. */
  async function urlKeys(id: number): Promise<UrlKeys> {
    const held = latest;
    const keys = held?.keys.get(crawlOf(id)) ?? (await parts.urlKeys(id));
    held?.keys.set(crawlOf(id), keys);
    return keys;
  }

  /** The public gets one refusal for any other URL, and so cannot ask which URLs the store has. */
  async function modelAt(url: string | URL, view: View): Promise<SourcePage | undefined> {
    if (audience === 'members') return (await source.pages([await pageId(url)]))[0];
    const listed = view.entries.find((entry) => entry?.url === String(url));
    const id = listed?.id ?? (await pageId(url).catch(() => undefined));
    const [page] = id === undefined ? [] : await source.pages([id]);
    if (!page || page.restricted)
      throw usageError(`${quoted(String(url))} is not a public page of this search`, { code: 'not-stored' });
    return page;
  }

  async function search(
    text: string,
    options: ReturnType<typeof checkOptions>,
    view: View,
    isTyped = true,
  ): Promise<SearchResult> {
    const query = parseQuery(text);
    const model = options.like === undefined ? undefined : await modelAt(options.like, view);
    const asked = query && (await match(query, view, lexicon));
    const matches = model ? await matchSimilar(model, view, asked) : asked;
    const flags = { didYouMean: null, isCorrected: false, isIndexing: parts.background?.isBusy === true };
    if (!matches) return { total: 0, hits: [], counts: { sites: [], types: [] }, ...flags };

    const mended =
      isTyped && asked ? await correctionOf(text.slice(0, MAX_QUERY_CHARACTERS), asked.queryTerms, view) : null;
    const didYouMean = mended !== null && (await pagesWith(mended, view)).includes(1) ? mended : null;
    if (didYouMean && matches.ids.length === 0)
      return { ...(await search(didYouMean, options, view, false)), didYouMean, isCorrected: true };

    const marks = await source.marks(markKey(query, model?.id));
    const setting =
      audience === 'members' ? { view, source, crawlOf, marks } : { view, source, crawlOf, marks: [], urlKeys };
    const hits = await hitsOf(matches, await rank(matches, marks, view), options, setting);
    const shown = hits.flatMap((hit) => hitFor(audience, hit) ?? []);
    return { total: matches.ids.length, hits: shown, counts: countsOf(matches.ids, view), ...flags, didYouMean };
  }

  /** Those with all of a query's words, or else with some. */
  async function pagesWith(text: string, view: View): Promise<PageSet> {
    const query = parseQuery(text);
    return query ? setOf((await match(query, view, lexicon)).ids, view.size) : view.live;
  }

  return {
    async search(text, given = {}) {
      const [query, options] = [checkText(text), checkOptions(given)];
      return search(query, options, await update());
    },

    async complete(text, limit = 8) {
      const count = wholeNumber('limit', limit, MAX_COMPLETIONS);
      if (checkText(text).length > MAX_QUERY_CHARACTERS) return [];
      const view = await update();
      return completionsOf(text, count, view, (before) => pagesWith(before.replace(/.*\bOR\s/s, ''), view));
    },

    async mark(url, options) {
      const { useful, query = '', like } = options ?? {};
      if (typeof useful !== 'boolean' && useful !== null)
        throw usageError(`useful must be true, false or null, not ${quoted(useful)}`);
      const key = markKey(parseQuery(checkText(query)), like === undefined ? undefined : await pageId(like));
      if (query !== '' && key === '') throw usageError(`the query ${quoted(query)} has no words`, { code: 'no-words' });
      const id = await pageId(url);
      await (useful === null ? source.clearMark(id, key) : source.mark({ id, query: key, useful }));
    },
  };
}
