// What an action's result says of its control, and of the others on the page.
import { type Control, type Controls, depthOf, headOf, isMover } from './controls.ts';
import type { Groups } from './groups.ts';
import { REPEAT_PATIENCE, SCROLL_PATIENCE } from './limits.ts';
import { SWITCH } from './protocol.ts';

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

/** How many more tries it gets. `isAgain` says that it was also the last to be used. */
export function creditAfter(control: Control, result: Result, groups: Groups, isAgain: boolean): number {
  const { added, changed, led, opensDialog } = result;
  const { choice, credit, tries } = control;
  // A list that keeps spare rows below the window may redraw itself a few times with nothing new.
  if (choice.role === 'scroll') return added || (changed && tries === 1) ? SCROLL_PATIENCE : changed ? credit - 1 : 0;
  // A control in between may have been the way back, in words that are not known.
  if (choice.role === 'next' && changed && control.wasFruitful && !isAgain) return 1;
  if (!added || choice.kind !== 'click' || choice.role === 'number') return 0;
  if (isMover(control) || choice.role === 'more' || choice.role === 'jump') return 1;
  // One that is still shut after that is another of the same name.
  if (choice.widget === 'expander') return 1;
  // It may be a pager in a language whose words are not known.
  const mayGoOn =
    choice.widget === 'plain' && !led && !opensDialog && !groups.isInRecord(control) && !control.isCombination;
  return Number(mayGoOn && groups.of(control).repeats < REPEAT_PATIENCE);
}

export function learnEffect(control: Control, { added, replaced, hasLeft, opensDialog }: Result, groups: Groups): void {
  const { widget, role } = control.choice;
  const group = groups.of(control);
  if (isMover(control) || hasLeft) return;
  if (control.tries > 0 && !control.isCombination) {
    if (added) control.effect = 'move';
    else group.repeats++;
  } else if (replaced && !opensDialog && !groups.isInRecord(control) && role !== 'expander' && widget !== 'opener') {
    control.effect = 'switch';
    group.switches = true;
  }
}

/** What an action has changed may be worth going through again. */
export function renew(cause: Control, { added }: Result, groups: Groups, { shown, trail }: Controls): void {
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
    const group = groups.of(control);
    const canCombine = choice.widget === 'opener' || (group.switches && group.isFruitful);
    const isInner =
      isSwitch && added && !control.opener && choice.set > place && choice.area !== 'menu' && !choice.isInRecord;
    const isItem = cause.isCombination && control.opener === cause;
    if (((canCombine && isInner) || isItem) && !choice.isOn)
      Object.assign(control, { credit: 1, isCombination: true, trail });
  }
}
