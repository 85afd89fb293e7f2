// Single pages for many callers at once.
import { LRUCache } from 'lru-cache';
import type { Seed } from '../../../core/seed.ts';
import { Runtime } from '../../../engine/runtime.ts';
import { taskAt } from '../../../engine/single-page.ts';
import type { Store } from '../../../store/store.ts';
import { fetchedPageOf } from '../../get.ts';
import type { Call, Calls } from '../calls.ts';
import { CallError } from '../errors.ts';
import { type Guard, mayBeLogin } from '../guard.ts';
import { type Visited, visitAsGuest } from './fetch.ts';
import { JobPool } from './job-pool.ts';
import { checkSelectors, singlePageOptionsOf } from './options.ts';
import { readPage } from './read.ts';
import { track } from './tracking.ts';
import type { Fetched, Fetching, ScrapedPage, ScrapeOrder } from './types.ts';

const CACHE_BYTES = 16_000_000;

interface ScraperParts {
  guard: Guard;
  calls: Calls;
  closing: AbortSignal;
  trackingStore(): Promise<Store>;
}

export interface ScrapeCall extends Call {
  /** Hears of each request and step. */
  trace?(line: string): void;
}

function sizeOf({ end: { content, response }, screenshot = '' }: Visited): number {
  const packed = Object.values(content?.packed ?? {}).reduce((sum, part) => sum + (part?.buffer.byteLength ?? 0), 0);
  const links = content?.links.reduce((sum, { url, text }) => sum + 150 + url.length + text.length, 0) ?? 0;
  return 4000 + packed + links + screenshot.length + JSON.stringify(response?.headers ?? {}).length;
}

/** Actions are done for their own sake, and what a secret opened is for its caller alone. */
const isShareable = ({ account }: Seed, { headers, actions = [] }: Fetching) =>
  !account && actions.length === 0 && !mayBeLogin(headers);

export function createScraper({ guard, calls, closing, trackingStore }: ScraperParts) {
  const pool = new JobPool(closing);
  const cache = new LRUCache<string, Visited>({ maxSize: CACHE_BYTES, sizeCalculation: sizeOf });
  /** Keeps the threads, the sandboxes and each host's pace from one job to the next. */
  const runtime = new Runtime(() => {});

  async function read(fetched: Fetched, sourceUrl: string, order: ScrapeOrder): Promise<ScrapedPage> {
    const page = await readPage(fetched, sourceUrl, order.reading, await runtime.parser());
    return order.reading.tracking ? { ...page, tracking: await track(await trackingStore(), page, order) } : page;
  }

  function cachedFor(key: string, { caching = {} }: ScrapeOrder): Visited | undefined {
    const { isCacheOnly, maxAge = isCacheOnly ? Infinity : 0, minAge = 0 } = caching;
    const kept = maxAge > 0 ? cache.get(key) : undefined;
    const age = Date.now() - (kept?.end.response?.fetchedAt ?? 0);
    if (kept && age <= maxAge && age >= minAge) return kept;
    if (isCacheOnly) throw new CallError('not-cached', 'the cache has no copy of that page of such an age');
    return undefined;
  }

  /** Resolves for a page with an error's status too, and rejects where no page came. */
  async function scrape(typed: string, order: ScrapeOrder, call: ScrapeCall): Promise<ScrapedPage> {
    const { fetching, reading, caching } = order;
    const seed = guard.page(typed, fetching.headers);
    const options = guard.options(singlePageOptionsOf(fetching));
    checkSelectors(reading);
    // Not by its key, which leaves out a session's id.
    const key = JSON.stringify([seed.url, /#.*/s.exec(typed)?.[0], fetching, seed.account]);
    const cached = cachedFor(key, order);
    return calls.run(seed.host, call, async (signal) => {
      await Promise.all([runtime.servers(), runtime.light()]);
      const how = { signal, trace: call.trace };
      const visited = cached ?? (await pool.use(seed, options, (job) => visitAsGuest(job, seed, typed, fetching, how)));
      const { end, ...extras } = visited;
      if (!cached && !caching?.skipsCache && isShareable(seed, fetching) && end.outcome === 'stored')
        cache.set(key, visited);
      const page = await read({ ...fetchedPageOf(taskAt(seed.url, 0), end), ...extras }, typed, order);
      return { ...page, isCached: cached !== undefined };
    });
  }

  return {
    scrape,
    /** For a page that a store holds. */
    read,
    async close() {
      await pool.close();
      await runtime.release();
    },
  };
}

export type Scraper = ReturnType<typeof createScraper>;
