/** What a job of another program asks of its crawl, beyond the options. The store keeps it as the value `linkRules`. */
export interface LinkRules {
  /** Regular expressions for a URL's path, or with `matchesWholeUrl` for all of it. */
  includePaths?: string[];
  excludePaths?: string[];
  matchesWholeUrl?: boolean;
  /** On this host, only paths that begin so. */
  folder?: { host: string; path: string };
  /** Of the URLs that differ only in their query, the first is fetched. */
  ignoresQuery?: boolean;
  /** No link is followed, so only seeds and what sitemaps list are fetched. */
  followsNoLinks?: boolean;
  /** Pages on other sites are fetched if the crawl's own link to them. Their links are not followed. */
  followsOutsideLinks?: boolean;
  /** The least time between two pages. It comes on top of each host's pace, which all crawls share. */
  pauseMs?: number;
}

export const LINK_RULES = 'linkRules';
