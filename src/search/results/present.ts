// Ranked pages to what a user sees.
import type { IndexEntry, IndexSource, Mark, SourcePage } from '../../core/search-index.ts';
import { masked } from '../../core/secrets/masking.ts';
import type { UrlKeys } from '../../core/secrets/url-keys.ts';
import { withoutZeroWidth } from '../analysis/fold.ts';
import { tokensIn } from '../analysis/tokens.ts';
import { maskedPage } from '../indexing/masking.ts';
import { searchedIn } from '../indexing/searched.ts';
import type { Matches } from '../query/match.ts';
import { best } from '../ranking/best.ts';
import { placeUnits } from '../ranking/proximity.ts';
import type { Ranking } from '../ranking/rank.ts';
import { bestSection } from '../ranking/sections.ts';
import type { View } from '../view.ts';
import type { checkOptions, Hit, SearchResult } from './request.ts';
import { sectionLink, sectionsWithOption } from './section.ts';
import { highlightsIn, snippetOf } from './snippet.ts';

const MAX_COUNTED_NAMES = 20;
/** Before any real date, so that pages with none come last. */
const UNDATED = -1e15;

export function countsOf(ids: Uint32Array, { kinds }: View): SearchResult['counts'] {
  const count = ({ names, codes }: View['kinds']['site']) => {
    const counts = new Uint32Array(names.length);
    if (names.length === 1) counts[0] = ids.length;
    else for (let at = 0; at < ids.length; at++) (counts[codes[ids[at] as number] as number] as number)++;
    const found = names.map((name, code) => ({ name, count: counts[code] as number })).filter((each) => each.count > 0);
    return found.sort((a, b) => b.count - a.count).slice(0, MAX_COUNTED_NAMES);
  };
  return { sites: count(kinds.site), types: count(kinds.type) };
}

/** Of pages with one date, the better comes first. */
function byDate(ids: Uint32Array, scores: Float64Array, { entries, size }: View): Float64Array {
  const values = new Float64Array(size);
  for (const id of ids) values[id] = (entries[id]?.date ?? UNDATED) + Math.min(scores[id] as number, 999);
  return values;
}

/** The index has every key masked, since only the whole store tells which of them name a page. */
function publishedUrl(url: string, indexed: string, keys: UrlKeys | undefined): string {
  const shown = keys && masked(url, keys);
  return shown && shown !== masked(url) ? shown : indexed;
}

interface Setting {
  view: View;
  source: IndexSource;
  /** Those that the audience may see. */
  marks: Mark[];
  /** Present for a published search, whose URLs are masked. */
  urlKeys?(id: number): Promise<UrlKeys>;
  crawlOf(id: number): string;
}

export async function hitsOf(
  { ids, complete, queryTerms }: Matches,
  { scores, explain, details: rescored }: Ranking,
  options: ReturnType<typeof checkOptions>,
  { view, source, marks, urlKeys, crawlOf }: Setting,
): Promise<Hit[]> {
  const order = options.sort === 'date' ? byDate(ids, scores, view) : scores;
  const shown = best(ids, order, options.offset + options.limit).slice(options.offset);
  const unread = shown.filter((id) => !rescored.has(id));
  const others = unread.length > 0 ? await view.index.details(unread) : [];
  const spellings = [
    ...new Map(queryTerms.spellings.map((list) => [list.map(({ form }) => form.term).join(), list])).values(),
  ];
  const hits: Hit[] = [];
  for (let rest = shown; rest.length > 0; ) {
    const { pages, taken } = await source.somePages(rest);
    const mayHaveKeys = pages.some(({ id, url }) => url !== view.entries[id]?.url);
    const keys = mayHaveKeys ? await urlKeys?.(rest[0] as number) : undefined;
    hits.push(...pages.flatMap((page) => hitOf(page, keys)));
    rest = rest.slice(taken);
  }
  return hits;

  function hitOf(page: SourcePage, keys: UrlKeys | undefined): Hit | [] {
    const { id } = page;
    const details = rescored.get(id) ?? others.find((each) => each.id === id);
    if (!details) return [];
    const shownPage = maskedPage({ ...page, emphasis: undefined, meta: undefined });
    const [title, language] = [withoutZeroWidth(shownPage.title), view.languageOf(id)];
    const { type, date, titleLength, url: indexedUrl } = view.entries[id] as IndexEntry;
    const url = urlKeys ? publishedUrl(page.url, indexedUrl, keys) : page.url;
    const searched = searchedIn(shownPage);
    const placed = placeUnits(id, details.termVector, queryTerms, view);
    const { at } = bestSection(details, placed, view, sectionsWithOption(searched, queryTerms.names));
    const wanted = { language, spellings: spellings.map((tokens) => tokensIn(language, tokens)) };
    const snippet = snippetOf(searched, at, wanted, { details, titleLength });
    const mark = marks.findLast((each) => each.id === id);
    return {
      crawl: crawlOf(id),
      url,
      title,
      section: sectionLink(url, searched, at),
      // A part of a string would keep the page's whole text in memory.
      snippet: structuredClone(snippet),
      score: scores[id] as number,
      highlights: { title: highlightsIn(title, wanted), snippet: highlightsIn(snippet, wanted) },
      hasAllWords: complete[id] === 1,
      type,
      date: date === null ? null : new Date(date).toISOString().slice(0, 10),
      restricted: page.restricted,
      mark: mark ? { useful: mark.useful, isForAll: mark.query === '' } : null,
      ...(options.explain ? { parts: explain(id) } : {}),
    };
  }
}
