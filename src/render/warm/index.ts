// Warm pages: an app is kept running, and its routes are followed inside it. Each must be what a fresh load would show.
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Renderer, RenderJob } from '../../core/rendering.ts';
import type { ActionWatcher } from '../explore/step.ts';
import { sizeOf } from './capture.ts';
import { Checks } from './checks.ts';
import type { Drawn } from './drawn.ts';
import { FreshLoads } from './fresh-loads.ts';
import { MAX_DRAWN_SIZE, MAX_ROUTE_TYPES, MAX_SHELLS } from './limits.ts';
import { type IdleApps, Sessions } from './sessions.ts';
import { UsedApps } from './used.ts';
import { type RouteType, RouteVisit } from './visit.ts';

export interface WarmOptions {
  /** Pages share an app only if they agree in this, besides their origin, login and markup. */
  kind: string;
  /** The same actions take the same course on the same page, as they do on the light engine's clock. */
  isRepeatable: boolean;
  /** Whether a secret has been sent for the page's data. */
  isRestricted(): boolean;
}

/** Renders one page. Only its first load may be warm: those that exploration asks for are fresh. */
export interface WarmPage extends Pick<Renderer, 'render'> {
  watcher: ActionWatcher;
}

function shellOf(job: RenderJob, kind: string): string {
  const { url, isolation, identity, localStorage, userAgent, locale, contentType, encoding, html } = job;
  const terms = [
    kind,
    new URL(url).origin,
    isolation,
    identity,
    localStorage,
    userAgent,
    locale,
    contentType,
    encoding,
  ];
  return hash('sha1', JSON.stringify(terms) + html, 'base64');
}

/** `/item/7` and `/item/8` are alike, and so are `/about` and `/help`. */
function patternOf(url: string): string {
  const { pathname, search, hash: fragment } = new URL(url);
  const [route = '', query = ''] = fragment ? fragment.split('?') : [pathname, search];
  const segments = route.replace(/^#!?/, '').split('/').filter(Boolean);
  const first = segments.length > 1 ? segments[0]?.replace(/\d+/g, '') : '';
  return [fragment && pathname + search, segments.length, first, ...new URLSearchParams(query).keys()].join(' ');
}

/** For one crawl. */
export class WarmPages {
  readonly #idle: IdleApps = new Map();
  /** Most shells are served for one URL alone, so nothing is kept running until a second comes. */
  readonly #met = new LRUCache<string, true>({ max: MAX_SHELLS });
  /** A type that has been given up stays so, though it be forgotten. */
  readonly #givenUp = new LRUCache<string, true>({ max: MAX_SHELLS });
  readonly #types = new LRUCache<string, RouteType>({
    max: MAX_ROUTE_TYPES,
    dispose: ({ sessions }, key) => {
      if (sessions.isClosed) this.#givenUp.set(key, true);
      sessions.close();
    },
  });
  readonly #drawn = new LRUCache<string, Drawn>({
    maxSize: MAX_DRAWN_SIZE,
    sizeCalculation: ({ html, before, exchanges }) => 1 + html.length + (before[0]?.length ?? 0) + sizeOf(exchanges),
  });

  #typeOf(key: string): RouteType | undefined {
    if (!this.#types.has(key) && this.#met.get(key) && !this.#givenUp.get(key)) {
      const fresh = new FreshLoads();
      const checks = { inSession: new Checks(fresh), drawn: new Checks(fresh) };
      this.#types.set(key, { fresh, checks, used: new UsedApps(fresh), sessions: new Sessions(this.#idle) });
    }
    this.#met.set(key, true);
    return this.#types.get(key);
  }

  open(engine: Pick<Renderer, 'render'>, job: RenderJob, { kind, isRepeatable, isRestricted }: WarmOptions): WarmPage {
    const shell = shellOf(job, kind);
    const drawn = this.#drawn.get(shell + job.url);
    this.#drawn.delete(shell + job.url);
    const visit = new RouteVisit({
      engine,
      type: this.#typeOf(shell + patternOf(job.url)),
      drawn,
      keepDrawn: (route) => void this.#drawn.set(shell + route.view.url, route),
      isRepeatable,
      isRestricted,
    });
    let loads = 0;
    return { watcher: visit, render: (own) => (loads++ === 0 ? visit.render(own) : engine.render(own)) };
  }

  close(): void {
    this.#types.clear();
  }
}
