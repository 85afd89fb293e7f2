// A site's URLs, with nothing stored: what its sitemaps list, and what links lead to from the pages that they do not list.
import { onAbort } from '../../base/abort.ts';
import { count, limit as orNone } from '../../config/options/values.ts';
import { usageError, within } from '../../core/errors.ts';
import type { Reason } from '../../core/outcome.ts';
import type { UrlOutcome } from '../../core/visit.ts';
import { openJob, planOf } from '../../engine/job.ts';
import type { Options } from '../../engine/options.ts';
import { readRequest, type SharedOptions } from '../../engine/request.ts';
import { taskAt } from '../../engine/single-page.ts';
import { type MapEntry, matching } from './matching.ts';
import { MAX_URLS, SiteWalk } from './walk.ts';

export type { MapEntry };

const DEFAULT_PAGES = 1000;
const PAGES_AT_ONCE = 8;

export interface MapOptions extends Options, SharedOptions {
  /** Only the URLs that have any of these words in their address or title, the best first. */
  search?: string;
  limit?: number | string;
  /** Otherwise only sitemaps count. */
  followsLinks?: boolean;
  ignoresQuery?: boolean;
  onProgress?(progress: { pages: number; urls: number }): void;
}

export interface SiteUrls {
  entries: MapEntry[];
  /** A limit on pages or time ended it while there was more to read. */
  isCutShort: boolean;
  /** Set if there is no entry because the start address could not be had. */
  failure?: { reason: Reason; message: string };
}

export async function mapSite(target: string | URL, options: MapOptions = {}): Promise<SiteUrls> {
  const { search, limit: given, followsLinks = true, ignoresQuery = false, onProgress, ...rest } = options;
  const limit = within('limit', () => orNone(count(1)).read((given ?? 'none') as number));
  const request = await readRequest(target, rest);
  const [seed] = request.seeds;
  if (!seed) throw usageError('give an address to map');
  const plan = planOf('get', { ...request, choices: { ...request.choices, ignoreNoindex: true, hours: undefined } });
  const {
    maxPages = DEFAULT_PAGES,
    maxTime = Infinity,
    sitemaps = true,
  } = plan.choices as typeof plan.choices & { sitemaps?: boolean };

  const stop = new AbortController();
  const stopListening = onAbort(options.signal, () => stop.abort());
  const timer = maxTime < Infinity ? setTimeout(() => stop.abort(), maxTime) : undefined;
  const job = await openJob(plan, { signal: stop.signal });
  const walk = new SiteWalk(job, stop.signal, ignoresQuery);
  const isEnough = () => walk.entries.size >= (search ? MAX_URLS : limit);
  let start: UrlOutcome | undefined;
  try {
    const { end, found } = await walk.read({ ...taskAt(seed.url, 0), ...seed });
    start = end;
    if (!followsLinks) walk.entries.clear();
    if (sitemaps) await walk.addListed(new URL(end.url), isEnough);
    if (followsLinks) walk.follow(found, { url: end.url, depth: 0 });
    while (walk.queue.length > 0 && walk.pages < maxPages && !isEnough()) {
      onProgress?.({ pages: walk.pages, urls: walk.entries.size });
      const tasks = walk.queue.splice(0, Math.min(PAGES_AT_ONCE, maxPages - walk.pages));
      // Links are taken in the order of their pages, so that the same site gives the same list.
      const results = await Promise.all(tasks.map(async (task) => ({ task, ...(await walk.read(task)) })));
      for (const { task, found } of results) walk.follow(found, task);
    }
  } catch (error) {
    options.signal?.throwIfAborted();
    if (!stop.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
    stopListening();
    await job.close();
  }

  const all = [...walk.entries.values()];
  const isCutShort = !isEnough() && (stop.signal.aborted || walk.queue.length > 0);
  const message = `could not fetch ${start?.url ?? seed.url}: ${start?.detail ?? 'It did not answer in time.'}`;
  const hasFailed = all.length === 0 && start?.outcome !== 'stored';
  return {
    entries: (search ? matching(all, search) : all).slice(0, limit),
    isCutShort,
    failure: hasFailed ? { reason: start?.reason ?? 'timeout', message } : undefined,
  };
}
