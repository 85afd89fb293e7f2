// One page of an app: from what exploration drew, in the running app, or afresh, whichever comes first and can be trusted.
import type { Exchange, LivePage, Renderer, Rendering, RenderJob } from '../../core/rendering.ts';
import type { View } from '../explore/protocol.ts';
import { type ActionWatcher, ask } from '../explore/run.ts';
import { type Capture, captureOf, keyOf } from './capture.ts';
import type { Checks, Route } from './checks.ts';
import { type Drawn, routeOf, visitDrawn } from './drawn.ts';
import type { FreshLoads } from './fresh-loads.ts';
import { ROUTES_PER_SESSION } from './limits.ts';
import type { App, Sessions } from './sessions.ts';
import { Traffic } from './traffic.ts';

/** The routes of one app whose URLs are alike, and what is known of them. */
export interface RouteType {
  fresh: FreshLoads;
  sessions: Sessions;
  checks: { inSession: Checks; drawn: Checks };
}

export interface Surroundings {
  engine: Pick<Renderer, 'render'>;
  /** Absent for a page that is the first of its kind, or of an app that cannot be kept running. */
  type?: RouteType;
  /** The page itself, if exploration has drawn it. */
  drawn?: Drawn;
  keepDrawn(drawn: Drawn): void;
  isRestricted(): boolean;
}

/** A route that waits to be compared with its fresh load. */
interface Sample {
  route: Route;
  checks: Checks;
  app?: App;
}

/** Whether a page that has loaded is to be visited, and whether it may then be kept running. */
interface Verdict {
  visits: boolean;
  keeps: boolean;
}

export class RouteVisit implements ActionWatcher {
  readonly #around: Surroundings;
  readonly #traffic = new Traffic();
  #endTurn = () => {};
  #sample: Sample | undefined;
  /** Set while the page's first load has its visitor. */
  #visited: { job: RenderJob; snapshots: string[]; exchanges: Exchange[]; asked?: Set<string> } | undefined;
  #hasActed = false;
  /** The page is no longer fit to show other routes. */
  #isSpoilt = false;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  onAction(): void {
    this.#hasActed = true;
    this.#traffic.exchanges = [];
    // What a member's click has set off might be sent later, under the milder rule for a page that is loading.
    if (this.#visited?.job.isolation) this.onChange();
  }

  onChange(): void {
    if (!this.#visited || this.#isSpoilt) return;
    this.#isSpoilt = true;
    this.#around.type?.sessions.lose();
    this.#endTurn();
  }

  async onRoute(page: LivePage, view: View): Promise<void> {
    const visited = this.#visited;
    if (!visited || page.hasFailed() || this.#around.type?.checks.drawn.hasFailed) return;
    const { snapshots, exchanges } = visited;
    const before = [...snapshots];
    const html = await page.snapshot();
    snapshots[1] = html;
    visited.asked ??= new Set(exchanges.map(({ request }) => keyOf(request)));
    const isRestricted = this.#around.isRestricted() || this.#around.type?.fresh.isRestricted === true;
    const own = this.#traffic.exchanges.slice();
    this.#around.keepDrawn({ html, view, exchanges: own, before, asked: visited.asked, isRestricted });
  }

  #watched(job: RenderJob, onLoad: (page: LivePage, loaded: Rendering) => Promise<Verdict>): RenderJob {
    let keepsOpen = false;
    return {
      ...job,
      openNetwork: () => this.#traffic.watch(job.openNetwork(), () => void (this.#hasActed && this.onChange())),
      keepsOpen: () => keepsOpen,
      visitor: async (page, loaded) => {
        [this.#hasActed, this.#isSpoilt] = [false, false];
        const { visits, keeps } = await onLoad(page, loaded);
        if (visits) await this.#letVisit(job, page, loaded);
        keepsOpen = keeps && !this.#isSpoilt && !page.hasFailed();
      },
    };
  }

  async #letVisit(job: RenderJob, page: LivePage, loaded: Rendering): Promise<void> {
    const snapshots = [loaded.html ?? ''];
    this.#visited = { job, snapshots, exchanges: this.#traffic.exchanges };
    const snapshot = async () => (snapshots[1] = await page.snapshot());
    try {
      await job.visitor?.({ ...page, snapshot }, loaded);
    } finally {
      this.#visited = undefined;
    }
  }

  async #fromDrawn(job: RenderJob, { fresh, checks }: RouteType): Promise<Rendering | undefined> {
    const { drawn } = this.#around;
    const rendering = drawn && fresh.keys && !checks.drawn.hasFailed ? await visitDrawn(drawn, job) : undefined;
    const route = drawn && rendering && routeOf(drawn);
    if (!route) return undefined;
    fresh.isRestricted ||= drawn.isRestricted;
    if (checks.drawn.accepts(route)) return fresh.complete(rendering, route, [...route.data.values()]);
    this.#sample = { route, checks: checks.drawn };
    return undefined;
  }

  async #inSession(job: RenderJob, app: App, { fresh, sessions, checks }: RouteType): Promise<Rendering | undefined> {
    let route: Route | undefined;
    let isAccepted = false;
    const shown = await app.session.navigate(
      this.#watched(job, async (_, loaded) => {
        const capture = captureOf(job.url, loaded, this.#traffic.exchanges);
        sessions.noteWait(this.#traffic.waitMs);
        route = capture && { ...capture, before: app.showing, asked: app.asked };
        isAccepted = route !== undefined && checks.inSession.accepts(route);
        return { visits: isAccepted, keeps: route !== undefined && app.routes < ROUTES_PER_SESSION };
      }),
    );
    fresh.isRestricted ||= this.#around.isRestricted();
    if (checks.inSession.hasFailed) sessions.close();
    if (!shown || !route) return undefined;
    const { session, ...rendering } = shown;
    for (const key of route.data.keys()) app.asked.add(key);
    const next = session && { ...app, session, routes: app.routes + 1, showing: route.keys };
    if (!isAccepted) this.#sample = { route, checks: checks.inSession, app: next };
    else if (next) sessions.give(next);
    if (isAccepted) sessions.routes++;
    return isAccepted ? fresh.complete(rendering, route) : undefined;
  }

  #compare(capture: Capture, { sessions, checks }: RouteType): void {
    const sample = this.#sample;
    this.#sample = undefined;
    const agrees = sample?.checks.compare(sample.route, capture);
    if (checks.inSession.hasFailed) sessions.close();
    if (!agrees) sample?.app?.session.close();
    else if (sample?.app) {
      sessions.give(sample.app);
      this.#endTurn();
    }
  }

  async #afresh(job: RenderJob, type: RouteType): Promise<Rendering> {
    const { fresh, sessions } = type;
    const { isLongLived } = sessions;
    let capture: Capture | undefined;
    const { session, ...rendering } = await this.#around.engine.render(
      this.#watched({ ...job, isLongLived }, async (page, loaded) => {
        if (!fresh.keys && (await ask(page, { do: 'ask-router' })) !== 'true') sessions.close();
        capture = sessions.isClosed ? undefined : captureOf(job.url, loaded, this.#traffic.exchanges);
        if (!capture) return { visits: true, keeps: false };
        fresh.isRestricted ||= this.#around.isRestricted();
        fresh.add(capture);
        this.#compare(capture, type);
        return { visits: true, keeps: fresh.oddFaultOf(capture) === undefined };
      }),
    );
    if (capture) fresh.addReport(rendering);
    if (session && capture)
      sessions.give({ session, routes: 0, isLongLived, showing: capture.keys, asked: new Set(capture.data.keys()) });
    else if (!this.#isSpoilt) sessions.lose();
    return rendering;
  }

  async render(job: RenderJob): Promise<Rendering> {
    const { engine, type } = this.#around;
    if (type) this.#endTurn = await type.sessions.turn(job.signal);
    try {
      if (!type || type.sessions.isClosed)
        return await engine.render(
          job.visitor ? this.#watched(job, async () => ({ visits: true, keeps: false })) : job,
        );
      const drawn = await this.#fromDrawn(job, type);
      const app = drawn || this.#sample ? undefined : type.sessions.take();
      return drawn ?? (app && (await this.#inSession(job, app, type))) ?? (await this.#afresh(job, type));
    } finally {
      this.#sample?.app?.session.close();
      this.#endTurn();
    }
  }
}
