// Chooses the next action on one page. What adds to a state goes before what replaces it, so that little has to be found again.

import type { Choice } from './choices.ts';
import { type Control, Controls, depthOf, headOf, isMover } from './controls.ts';
import { Groups } from './groups.ts';
import {
  COMBINATION_PATIENCE,
  GROUP_PATIENCE,
  GUESS_PATIENCE,
  NUMBER_PATIENCE,
  REPEAT_PATIENCE,
  REPLAYS_PER_ACTION,
  SCROLL_COST,
  SCROLL_PATIENCE,
} from './limits.ts';
import { SWITCH } from './protocol.ts';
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

export interface Result {
  changed: boolean;
  /** The page showed something new, led to a new URL, or dropped something that it had shown. */
  added: boolean;
  led: boolean;
  replaced: boolean;
  /** It led to a URL, new or not. */
  hasLeft: boolean;
  /** It went to another URL, and on coming back was as it had loaded. */
  wasReset: boolean;
  opensDialog: boolean;
  madeRequest: boolean;
  /** It changed a code sample, showed no new link, and asked for nothing. */
  onlyRewords: boolean;
}

const STAGE = { urgent: 0, records: 1, movers: 2, switches: 3, menu: 4, rest: 5 };
/** A control that goes again each time before it can be used is given up. */
const MAX_PURSUITS = 4;
/** A control with a label this long is a headline. */
const HEADLINE_LENGTH = 30;

/** Nothing says what it would do. */
const isVague = ({ role, label, widget, isInRecord }: Choice) =>
  role === 'guess' || (role === 'other' && label === '' && widget !== 'opener' && !isInRecord);

export const choiceOf = ({ choice, tries, isCombination }: Control): Choice => ({
  ...choice,
  isRepeat: tries > 0 && !isCombination,
});

const compareRanks = (a: number[], b: number[]) => a.map((value, at) => value - (b[at] ?? 0)).find(Boolean) ?? 0;

export class Plan {
  /** Of the budget. */
  spent = 0;
  /** Controls that went, and that no replay brought back. */
  readonly lost: Choice[] = [];
  readonly #budget: number;
  readonly #controls = new Controls();
  readonly #groups = new Groups();
  #step = 0;
  #replays = 0;
  #replay: Replay | undefined;
  #failedGuesses = 0;
  #hasPaged = false;
  #lastUsed: Control | undefined;

  constructor(budget: number) {
    this.#budget = budget;
  }

  get isSpent(): boolean {
    return this.spent >= this.#budget || this.#replays >= REPLAYS_PER_ACTION * this.#budget;
  }

  /** The controls that are still to be used, the most pressing first. */
  get waiting(): Choice[] {
    const due = this.#controls.all.filter((control) => this.#isDue(control) && this.#stageOf(control) !== STAGE.rest);
    return due.sort((a, b) => compareRanks(this.#rankOf(a), this.#rankOf(b))).map(({ choice }) => choice);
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

  #patienceWith({ choice: { role, widget } }: Control): number {
    if (role === 'number' || role === 'jump') return this.#hasPaged ? NUMBER_PATIENCE : GROUP_PATIENCE.page;
    if (role === 'next' || role === 'scroll') return Infinity;
    return widget === 'plain' || widget === 'checkbox' || role === 'guess'
      ? GROUP_PATIENCE.page
      : GROUP_PATIENCE.widget;
  }

  #isWithinPatience(control: Control): boolean {
    const { isFruitful, misses } = this.#groups.of(control);
    return isFruitful || misses < this.#patienceWith(control) || this.#groups.saysSomethingElse(control);
  }

  #isWorthAnotherTry(control: Control): boolean {
    if (this.#isWithinPatience(control)) return true;
    return this.#controls.shown.has(control) && this.#groups.isSample(control, this.#patienceWith(control));
  }

  #isDue(control: Control): boolean {
    const { choice, credit, tries, isCombination } = control;
    if (credit <= 0) return false;
    const group = this.#groups.of(control);
    if (!this.#isWorthAnotherTry(control)) return false;
    if (isVague(choice) && !group.isFruitful && this.#failedGuesses >= GUESS_PATIENCE) return false;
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

  #isInRecord(control: Control): boolean {
    const { isInRecord, widget, label } = control.choice;
    return (
      isInRecord || this.#groups.of(control).isList === true || (widget === 'plain' && label.length >= HEADLINE_LENGTH)
    );
  }

  #stageOf(control: Control): number {
    const { role, widget } = control.choice;
    const group = this.#groups.of(control);
    if (
      role === 'jump' ||
      (role === 'number' && this.#hasPaged && !group.isFruitful) ||
      (role === 'guess' && !group.isFruitful)
    )
      return STAGE.rest;
    if (isMover(control)) return STAGE.movers;
    // The site's menu leads to all its other pages, so a long list must not use up the budget first.
    if (headOf(control).choice.area === 'menu') return this.spent >= this.#budget / 2 ? STAGE.urgent : STAGE.menu;
    if (this.#isInRecord(control) || widget === 'expander') return STAGE.records;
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

  #best(): Control | undefined {
    let best: { control: Control; rank: number[] } | undefined;
    for (const control of this.#controls.all) {
      if (!this.#isDue(control)) continue;
      const rank = this.#rankOf(control);
      if (!best || compareRanks(rank, best.rank) < 0) best = { control, rank };
    }
    return best?.control;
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
    for (const control of all.filter((each) => each === target || (isAlike(each) && this.#isDue(each)))) {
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
      const target = pursued && this.#isDue(pursued) ? pursued : this.#best();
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

  #creditAfter(control: Control, { added, changed, led, opensDialog }: Result): number {
    const { choice, credit, tries } = control;
    // A list that keeps spare rows below the window may redraw itself a few times with nothing new.
    if (choice.role === 'scroll') return added || (changed && tries === 1) ? SCROLL_PATIENCE : changed ? credit - 1 : 0;
    // A control in between may have been the way back, in words that are not known.
    if (choice.role === 'next' && changed && control.wasFruitful && this.#lastUsed !== control) return 1;
    if (!added || choice.kind !== 'click' || choice.role === 'number') return 0;
    if (isMover(control) || choice.role === 'more' || choice.role === 'jump') return 1;
    // One that is still shut after that is another of the same name.
    if (choice.widget === 'expander') return 1;
    // It may be a pager in a language whose words are not known.
    const mayGoOn =
      choice.widget === 'plain' && !led && !opensDialog && !this.#isInRecord(control) && !control.isCombination;
    return Number(mayGoOn && this.#groups.of(control).repeats < REPEAT_PATIENCE);
  }

  #learnEffect(control: Control, { added, replaced, hasLeft, opensDialog }: Result): void {
    const { widget, role } = control.choice;
    const group = this.#groups.of(control);
    if (isMover(control) || hasLeft) return;
    if (control.tries > 0 && !control.isCombination) {
      if (added) control.effect = 'move';
      else group.repeats++;
    } else if (replaced && !opensDialog && !this.#isInRecord(control) && role !== 'expander' && widget !== 'opener') {
      control.effect = 'switch';
      group.switches = true;
    }
  }

  /** What an action has changed may be worth going through again. */
  #renew(cause: Control, { added }: Result): void {
    const { shown, trail } = this.#controls;
    const isSwitch = cause.effect === 'switch' && (added || SWITCH.test(cause.choice.widget));
    const place = headOf(cause).choice.set;
    for (const control of shown) {
      if (control === cause || control.tries === 0 || control.scope !== cause.scope) continue;
      const { choice, wasFruitful } = control;
      if (isMover(control)) {
        const isUnder = added && isMover(cause) && depthOf(control) < depthOf(cause) && wasFruitful;
        const mayFollow = added && cause.choice.role === 'more' && choice.role === 'scroll';
        if (isSwitch || isUnder || mayFollow)
          Object.assign(control, { credit: choice.role === 'scroll' ? SCROLL_PATIENCE : 1, trail });
        continue;
      }
      const group = this.#groups.of(control);
      const canCombine = choice.widget === 'opener' || (group.switches && group.isFruitful);
      const isInner =
        isSwitch && added && !control.opener && choice.set > place && choice.area !== 'menu' && !choice.isInRecord;
      const isItem = cause.isCombination && control.opener === cause;
      if (((canCombine && isInner) || isItem) && !choice.isOn)
        Object.assign(control, { credit: 1, isCombination: true, trail });
    }
  }

  /** Takes in what came of a turn, and what the page shows after it. Gives the controls that are new, and any variants. */
  record({ control, isReplay, inPlaceOf }: Turn, result: Result, choices: Choice[]) {
    const controls = this.#controls;
    const { added, led, hasLeft, changed, wasReset } = result;
    const before = controls.shown;
    const judgeOption = watchOption(control, before);
    if (!isReplay) this.#learnEffect(control, result);
    if (wasReset) controls.trail = [];
    else if (!hasLeft && (changed || isReplay)) for (const step of inPlaceOf ?? [control]) controls.advance(step);
    this.#step++;
    if (isReplay) this.#countReplay();
    else {
      control.tries++;
      control.credit = this.#creditAfter(control, result);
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
    if (isFruitful || this.#isWithinPatience(control))
      this.spent += role === 'scroll' && !result.madeRequest ? SCROLL_COST : 1;
    this.#groups.countTry(control);
    group.isFruitful ||= isFruitful && (role !== 'jump' || !this.#hasPaged) && role !== 'next';
    group.missesInRow = isFruitful ? 0 : group.missesInRow + 1;
    control.wasFruitful ||= isFruitful;
    if (role === 'next') group.misses--;
    if (isVague(control.choice)) this.#failedGuesses = isFruitful ? 0 : this.#failedGuesses + 1;
    this.#hasPaged ||= role === 'next' && isFruitful;
    if (control.isCombination) {
      const head = this.#groups.of(headOf(control));
      head.combinations = isFruitful ? 0 : head.combinations + 1;
    }
    if (isMover(control) && !control.scope) control.trail = this.#controls.trail;
    this.#renew(control, result);
  }
}
