// A page's metadata: what it declares in JSON-LD, meta tags or microdata, and failing that what it shows.
import type { PageMeta } from '../../core/record.ts';
import type { Resolve } from '../resolve.ts';
import { oneLine, plainText } from '../text.ts';
import { attribute, type Element, type Parent } from '../tree.ts';
import { authorOf, nameIn } from './authors.ts';
import { readDate } from './dates.ts';
import { declaredIn } from './declared.ts';
import { jsonLdReader } from './json-ld.ts';
import { languageOf } from './language.ts';
import { shownFacts } from './shown.ts';

const MAX_VALUE_LENGTH = 2000;
const MAX_NAME_LENGTH = 100;
const MAX_KEYWORDS = 100;

const NAMES = {
  description: 'description og:description twitter:description dc.description dcterms.description',
  keywords: 'keywords news_keywords article:tag citation_keywords dc.subject',
  author: 'author article:author citation_author dc.creator dcterms.creator parsely-author byl',
  published: `article:published_time og:article:published_time datepublished pubdate publishdate publish_date published_time
    firstpublishedtime og:release_date citation_publication_date citation_date dcterms.issued dc.date.issued
    dcterms.created dc.date parsely-pub-date date datecreated`,
  modified:
    'article:modified_time og:updated_time datemodified dateupdate lastmodifiedtime dcterms.modified last-modified lastmod',
};

const NAME_LISTS = new Map(Object.entries(NAMES).map(([what, names]) => [what, names.split(/\s+/)]));
const KIND_OF_NAME = new Map([...NAME_LISTS].flatMap(([what, names]) => names.map((name) => [name, what])));

export interface MetaSource {
  resolve: Resolve;
  text: string;
  fullText: string;
  /** The page is about one thing, so a byline or a date that it shows is its own. */
  isOneText: boolean;
  contentLanguage?: string;
}

const tidy = (value: string) => oneLine(value, MAX_VALUE_LENGTH);
const distinct = (values: string[]) => [...new Set(values.map(tidy).filter(Boolean))];

function keywordsOf(lists: string[]): string[] {
  if (lists.length === 0) return lists;
  // Chinese lists are often kept apart by spaces alone.
  const split = (list: string) =>
    list.split(/[,，、;；|]/.test(list) || !/\p{Script=Han}/u.test(list) ? /[,，、;；|]/ : /\s+/);
  return distinct(lists.flatMap(split)).slice(0, MAX_KEYWORDS);
}

export function metaOf(
  document: Parent,
  { resolve, text, fullText, isOneText, contentLanguage }: MetaSource,
): PageMeta {
  const { values, jsonLd, language, canonical, bylines, tags, time } = declaredIn(document, { wantsByline: isOneText });
  const linked = jsonLdReader(jsonLd);
  const kinds = new Set(Array.from(values.keys(), (name) => KIND_OF_NAME.get(name)));
  const tagged = (what: keyof typeof NAMES) =>
    kinds.has(what)
      ? (NAME_LISTS.get(what) ?? []).map((name) => values.get(name)).filter((list) => list !== undefined)
      : [];
  const dateIn = (candidates: string[]) => candidates.slice(0, 20).map(readDate).find(Boolean);
  const shown = shownFacts(fullText, isOneText ? Math.max(0, fullText.indexOf(text.slice(0, 30))) : undefined);
  const textOf = (element: Element) => plainText(element, ({ tagName }) => tagName === 'script' || tagName === 'style');
  const bylineName = () =>
    bylines
      .map((byline) => nameIn(textOf(byline).split('\n', 2).find(nameIn) ?? ''))
      .find((name) => name && !/\d{4}/.test(name));
  const tagNames = [values.get('article:tag') ?? [], isOneText ? tags.map(textOf) : []].find((list) => list.length > 0);
  const canonicalUrl = canonical?.trim() ? resolve(canonical) : undefined;
  const openGraph = [...values].filter(([name]) => name.startsWith('og:'));

  const meta: PageMeta = {
    description: distinct([...tagged('description').flat(), ...linked('description')])[0],
    keywords: [...tagged('keywords'), linked('keywords')].map(keywordsOf).find((list) => list.length > 0),
    tags: tagNames && distinct(tagNames.map((name) => name.replace(/^\s*#/, ''))).slice(0, MAX_KEYWORDS),
    author: [linked('author'), ...tagged('author')].map(authorOf).find(Boolean) ?? shown.author() ?? bylineName(),
    published:
      dateIn([...linked('datePublished'), ...tagged('published').flat(), ...linked('uploadDate')]) ??
      shown.published() ??
      (time && isOneText ? readDate(attribute(time, 'datetime') ?? '') : undefined),
    modified: dateIn([...linked('dateModified'), ...tagged('modified').flat()]) ?? shown.modified(),
    language: languageOf(
      [language, values.get('content-language')?.[0], contentLanguage, values.get('og:locale')?.[0]],
      text,
    ),
    canonical: canonicalUrl && /^https?:$/.test(canonicalUrl.protocol) ? canonicalUrl.href : undefined,
    openGraph:
      openGraph.length > 0
        ? Object.fromEntries(
            openGraph.map(([name, [value = '']]) => [oneLine(name.slice(3), MAX_NAME_LENGTH), tidy(value)]),
          )
        : undefined,
    jsonLd: jsonLd.length > 0 ? jsonLd : undefined,
  };
  return Object.fromEntries(Object.entries(meta).filter(([, value]) => value !== undefined));
}
