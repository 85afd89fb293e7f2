// Progress as the store tells it, so that any process's crawl shows. However many watch, the store is asked as often.

import type { OutcomeCounts, Store } from '../../store/store.ts';
import { type CrawlListing, limitOf } from '../crawls/list.ts';
import { statusOf } from '../store/status.ts';
import type { Message } from './messages.ts';
import { rateOf } from './rate.ts';
import type { CrawlRunner } from './runner.ts';

export interface LiveProgress {
  state: CrawlListing['state'];
  /** This server runs the crawl, and so can pause it. */
  isOurs: boolean;
  outcomes: OutcomeCounts;
  refresh: CrawlRunner['refresh'];
  error: string | null;
  notices: string[];
  limit: CrawlListing['limit'];
  /** `error` and `notices`, with their codes. */
  failure: Message | null;
  messages: Message[];
}

/** A costly value is kept for this many times its cost, so that watching takes a tenth of a core at most. */
const COST_FACTOR = 10;
const SECONDS_CHARTED = 3600;

/** Keeps a value for `ms`, or longer if it was costly, unless its `key` has changed. */
function cached<T>(ms: number, load: () => Promise<T>): (key?: string) => Promise<T> {
  let last: { key?: string; until: number; value: Promise<T> } | undefined;
  return (key) => {
    const now = performance.now();
    if (last && last.key === key && now < last.until) return last.value;
    const entry = { key, until: Infinity, value: load() };
    const expire = () => {
      entry.until = performance.now() + Math.max(ms, COST_FACTOR * (performance.now() - now));
    };
    entry.value.then(expire, expire);
    last = entry;
    return entry.value;
  };
}

export function createMonitor(store: Store, runner: CrawlRunner) {
  const isOurs = () => runner.state === 'running' || runner.state === 'stopping';
  const otherHolder = cached(500, () => store.holder());
  const holder = async () => (isOurs() ? 'this server' : otherHolder((await store.readState()).finishedAt));

  async function stateOf(total: number): Promise<LiveProgress['state']> {
    const { state } = runner;
    if (state === 'running' || state === 'stopping') return state;
    if (await holder()) return 'running';
    if ((await store.readState()).finishedAt) return 'finished';
    return state ?? (total > 0 ? 'stopped' : 'empty');
  }

  async function progress(): Promise<LiveProgress> {
    const outcomes = await store.repository.counts();
    const state = await stateOf(Object.values(outcomes).reduce((sum, count) => sum + count));
    const { refresh, error, notices } = runner;
    return {
      state,
      isOurs: isOurs(),
      outcomes,
      refresh,
      error: error?.text ?? null,
      notices: notices.map(({ text }) => text),
      limit: state === 'finished' || state === 'stopped' ? limitOf(await store.readState(), outcomes) : null,
      failure: error,
      messages: notices,
    };
  }

  /** A crawl at rest must never be shown with figures from before it came to rest. */
  const phase = async () => {
    const { state, outcomes } = await progress();
    return state === 'running' ? state : JSON.stringify([state, outcomes, (await store.readState()).finishedAt]);
  };
  const status = cached(500, () => statusOf(store, holder));
  // The time is kept with the value, or the seconds since would look like a fall.
  const rate = cached(500, async () => {
    const now = (await phase()) === 'running' ? Math.floor(Date.now() / 1000) : undefined;
    return rateOf(await store.listings.responsesBySecond(SECONDS_CHARTED), now);
  });
  return { progress, status: async () => status(await phase()), rate: async () => rate(await phase()) };
}
