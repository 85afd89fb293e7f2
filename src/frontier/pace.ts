import { isLoopback } from '../model/address.ts';
import type { Pacer, TurnReport } from '../model/exchange.ts';
import type { CrawlSettings } from '../model/options/settings.ts';

const POLITE_SLOTS = 2;
const LOOPBACK_SLOTS = 8;
const SHORTEST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10_000;
const LONGEST_RETRY_AFTER_MS = 600_000;
const DAY_MS = 86_400_000;
const IDLE_HOSTS_KEPT = 10_000;

type EndTurn = (report: TurnReport) => void;

/** One host's turns. */
class HostPace {
  crawlDelay = 0;
  readonly #slots: number;
  /** Undefined where the pause follows the response time. */
  readonly #delay: number | undefined;
  readonly #changed: () => void;
  readonly #waiting = { urgent: new Set<() => void>(), pages: new Set<() => void>() };
  #active = 0;
  #activePages = 0;
  #latency = 0;
  #lastStart = -Infinity;
  #lastEnd = -Infinity;
  #heldUntil = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(slots: number, delay: number | undefined, changed: () => void) {
    this.#slots = slots;
    this.#delay = delay;
    this.#changed = changed;
  }

  get idle(): boolean {
    // robots.txt names its delay only when it is read, and is not read again within a day.
    if (this.crawlDelay > 0 && performance.now() - this.#lastStart < DAY_MS) return false;
    return this.#active + this.#waiting.urgent.size + this.#waiting.pages.size === 0 && this.#pause(false) === 0;
  }

  /** How long the next request must still wait. */
  #pause(urgent: boolean): number {
    const fixed = Math.max(this.#delay ?? 0, this.crawlDelay);
    // A page's own requests come in a burst, as they do from a browser, and only then is the host left to rest.
    const rest = urgent ? this.#latency / 2 : Math.max(2 * this.#latency, SHORTEST_PAUSE_MS);
    const adaptive = this.#delay === undefined ? Math.min(rest, LONGEST_PAUSE_MS) : 0;
    const due = Math.max(this.#lastStart + Math.max(fixed, adaptive), this.#lastEnd + fixed, this.#heldUntil);
    return Math.max(0, due - performance.now());
  }

  readyIn(fetchingPages: number): number {
    const unserved = Math.max(0, fetchingPages - this.#activePages);
    const paced = this.#delay !== 0 || this.crawlDelay > 0;
    const full = this.#active + this.#waiting.urgent.size + unserved >= this.#slots;
    return full || (paced && unserved + this.#waiting.urgent.size > 0) ? Infinity : this.#pause(false);
  }

  turn(urgent: boolean, signal: AbortSignal | undefined): Promise<EndTurn> {
    const queue = urgent ? this.#waiting.urgent : this.#waiting.pages;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abandon = () => {
        queue.delete(grant);
        reject(signal?.reason);
        this.#serve();
      };
      const grant = () => {
        queue.delete(grant);
        signal?.removeEventListener('abort', abandon);
        resolve(this.#begin(urgent));
      };
      queue.add(grant);
      this.#serve();
      if (queue.has(grant)) signal?.addEventListener('abort', abandon, { once: true });
    });
  }

  #begin(urgent: boolean): EndTurn {
    this.#active++;
    if (!urgent) this.#activePages++;
    this.#lastStart = performance.now();
    return ({ latencyMs, retryAfterMs }) => {
      this.#active--;
      if (!urgent) this.#activePages--;
      this.#lastEnd = performance.now();
      this.#latency = this.#latency === 0 ? latencyMs : 0.7 * this.#latency + 0.3 * latencyMs;
      if (retryAfterMs) {
        this.#heldUntil = Math.max(this.#heldUntil, this.#lastEnd + Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS));
      }
      this.#serve();
    };
  }

  #serve(): void {
    clearTimeout(this.#timer);
    while (this.#active < this.#slots) {
      const urgent = this.#waiting.urgent.size > 0;
      const [grant] = urgent ? this.#waiting.urgent : this.#waiting.pages;
      if (!grant) break;
      const pause = this.#pause(urgent);
      if (pause > 0) {
        this.#timer = setTimeout(() => this.#serve(), Math.ceil(pause));
        break;
      }
      grant();
    }
    this.#changed();
  }
}

/** Each host's slots and pauses. They belong to requests, so a page that is running its scripts holds none. */
export class Pace implements Pacer {
  /** Called when a host may have become ready for another page. */
  onChange = (): void => {};
  readonly #hosts = new Map<string, HostPace>();
  readonly #settings: CrawlSettings;
  #sweepAt = IDLE_HOSTS_KEPT;

  constructor(settings: CrawlSettings) {
    this.#settings = settings;
  }

  turn(url: URL, { urgent, signal }: { urgent: boolean; signal?: AbortSignal }): Promise<EndTurn> {
    return this.#host(url).turn(urgent, signal);
  }

  setCrawlDelay(url: URL, ms: number): void {
    this.#host(url).crawlDelay = ms;
  }

  /** Milliseconds until one more page could go at once, given those being fetched; Infinity until something changes. */
  readyIn(url: URL, fetchingPages: number): number {
    return this.#host(url).readyIn(fetchingPages);
  }

  #host(url: URL): HostPace {
    const known = this.#hosts.get(url.host);
    if (known) return known;
    if (this.#hosts.size >= this.#sweepAt) this.#forgetIdle();
    const { perHost, delay } = this.#settings.at(url);
    const local = isLoopback(url.hostname);
    const slots = perHost ?? (local ? LOOPBACK_SLOTS : POLITE_SLOTS);
    const pace = new HostPace(slots, delay ?? (local ? 0 : undefined), () => this.onChange());
    this.#hosts.set(url.host, pace);
    return pace;
  }

  #forgetIdle(): void {
    for (const [host, pace] of this.#hosts) if (pace.idle) this.#hosts.delete(host);
    this.#sweepAt = this.#hosts.size + IDLE_HOSTS_KEPT;
  }
}
