// One page of an app: from what exploration drew, in the running app, or afresh, whichever comes first and can be trusted.
import type { Exchange, LivePage, PageRequest, Renderer, Rendering, RenderJob } from '../../core/rendering.ts';
import type { Action, View } from '../explore/protocol.ts';
import { type ActionWatcher, ask } from '../explore/step.ts';
import { type Capture, captureOf, keyOf } from './capture.ts';
import type { Checks, Route } from './checks.ts';
import { type Drawn, routeOf, visitDrawn } from './drawn.ts';
import type { FreshLoads } from './fresh-loads.ts';
import { ROUTES_PER_SESSION, USED_APPS } from './limits.ts';
import type { App, Sessions } from './sessions.ts';
import { Traffic } from './traffic.ts';
import { Transcript } from './transcript.ts';
import { afterTour, captureOfTour, type Tour, type UsedApps } from './used.ts';

/** The routes of one app whose URLs are alike, and what is known of them. */
export interface RouteType {
  fresh: FreshLoads;
  sessions: Sessions;
  checks: { inSession: Checks; drawn: Checks };
  used: UsedApps;
}

export interface Surroundings {
  engine: Pick<Renderer, 'render'>;
  /** Absent for a page that is the first of its kind, or of an app that cannot be kept running. */
  type?: RouteType;
  /** The page itself, if exploration has drawn it. */
  drawn?: Drawn;
  keepDrawn(drawn: Drawn): void;
  isRepeatable: boolean;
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
  /** Its exploration is to be checked, or to be checked against. */
  isRecorded?: boolean;
}

export class RouteVisit implements ActionWatcher {
  readonly #around: Surroundings;
  readonly #traffic = new Traffic();
  #endTurn = () => {};
  #sample: Sample | undefined;
  /** Set while the page's first load has its visitor. */
  #visited:
    | { job: RenderJob; snapshots: string[]; exchanges: Exchange[]; transcript?: Transcript; asked?: Set<string> }
    | undefined;
  /** The last exploration, if that was recorded and came to its end with no error. */
  #tour: Tour | undefined;
  #actions = 0;
  /** Those that have changed the page. */
  #controls = new Set<Action>();
  /** The page is no longer fit to show other routes. */
  #isSpoilt = false;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  onAction(): void {
    if (!this.#visited) return;
    this.#actions++;
    this.#traffic.beginAction();
    // What a member's click has set off might be sent later, under the milder rule for a page that is loading.
    if (this.#visited.job.isolation) this.#spoil();
  }

  onChange(): void {
    if (!this.#visited) return;
    const control = this.#visited.transcript?.control;
    if (control) this.#controls.add(control);
    if (!control || this.#actions > USED_APPS.maxActions) this.#spoil();
  }

  #spoil(): void {
    if (this.#isSpoilt) return;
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

  /** Whether an app may be kept though exploration changes it. */
  #keepsUsed({ isolation }: RenderJob, { used, fresh }: RouteType): boolean {
    return this.#around.isRepeatable && !isolation && !fresh.isRestricted && used.areWanted;
  }

  #watched(
    job: RenderJob,
    onLoad: (page: LivePage, loaded: Rendering) => Promise<Verdict>,
    used?: UsedApps,
  ): RenderJob {
    let keepsOpen = false;
    const onRequest = () => void (this.#actions > 0 && this.onChange());
    const maySend = (request: PageRequest) => !used || this.#actions > 0 || used.maySend(request, job.url);
    return {
      ...job,
      openNetwork: () => {
        [this.#actions, this.#controls, this.#tour] = [0, new Set(), undefined];
        return this.#traffic.watch(job.openNetwork(), onRequest, maySend);
      },
      keepsOpen: () => keepsOpen,
      visitor: async (page, loaded) => {
        this.#isSpoilt = false;
        const { visits, keeps, isRecorded = false } = await onLoad(page, loaded);
        if (visits) await this.#letVisit(job, page, loaded, isRecorded);
        keepsOpen = keeps && !this.#isSpoilt && !page.hasFailed();
      },
    };
  }

  async #letVisit(job: RenderJob, given: LivePage, loaded: Rendering, isRecorded: boolean): Promise<void> {
    const { html = '' } = loaded;
    const { exchanges, network } = this.#traffic;
    const snapshots = [html];
    const transcript = isRecorded ? new Transcript(given, job.url) : undefined;
    const page = transcript?.page ?? given;
    const cookies = (transcript && network?.readCookies()) ?? '';
    this.#visited = { job, snapshots, exchanges, transcript };
    const snapshot = async () => (snapshots[1] = await page.snapshot());
    try {
      await job.visitor?.({ ...page, snapshot }, loaded);
      // Exploration takes no snapshot of a state with nothing new, though the next route may inherit it.
      if (this.#controls.size > 0 && !this.#isSpoilt) await page.snapshot();
      if (transcript && !page.hasFailed())
        this.#tour = { transcript, html, exchanges: this.#traffic.all, cookies, controls: this.#controls };
      // The app may try again what it was refused, and a secret calls for the caution of a login.
      if (network?.refused().length || (this.#controls.size > 0 && this.#around.isRestricted())) this.#spoil();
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

  /** The app as its visit has left it. Closes one that was changed in a way that cannot be checked. */
  #afterVisit(app: App, toured: Capture | undefined): App | undefined {
    if (this.#controls.size === 0) return app;
    return this.#tour && toured ? afterTour(app, this.#tour, toured) : void app.session.close();
  }

  async #inSession(job: RenderJob, app: App, type: RouteType): Promise<Rendering | undefined> {
    const { fresh, sessions } = type;
    const used = app.used && type.used;
    if (used && !this.#keepsUsed(job, type)) return void app.session.close();
    const checks = used?.loadChecks ?? type.checks.inSession;
    let route: Route | undefined;
    let isAccepted = false;
    const onLoad = async (_: LivePage, loaded: Rendering): Promise<Verdict> => {
      const capture = this.#traffic.hasWithheld ? undefined : captureOf(job.url, loaded, this.#traffic.exchanges);
      sessions.noteWait(this.#traffic.waitMs);
      route = capture && { ...capture, before: app.showing, asked: app.asked };
      isAccepted = route !== undefined && (used ? used.acceptsLoad(route, app) : checks.accepts(route));
      const keeps = route !== undefined && app.routes < ROUTES_PER_SESSION;
      return { visits: isAccepted, keeps, isRecorded: used !== undefined || this.#keepsUsed(job, type) };
    };
    const ready = used ? await used.reset(app, job) : app.session;
    if (!ready) return undefined;
    const shown = await ready.navigate(this.#watched(job, onLoad, used));
    fresh.isRestricted ||= this.#around.isRestricted();
    if (type.checks.inSession.hasFailed) sessions.close();
    if (!shown || !route) return void used?.loadChecks.countDoubt();
    const { session, ...rendering } = shown;
    const toured = this.#tour && (used || this.#controls.size > 0) ? captureOfTour(job.url, this.#tour) : undefined;
    if (used) isAccepted &&= used.acceptsTour(toured, route);
    const asked = new Set([...app.asked, ...route.data.keys()]);
    const next =
      session &&
      this.#afterVisit(
        { ...app, session, routes: app.routes + 1, showing: route.keys, asked, traces: undefined },
        toured,
      );
    if (!isAccepted) this.#sample = { route, checks, app: next };
    else if (next) sessions.give(next);
    if (isAccepted) sessions.routes++;
    return isAccepted ? fresh.complete(rendering, route) : undefined;
  }

  #compareLoad(capture: Capture, { sessions, checks }: RouteType): void {
    const sample = this.#sample;
    const agrees = sample?.checks.compare(sample.route, capture);
    // Its exploration is yet to be compared.
    if (agrees && sample?.app?.used) return;
    this.#sample = undefined;
    if (checks.inSession.hasFailed) sessions.close();
    if (!agrees) sample?.app?.session.close();
    else if (sample?.app) {
      sessions.give(sample.app);
      this.#endTurn();
    }
  }

  async #compareTour(job: RenderJob, toured: Capture, { sessions, used }: RouteType): Promise<void> {
    const { route, app } = this.#sample ?? {};
    if (!route || !app?.used || !this.#tour) return;
    const next = await used.compare(job, app, route, this.#tour, toured);
    this.#sample = undefined;
    if (next) sessions.give(next);
  }

  async #afresh(job: RenderJob, type: RouteType): Promise<Rendering> {
    const { fresh, sessions, used } = type;
    const { isLongLived } = sessions;
    let capture: Capture | undefined;
    const { session, ...rendering } = await this.#around.engine.render(
      this.#watched({ ...job, isLongLived }, async (page, loaded) => {
        if (!fresh.keys && (await ask(page, { do: 'ask-router' })) !== 'true') sessions.close();
        capture = sessions.isClosed ? undefined : captureOf(job.url, loaded, this.#traffic.exchanges);
        if (!capture) return { visits: true, keeps: false };
        fresh.isRestricted ||= this.#around.isRestricted();
        fresh.add(capture);
        used.addFreshLoad(job.url, this.#traffic.exchanges);
        this.#compareLoad(capture, type);
        return { visits: true, keeps: fresh.oddFaultOf(capture) === undefined, isRecorded: this.#keepsUsed(job, type) };
      }),
    );
    if (capture) fresh.addReport(rendering);
    const isOfUse = !this.#isSpoilt && (this.#controls.size > 0 || this.#sample);
    const whole = isOfUse && this.#tour ? captureOfTour(job.url, this.#tour) : undefined;
    const toured = whole && used.addFreshTour(whole) ? whole : undefined;
    const app =
      session &&
      capture &&
      this.#afterVisit(
        { session, routes: 0, isLongLived, showing: capture.keys, asked: new Set(capture.data.keys()) },
        toured,
      );
    try {
      if (toured) await this.#compareTour(job, toured, type);
    } finally {
      if (app) sessions.give(app);
      else if (!this.#isSpoilt) sessions.lose();
    }
    return rendering;
  }

  async render(job: RenderJob): Promise<Rendering> {
    const { engine, type } = this.#around;
    if (type) type.used.pages++;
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
