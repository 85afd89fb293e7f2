// A store's URLs in short, for browsing.
import { OUTCOMES, type Outcome } from '../../core/outcome.ts';
import type { Listing, ListingFilter, ListingPage, ListingRange } from '../../store/listings.ts';
import type { BrokenLink, BrokenLinks, Store } from '../../store/store.ts';
import { patternFinder } from './patterns.ts';

export { LISTING_ORDERS } from '../../store/listings.ts';
export type { BrokenLink, BrokenLinks, Listing, ListingPage };

const MAX_MAP_LINKS = 50_000;
const MAX_HOLDERS = 100;

export interface ListingQuery extends ListingRange, Pick<ListingFilter, 'renderer' | 'host' | 'depth'> {
  /** Part of the URL or of the title. */
  q?: string;
  outcome?: Outcome;
  except?: Outcome;
  reason?: string;
  warning?: string;
  /** The id of the page on which they were first found, or 0 for those that no page led to. */
  parent?: number;
}

export interface PageList {
  total: number;
  /** `patterns` are those that left a URL out. */
  rows: (Listing & { patterns: string[] })[];
}

export interface SiteMap {
  total: number;
  nodes: Listing[];
  links: [from: number, to: number][];
}

const allBut = (unwanted?: Outcome) => OUTCOMES.filter((outcome) => outcome !== unwanted);

export const listingsOf = (store: Store, { listings, repository } = store) => ({
  async list({
    q,
    outcome,
    except,
    parent,
    sort,
    descending,
    limit,
    offset,
    ...named
  }: ListingQuery): Promise<PageList> {
    const outcomes = outcome ? [outcome] : except && allBut(except);
    const filter = { ...named, text: q, outcomes, parentId: parent === 0 ? null : parent } as ListingFilter;
    const { total, rows } = await listings.list(filter, { sort, descending, limit, offset });
    const patternsOf = await patternFinder(store);
    return { total, rows: rows.map((row) => ({ ...row, patterns: patternsOf(row) })) };
  },

  linksTo: listings.linksTo,

  brokenLinks: (limit: number, offset: number) => repository.brokenLinks({ limit, offset, holders: MAX_HOLDERS }),

  /** The URLs nearest to the seeds, and the links among them. */
  async siteMap(limit: number, withSkipped = false): Promise<SiteMap> {
    const outcomes = allBut(withSkipped ? undefined : 'skipped');
    const { total, rows } = await listings.list({ outcomes }, { sort: 'depth', descending: false, limit, offset: 0 });
    const ids = rows.map(({ id }) => id);
    return { total, nodes: rows, links: await listings.linksAmong(ids, MAX_MAP_LINKS) };
  },
});
