import { isLaidOutOnly } from '../../store/locate.ts';
import { withCatalogue, withStore } from '../../store/open.ts';
import type { Catalogue, CrawlState, OutcomeCounts, Overview } from '../../store/store.ts';

export const CRAWL_STATES = ['empty', 'running', 'stopping', 'paused', 'stopped', 'finished'] as const;

export interface CrawlListing extends OutcomeCounts {
  name: string;
  /** The first few seeds. */
  urls: string[];
  /** Only the server that runs a crawl knows it to be `stopping` or `paused`. */
  state: (typeof CRAWL_STATES)[number];
  /** The option whose limit ended the last run, with URLs still to visit. */
  limit: 'maxPages' | 'maxRequests' | 'maxTime' | null;
  startedAt: string | null;
  finishedAt: string | null;
}

/** No other limit lets a crawl finish with URLs pending. */
export function limitOf({ ending, finishedAt }: CrawlState, { pending }: OutcomeCounts): CrawlListing['limit'] {
  if (finishedAt) return pending > 0 ? 'maxPages' : null;
  return ending === 'max-requests' ? 'maxRequests' : ending === 'max-time' ? 'maxTime' : null;
}

function listingOf({ name, urls, outcomes, isRunning, state }: Overview): CrawlListing {
  const { startedAt, finishedAt } = state;
  const atRest = finishedAt ? 'finished' : Object.values(outcomes).some(Boolean) ? 'stopped' : 'empty';
  return {
    name,
    urls,
    state: isRunning ? 'running' : atRest,
    limit: isRunning ? null : limitOf(state, outcomes),
    ...outcomes,
    startedAt: startedAt ?? null,
    finishedAt: finishedAt ?? null,
  };
}

/** A crawl may be removed between the two queries, as jobs that expire are. */
async function overviewsIn(catalogue: Catalogue): Promise<Overview[]> {
  const namesNow = async () => (await catalogue.entries()).map(({ name }) => name);
  const names = await namesNow();
  return catalogue.overviews(names).catch(async (error) => {
    const left = await namesNow().catch(() => names);
    if (names.every((name) => left.includes(name))) throw error;
    return overviewsIn(catalogue);
  });
}

export async function listingsIn(catalogue: Catalogue): Promise<CrawlListing[]> {
  const overviews = await overviewsIn(catalogue);
  return overviews.filter((overview) => !isLaidOutOnly(overview)).map(listingOf);
}

/** A store's crawls: `default` first, and the others by name. */
export const listCrawls = (store: string): Promise<CrawlListing[]> =>
  withCatalogue(store, async (catalogue) => {
    const listings = await listingsIn(catalogue);
    // Opening it says what is wrong, if this is no store.
    if (listings.length === 0 && !(await catalogue.hasHadCrawls())) await withStore(store, {}, async () => {});
    return listings;
  });
