// One algorithm for both engines: look, choose an action, act, and keep what is new.

import { toNavigation } from '../../base/encoding/index.ts';
import type { Submission } from '../../core/fetch.ts';
import type { LivePage, RenderJob } from '../../core/rendering.ts';
import { isLogout } from '../../core/safety/logout.ts';
import type { Trigger } from '../../core/safety/risk.ts';
import type { Opener } from '../../core/states.ts';
import { bareFragmentOf, withoutFragment } from '../../core/url.ts';
import { withoutSettings } from '../../core/url-settings.ts';
import { showsAgain } from './bare-routes.ts';
import { isBranch } from './branches.ts';
import { checkView } from './checks.ts';
import { type Choice, createChooser } from './choices.ts';
import { type Control, headOf } from './controls.ts';
import type { Change } from './findings.ts';
import { MAX_SEARCH_HINTS_LENGTH } from './limits.ts';
import { choiceOf, type Plan, type Turn } from './plan.ts';
import { isAtHome, noteSetting, type Position, replacedByFragment, routeOf, staysOn } from './position.ts';
import { AS_NAVIGATION, isPagersForm, type PostBack, postsBack } from './post-back.ts';
import { isLink, type Order, SWITCH, type View } from './protocol.ts';
import { isPager, loadsSearchIndex, movesOn, opensSiteSearch, type Role } from './roles.ts';
import type { Tap } from './tap.ts';
import { hasProse, type Trial } from './trial.ts';
import { onlyReorders, textsBesideControls } from './view-settings.ts';

export interface ExplorationRun extends Position {
  job: RenderJob;
  page: LivePage;
  tap: Tap;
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

/** Returns whether the page has forgotten what it showed, as a list does that starts again at its first page. */
async function goBack(run: ExplorationRun): Promise<boolean> {
  let content: View['content'];
  run.tap.isReplaying = true;
  for (let steps = 0, last = ''; steps < MAX_STEPS_BACK && run.view.url !== last && !isAtHome(run); steps++) {
    last = run.view.url;
    await obey(run, { do: 'back' });
    content = run.view.content ?? content;
  }
  if (!content || !isAtHome(run)) return false;
  const { added, gone } = run.findings.observe(content, false);
  if (added.length > 0) run.findings.keep(await run.page.snapshot());
  return gone > 0;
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

/** The fragment is a route if going back brings those texts back. If not, what it showed is kept with this page. */
async function tryAsRoute(run: ExplorationRun, before: string, gone: Set<string>) {
  const { findings, view } = run;
  const snapshot = await run.page.snapshot();
  run.tap.isReplaying = true;
  await obey(run, { do: 'back' });
  const { url, content } = run.view;
  const isRoute = url === before && content !== undefined && showsAgain(gone, run.view);
  if (isRoute) run.widgets.bareRoutes.learn(bareFragmentOf(view.url) ? view.url : before);
  const { added } = isRoute ? NO_CHANGE : findings.observe(view.content ?? [], true);
  if (added.length > 0) findings.keep(snapshot);
  const afterwards = content && isAtHome(run) ? findings.observe(content, false) : NO_CHANGE;
  if (afterwards.added.length > 0) findings.keep(await run.page.snapshot());
  return { isRoute, added, wasReset: afterwards.gone > 0 };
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
  if (hasLeft) led.push(withoutSettings(view.url, findings.settings));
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

const triggerOf = (role: Role): Trigger => (isPager(role) ? 'pager' : role === 'scroll' ? role : 'click');

function followPager(run: ExplorationRun, choice: Choice, { sent, led }: StepResult): boolean {
  const form = sent.find((each) => isPagersForm(choice, each));
  if (form?.method === 'post' && postsBack(form, run.home)) return run.postBacks.push({ choice, form }) > 0;
  const target = form && form.method !== 'post' && toNavigation(form, run.job.encoding);
  if (target) led.push(target.url.href);
  return false;
}

/** The control in the page that a dialog's own controls go back to. */
function openerOf(control: Control): Opener {
  const { label, record, area } = control.choice;
  if (area === 'dialog' && control.opener) return openerOf(control.opener);
  const [longest = ''] = record.split('\n').sort((a, b) => b.length - a.length);
  return { label, record: longest };
}

function noteLinks({ findings, widgets }: ExplorationRun, urls: string[], label: string): string[] {
  const fresh = urls.filter((url) => !isLogout(new URL(url)) && !findings.links.has(url));
  for (const url of fresh) findings.links.set(url, label);
  for (const url of fresh) if (widgets.bareRoutes.has(url)) findings.routes.add(url);
  return fresh;
}

/** With no query, the site's search shows only its own hints and buttons. */
const isEmptySearch = (choice: Choice, added: string[]) =>
  opensSiteSearch(choice) && !added.some(isLink) && added.join('').length <= MAX_SEARCH_HINTS_LENGTH;

async function take(run: ExplorationRun, turn: Turn, memory: Tap['memory'], isInMenu: boolean): Promise<StepResult> {
  const { choice, control, isReplay, to } = turn;
  const { role, isRepeat, isInRecord, widget } = choice;
  const mayAnswer =
    !isReplay &&
    !isRepeat &&
    !isInMenu &&
    (role === 'expander' || (role === 'other' && widget === 'plain') || isInRecord);
  const isOfSite = isBranch(choice) || (isInMenu && !movesOn(role) && !SWITCH.test(widget));
  return step(
    run,
    { do: 'act', id: choice.id, to },
    {
      trigger: triggerOf(role),
      switchesPart: SWITCH.test(widget) || movesOn(role),
      memory,
      isReplay,
      numbersCount: (role !== 'guess' && !isRepeat) || movesOn(role),
      keeps: ({ added, onlyUnhides, repeats }) =>
        added.length > 0 ? !(isInMenu && onlyUnhides) && !isEmptySearch(choice, added) : repeats && mayAnswer,
      opener: openerOf(control),
      isNavigation: (added) =>
        isOfSite && !hasProse(added, run.view) && run.widgets.showsSiteLinks(choice, added, siteOf(run.job), run.home),
    },
  );
}

function describeTurn(
  { choice: { kind, label, record }, isReplay }: Turn,
  { added, led, setting }: StepResult,
): string {
  const where = record && ` in ${JSON.stringify(record.split('\n')[0])}`;
  const nothing = setting ? 'only a view setting' : 'nothing new';
  const result = led[0] ? `leads to ${led[0]}` : added.length > 0 ? `${added.length} new` : nothing;
  return `  ${kind} ${JSON.stringify(label)}${where}${isReplay ? ', to get back' : ''}: ${result}`;
}

export const siteOf = ({ isolation, url }: RenderJob): string => `${isolation} ${new URL(url).host}`;

const standsInMenu = (control: Control) => headOf(control).choice.area === 'menu';

/** Why a load's actions came to an end. */
export type Stop = 'done' | 'spent' | 'reload';

/** Takes the actions that the plan gives and `wants` accepts. The keys of those that it comes to go into `met`. */
export async function takeActions(
  run: ExplorationRun,
  plan: Plan,
  wants: (choice: Choice) => boolean = () => true,
  met = new Set<string>(),
): Promise<Stop> {
  const { findings, widgets, job } = run;
  const site = siteOf(job);
  const inputs = { html: job.html, bodies: run.tap.loaded };
  const choose = createChooser(run.isMember);
  let known: { actions: View['actions']; choices: Choice[] } | undefined;
  function choices(): Choice[] {
    const { actions } = run.view;
    if (!known || known.actions !== actions) known = { actions, choices: choose(actions ?? []) };
    // Links to routes need no click, and there may be more of them than actions to spend.
    for (const choice of known.choices) {
      const route = routeOf(run, choice);
      if (route && !staysOn(run, route, run.home)) noteLinks(run, [route], choice.label);
    }
    return known.choices;
  }
  function begin(control: Control): Trial {
    const choice = choiceOf(control);
    if (!wants(choice)) return { led: [] };
    const route = routeOf(run, choice);
    if (route) return { led: [route] };
    // Only a control's first use says anything of the site.
    if (control.isCombination) return { end() {} };
    const isOfRecord = choice.isInRecord || control.scope !== undefined;
    const where = {
      site,
      page: run.home,
      inputs,
      isInMenu: standsInMenu(control),
      isOfRecord,
      ...plan.companyOf(control),
    };
    return widgets.begin(choice, where);
  }
  /** It is begun before the way back to its control is taken, which is spared if that is to be skipped. */
  let current: { target: Control; trial: Trial; tookReplay: boolean } | undefined;
  /** The control whose dialog is open. */
  let dialogOpener: Control | undefined;
  for (plan.see(choices()); ; ) {
    const turn = plan.next();
    if (turn === undefined) return 'done';
    if (plan.isSpent || findings.isFull) return 'spent';
    if (turn === 'reload') return turn;
    const { choice, control, isReplay, target } = turn;
    const isInMenu = standsInMenu(control);
    const isOutside =
      choice.area !== 'dialog' && control.opener !== dialogOpener && control.opener?.choice.area !== 'dialog';
    if (dialogOpener && !isReplay && run.view.hasDialog && isOutside) {
      dialogOpener = undefined;
      await step(run, { do: 'close-dialog' }, { trigger: 'click', numbersCount: false, isReplay: true });
      plan.see(choices());
      continue;
    }
    if (current?.target !== target) current = { target, trial: begin(target), tookReplay: isReplay };
    const { trial, tookReplay }: NonNullable<typeof current> = current;
    if (!isReplay || 'led' in trial) current = undefined;
    met.add(('led' in trial ? target : control).choice.key);
    if ('led' in trial) {
      const elsewhere = trial.led.filter((url) => !staysOn(run, url, run.home));
      noteLinks(run, elsewhere, target.choice.label);
      plan.skip(target);
      continue;
    }
    const { codeLength } = run.view;
    const beside = choices();
    const outcome = await take(run, turn, isReplay ? undefined : trial.memory, isInMenu);
    run.trace?.(describeTurn(turn, outcome));
    const turnsPage = !isReplay && followPager(run, choice, outcome);
    const pages = outcome.led.filter((url) => !onlyReorders(choice, beside, run.home, url));
    const isNewWay = noteLinks(run, pages, choice.label).length > 0;
    const added = outcome.added.length > 0;
    const asksOwnSite = outcome.asked.some(
      (url) => URL.parse(url)?.host === new URL(job.url).host && !loadsSearchIndex(choice, url),
    );
    findings.hadEmptyWidget ||= asksOwnSite && !isInMenu && choice.kind === 'click' && outcome.led.length === 0;
    const opensDialog = run.view.hasDialog && choice.area !== 'dialog' && outcome.changed;
    if (opensDialog && (!dialogOpener || isOutside)) dialogOpener = control;
    const result = {
      ...outcome,
      added,
      led: isNewWay || turnsPage,
      hasLeft: outcome.led.length > 0,
      opensDialog,
      madeRequest: outcome.asked.length > 0,
      onlyRewords:
        added &&
        run.view.codeLength !== codeLength &&
        outcome.asked.length + outcome.led.length === 0 &&
        !outcome.added.some(isLink),
    };
    const { revealed, variants } = plan.record(turn, result, choices());
    widgets.noteVariants(site, variants);
    if (isReplay) continue;
    const led = pages.filter((url) => !isLogout(new URL(url)));
    trial.end({ ...outcome, led, revealed, tookReplay, view: run.view });
  }
}
