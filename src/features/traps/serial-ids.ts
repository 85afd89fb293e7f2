// Tells the page of a list's row, such as `/item?id=7`, from one more page of the list or one more filter on it.
import { LRUCache } from 'lru-cache';
import { cached } from '../../base/cache.ts';

/** More than a pager shows at once, or a month has days. */
const MIN_IDS = 40;
const MAX_NUMBERS = 4;
const MAX_URL_LENGTH = 300;
const SERIES_KEPT = 1000;
/** A site has a few kinds of record, where a filter with many values makes a series of each combination of the others. */
const MAX_SERIES_OF_A_HOST = 10;

/** The URL, with each of its numbers in turn left open. */
function seriesOf({ host, pathname, search, hash }: URL): string[] {
  const rest = pathname + search + hash;
  const numbers = rest.length > MAX_URL_LENGTH ? [] : [...rest.matchAll(/\d+/g)];
  if (numbers.length > MAX_NUMBERS) return [];
  return numbers.map(({ 0: digits, index }) => `${host}${rest.slice(0, index)} ${rest.slice(index + digits.length)}`);
}

const withoutDigits = ({ href }: URL) => href.replace(/\d+/g, '0');

const keepsFilter = ({ pathname, searchParams }: URL, parent: URL) =>
  pathname === parent.pathname && [...searchParams].some(([name, value]) => parent.searchParams.has(name, value));

export class SerialIds {
  readonly #longByHost = new LRUCache<string, Set<string>>({ max: SERIES_KEPT });
  readonly #counts = new LRUCache<string, number>({ max: SERIES_KEPT });

  /** Returns whether it is one of many URLs that differ in one number, and that pages of another kind link to. */
  add(url: URL, parent: URL | undefined): boolean {
    if (!parent || withoutDigits(parent) === withoutDigits(url) || keepsFilter(url, parent)) return false;
    const long = cached(this.#longByHost, url.host, () => new Set<string>());
    let isRecord = false;
    for (const series of seriesOf(url)) {
      const count = (this.#counts.get(series) ?? 0) + 1;
      this.#counts.set(series, count);
      if (count >= MIN_IDS && long.size < MAX_SERIES_OF_A_HOST) long.add(series);
      isRecord ||= long.has(series);
    }
    return isRecord;
  }
}
