// One algorithm for both engines: look, choose an action, act, and keep what is new.

import { toNavigation } from '../../base/encoding/index.ts';
import type { RenderJob } from '../../core/rendering.ts';
import { isLogout } from '../../core/safety/logout.ts';
import type { Trigger } from '../../core/safety/risk.ts';
import type { Opener } from '../../core/states.ts';
import { isBranch } from './branches.ts';
import { type Choice, createChooser } from './choices.ts';
import { type Control, headOf } from './controls.ts';
import { MAX_SEARCH_HINTS_LENGTH } from './limits.ts';
import { choiceOf, type Plan, type Turn } from './plan.ts';
import { routeOf, staysOn } from './position.ts';
import { isPagersForm, postsBack } from './post-back.ts';
import { isLink, SWITCH, type View } from './protocol.ts';
import { isPager, loadsSearchIndex, movesOn, opensSiteSearch, type Role } from './roles.ts';
import { type ExplorationRun, type StepResult, step } from './step.ts';
import type { Tap } from './tap.ts';
import { hasProse, type Trial } from './trial.ts';
import { onlyReorders } from './view-settings.ts';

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

function noteLinks({ findings, bareRoutes }: ExplorationRun, urls: string[], label: string): string[] {
  const fresh = urls.filter((url) => !isLogout(new URL(url)) && !findings.links.has(url));
  for (const url of fresh) findings.links.set(url, label);
  for (const url of fresh) if (bareRoutes.has(url)) findings.routes.add(url);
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
    const beside = known?.choices ?? [];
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
