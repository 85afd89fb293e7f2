// Which URL on record a link means, and which stored page it leads to.

import { LRUCache } from 'lru-cache';
import { cached } from '../base/cache.ts';
import type { PageRecord } from '../core/record.ts';
import { canonicalize, canonicalizePage, isRoute, isWebUrl } from '../core/url.ts';
import type { ExportJob } from './job.ts';

const MAX_HOPS = 30;
const LINKS_REMEMBERED = 5000;

interface KnownUrl<Place> {
  id: number;
  /** Only a stored page has one. */
  place?: Place;
  /** The URL that it redirects to, or is a duplicate of. */
  next?: string;
}

interface Found<Place> extends KnownUrl<Place> {
  /** The place in the page that the link names, with its `#`. */
  fragment: string;
}

export interface UrlResolver<Place> {
  /** The URL that a link names. */
  find(href: string): Found<Place> | undefined;
  /** The stored page where a link ends, through redirects and duplicates. */
  follow(href: string): Required<Omit<Found<Place>, 'next'>> | undefined;
  add(record: PageRecord, place?: Place): Promise<void>;
}

export function newUrlResolver<Place>({ source, newDiskMap }: ExportJob): UrlResolver<Place> {
  const entries = newDiskMap<KnownUrl<Place>>();
  const anchorParameters = newDiskMap<string>();
  // Every page of a site repeats its menus. Links are looked up only once all URLs have been added.
  const recent = new LRUCache<string, Found<Place> | false>({ max: LINKS_REMEMBERED });

  function at(url: URL, fragment: string, keepRoute = true): Found<Place> | undefined {
    const entry = entries.get(canonicalize(url, { keepRoute }).key);
    return entry && { ...entry, fragment };
  }

  function lookUp(href: string): Found<Place> | undefined {
    const url = URL.parse(href);
    if (!url || !isWebUrl(url)) return undefined;
    if (!isRoute(url.hash)) {
      const route = url.hash ? entries.get(canonicalizePage(url).key) : undefined;
      return route ? { ...route, fragment: '' } : at(url, url.hash);
    }
    const exact = at(url, '');
    if (exact) return exact;
    const [, whole = '', place = ''] = /^(#[^#]*)(.*)/s.exec(url.hash) ?? [];
    const [route = '', query = ''] = whole.split(/\?(.*)/s);
    const prefix = `${anchorParameters.get(url.origin)}=`;
    const pairs = query.split('&');
    const anchor = pairs.find((pair) => pair.startsWith(prefix));
    const rest = pairs.filter((pair) => pair && pair !== anchor).join('&');
    url.hash = rest ? `${route}?${rest}` : route;
    // Where scripts did not run, the crawl took a route for the page that holds it.
    return at(url, anchor ? `#${anchor.slice(prefix.length)}` : place) ?? at(url, '', false);
  }

  function find(href: string): Found<Place> | undefined {
    return cached(recent, href, (raw) => lookUp(raw) ?? false) || undefined;
  }

  return {
    find,
    follow(href) {
      let fragment = '';
      for (let found = find(href), hops = 0; found && hops < MAX_HOPS; hops++) {
        fragment ||= found.fragment;
        if (found.place !== undefined) return { id: found.id, place: found.place, fragment };
        found = found.next === undefined ? undefined : find(found.next);
      }
      return undefined;
    },
    async add({ id, url: href, renderer, redirectTo, duplicateOf }, place) {
      const url = new URL(href);
      entries.set(canonicalizePage(url).key, { id, place, next: redirectTo ?? duplicateOf ?? undefined });
      if (renderer === null || renderer === 'none' || anchorParameters.get(url.origin) !== undefined) return;
      anchorParameters.set(url.origin, (await source.anchorParameterAt(url.origin)) ?? '#');
    },
  };
}
