// What a server does unasked: it resumes the crawls that it was running, and refreshes those that have `--every`.
// A store may be another's work, so both take this user's signature.
import { setTimeout as sleep } from 'node:timers/promises';
import { NephilaError } from '../../core/errors.ts';
import { keyedHash } from '../../core/secrets/user-key.ts';
import { readChoices } from '../../engine/options.ts';
import { nextRecrawlOf } from '../../engine/stored-crawl.ts';
import { openTrust } from '../../engine/trust/index.ts';
import type { WatchPlan } from '../../pipeline/feature.ts';
import { readValue, writeValue } from '../../store/sql/state.ts';
import type { Store } from '../../store/store.ts';
import type { OpenCrawl, OpenCrawls } from '../crawls/open.ts';
import { messageIn } from './messages.ts';
import type { CrawlRunner, RunRequest } from './runner.ts';

const LOOK_EVERY_MS = { least: 1000, forEachCrawl: 50 };
const REFRESHES_AT_ONCE = 4;
/** A login that fails must not be tried every minute. */
const PAUSES_AFTER_A_FAILURE = 60;

type Intent = 'running' | 'halted';

const signed = async (store: Store, intent: Intent) =>
  keyedHash('store', `${intent} ${(await store.readState()).startedAt}`);

/** Notes that this server runs the crawl, or that a caller has stopped it, or neither. */
export async function noteIntent(store: Store, intent?: Intent): Promise<void> {
  await writeValue(store.db, 'server', intent ? await signed(store, intent) : null);
}

async function hasIntent(store: Store, intent: Intent): Promise<boolean> {
  const noted = await readValue(store.db, 'server');
  return Boolean(noted) && noted === (await signed(store, intent));
}

/** Nothing for a crawl that is not to be refreshed. */
async function planFor(store: Store, sitemapsReadAt: number): Promise<WatchPlan | undefined> {
  const { options, finishedAt } = await store.readState();
  // A refresh that met an outage has not finished, and is still to be followed by the next.
  if (!finishedAt && (!(await store.history.hasBegun()) || (await hasIntent(store, 'halted')))) return undefined;
  const trust = await openTrust(store, options, readChoices(options ?? {}), { choices: {}, seeds: [] });
  return trust.owns('every') ? nextRecrawlOf(store, sitemapsReadAt) : undefined;
}

interface TimerParts {
  crawls: OpenCrawls;
  runnerOf(name: string): CrawlRunner;
  /** Starts a run, as for a caller. */
  launch(name: string, request: RunRequest): Promise<void>;
  onError(error: unknown): void;
}

interface Schedule {
  /** The crawl's state when the plan was made. */
  basis: string;
  plan?: WatchPlan;
  sitemapsReadAt: number;
  notBefore: number;
}

/** Gives the function that stops them. */
export function startTimers({ crawls, runnerOf, launch, onError }: TimerParts): () => Promise<void> {
  const stopping = new AbortController();
  const schedules = new Map<string, Schedule>();
  const refreshing = new Set<string>();

  /** The console shows why a run could not begin. */
  async function attempt(name: string, request: RunRequest): Promise<void> {
    try {
      await launch(name, request);
    } catch (error) {
      if (!(error instanceof NephilaError)) onError(error);
      else if (error.code !== 'store-busy') runnerOf(name).error = messageIn(error);
    }
  }

  async function resume({ name, store }: OpenCrawl): Promise<void> {
    if ((await hasIntent(store, 'running')) && !(await store.readState()).finishedAt)
      await attempt(name, { urls: [], options: {} });
  }

  async function refresh(name: string, schedule: Schedule, plan: WatchPlan): Promise<void> {
    const skipsSitemaps = Date.now() < plan.sitemapsAt;
    if (!skipsSitemaps) schedule.sitemapsReadAt = Date.now();
    refreshing.add(name);
    await attempt(name, { urls: [], options: {}, refresh: { all: false, isWatched: true, skipsSitemaps } });
    const runner = runnerOf(name);
    void runner.ended.then(() => {
      refreshing.delete(name);
      schedule.basis = '';
      schedule.notBefore = Date.now() + plan.leastMs * (runner.error ? PAUSES_AFTER_A_FAILURE : 1);
    });
  }

  async function refreshIfDue(name: string, basis: string): Promise<void> {
    const schedule = schedules.get(name) ?? { basis: '', sitemapsReadAt: 0, notBefore: 0 };
    schedules.set(name, schedule);
    if (basis !== schedule.basis)
      schedule.plan = await planFor((await crawls.get(name)).store, schedule.sitemapsReadAt);
    schedule.basis = basis;
    const { plan, notBefore } = schedule;
    const isDue = plan && Date.now() >= Math.max(plan.recrawlAt, notBefore);
    if (isDue && refreshing.size < REFRESHES_AT_ONCE && !stopping.signal.aborted) await refresh(name, schedule, plan);
  }

  /** One crawl's trouble is not to hold up the others, and a store that is away may come back. */
  const report = (error: unknown) => void (error instanceof NephilaError || onError(error));

  /** Gives the number of crawls. */
  async function look(): Promise<number> {
    const names = await crawls.names();
    for (const { name, state, isRunning } of await crawls.catalogue.overviews(names)) {
      const basis = JSON.stringify(state);
      const isFree = !isRunning && !runnerOf(name).state && !refreshing.has(name);
      if (isFree && basis.includes('"every":')) await refreshIfDue(name, basis).catch(report);
    }
    return names.length;
  }

  async function run(): Promise<void> {
    for (const crawl of await crawls.spanned()) if (!stopping.signal.aborted) await resume(crawl).catch(report);
    while (!stopping.signal.aborted) {
      const count = (await crawls.despiteRemovals(look).catch(report)) ?? 0;
      const pause = Math.max(LOOK_EVERY_MS.least, LOOK_EVERY_MS.forEachCrawl * count);
      await sleep(pause, undefined, { signal: stopping.signal }).catch(() => {});
    }
  }

  const running = run().catch(report);
  return () => {
    stopping.abort();
    return running;
  };
}
