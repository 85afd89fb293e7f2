import type { Warning } from '../../../core/outcome.ts';
import type { ActionResults, PageAction, Screenshot } from '../../../core/page-actions.ts';
import type { PageMeta, PageRecord } from '../../../core/record.ts';
import type { RawContent } from '../../../core/visit.ts';
import type { RenditionOrder, Renditions } from '../../../extract/renditions.ts';

/** How a page is fetched and run. */
export interface Fetching {
  headers?: Record<string, string>;
  locale?: string;
  insecure?: boolean;
  /** No browser is tried in place of the light engine. */
  isQuick?: boolean;
  /** Its tabs, pagers and the like are clicked, unless there are `actions`. */
  explores?: boolean;
  /** A wait once it has loaded. */
  waitMs?: number;
  actions?: PageAction[];
  /** Taken after the actions. */
  screenshot?: Screenshot;
}

/** What is read out of it. */
export interface Reading extends RenditionOrder {
  /** Selectors of the content, in place of the main content that is found. */
  only?: string[];
  without?: string[];
  rawHtml?: boolean;
  /** A PDF's bytes in Base64 stand in place of its text. */
  keepsPdf?: boolean;
  tracking?: { tag?: string; wantsDiff: boolean };
}

export interface Caching {
  /** A copy is used if its age is within these, in milliseconds. */
  maxAge?: number;
  minAge?: number;
  /** Without such a copy, nothing is fetched. */
  isCacheOnly?: boolean;
  skipsCache?: boolean;
}

export interface ScrapeOrder {
  fetching: Fetching;
  reading: Reading;
  caching?: Caching;
}

/** A page that has arrived, or that a store holds. */
export interface Fetched {
  record: PageRecord;
  copy(): RawContent | undefined | Promise<RawContent | undefined>;
  results?: ActionResults;
  screenshot?: string;
  urlAfterActions?: string;
}

export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  /** Each begins with a space, `+` or `-`. */
  lines: string[];
}

export interface Tracking {
  status: 'new' | 'same' | 'changed' | 'removed';
  previousAt: string | null;
  hunks?: Hunk[];
}

export interface ScrapedPage extends Omit<Renditions, 'isEmpty'>, Pick<Fetched, 'results' | 'screenshot'> {
  /** Where it ended, after redirects. */
  url: string;
  /** As the caller wrote it. */
  sourceUrl: string;
  status: number;
  /** Set where the site answered with an error. The text is then that of its error page. */
  error?: string;
  contentType: string | null;
  title: string;
  meta: PageMeta;
  markdown: string;
  links: string[];
  warnings: Warning[];
  rawHtml?: string;
  tracking?: Tracking;
  fetchedAt: string | null;
  isCached?: boolean;
}
