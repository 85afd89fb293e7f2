// One action in a running page: the order, the wait, and what has come of it.

import type { Submission } from '../../core/fetch.ts';
import type { LivePage, RenderJob } from '../../core/rendering.ts';
import type { Trigger } from '../../core/safety/risk.ts';
import type { Opener } from '../../core/states.ts';
import { bareFragmentOf, withoutFragment } from '../../core/url.ts';
import { drawnTexts, showsAgain } from './bare-routes.ts';
import { checkView } from './checks.ts';
import type { Change } from './findings.ts';
import { isAtHome, noteSetting, type Position, replacedByFragment, staysOn } from './position.ts';
import { AS_NAVIGATION, type PostBack } from './post-back.ts';
import type { Order, View } from './protocol.ts';
import type { Tap } from './tap.ts';
import { textsBesideControls } from './view-settings.ts';
import type { Widgets } from './widgets.ts';

export interface ExplorationRun extends Position {
  job: RenderJob;
  page: LivePage;
  tap: Tap;
  widgets: Widgets;
  isMember: boolean;
  /** Forms that pagers would have posted to the page itself. */
  postBacks: PostBack[];
  trace?(line: string): void;
  onAction?(): void;
  watcher?: ActionWatcher;
}

/** Hears what actions do to a page that is to be kept running. */
export interface ActionWatcher {
  onAction(): void;
  /** The page is no longer as it loaded. */
  onChange(): void;
  /** An action has led to another route, which the page is showing. */
  onRoute(page: LivePage, view: View): Promise<void>;
}

export interface StepResult {
  changed: boolean;
  added: string[];
  replaced: boolean;
  /** The URLs that it led to. */
  led: string[];
  sent: Submission[];
  /** The URLs that it fetched. */
  asked: string[];
  wasReset: boolean;
  /** It only made a view setting, which showed these texts. */
  setting?: string[];
}

export const ask = (page: LivePage, order: Order): Promise<string> => page.ask(JSON.stringify(order));

export async function look(
  { page, job, view }: Pick<ExplorationRun, 'page' | 'job'> & { view?: View },
  whole = true,
): Promise<View> {
  const next = checkView(await ask(page, { do: 'look', whole }), job.url);
  return { ...next, actions: next.actions ?? view?.actions, codeLength: next.codeLength ?? view?.codeLength };
}

/** Some hosts know nothing of a router's URLs. What those show can then only be kept with this page. */
function isServed({ job, widgets, tap }: ExplorationRun, url: string): Promise<boolean> | boolean {
  if (new URL(url).pathname === new URL(job.url).pathname) return true;
  return widgets.servesRoutes(new URL(url).origin, async () => {
    const network = tap.network.branch();
    network.act('click');
    const response = await network.fetch({ url, method: 'GET', headers: {}, ...AS_NAVIGATION });
    network.close();
    return response?.status !== 404;
  });
}

const NO_CHANGE: Change = { added: [], onlyUnhides: false, repeats: false, gone: 0 };
/** A router may have added more than one entry to the history. */
const MAX_STEPS_BACK = 2;

async function obey(run: ExplorationRun, order: Order): Promise<string[]> {
  await ask(run.page, order);
  const led = await run.page.settle();
  if (run.view.content) run.earlier = run.view;
  run.view = await look(run);
  return led;
}

/** After going back. Returns whether the page has forgotten what it showed, as a list does that starts again at its first page. */
async function observeReturn(run: ExplorationRun, content: View['content']): Promise<boolean> {
  if (!content || !isAtHome(run)) return false;
  const { added, gone } = run.findings.observe(content, false);
  if (added.length > 0) run.findings.keep(await run.page.snapshot());
  return gone > 0;
}

async function goBack(run: ExplorationRun): Promise<boolean> {
  let content: View['content'];
  run.tap.isReplaying = true;
  for (let steps = 0, last = ''; steps < MAX_STEPS_BACK && run.view.url !== last && !isAtHome(run); steps++) {
    last = run.view.url;
    await obey(run, { do: 'back' });
    content = run.view.content ?? content;
  }
  return observeReturn(run, content);
}

interface Manner {
  trigger: Trigger;
  /** It is a tab, a filter or a pager, which is likely to show another part of the same page. */
  switchesPart?: boolean;
  memory?: Tap['memory'];
  isReplay?: boolean;
  /** A change of digits alone is likely to be content. */
  numbersCount: boolean;
  /** Whether the state is worth keeping, where that is not just when it has added something. */
  keeps?(change: Change): boolean;
  /** To whom a dialog would belong. */
  opener?: Opener;
  /** Whether what it has added is only the links of the site's menu or tree. */
  isNavigation?(added: string[]): boolean;
}

/** The fragment is supposed to be a route if going back brings those texts back. If not, what it showed is kept with this page. */
async function tryAsRoute(run: ExplorationRun, before: string, gone: Set<string>) {
  const { findings, bareRoutes, view, earlier } = run;
  const snapshot = await run.page.snapshot();
  run.tap.isReplaying = true;
  await obey(run, { do: 'back' });
  const { url, content } = run.view;
  const isRoute = url === before && content !== undefined && showsAgain(gone, run.view);
  if (isRoute) bareRoutes.suppose(view.url, drawnTexts(earlier ?? run.view, view));
  if (isRoute && !bareFragmentOf(view.url)) bareRoutes.suppose(before, gone);
  const { added } = isRoute ? NO_CHANGE : findings.observe(view.content ?? [], true);
  if (added.length > 0) findings.keep(snapshot);
  return { isRoute, added, wasReset: await observeReturn(run, content) };
}

/** Gives an order, waits for the page to settle, and takes in what has come of it. */
export async function step(run: ExplorationRun, order: Order, manner: Manner): Promise<StepResult> {
  const { page, tap, findings } = run;
  const requests = tap.requests.length;
  const [before, wasAtHome] = [run.view.url, isAtHome(run)];
  tap.network.act(manner.trigger);
  Object.assign(tap, { memory: manner.memory, isReplaying: manner.isReplay === true });
  findings.actions++;
  run.onAction?.();
  run.watcher?.onAction();
  const { actions } = run.view;
  const led = await obey(run, order);
  tap.network.act('click');
  tap.memory = undefined;
  const { view } = run;
  const seen = { led, sent: view.sent, asked: tap.requests.slice(requests) };
  if (manner.trigger === 'scroll' && wasAtHome && withoutFragment(view.url) === withoutFragment(before))
    run.scrolledTo = view.url;
  const isQuiet = manner.trigger === 'click' && led.length + seen.asked.length === 0;
  const isSetting = isQuiet && wasAtHome && !isAtHome(run) && noteSetting(run);
  const gone =
    wasAtHome && isAtHome(run) && manner.trigger !== 'scroll' && replacedByFragment(run, before, manner.switchesPart);
  if (gone) {
    run.watcher?.onChange();
    const { isRoute, ...result } = await tryAsRoute(run, before, gone);
    if (isRoute) led.push(view.url);
    return { ...seen, ...result, changed: true, replaced: true };
  }
  const isAway = !isAtHome(run) && (!view.hasRouter || (await isServed(run, view.url)));
  const hasLeft = isAway && !staysOn(run, view.url, before);
  const isInert =
    !view.content && view.actions === actions && view.url === before && led.length + view.sent.length === 0;
  if (!isInert) run.watcher?.onChange();
  if (hasLeft && view.hasRouter && led.length === 0) await run.watcher?.onRoute(page, view);
  if (hasLeft) led.push(findings.settings.undo(view.url));
  // With a router, what another URL shows is that page's own.
  if (isAway && view.hasRouter)
    return { ...seen, changed: true, added: [], replaced: true, wasReset: hasLeft && (await goBack(run)) };
  const hasAsked = seen.asked.length > 0;
  const change = view.content
    ? findings.observe(view.content, manner.numbersCount || hasAsked, manner.trigger === 'scroll' && !hasAsked)
    : NO_CHANGE;
  if (isSetting) {
    const setting = textsBesideControls(change.added, view);
    if (setting.length > 0) findings.keep(await page.snapshot());
    return { ...seen, changed: view.content !== undefined, added: [], replaced: false, wasReset: false, setting };
  }
  const isNavigation = change.added.length > 0 && manner.isNavigation?.(change.added);
  if (manner.keeps?.(change) ?? change.added.length > 0)
    findings.keep(await page.snapshot(), view.hasDialog ? manner.opener : undefined, isNavigation);
  return {
    ...seen,
    changed: view.content !== undefined,
    added: change.added,
    replaced: change.gone > 0,
    wasReset: false,
  };
}
