import { PAGE_KINDS } from '../../core/record.ts';
import { siteOf } from '../../core/url.ts';
import { foldWord } from '../analysis/fold.ts';
import { tokensOf } from '../analysis/tokens.ts';
import { readableUrl } from '../indexing/entry.ts';

export type Filter =
  | { field: 'type' | 'kind' | 'url' | 'restricted'; is: string | true }
  /** `site` has a port only where one was asked for. */
  | { field: 'site'; site: string; path: string }
  /** As `urlKey`, `authorKey` and `foldWord` write them. */
  | { field: 'address' | 'author' | 'language' | 'topics'; has: string }
  | { field: 'date' | 'length'; range: Span };

/** From its first number up to, and without, its second. */
type Span = [number, number];

function spanOfDate(text: string): Span | undefined {
  const [, year, month, day] = /^(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?$/.exec(text) ?? [];
  if (!year || Number(month) > 12 || Number(day) > 31) return undefined;
  const [y, m, d] = [Number(year), Number(month ?? 1) - 1, Number(day ?? 1)];
  return [Date.UTC(y, m, d), day ? Date.UTC(y, m, d + 1) : month ? Date.UTC(y, m + 1) : Date.UTC(y + 1, 0)];
}

const spanOfNumber = (text: string): Span | undefined =>
  /^\d+$/.test(text) ? [Number(text), Number(text) + 1] : undefined;

/** `A`, `A..B`, `A..`, `..B`, `>A`, `>=A`, `<A` or `<=A`. */
function rangeOf(text: string, spanOf: (text: string) => Span | undefined): Span | undefined {
  const [, sign, rest = ''] = /^([<>]=?)?(.*)$/s.exec(text) ?? [];
  const [from = '', to = from] = rest.split('..');
  const open: Span = [-Infinity, Infinity];
  const [low, high] = [from === '' ? open : spanOf(from), to === '' ? open : spanOf(to)];
  if (!low || !high || from + to === '') return undefined;
  if (sign?.startsWith('>')) return [sign === '>' ? high[1] : low[0], Infinity];
  if (sign) return [-Infinity, sign === '<' ? low[0] : high[1]];
  return [low[0], high[1]];
}

const within = (range: Span | undefined, field: 'date' | 'length'): Filter | undefined => range && { field, range };

function siteFilter(value: string): Filter | undefined {
  const url = URL.parse(`http://${value.replace(/^\w+:\/\/|^\*?\./, '')}`);
  return url ? { field: 'site', site: siteOf(url.host), path: url.pathname } : undefined;
}

export const urlKey = (url: string): string => (url.includes('%') ? readableUrl(url) : url).toLowerCase();

export const authorKey = (name: string): string =>
  tokensOf(name)
    .map(({ form }) => ` ${form.word}`)
    .join('');

export const pathIn = (url: string): string => url.slice(url.indexOf('/', 'https://'.length));

/** What `site:` finds it by: each of its domains, with its port and without. */
export function namesOfSite(site: string): string[] {
  const domains = site.split('.').map((_, at, labels) => labels.slice(at).join('.'));
  return [...new Set(domains.flatMap((domain) => [domain, domain.replace(/:\d+$/, '')]))];
}

/** What `lang:` finds it by: `zh-hant-tw`, `zh-hant` and `zh`. */
export const namesOfLanguage = (tag: string): string[] =>
  tag.split('-').map((_, at, parts) => parts.slice(0, at + 1).join('-'));

/** Each gives nothing for a value that it cannot read, which is then searched for as text. */
const FILTERS: Record<string, (value: string) => Filter | undefined> = {
  site: siteFilter,
  url: (value) => ({ field: 'address', has: urlKey(value) }),
  type: (value) => ({ field: 'type', is: foldWord(value) }),
  kind(value) {
    const is = PAGE_KINDS.find((kind) => kind === value.toLowerCase());
    return is && { field: 'kind', is };
  },
  lang: (value) => ({ field: 'language', has: value.toLowerCase() }),
  author: (value) => (authorKey(value) ? { field: 'author', has: authorKey(value) } : undefined),
  topic: (value) => ({ field: 'topics', has: foldWord(value) }),
  date: (value) => within(rangeOf(value, spanOfDate), 'date'),
  length: (value) => within(rangeOf(value, spanOfNumber), 'length'),
};

export const FILTER_NAMES = Object.keys(FILTERS);

export const filterOf = (name: string, value: string): Filter | undefined => FILTERS[name]?.(value);
