// Gives the next action on one page, or the way back to it, and takes in what came of it.

import type { Choice } from './choices.ts';
import { type Control, Controls, depthOf, headOf, isMover } from './controls.ts';
import { creditAfter, learnEffect, type Result, renew } from './effects.ts';
import { Groups } from './groups.ts';
import { REPLAYS_PER_ACTION, SCROLL_COST } from './limits.ts';
import { SWITCH } from './protocol.ts';
import { isVague, Ranking } from './ranking.ts';
import { Replay, type ReplayStep } from './replay.ts';
import { looksOf } from './selects.ts';
import type { Whereabouts } from './trial.ts';
import { twinsOf, watchOption } from './variants.ts';

export interface Turn extends ReplayStep {
  choice: Choice;
  /** It is taken only to get back to another control. */
  isReplay: boolean;
  /** That other control, or else itself. */
  target: Control;
  to?: 'top' | 'end';
}

/** A control that goes again each time before it can be used is given up. */
const MAX_PURSUITS = 4;
export const choiceOf = ({ choice, tries, isCombination }: Control): Choice => ({
  ...choice,
  isRepeat: tries > 0 && !isCombination,
});

export class Plan {
  /** Controls that went, and that no replay brought back. */
  readonly lost: Choice[] = [];
  readonly #budget: number;
  readonly #controls = new Controls();
  readonly #groups = new Groups();
  readonly #ranking: Ranking;
  #step = 0;
  #replays = 0;
  #replay: Replay | undefined;
  #lastUsed: Control | undefined;

  constructor(budget: number) {
    this.#budget = budget;
    this.#ranking = new Ranking(this.#controls, this.#groups, budget);
  }

  get spent(): number {
    return this.#ranking.spent;
  }

  get waiting(): Choice[] {
    return this.#ranking.waiting;
  }

  get isSpent(): boolean {
    return this.#ranking.spent >= this.#budget || this.#replays >= REPLAYS_PER_ACTION * this.#budget;
  }

  /** Takes in what the page shows, after a load or after `cause`. Gives the controls that are new. */
  see(choices: Choice[], cause?: Control): Control[] {
    const fresh = this.#controls.see(choices, cause, this.#step);
    this.#groups.see(fresh, this.#controls.shown);
    for (const control of this.#controls.shown) {
      const { isListening, widget } = control.choice;
      if (isListening && !control.hasListened) this.#wake(control);
      if (isMover(control)) continue;
      // It may have come back by itself, as a row does that was pushed on to the next page.
      control.needsReload = false;
      if (!control.choice.isOn) continue;
      Object.assign(control, { credit: 0, tries: control.tries || 1 });
      if (SWITCH.test(widget)) control.effect = 'switch';
    }
    return fresh;
  }

  /** That it did nothing, or that its like did, says nothing of a control that has since been given a listener. */
  #wake(control: Control): void {
    control.hasListened = true;
    if (control.wasFruitful) return;
    Object.assign(control, { credit: 1, tries: 0 });
    this.#groups.of(control).misses = 0;
  }

  /** The page is about to be loaded again. */
  startOver(): void {
    for (const control of this.#controls.shown) control.wasPushedOut = true;
    for (const control of this.#controls.all) control.needsReload = false;
    Object.assign(this.#controls, { shown: new Set(), trail: [] });
  }

  #turnOf({ control, inPlaceOf }: ReplayStep, target: Control, isReplay: boolean): Turn {
    const { choice, tries, credit } = control;
    const lastMove = this.#controls.trail.findLast((step) => step === control || depthOf(step) > depthOf(control));
    const to = lastMove !== control && tries > 0 ? 'top' : credit === 1 && tries > 0 && !isReplay ? 'end' : undefined;
    return {
      control,
      inPlaceOf,
      choice: choiceOf(control),
      isReplay,
      target,
      to: choice.kind === 'scroll' ? to : undefined,
    };
  }

  /** No way leads back to the target from here, nor to the others that appeared with it. */
  #giveUp({ target, isLastResort }: Replay): void {
    const { all, shown } = this.#controls;
    const isAlike = (each: Control) => each.opener === target.opener && each.trail === target.trail && !shown.has(each);
    for (const control of all.filter((each) => each === target || (isAlike(each) && this.#ranking.isDue(each)))) {
      const isWorthIt =
        control.wasPushedOut || isMover(control) || (control.choice.isInRecord && this.#groups.of(control).isFruitful);
      if (isWorthIt && !isLastResort && !control.isCombination) control.needsReload = true;
      else {
        const isPromising = this.#groups.of(control).isFruitful || SWITCH.test(control.choice.widget);
        if (isLastResort && isWorthIt && isPromising) this.lost.push(control.choice);
        control.credit = 0;
      }
    }
  }

  /** Gives `reload` where the rest can be reached only from a fresh load. */
  next(): Turn | 'reload' | undefined {
    const controls = this.#controls;
    for (;;) {
      const pursued = this.#replay?.target;
      const target = pursued && this.#ranking.isDue(pursued) ? pursued : this.#ranking.best();
      if (!target) return undefined;
      if (controls.shown.has(target) && !controls.isBehind(target)) {
        this.#replay = undefined;
        return this.#turnOf({ control: target }, target, false);
      }
      if (this.#replay?.target !== target) {
        target.pursuits++;
        this.#replay = new Replay(target, controls, target.needsReload === true);
      }
      if (target.needsReload) return 'reload';
      const step = target.pursuits > MAX_PURSUITS * (target.tries + 1) ? undefined : this.#replay.next();
      if (step) return this.#turnOf(step, target, true);
      this.#giveUp(this.#replay);
      this.#replay = undefined;
    }
  }

  /** Whether it belongs to a select that other records have too, and how long a list of like controls it stands in. */
  companyOf(control: Control): Pick<Whereabouts, 'isRepeated' | 'alike' | 'dialog'> {
    const { all, shown } = this.#controls;
    const { choice, opener, since } = control;
    const dialog = choice.area === 'dialog' && opener?.choice.widget === 'plain' ? opener.choice.label : '';
    // All selects look the same: one page's has quantities, and the next one's has sizes.
    const isInSelect = choice.kind === 'choose' || (choice.widget === 'option' && opener !== undefined && !dialog);
    const company = shown.has(control) ? [...shown] : all.filter((each) => each.since === since);
    const alike = isInSelect ? 0 : company.filter((each) => each.choice.group === choice.group).length;
    return { isRepeated: twinsOf(control, shown).length > 0, alike, dialog };
  }

  skip(control: Control): void {
    Object.assign(control, { credit: 0, tries: control.tries + 1 });
  }

  /** Takes in what came of a turn, and what the page shows after it. Gives the controls that are new, and any variants. */
  record({ control, isReplay, inPlaceOf }: Turn, result: Result, choices: Choice[]) {
    const controls = this.#controls;
    const { added, led, hasLeft, changed, wasReset } = result;
    const before = controls.shown;
    const judgeOption = watchOption(control, before);
    if (!isReplay) learnEffect(control, result, this.#groups);
    if (wasReset) controls.trail = [];
    else if (!hasLeft && (changed || isReplay)) for (const step of inPlaceOf ?? [control]) controls.advance(step);
    this.#step++;
    if (isReplay) this.#countReplay();
    else {
      control.tries++;
      control.credit = creditAfter(control, result, this.#groups, this.#lastUsed === control);
      this.#lastUsed = control;
    }
    const fresh = this.see(choices, hasLeft ? undefined : control);
    // A row that has opened may call its button something else. If it is shut again later, it has no more to show.
    if (!isReplay && control.choice.role === 'expander' && control.choice.record && !controls.shown.has(control))
      control.credit = 0;
    // What has no name and comes with a dialog is its backdrop.
    for (const each of fresh)
      if (
        result.opensDialog &&
        each.choice.label === '' &&
        each.choice.kind === 'click' &&
        each.choice.area !== 'dialog'
      )
        each.credit = 0;
    for (const each of before) {
      if (controls.shown.has(each)) continue;
      each.wasPushedOut ||= added || led || hasLeft || isReplay;
      if (isMover(control) && added && each.choice.widget === 'plain' && !isMover(each))
        this.#groups.of(each).isList = true;
    }
    if (!isReplay) this.#count(control, result, fresh.length > 0 && control.choice.widget === 'opener');
    const { followers, variants } = judgeOption(result.onlyRewords);
    const left = new Set(variants.map(looksOf));
    for (const each of before) if (left.has(looksOf(each.choice))) each.credit = 0;
    for (const each of followers) each.credit = 0;
    return { revealed: fresh.map(({ choice }) => choice), variants };
  }

  /** Patience is with the actions that a group costs, and so also with those that only get back to it. */
  #countReplay(): void {
    this.#replays++;
    const target = this.#replay?.target;
    if (target?.choice.widget === 'option' && this.#groups.of(target).tries > 0) this.#groups.of(target).misses++;
  }

  #count(control: Control, result: Result, hasOpened: boolean): void {
    const { role } = control.choice;
    const group = this.#groups.of(control);
    const isFruitful = result.added || result.led || hasOpened;
    // A sample in vain is free. A list has few, and its first items have been paid for.
    if (isFruitful || this.#ranking.isWithinPatience(control))
      this.#ranking.spent += role === 'scroll' && !result.madeRequest ? SCROLL_COST : 1;
    this.#groups.countTry(control);
    group.isFruitful ||= isFruitful && (role !== 'jump' || !this.#ranking.hasPaged) && role !== 'next';
    group.missesInRow = isFruitful ? 0 : group.missesInRow + 1;
    control.wasFruitful ||= isFruitful;
    if (role === 'next') group.misses--;
    if (isVague(control.choice)) this.#ranking.failedGuesses = isFruitful ? 0 : this.#ranking.failedGuesses + 1;
    this.#ranking.hasPaged ||= role === 'next' && isFruitful;
    if (control.isCombination) {
      const head = this.#groups.of(headOf(control));
      head.combinations = isFruitful ? 0 : head.combinations + 1;
    }
    if (isMover(control) && !control.scope) control.trail = this.#controls.trail;
    renew(control, result, this.#groups, this.#controls);
  }
}
