// What other programs can ask of a server, through Firecrawl's API or MCP.
import type { Manager } from '../manager/index.ts';
import type { RemotePolicy } from '../manager/remote-options.ts';
import { type MapOptions, mapSite } from '../map/index.ts';
import type { SearchOptions } from '../store/search.ts';
import { type Call, Calls } from './calls.ts';
import { createRemoteCrawls } from './crawls.ts';
import { CallError } from './errors.ts';
import { Guard } from './guard.ts';
import { type JobSettings, type Jobs, openJobs } from './jobs/index.ts';
import { createScraper } from './scrape/index.ts';
import { TRACKING_CRAWL } from './scrape/tracking.ts';
import { searchStore } from './search.ts';

/** A caller is waiting, so a site with no sitemap is read only so far. */
const MAP = { maxPages: 200, maxTimeMs: 20_000, shareOfTimeout: 0.8 };

type RemoteMapOptions = Pick<
  MapOptions,
  'search' | 'limit' | 'scope' | 'sitemaps' | 'followsLinks' | 'ignoresQuery' | 'locale' | 'onProgress'
>;

export function openRemote(manager: Manager, policy: RemotePolicy, onError: (error: unknown) => void) {
  const stop = new AbortController();
  const closing = stop.signal;
  const guard = new Guard(policy);
  const calls = new Calls(closing);
  const remoteCrawls = createRemoteCrawls(manager, guard);
  const scraper = createScraper({ guard, calls, closing, trackingStore: () => remoteCrawls.storeOf(TRACKING_CRAWL) });
  let jobs: Jobs | undefined;

  return {
    manager,
    guard,
    scrape: scraper.scrape,
    read: scraper.read,
    crawlSite: remoteCrawls.crawlSite,
    search: (query: string, options: SearchOptions) =>
      manager.despiteRemovals(() => searchStore(manager, query, options)),

    async map(url: string, { scope, sitemaps, locale, ...rest }: RemoteMapOptions, call: Call) {
      const { host } = guard.page(url);
      const maxTime = Math.ceil(Math.min(call.timeoutMs * MAP.shareOfTimeout, MAP.maxTimeMs));
      const options = guard.options({ scope, sitemaps, locale, maxPages: MAP.maxPages, maxTime, explore: false });
      const map = await calls.run(host, call, (signal) => mapSite(url, { ...options, ...rest, signal }));
      if (map.failure) throw new CallError(map.failure.reason, map.failure.message);
      return map;
    },

    /** Also resumes the jobs that an earlier server left, and removes those that have expired. */
    openJobs(settings: JobSettings): Jobs {
      jobs = openJobs({ manager, guard, scraper, remoteCrawls, closing, onError }, settings);
      return jobs;
    },

    /** Call it before the manager is closed. */
    async close() {
      stop.abort();
      await jobs?.close();
      await scraper.close();
    },
  };
}

export type Remote = ReturnType<typeof openRemote>;
