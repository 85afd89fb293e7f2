// Ranked pages to what a user sees.
import type { Details, SourcePage } from '../../core/search-index.ts';
import { masked } from '../../core/secrets/masking.ts';
import type { UrlKeys } from '../../core/secrets/url-keys.ts';
import { withoutZeroWidth } from '../analysis/fold.ts';
import { stemmedLanguage } from '../analysis/stem.ts';
import { tokensIn } from '../analysis/tokens.ts';
import type { Audience } from '../audience.ts';
import type { Corpus } from '../corpus.ts';
import { maskedPage } from '../indexing/masking.ts';
import { searchedIn } from '../indexing/searched.ts';
import type { Matches, QueryTerms } from '../query/match.ts';
import { placeUnits } from '../ranking/proximity.ts';
import { partsOf, type Ranked } from '../ranking/rank.ts';
import { bestSection } from '../ranking/sections.ts';
import type { Hit, SearchResult } from './request.ts';
import { sectionLink, sectionsWithOption } from './section.ts';
import { highlightsIn, snippetOf } from './snippet.ts';

const MAX_COUNTED_NAMES = 20;

export async function countsOf({ admitted }: Matches, corpus: Corpus): Promise<SearchResult['counts']> {
  const { site, type } = await corpus.tally(admitted);
  const named = (list: typeof site) => list.slice(0, MAX_COUNTED_NAMES).map(([name, count]) => ({ name, count }));
  return { sites: named(site), types: named(type) };
}

/** The index has every key masked, since only the whole store tells which of them name a page. */
function publishedUrl(url: string, indexed: string, keys: UrlKeys | undefined): string {
  const shown = keys && masked(url, keys);
  return shown && shown !== masked(url) ? shown : indexed;
}

interface Setting {
  corpus: Corpus;
  queryTerms: QueryTerms;
  /** URLs are masked, and marks are not shown. */
  isPublished: boolean;
  explain?: boolean;
}

function hitOf(ranked: Ranked, details: Details, page: SourcePage, url: string, setting: Setting): Hit {
  const { corpus, queryTerms, isPublished, explain } = setting;
  const { entry, mark } = ranked;
  const { type, date, titleLength } = entry;
  const shownPage = maskedPage({ ...page, emphasis: undefined, meta: undefined });
  const [title, language] = [withoutZeroWidth(shownPage.title), stemmedLanguage(entry.language)];
  const searched = searchedIn(shownPage);
  const placed = placeUnits(entry, details.termVector, [...queryTerms.texts, ...queryTerms.prefixes]);
  const { at } = bestSection(entry, details, placed, corpus, sectionsWithOption(searched, queryTerms.names));
  const wanted = { language, spellings: queryTerms.spellings.map((tokens) => tokensIn(language, tokens)) };
  const snippet = snippetOf(searched, at, wanted, { details, titleLength });
  return {
    crawl: ranked.crawl.name,
    url,
    title,
    section: sectionLink(url, searched, at),
    // A part of a string would keep the page's whole text in memory.
    snippet: structuredClone(snippet),
    score: ranked.score,
    highlights: { title: highlightsIn(title, wanted), snippet: highlightsIn(snippet, wanted) },
    hasAllWords: ranked.isComplete,
    type,
    date: date === null ? null : new Date(date).toISOString().slice(0, 10),
    restricted: page.restricted,
    mark: mark && !isPublished ? { useful: mark.useful, isForAll: mark.query === '' } : null,
    ...(explain ? { parts: partsOf(ranked) } : {}),
  };
}

/** A page that has gone since it was indexed is left out. */
export async function hitsOf(shown: Ranked[], given: Setting): Promise<Hit[]> {
  const { corpus, queryTerms, isPublished } = given;
  const spellings = new Map(queryTerms.spellings.map((list) => [list.map(({ form }) => form.term).join(), list]));
  const setting = { ...given, queryTerms: { ...queryTerms, spellings: [...spellings.values()] } };
  const unread = await corpus.detailsOf(shown.filter(({ details }) => !details));
  const hits = new Map<Ranked, Hit>();
  for (const crawl of new Set(shown.map((page) => page.crawl))) {
    const own = new Map(shown.filter((page) => page.crawl === crawl).map((page) => [page.entry.id, page]));
    for (let rest = [...own.keys()]; rest.length > 0; ) {
      const { pages, taken } = await crawl.source.somePages(rest);
      rest = rest.slice(taken);
      for (const page of pages) {
        const ranked = own.get(page.id) as Ranked;
        const details = ranked.details ?? unread.get(ranked);
        const keys = isPublished && page.url !== ranked.entry.url ? await crawl.urlKeys() : undefined;
        const url = isPublished ? publishedUrl(page.url, ranked.entry.url, keys) : page.url;
        if (details) hits.set(ranked, hitOf(ranked, details, page, url, setting));
      }
    }
  }
  return shown.flatMap((page) => hits.get(page) ?? []);
}

export function hitFor(audience: Audience, hit: Hit): Hit | undefined {
  if (audience === 'members' || !hit.restricted) return hit;
  // It has become restricted since it was indexed.
  if (audience === 'public') return undefined;
  const { parts: _, ...rest } = hit;
  return { ...rest, section: null, snippet: '', highlights: { title: hit.highlights.title, snippet: [] }, date: null };
}
