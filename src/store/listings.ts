// What browsing a crawl asks of a store: short rows, in any order and from any place.
import type { Outcome, Reason, WarningCode } from '../core/outcome.ts';
import type { PageRecord, RendererName } from '../core/record.ts';

/** A URL without its text. */
export interface Listing
  extends Pick<PageRecord, 'id' | 'url' | 'title' | 'outcome' | 'reason' | 'detail' | 'depth' | 'status' | 'renderer'> {
  fetchedAt: string | null;
  relevance: number | null;
  parentId: number | null;
  /** The text of the link by which it was first found. */
  anchor: string | null;
  /** How many URLs were first found on it, and how many of those a rule left out. */
  children: number;
  skippedChildren: number;
}

export interface ListingFilter {
  /** Part of the URL or of the title, in any case. */
  text?: string;
  outcomes?: Outcome[];
  reason?: Reason;
  renderer?: RendererName;
  host?: string;
  depth?: number;
  /** Null for the URLs that no page led to. */
  parentId?: number | null;
  warning?: WarningCode;
}

export const LISTING_ORDERS = ['id', 'url', 'depth', 'fetchedAt', 'relevance'] as const;

export interface ListingRange {
  sort: (typeof LISTING_ORDERS)[number];
  descending: boolean;
  limit: number;
  offset: number;
}

export interface ListingPage {
  total: number;
  rows: Listing[];
}

export interface Listings {
  list(filter: ListingFilter, range: ListingRange): Promise<ListingPage>;
  /** The pages that link to a URL, directly or through redirects, the first found first. */
  linksTo(id: number, limit: number, offset: number): Promise<ListingPage>;
  /** The links that have both ends among these URLs. */
  linksAmong(ids: number[], limit: number): Promise<[from: number, to: number][]>;
  /** How many answers arrived in each of the last seconds that had any, the latest first. */
  responsesBySecond(limit: number): Promise<{ second: number; count: number }[]>;
}
