// Which of a page's controls are due, and in what order. What adds to a state goes before what replaces it, so that little
// has to be found again.
import type { Choice } from './choices.ts';
import { type Control, type Controls, depthOf, headOf, isMover } from './controls.ts';
import type { Groups } from './groups.ts';
import { COMBINATION_PATIENCE, GROUP_PATIENCE, GUESS_PATIENCE, NUMBER_PATIENCE } from './limits.ts';

const STAGE = { urgent: 0, records: 1, movers: 2, switches: 3, menu: 4, rest: 5 };

/** Nothing says what it would do. */
export const isVague = ({ role, label, widget, isInRecord }: Choice) =>
  role === 'guess' || (role === 'other' && label === '' && widget !== 'opener' && !isInRecord);

const compareRanks = (a: number[], b: number[]) => a.map((value, at) => value - (b[at] ?? 0)).find(Boolean) ?? 0;

export class Ranking {
  /** Of the budget. */
  spent = 0;
  /** In a row. */
  failedGuesses = 0;
  /** A `Next` has shown something. */
  hasPaged = false;
  readonly #controls: Controls;
  readonly #groups: Groups;
  readonly #budget: number;

  constructor(controls: Controls, groups: Groups, budget: number) {
    this.#controls = controls;
    this.#groups = groups;
    this.#budget = budget;
  }

  #patienceWith({ choice: { role, widget } }: Control): number {
    if (role === 'number' || role === 'jump') return this.hasPaged ? NUMBER_PATIENCE : GROUP_PATIENCE.page;
    if (role === 'next' || role === 'scroll') return Infinity;
    return widget === 'plain' || widget === 'checkbox' || role === 'guess'
      ? GROUP_PATIENCE.page
      : GROUP_PATIENCE.widget;
  }

  isWithinPatience(control: Control): boolean {
    const { isFruitful, misses } = this.#groups.of(control);
    return isFruitful || misses < this.#patienceWith(control) || this.#groups.saysSomethingElse(control);
  }

  #isWorthAnotherTry(control: Control): boolean {
    if (this.isWithinPatience(control)) return true;
    return this.#controls.shown.has(control) && this.#groups.isSample(control, this.#patienceWith(control));
  }

  isDue(control: Control): boolean {
    const { choice, credit, tries, isCombination } = control;
    if (credit <= 0) return false;
    const group = this.#groups.of(control);
    if (!this.#isWorthAnotherTry(control)) return false;
    if (isVague(choice) && !group.isFruitful && this.failedGuesses >= GUESS_PATIENCE) return false;
    if (
      isCombination &&
      this.#groups.of(headOf(control)).combinations >= COMBINATION_PATIENCE + Number(!!control.opener)
    )
      return false;
    if (this.#controls.shown.has(control)) return true;
    if (isMover(control) && tries > 0) return this.#controls.isBehind(control);
    const isSlight = choice.kind !== 'click' || choice.role === 'number' || choice.role === 'jump';
    return (
      (tries === 0 || isCombination === true) &&
      (choice.role !== 'guess' || (group.isFruitful === true && group.missesInRow < GROUP_PATIENCE.page)) &&
      (!isSlight || choice.kind === 'choose')
    );
  }

  #stageOf(control: Control): number {
    const { role, widget } = control.choice;
    const group = this.#groups.of(control);
    if (
      role === 'jump' ||
      (role === 'number' && this.hasPaged && !group.isFruitful) ||
      (role === 'guess' && !group.isFruitful)
    )
      return STAGE.rest;
    if (isMover(control)) return STAGE.movers;
    // The site's menu leads to all its other pages, so a long list must not use up the budget first.
    if (headOf(control).choice.area === 'menu') return this.spent >= this.#budget / 2 ? STAGE.urgent : STAGE.menu;
    if (this.#groups.isInRecord(control) || widget === 'expander') return STAGE.records;
    const isBranch = control.since > 0 && control.tries === 0 && widget === 'plain' && !group.switches;
    return isBranch ? STAGE.records : STAGE.switches;
  }

  /** Lower goes first. Of two sets of switches the later is taken for the inner one, and is gone through first. */
  #rankOf(control: Control): number[] {
    const { since, tries, scope, choice, needsReload = false } = control;
    const stage = this.#stageOf(control);
    const isEndless = this.#groups.of(control).tries >= this.#budget / 2 && choice.role !== 'scroll';
    const isRepeat = tries > 0 && !control.isCombination;
    const inStage =
      stage === STAGE.movers
        ? [depthOf(control)]
        : stage === STAGE.switches
          ? [-Number(isRepeat), -this.#groups.placeOf(headOf(control)), -Number(!!control.opener)]
          : [-since];
    const isShown = this.#controls.shown.has(control);
    return [
      stage === STAGE.rest ? 3 : needsReload ? 2 : Number(isEndless),
      scope ? -(scope.since + 1) : 0,
      stage,
      ...inStage,
      Number(!isShown),
    ];
  }

  best(): Control | undefined {
    let best: { control: Control; rank: number[] } | undefined;
    for (const control of this.#controls.all) {
      if (!this.isDue(control)) continue;
      const rank = this.#rankOf(control);
      if (!best || compareRanks(rank, best.rank) < 0) best = { control, rank };
    }
    return best?.control;
  }

  /** The controls that are still to be used, the most pressing first. */
  get waiting(): Choice[] {
    const due = this.#controls.all.filter((control) => this.isDue(control) && this.#stageOf(control) !== STAGE.rest);
    return due.sort((a, b) => compareRanks(this.#rankOf(a), this.#rankOf(b))).map(({ choice }) => choice);
  }
}
