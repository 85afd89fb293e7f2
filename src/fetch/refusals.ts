// Hosts that answer 429 or 503: what the user is told, and when waiting for one has to end.

import { LRUCache } from 'lru-cache';
import { cached } from '../base/cache.ts';
import type { FetchResponse, HeaderMap } from '../core/fetch.ts';
import type { Notify } from '../core/messages.ts';
import { bareHref } from './url.ts';

const WORTH_TELLING_MS = 5000;
const TELL_EVERY_MS = 60_000;

export interface Patience {
  /** The longest that a host's `Retry-After` may hold the crawl up, over all its refusals in a row. */
  boundFor(url: URL, status: number): number;
  notify: Notify;
}

interface Refusing {
  since: number;
  count: number;
  toldAt?: number;
  /** The refusal that went past the bound. It answers for the host while it lasts, and nothing is sent there. */
  last?: { status: number; headers: HeaderMap; until: number };
}

export class Refusals {
  patience: Patience | undefined;
  readonly #hosts = new LRUCache<string, Refusing>({ max: 1000 });

  /** Hears of each response, and returns whether the wait that it asks for is to be waited out. */
  note(url: URL, status: number, headers: HeaderMap, waitMs = 0): boolean {
    if (status !== 429 && status !== 503) {
      if (!this.standingAt(url)) this.#hosts.delete(url.host);
      return false;
    }
    const now = Date.now();
    const host = cached(this.#hosts, url.host, (): Refusing => ({ since: now, count: 0 }));
    if (waitMs > 0 && now + waitMs - host.since > (this.patience?.boundFor(url, status) ?? Infinity)) {
      host.last = { status, headers, until: now + waitMs };
      return false;
    }
    const isNotable = waitMs >= WORTH_TELLING_MS || (++host.count > 1 && now - host.since >= WORTH_TELLING_MS);
    if (isNotable && now - (host.toldAt ?? 0) >= TELL_EVERY_MS) {
      host.toldAt = now;
      const what = waitMs > 0 ? `waiting ${Math.ceil(waitMs / 1000)} s, for its Retry-After` : 'slowing down';
      this.patience?.notify(
        `${url.host} answers ${status} (${status === 429 ? 'too many requests' : 'unavailable'}); ${what}.`,
        { code: 'rate-limited', values: { host: url.host, status } },
      );
    }
    return true;
  }

  standingAt(url: URL): FetchResponse | undefined {
    const last = this.#hosts.peek(url.host)?.last;
    if (!last || last.until <= Date.now()) return undefined;
    const { status, headers } = last;
    const empty = { statusText: '', body: new Uint8Array(), elapsedMs: 0 };
    return { kind: 'response', url: bareHref(url), status, headers, ...empty, outlastsPause: true };
  }
}
