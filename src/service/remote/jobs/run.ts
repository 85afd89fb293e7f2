// Sees one job through: runs its crawl, collects its pages, and notes how it ended.
import { setTimeout as sleep } from 'node:timers/promises';
import { compilePathPatterns } from '../../../config/path-patterns.ts';
import { NephilaError } from '../../../core/errors.ts';
import { parseSeed } from '../../../core/seed.ts';
import type { Manager } from '../../manager/index.ts';
import type { RunRequest } from '../../manager/runner.ts';
import { CallError } from '../errors.ts';
import type { Guard } from '../guard.ts';
import type { Scraper } from '../scrape/index.ts';
import { optionsOf } from '../scrape/options.ts';
import { createCollector } from './collect.ts';
import type { StoredJob } from './stored-job.ts';
import type { JobOrder, JobState } from './types.ts';

const LOOK_EVERY_MS = 250;

/** Each URL is fetched and kept, whatever it is like. Few are ever searched, so none is indexed until then. */
const FOR_BATCHES = {
  depth: 0,
  sitemaps: false,
  keepDuplicates: true,
  ignoreNoindex: true,
  ignoreTraps: true,
  ignoreUrlPatterns: true,
  deferIndex: true,
};

/** Throws if the order is one that cannot be run. */
export function requestOf({ kind, urls, limit, options, rules, page, timeoutMs }: JobOrder, guard: Guard): RunRequest {
  const reasonAgainst = compilePathPatterns(rules);
  const unwanted = urls.filter((url) => reasonAgainst(new URL(parseSeed(url).url))).length;
  const all = guard.options({
    ...optionsOf(page.fetching),
    ...(kind === 'batch' && FOR_BATCHES),
    maxPages: limit && limit + unwanted,
    timeout: timeoutMs,
    // A caller is polling, and will not wait out a long outage.
    maxPause: '20s',
    ...options,
  });
  return { urls, options: { ...all, add: true } };
}

export interface RunParts {
  manager: Manager;
  guard: Guard;
  scraper: Scraper;
}

/** Resolves once the crawl is under way, here or in another process. */
export async function startRun({ id, order }: StoredJob, { manager, guard }: RunParts): Promise<void> {
  try {
    await manager.unchecked.runnerOf(id).start(requestOf(order, guard));
  } catch (error) {
    if (!(error instanceof NephilaError) || error.code !== 'store-busy') throw error;
  }
}

export const end = (job: StoredJob, ending: Pick<JobState, 'status' | 'error'>): Promise<boolean> =>
  job.update(({ status }) => (status === 'scraping' ? { ...ending, endedAt: Date.now() } : undefined));

/** The console may pause or stop the crawl too. A job that is paused goes on waiting. */
export async function follow(job: StoredJob, { manager, scraper }: RunParts, signal: AbortSignal): Promise<void> {
  const { collect, collectErrorPages } = createCollector(job, scraper, signal);
  const runner = manager.unchecked.runnerOf(job.id);
  const pause = () => sleep(LOOK_EVERY_MS, undefined, { signal });
  for (; (await job.state()).status === 'scraping'; await pause()) {
    const { state, error, failure } = await manager.progress(job.id);
    try {
      await collect();
    } catch (refusal) {
      if (refusal instanceof CallError && refusal.fault === 'busy') continue;
      throw refusal;
    }
    signal.throwIfAborted();
    if (state === 'running' || state === 'stopping' || state === 'paused' || runner.state) continue;
    if (runner.wasStopped && state !== 'finished') return void (await end(job, { status: 'cancelled' }));
    await collectErrorPages();
    // A batch lists the URLs that failed among its errors, even if those are all.
    const isDone = state === 'finished' || (job.order.kind === 'batch' && (!failure || failure.code === 'seed-failed'));
    const cause = error ?? 'the site stopped answering';
    return void (await end(job, isDone ? { status: 'completed' } : { status: 'failed', error: cause }));
  }
}
