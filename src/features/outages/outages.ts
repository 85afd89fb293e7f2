// Tells a URL that fails from a host, or a network, that is down: a page that worked before is asked for again.

import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { cached } from '../../base/cache.ts';
import { canonicalize, isLoopback } from '../../core/url.ts';
import type { UrlOutcome, Visit } from '../../core/visit.ts';
import { endedAs } from '../../core/visit.ts';
import { retryDelay } from '../../fetch/index.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';
import type { OutagesSettings } from './options.ts';

/** With this many different URLs failing in a row, the host is suspected. */
const SUSPECT_AFTER = 3;
const CHECK_EVERY_MS = { least: 500, most: 60_000 };
const MAX_PAUSE_MS = { loopback: 20_000, elsewhere: 15 * 60_000 };
/** Any response this recent shows that the network is up. */
const RECENT_MS = 1000;

const TOO_LONG = 'it asks for a longer wait than --max-pause';

const NETWORK_FAULT = /^(?:dns|connection|timeout|proxy)$/;
const SERVER_DOWN = /^(?:429|50[234]|52[0-4])$/;

interface HostHealth {
  /** The URLs that have failed since the last that did not. */
  failing: Set<string>;
  /** The check that is under way, or the pause that it led to. Resolves to whether the host was found down. */
  check?: Promise<boolean>;
  /** A page that has just been revisited. The store's first may have broken since it was read. */
  healthCheck?: string;
  /** Tries of revisits that have failed since the last that did not. */
  lostRevisits?: number;
}

const isNetworkFault = ({ reason = 'scope' }: UrlOutcome) => NETWORK_FAULT.test(reason);
const suggestsOutage = (end: UrlOutcome) =>
  isNetworkFault(end) || end.reason === 'robots-unreachable' || SERVER_DOWN.test(`${end.response?.status}`);

/** Where page after page fails, more tries would only slow the recrawl. The pages stay due. */
function withFewerTries(visit: Visit, host: HostHealth): Visit {
  const { end } = visit;
  host.lostRevisits = (host.lostRevisits ?? 0) + 1;
  const isExhausted = end.outcome === 'pending' && host.lostRevisits > SUSPECT_AFTER && end.response?.status !== 429;
  return isExhausted ? { ...visit, end: { ...end, outcome: 'failed', retryAt: undefined } } : visit;
}

type OutageDependencies = Pick<CrawlJob<OutagesSettings>, 'store' | 'settings' | 'fetcher' | 'control' | 'notify'>;

export class Outages {
  readonly #hosts = new LRUCache<string, HostHealth>({ max: 1000 });
  readonly #job: OutageDependencies;
  #lastResponse: { host: string; at: number } | undefined;

  constructor(job: OutageDependencies) {
    this.#job = job;
    job.fetcher.setPatience({ notify: job.notify, boundFor: (url, status) => this.#maxPause(url, status === 429) });
  }

  /** A server on loopback that is down is seldom back soon, but one that limits the rate is up. */
  #maxPause(url: URL, isRateLimit = false): number {
    const place = isLoopback(url.hostname) && !isRateLimit ? 'loopback' : 'elsewhere';
    return this.#job.settings.at(url).maxPause ?? MAX_PAUSE_MS[place];
  }

  /** Returns false if the host has been left already. */
  #leave(url: URL, why: string): boolean {
    const { control, notify } = this.#job;
    if (control.abandoned.has(url.host)) return false;
    control.abandoned.add(url.host);
    notify(`Leaving ${url.host} for the next run: ${why}.`, { code: 'host-left', values: { host: url.host } });
    control.wake();
    return true;
  }

  /** Gives the visit back, or if an outage is to blame for its failure, one that leaves the URL as it was. */
  async review(visit: Visit): Promise<Visit> {
    const { task, end } = visit;
    const url = new URL(end.url);
    const host = cached(this.#hosts, url.host, () => ({ failing: new Set<string>() }));
    if (!suggestsOutage(end) && (end.response?.status ?? 0) < 500) {
      if (end.response) this.#lastResponse = { host: url.host, at: Date.now() };
      if (end.response) host.failing.clear();
      if (task.revisit && end.outcome === 'stored') Object.assign(host, { healthCheck: end.url, lostRevisits: 0 });
      return visit;
    }
    if (this.#job.fetcher.hasGivenUpOn(url)) {
      const isFirst = this.#leave(url, `${TOO_LONG}${end.response ? ` (status ${end.response.status})` : ''}`);
      // The first URL spends a try, or one that is always refused would end every run.
      if (url.host !== task.host || (isFirst && end.response)) return visit;
      return endedAs(task, { outcome: 'pending', detail: end.detail, retryAt: 0, isSpared: true });
    }
    if (host.failing.size < SUSPECT_AFTER) host.failing.add(task.key);
    // A revisit that fails loses nothing.
    const isLastChance = !task.revisit && end.outcome !== 'pending' && suggestsOutage(end);
    if (host.failing.size >= SUSPECT_AFTER || isLastChance) host.check ??= this.#check(url, host, end);
    if (!(await host.check)) return task.revisit ? withFewerTries(visit, host) : visit;
    // A URL on another host leads here, and must not be tried again at once.
    const retryAt = url.host === task.host ? 0 : Date.now() + CHECK_EVERY_MS.most;
    const isSpared = url.host === task.host || !this.#job.control.abandoned.has(url.host);
    return isSpared ? endedAs(task, { outcome: 'pending', detail: end.detail, retryAt, isSpared }) : visit;
  }

  /** For work that is no visit. If the host is down, waits until it is back or given up, and returns true. */
  async waitOut(url: URL, signal: AbortSignal): Promise<boolean> {
    const end = { ...canonicalize(url), outcome: 'failed', detail: 'Its sitemap did not arrive.' } as const;
    const isDown = await this.#check(url, { failing: new Set() }, end);
    while (this.#job.control.paused.has(url.host)) await sleep(CHECK_EVERY_MS.least, undefined, { signal });
    return isDown;
  }

  /** A page that is known to have worked: the host's own, or for a host that has never answered, any other's. */
  async #healthCheckFor(url: URL, end: UrlOutcome): Promise<string | undefined> {
    const own = this.#hosts.get(url.host)?.healthCheck ?? (await this.#job.store.frontier.readOn(url.host));
    if (own || !isNetworkFault(end)) return own;
    const last = this.#lastResponse;
    if (last) return Date.now() - last.at < RECENT_MS ? undefined : this.#job.store.frontier.readOn(last.host);
    return this.#job.store.frontier.readOn();
  }

  async #isDown(url: URL, end: UrlOutcome): Promise<boolean> {
    const healthCheck = await this.#healthCheckFor(url, end);
    if (!healthCheck) return false;
    const { host } = new URL(healthCheck);
    const result = await this.#job.fetcher.fetchPage(new URL(healthCheck), {
      urgent: true,
      signal: this.#job.control.abandoning,
      skipBody: () => true,
    });
    if (result.kind === 'response') this.#lastResponse = { host, at: Date.now() };
    if (result.kind === 'failed') return NETWORK_FAULT.test(result.reason);
    return (
      host === url.host &&
      (result.kind === 'blocked' ? result.reason === 'robots-unreachable' : retryDelay(result, 1) !== undefined)
    );
  }

  async #check(url: URL, host: HostHealth, end: UrlOutcome): Promise<boolean> {
    // One lost request is no outage.
    const isDown = (await this.#isDown(url, end)) && (await this.#isDown(url, end));
    host.failing.clear();
    if (isDown) this.#pause(url, host, end).catch(() => {});
    else host.check = undefined;
    return isDown;
  }

  async #pause(url: URL, host: HostHealth, end: UrlOutcome): Promise<void> {
    const { fetcher, notify } = this.#job;
    if (fetcher.hasGivenUpOn(url)) return void this.#leave(url, TOO_LONG);
    const until = Date.now() + this.#maxPause(url);
    this.#job.control.paused.add(url.host);
    notify(`Pausing ${url.host} until it answers again. ${end.detail}`, {
      code: 'host-paused',
      values: { host: url.host },
    });
    let isDown = true;
    for (
      let wait = CHECK_EVERY_MS.least;
      isDown && Date.now() < until && !fetcher.hasGivenUpOn(url);
      wait = Math.min(2 * wait, CHECK_EVERY_MS.most)
    ) {
      await sleep(Math.min(wait, until - Date.now()), undefined, { signal: this.#job.control.abandoning });
      isDown = await this.#isDown(url, end);
    }
    this.#job.control.paused.delete(url.host);
    if (isDown) return void this.#leave(url, 'it has not answered within --max-pause');
    host.check = undefined;
    notify(`Going on with ${url.host}.`, { code: 'host-back', values: { host: url.host } });
    this.#job.control.wake();
  }
}
