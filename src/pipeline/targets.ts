// Where links lead. A site's pages share most of their links, and each is parsed once.
import { LRUCache } from 'lru-cache';
import { type CanonicalUrl, canonicalize, canonicalizePage, isWebUrl, withoutPlace } from '../core/url.ts';

const MOST_KEPT = 2000;
const MAX_KEPT_LENGTH = 300;

/** Shared between pages, and so never changed. */
export interface Target {
  url: URL;
  /** Without a route, unless that is a bare one. */
  canonical: CanonicalUrl;
  hasFragment: boolean;
}

const kept = new LRUCache<string, Target>({ max: MOST_KEPT });

export const targetAt = (url: URL): Target => ({
  url,
  canonical: canonicalize(url, { keepRoute: false }),
  hasFragment: url.hash !== '',
});

/** For a URL whose bare fragment has been seen to be a route. */
export const routeAt = (url: URL): Target => ({ url, canonical: canonicalizePage(url), hasFragment: true });

/** Gives nothing for what is no web URL. */
export function targetOf(link: string): Target | undefined {
  const href = withoutPlace(link);
  const known = kept.get(href);
  if (known) return known;
  const url = URL.parse(href);
  if (!url || !isWebUrl(url)) return undefined;
  const target = targetAt(url);
  if (href.length <= MAX_KEPT_LENGTH) kept.set(url.href, target);
  return target;
}
