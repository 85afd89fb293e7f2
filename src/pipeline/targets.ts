// Where links lead. A site's pages share most of their links, and each is parsed once.
import { LRUCache } from 'lru-cache';
import { type CanonicalUrl, canonicalize, isWebUrl } from '../core/url.ts';

const MOST_KEPT = 2000;
const MAX_KEPT_LENGTH = 300;

/** Shared between pages, and so never changed. */
export interface Target {
  url: URL;
  /** Without a route. */
  canonical: CanonicalUrl;
  hasFragment: boolean;
}

const kept = new LRUCache<string, Target>({ max: MOST_KEPT });

export const targetAt = (url: URL): Target => ({
  url,
  canonical: canonicalize(url, { keepRoute: false }),
  hasFragment: url.hash !== '',
});

/** A manual has thousands of links to places in the same few pages. Scripts may route by any other fragment. */
function withoutPlace(href: string): string {
  const at = href.indexOf('#');
  return at < 0 || /^#[/!]|\?/.test(href.slice(at)) ? href : href.slice(0, at);
}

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
