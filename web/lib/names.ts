// What to call pages that stand together, where many may have one title.
import type { Listing } from '../../src/http/types.ts';
import { readable } from './format.ts';

export type Named = Pick<Listing, 'url' | 'title' | 'anchor'>;

const SEPARATOR = /\s+[-–—·»›]+\s+|\s*[|｜]\s*/;

export function countsOf<Key>(keys: Key[]): (key: Key) => number {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (key) => counts.get(key) ?? 0;
}

const endOf = (url: string, steps: number) =>
  readable(url)
    .replace(/\/index\.\w+$/, '')
    .split('/')
    .filter((step) => step && step !== '#')
    .slice(-steps)
    .join('/');

/** Each gets the first name that no other has: its title without the site's, the text of the link to it, or its URL's end. */
export function distinctNames(pages: Named[]): (page: Named) => string {
  const pagesWith = countsOf(pages.flatMap(({ title }) => [...new Set(title.split(SEPARATOR))]));
  const isOwn = (part: string) => pagesWith(part) <= Math.max(1, pages.length / 2);
  const ways: ((page: Named) => string)[] = [
    ({ title }) => title.split(SEPARATOR).filter(isOwn).join(' – '),
    ({ title }) => title,
    ({ title, anchor }) => (title && anchor?.trim()) || '',
    // Of the pages with one title, the start has the best claim to it.
    ({ title, anchor }) => (anchor ? '' : title),
    ({ url }) => endOf(url, 1),
    ({ url }) => endOf(url, 2),
  ];
  const names = new Map<string, string>();
  for (const way of ways) {
    const unnamed = pages.filter(({ url }) => !names.has(url));
    const uses = countsOf([...names.values(), ...unnamed.map(way)]);
    for (const page of unnamed) if (way(page) && uses(way(page)) === 1) names.set(page.url, way(page));
  }
  return ({ url }) => names.get(url) ?? readable(url);
}
