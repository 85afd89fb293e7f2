// Finds what appears only after a visitor acts.

import type { Warning } from '../../core/outcome.ts';
import {
  type Exploration,
  type FormPlan,
  type LivePage,
  type PageNetwork,
  type Renderer,
  type Rendering,
  type RenderJob,
  VISIT_CUT_SHORT,
} from '../../core/rendering.ts';
import { isEditorOrSettings } from '../../core/safety/url.ts';
import { BareRoutes, RouteVerdicts, showsNearlyAll } from './bare-routes.ts';
import type { Choice } from './choices.ts';
import { Findings } from './findings.ts';
import { FRESH_TIME, MAX_RELOADS } from './limits.ts';
import { Plan } from './plan.ts';
import { type PostBack, postBack, worthPosting } from './post-back.ts';
import { isPager } from './roles.ts';
import { type Stop, siteOf, takeActions } from './run.ts';
import { tryForm } from './search-form.ts';
import { type ActionWatcher, type ExplorationRun, look } from './step.ts';
import { createTap, Responses, type Tap } from './tap.ts';
import { outOfReach, tooLarge, tooManyActions, tooManyReloads } from './unused.ts';
import { Widgets } from './widgets.ts';

export interface ExploreOptions {
  /** 0 leaves all but `form` alone. */
  maxActions: number;
  form?: FormPlan;
  /** The page was fetched with a login. */
  isMember: boolean;
  /** A page that asks to be neither indexed nor followed is left alone. */
  obeysRobots: boolean;
  /** Hears of each action. */
  trace?(line: string): void;
  /** Called before each. */
  onAction?(): void;
  watcher?: ActionWatcher;
}

type LoadKind = 'load' | 'reload' | 'post-back';

export type Explore = (
  renderer: Pick<Renderer, 'render'>,
  job: RenderJob,
  options: ExploreOptions,
) => Promise<Rendering & { exploration: Exploration }>;

/** The exploration of one page, over all the loads that it takes. */
class PageExploration {
  readonly #renderer: Pick<Renderer, 'render'>;
  readonly #job: RenderJob;
  readonly #options: ExploreOptions;
  readonly #widgets: Widgets;
  readonly #bareRoutes: BareRoutes;
  /** That of the page's own load. Later loads branch from it. */
  #network: PageNetwork | undefined;
  readonly #responses = new Responses();
  /** The keys of the controls that have been come to, and the page numbers that have been posted. */
  readonly #met = new Set<string>();
  readonly #numbers = new Set<string>();
  #findings = new Findings();
  #plan: Plan;
  #postBacks: PostBack[] = [];
  /** Of the budget. A click that only readies a post-back is paid for when that is sent. */
  #left = 0;
  /** Absent while a load is being explored, and so if that was cut short. */
  #stop: Stop | undefined = 'done';
  #unused: Choice[] = [];

  constructor(
    renderer: Pick<Renderer, 'render'>,
    job: RenderJob,
    options: ExploreOptions,
    widgets: Widgets,
    bareRoutes: BareRoutes,
  ) {
    this.#renderer = renderer;
    this.#job = job;
    this.#options = options;
    this.#widgets = widgets;
    this.#bareRoutes = bareRoutes;
    this.#plan = new Plan(options.maxActions);
  }

  /** If the engine has to run the page again, so does its exploration. */
  #render(job: RenderJob, open: () => PageNetwork, kind: LoadKind): Promise<Rendering> {
    let tap: Tap;
    return this.#renderer.render({
      ...job,
      openNetwork: () => {
        tap = createTap(open(), this.#responses, kind === 'reload');
        return tap.network;
      },
      visitor: (page, { isInert }) => this.#explore(page, tap, kind, isInert),
    });
  }

  #isUntried = (choice: Choice) =>
    isPager(choice.role) ? !this.#numbers.has(numberOf(choice)) : choice.isRepeat || !this.#met.has(choice.key);

  async #explore(page: LivePage, tap: Tap, kind: LoadKind, isInert = false): Promise<void> {
    const { maxActions, form, isMember, obeysRobots, trace, onAction, watcher } = this.#options;
    const job = this.#job;
    if (kind === 'load')
      [this.#findings, this.#postBacks, this.#plan, this.#left] = [
        new Findings(job.keepsStyles),
        [],
        new Plan(maxActions),
        maxActions,
      ];
    if (kind === 'load' && isInert && !form) return;
    const findings = this.#findings;
    const view = await look({ page, job }, kind !== 'load' || form !== undefined);
    if (kind === 'load' && view.isClosed && obeysRobots) return;
    const run: ExplorationRun = {
      job,
      page,
      tap,
      isMember,
      findings,
      widgets: this.#widgets,
      bareRoutes: this.#bareRoutes,
      view,
      loaded: view,
      home: view.url,
      postBacks: [],
      trace,
      onAction,
      watcher,
    };
    const isNew = view.content === undefined || findings.observe(view.content, true).added.length > 0;
    if (kind === 'post-back' && !isNew) return;
    if (kind !== 'load' && isNew) findings.keep(await page.snapshot());
    if (kind === 'load' && form) await tryForm(run, form, maxActions);
    if (maxActions === 0) return;
    const plan = kind === 'post-back' ? new Plan(this.#left) : this.#plan;
    if (kind === 'reload') plan.startOver();
    const { spent } = plan;
    this.#stop = undefined;
    this.#stop = await takeActions(run, plan, kind === 'post-back' ? this.#isUntried : undefined, this.#met);
    if (this.#stop === 'spent') this.#unused.push(...plan.waiting);
    this.#left -= plan.spent - spent - run.postBacks.length;
    this.#postBacks.push(...worthPosting(run.postBacks));
  }

  /** Loads the page again while the plan asks for that. Gives the warnings of `loaded` that still hold, and any others. */
  async #reload(loaded: Rendering, network: PageNetwork): Promise<Warning[]> {
    const isTimeUp = ({ code }: Warning) => code === 'explore-limit' || code === 'script-timeout';
    let { warnings } = loaded;
    for (let reloads = 0, renewals = 0, before = 0; this.#findings.warnings.length === 0; reloads++) {
      const { actions } = this.#findings;
      const wasBusy =
        this.#stop === undefined && actions - before >= FRESH_TIME.actions && renewals++ < FRESH_TIME.times;
      if (this.#stop !== 'reload' && !wasBusy) break;
      if (reloads === MAX_RELOADS) return [...warnings, ...tooManyReloads(this.#plan.waiting)];
      before = actions;
      this.#stop = undefined;
      const again = await this.#render(this.#job, network.branch, 'reload');
      const isCutShort = this.#stop === undefined || again.warnings.some(isTimeUp);
      warnings = [...warnings.filter((warning) => !isTimeUp(warning)), ...(isCutShort ? [VISIT_CUT_SHORT] : [])];
    }
    return warnings;
  }

  async #post(loaded: PageNetwork): Promise<void> {
    const afterPost = () => {
      const network = loaded.branch();
      network.act('click');
      return network;
    };
    for (const { choice, form } of this.#postBacks) {
      if (!this.#isUntried(choice)) continue;
      if (this.#left-- <= 0 || this.#findings.isFull) return void this.#unused.push(choice);
      if (choice.role === 'number') this.#numbers.add(numberOf(choice));
      const next = await postBack(this.#job, form, this.#findings, loaded);
      if (next) await this.#render(next, afterPost, 'post-back');
    }
  }

  async #showsOnLoad(url: string, texts: Set<string>, loaded: PageNetwork): Promise<boolean> {
    let shows = false;
    const job = { ...this.#job, url };
    await this.#renderer.render({
      ...job,
      openNetwork: () => createTap(loaded.branch(), this.#responses, true).network,
      visitor: async (page) => {
        shows = showsNearlyAll(texts, await look({ page, job }));
      },
    });
    return shows;
  }

  /** Whether each supposed route shows the same when it is loaded, as it will be. Some apps read no fragment then. */
  async confirmRoutes(verdicts: RouteVerdicts): Promise<boolean> {
    let areAll = true;
    for (const [url, texts] of this.#bareRoutes.supposed) {
      if (!this.#network || verdicts.ofDocument(url) === false) return false;
      const isRoute = await this.#showsOnLoad(url, texts, this.#network);
      verdicts.note(url, isRoute);
      areAll &&= isRoute;
    }
    return areAll;
  }

  async run(): ReturnType<Explore> {
    const rendering = await this.#render(this.#job, () => (this.#network = this.#job.openNetwork()), 'load');
    const first = this.#network;
    if (!first) return { ...rendering, exploration: { ...this.#findings.result(), refused: [], lost: 0 } };
    const ofLoads = await this.#reload(rendering, first);
    await this.#post(first);
    const findings = this.#findings;
    const { lost, waiting } = this.#plan;
    this.#widgets.noteUnused(siteOf(this.#job), [...lost, ...waiting]);
    const warnings = [
      ...ofLoads,
      ...findings.warnings,
      ...(findings.isFull ? tooLarge(this.#unused) : tooManyActions(this.#unused, this.#options.maxActions)),
      ...outOfReach(lost),
    ];
    return {
      ...rendering,
      warnings,
      exploration: { ...findings.result(), refused: first.refused(), lost: lost.length },
    };
  }
}

const numberOf = ({ role, label, hint }: Choice) => (role !== 'number' ? '' : /\d/.test(label) ? label : hint);

/** Makes a function that renders a page and explores it. It remembers what a site's pages have in common. */
export function createExplorer(): Explore {
  const widgets = new Widgets();
  const verdicts = new RouteVerdicts();
  return async (renderer, job, options) => {
    const maxActions = options.isMember && isEditorOrSettings(new URL(job.url)) ? 0 : options.maxActions;
    const own = { ...options, maxActions };
    const first = new PageExploration(renderer, job, own, widgets, new BareRoutes(verdicts, true));
    const result = await first.run();
    if (await first.confirmRoutes(verdicts)) return result;
    // What the false routes showed was not kept, and what has been learnt of their controls is wrong.
    return new PageExploration(renderer, job, own, new Widgets(), new BareRoutes(verdicts, false)).run();
  };
}
