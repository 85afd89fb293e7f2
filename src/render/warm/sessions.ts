// The running apps of one route type, and the pages that wait for one.
import { unlessAborted } from '../../base/abort.ts';
import type { PageSession } from '../../core/rendering.ts';
import {
  LONG_LIFE,
  MAX_HOLD_MS,
  MAX_IDLE_MS,
  MAX_IDLE_SESSIONS,
  MAX_LOSSES,
  SESSIONS,
  USED_SESSIONS,
} from './limits.ts';
import type { Traces } from './reset.ts';

export interface App {
  session: PageSession;
  routes: number;
  isLongLived: boolean;
  /** The keys of the parts that it is showing. */
  showing: Set<string>;
  /** The data that it has asked for. */
  asked: Set<string>;
  /** The kinds of control that have changed it. Absent if no action has. */
  used?: Set<string>;
  traces?: Traces;
}

/** All of a crawl's idle apps, oldest first, each with the function that ends it. */
export type IdleApps = Map<App, () => void>;

/** Code is fastest where it may be optimised, and has run most. */
const fastestFirst = (a: App, b: App) => Number(b.isLongLived) - Number(a.isLongLived) || b.routes - a.routes;

export class Sessions {
  /** How many that its apps have shown were used. */
  routes = 0;
  /** How many pages in a row have left no app running. */
  losses = 0;
  readonly #all: IdleApps;
  readonly #idle = new Map<App, NodeJS.Timeout>();
  readonly #waiting: (() => void)[] = [];
  #turns = 0;
  #waitMs = 0;
  #isClosed = false;
  /** The last app that was kept had been changed by actions. */
  #areUsed = false;

  constructor(all: IdleApps) {
    this.#all = all;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Whether an app that is started now is likely to show many routes. Explored ones gain too little from being optimised. */
  get isLongLived(): boolean {
    return this.losses === 0 && !this.#areUsed && this.routes >= LONG_LIFE;
  }

  get #capacity(): number {
    const least = this.#areUsed ? USED_SESSIONS : SESSIONS.least;
    return Math.min(least + Math.floor(this.#waitMs / SESSIONS.waitMs), SESSIONS.most);
  }

  /** How long a route has waited for the network. */
  noteWait(ms: number): void {
    this.#waitMs += (ms - this.#waitMs) / 8;
  }

  #admit(): void {
    const isFree = () => this.#isClosed || this.losses >= MAX_LOSSES.waiting;
    while (this.#waiting.length > 0 && (isFree() || this.#turns < Math.max(this.#capacity, this.#idle.size))) {
      this.#turns++;
      this.#waiting.shift()?.();
    }
  }

  /** Waits until the page may take an app, or start one. Gives the function that ends its turn. */
  async turn(signal: AbortSignal | undefined): Promise<() => void> {
    const admitted = new Promise<void>((resolve) => this.#waiting.push(resolve)).then(() => {
      let isOver = false;
      const end = () => {
        if (isOver) return;
        isOver = true;
        clearTimeout(timer);
        this.#turns--;
        this.#admit();
      };
      const timer = setTimeout(end, MAX_HOLD_MS);
      return end;
    });
    this.#admit();
    return unlessAborted(admitted, signal).catch((reason) => {
      void admitted.then((end) => end());
      throw reason;
    });
  }

  take(): App | undefined {
    const [app] = [...this.#idle.keys()].sort(fastestFirst);
    if (app) this.#forget(app);
    return app;
  }

  #forget(app: App): void {
    clearTimeout(this.#idle.get(app));
    this.#idle.delete(app);
    this.#all.delete(app);
  }

  #end(app: App): void {
    this.#forget(app);
    app.session.close();
  }

  give(app: App): void {
    if (this.#isClosed) return void app.session.close();
    this.losses = 0;
    this.#areUsed = app.used !== undefined;
    this.#idle.set(app, setTimeout(() => this.#end(app), MAX_IDLE_MS).unref());
    this.#all.set(app, () => this.#end(app));
    if (this.#idle.size > this.#capacity) this.#end([...this.#idle.keys()].sort(fastestFirst).at(-1) as App);
    if (this.#all.size > MAX_IDLE_SESSIONS) this.#all.values().next().value?.();
  }

  lose(): void {
    if (++this.losses >= MAX_LOSSES.keeping) this.close();
  }

  close(): void {
    this.#isClosed = true;
    for (const app of [...this.#idle.keys()]) this.#end(app);
    this.#admit();
  }
}
