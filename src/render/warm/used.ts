// Apps that exploration has changed. Their routes are checked as they load, and again for all that actions show.
import type { Exchange, PageRequest, PageSession, RenderJob } from '../../core/rendering.ts';
import { withoutStyles } from '../../core/states.ts';
import type { Action } from '../explore/protocol.ts';
import { type Capture, captureOf, textOf } from './capture.ts';
import { Checks, type Route } from './checks.ts';
import { FreshLoads } from './fresh-loads.ts';
import { MAX_REMEMBERED, MAX_UNCLEAN, USED_APPS } from './limits.ts';
import { offlineNetwork } from './offline.ts';
import { namesReset, reset } from './reset.ts';
import type { App } from './sessions.ts';
import { Traffic } from './traffic.ts';
import { Transcript } from './transcript.ts';

/** One exploration of a route. */
export interface Tour {
  transcript: Transcript;
  /** As it loaded. */
  html: string;
  /** Those of its load too. */
  exchanges: Exchange[];
  cookies: string;
  /** Those that changed the page. */
  controls: Set<Action>;
}

/** All of a route's states as one. */
export function captureOfTour(url: string, { html, transcript, exchanges }: Tour): Capture | undefined {
  const states = withoutStyles(html) + transcript.states;
  return captureOf(url, { url, html: states, warnings: [], navigations: [] }, exchanges);
}

/** A control is known by its label too, unless that is its route's own, as a question's or a tag's is. An app may remember a tab by it. */
function kindsOf({ controls, exchanges }: Tour): string[] {
  const data = textOf(exchanges.filter(({ request }) => request.destination === 'data'));
  return [...controls].map(({ kind, widget, group, label, isInRecord }) => {
    const isOwn =
      widget === 'expander' || isInRecord || (widget !== 'tab' && data.includes(`"${label.toLowerCase()}"`));
    return [kind, widget, group, isOwn ? '' : label].join(' ').replace(/\d+/g, '');
  });
}

/** The app once a tour has changed it. */
export const afterTour = (app: App, tour: Tour, { keys, data }: Capture): App => ({
  ...app,
  showing: new Set([...app.showing, ...keys]),
  asked: new Set([...app.asked, ...data.keys()]),
  used: new Set([...(app.used ?? []), ...kindsOf(tour)]),
  traces: { controls: [...tour.controls], brought: new Set([...keys].filter((key) => !app.showing.has(key))) },
});

/** The same for what two routes ask for in the same way: its path without their ids and names, and its parameters' names. */
function patternOf({ url }: PageRequest, route: string): string {
  const { origin, pathname, searchParams } = URL.parse(url) ?? new URL(route);
  const own = new Set(route.split(/[/?#&=.]/));
  const segments = pathname.split(/[/.]/).map((each) => (/\d/.test(each) || own.has(each) ? '*' : each));
  return [origin, ...segments, '?', ...searchParams.keys()].join(' ');
}

/** For one route type. */
export class UsedApps {
  /** How many pages of the type the crawl has come to. */
  pages = 0;
  readonly #fresh = new FreshLoads();
  readonly loadChecks: Checks;
  readonly #tourChecks = new Checks(this.#fresh, true);
  /** The kinds of control that an app had been through before a sample, which had them too, agreed. */
  readonly #harmless = new Set<string>();
  /** Of what fresh loads have asked for. */
  readonly #patterns = new Set<string>();
  /** Nothing tells a `POST` that reads from one that a click has put off. */
  #posts = false;
  #unclean = 0;

  constructor(loads: FreshLoads) {
    this.loadChecks = new Checks(loads);
  }

  get hasFailed(): boolean {
    return this.loadChecks.hasFailed || this.#tourChecks.hasFailed || this.#unclean >= MAX_UNCLEAN;
  }

  get areWanted(): boolean {
    return this.pages >= USED_APPS.fromPage && !this.#posts && !this.hasFailed;
  }

  addFreshLoad(route: string, exchanges: Exchange[]): void {
    for (const { request, response } of exchanges) {
      this.#posts ||= request.method !== 'GET' && response !== undefined;
      if (this.#patterns.size < MAX_REMEMBERED) this.#patterns.add(patternOf(request, route));
    }
  }

  /** Returns whether it went as well as the others. */
  addFreshTour(capture: Capture): boolean {
    this.#fresh.add(capture);
    return this.#fresh.oddFaultOf(capture) === undefined;
  }

  /** What a click has set off may be sent as the next route loads, where the rule is milder. */
  maySend(request: PageRequest, route: string): boolean {
    if (request.method !== 'GET' || namesReset(request.url)) return false;
    return request.destination !== 'data' || this.#patterns.has(patternOf(request, route));
  }

  /** Readies an app for its next route, or closes it. */
  async reset({ session, traces }: App, job: RenderJob): Promise<PageSession | undefined> {
    const ready = await reset(session, job, traces);
    this.#unclean = ready ? 0 : this.#unclean + 1;
    return ready;
  }

  #isHarmless({ used = new Set() }: App): boolean {
    return [...used].every((kind) => this.#harmless.has(kind));
  }

  acceptsLoad(route: Route, app: App): boolean {
    if (!this.loadChecks.accepts(route)) return false;
    if (this.#tourChecks.isProven && this.#isHarmless(app)) return true;
    this.loadChecks.countDoubt();
    return false;
  }

  /** `tour` is absent if it failed, or is too large to check. */
  acceptsTour(tour: Capture | undefined, { before, asked }: Route): boolean {
    if (!tour) this.loadChecks.countDoubt();
    return tour !== undefined && this.#tourChecks.isBeyondDoubt({ ...tour, before, asked });
  }

  /**
   * Does in a running app what was done on the fresh load of a route, with the responses that this got, and compares
   * the two. Exploring it again would teach the explorer whatever leaks. Gives the app if they agree.
   */
  async compare(job: RenderJob, app: App, route: Route, fresh: Tour, capture: Capture): Promise<App | undefined> {
    let tour: Capture | undefined;
    const traffic = new Traffic();
    const away = await this.reset(app, job);
    const shown = await away?.navigate({
      ...job,
      openNetwork: () => traffic.watch(offlineNetwork(fresh.exchanges, fresh.cookies)),
      keepsOpen: () => tour !== undefined,
      async visitor(page, { html = '' }) {
        const transcript = new Transcript(page, job.url);
        if ((await transcript.follow(fresh.transcript)) && !page.hasFailed())
          tour = captureOfTour(job.url, { ...fresh, html, transcript, exchanges: traffic.all });
      },
    });
    if (shown && !tour) this.#tourChecks.hasFailed = true;
    if (!shown) this.loadChecks.countDoubt();
    const session = shown?.session;
    if (!tour || !this.#tourChecks.compare({ ...tour, before: route.before, asked: app.asked }, capture))
      return void session?.close();
    for (const kind of kindsOf(fresh))
      if (app.used?.has(kind) && this.#harmless.size < MAX_REMEMBERED) this.#harmless.add(kind);
    if (!this.#isHarmless(app)) return void session?.close();
    return session && afterTour({ ...app, session, showing: route.keys }, fresh, tour);
  }
}
