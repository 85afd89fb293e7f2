import type { IndexEntry } from '../../core/search-index.ts';
import { foldWord } from '../analysis/fold.ts';
import { authorKey, type Filter, namesOfLanguage, namesOfSite, pathIn, urlKey } from '../query/filters.ts';

type Test = (entry: IndexEntry) => boolean;

/** Many pages share a site, an author or a language, so each is tested once. */
function eachOnce(name: 'site' | 'author' | 'language', test: (value: string) => boolean): Test {
  const known = new Map<string, boolean>();
  return (entry) => known.get(entry[name]) ?? known.set(entry[name], test(entry[name])).get(entry[name]) === true;
}

export function testFor(filter: Filter): Test {
  if ('is' in filter) return (entry) => entry[filter.field] === filter.is;
  if ('range' in filter) {
    const [from, to] = filter.range;
    return (entry) => {
      const value = entry[filter.field];
      return value !== null && value >= from && value < to;
    };
  }
  if (filter.field === 'site') {
    const isOfSite = eachOnce('site', (site) => namesOfSite(site).includes(filter.site));
    return (entry) => isOfSite(entry) && pathIn(entry.url).startsWith(filter.path);
  }
  const { field, has } = filter;
  if (field === 'address') return ({ url }) => urlKey(url).includes(has);
  if (field === 'author') return eachOnce(field, (author) => authorKey(author).includes(has));
  if (field === 'language') return eachOnce(field, (tag) => namesOfLanguage(tag).includes(has));
  return ({ topics }) => topics?.some((name) => foldWord(name) === has) === true;
}
