// The controls that one page has shown, and the way back to each: the actions that led to where it was.
import type { Choice } from './choices.ts';
import { SIDEWAYS } from './protocol.ts';
import { movesOn } from './roles.ts';
import { relabelled } from './selects.ts';
import { namesOperation } from './wording.ts';

export interface Control {
  /** As it was last seen. */
  choice: Choice;
  first: Choice;
  /** The action after which it appeared. */
  cause?: Control;
  /** The tabs, filters and pagers that had been used when it appeared. For a pager, that includes its own turns. */
  trail: Control[];
  /** The action that showed it, such as the opening of its menu. */
  opener?: Control;
  /** The record's action under which it appeared. The same control under another record is another control. */
  scope?: Control;
  /** The step at which it appeared. */
  since: number;
  tries: number;
  /** Tries that it has left. */
  credit: number;
  /** A `switch` puts other content in the place of what was there. A `move` goes on giving, as a pager does. */
  effect?: 'switch' | 'move';
  wasFruitful?: boolean;
  /** It has been seen with a listener of its own. */
  hasListened: boolean;
  /** It is due again because another switch has changed what it applies to. */
  isCombination?: boolean;
  /** It went when other content came, and so a fresh load would bring it back. */
  wasPushedOut?: boolean;
  needsReload?: boolean;
  /** How often the way back to it has been taken. */
  pursuits: number;
}

export const isMover = ({ choice, effect }: Control): boolean =>
  effect === 'move' || (movesOn(choice.role) && !choice.isInRecord);

/** The items of a menu stand where its opener does. */
export const headOf = (control: Control): Control =>
  control.opener && !isMover(control) ? headOf(control.opener) : control;

/** Of movers, the lower ones show more of what the higher ones have brought. */
export const depthOf = ({ choice: { role, label } }: Control) =>
  role === 'scroll' ? (label === SIDEWAYS ? 0 : 2) : role === 'more' ? 1 : role === 'number' ? 4 : 3;

const isSameSet = (a: Control, b: Control) =>
  a.opener || b.opener ? a.choice.group === b.choice.group : a.choice.set === b.choice.set;

/** Later classes may only colour a heading, as by its status. */
const kindOf = ({ widget, group }: Choice) => (widget === 'expander' ? group.replace(/(\.[^. ]+)\S*/g, '$1') : group);

/** The headings of an accordion are records too, since their panels may have tabs of the same names. */
function opensRecord(choice: Choice, shown: Choice[]): boolean {
  const { isInRecord, area, widget, group, label } = choice;
  if (isInRecord || area !== 'content' || (widget !== 'plain' && widget !== 'expander')) return isInRecord;
  const kind = kindOf(choice);
  return shown.some((other) => other.label !== label && (other.group === group || kindOf(other) === kind));
}

/** An API's manual may show one operation at a time, each with tabs of the same names. */
const swapsRecord = ({ choice, effect }: Control) =>
  effect === 'switch' && choice.area === 'menu' && namesOperation(choice.label);

/** A row that opens may make its list a page longer. Gives an earlier member of the pager that has gained this number. */
function pagerOf({ role, set }: Choice, shown: Choice[], before: Map<string, Control>): Control | undefined {
  const member =
    role === 'number' && shown.find((each) => each.role === role && each.set === set && before.has(each.key));
  return member ? before.get(member.key) : undefined;
}

export class Controls {
  /** Those that the page shows now. */
  shown = new Set<Control>();
  /** The switches and movers that have made the page what it is now. */
  trail: Control[] = [];
  readonly all: Control[] = [];
  readonly #byScope = new Map<Control | undefined, Map<string, Control>>();

  #find(key: string, scope: Control | undefined): Control | undefined {
    return this.#byScope.get(scope)?.get(key) ?? (scope && this.#find(key, scope.scope));
  }

  /** Takes in what the page shows after the action `cause`, if any. Gives the controls that are new. */
  see(choices: Choice[], cause: Control | undefined, step: number): Control[] {
    const before = new Map([...this.shown].map((control) => [control.choice.key, control]));
    const swaps = cause !== undefined && swapsRecord(cause);
    const startsScope =
      cause !== undefined && (swaps || (!cause.effect && !isMover(cause) && opensRecord(cause.choice, choices)));
    const scope = startsScope ? cause : cause?.scope;
    const opener = cause && (scope || (!cause.effect && !isMover(cause))) ? cause : undefined;
    const fresh: Control[] = [];
    for (const [{ key }, control] of relabelled(before, choices)) {
      before.set(key, control);
      this.#byScope.get(control.scope)?.set(key, control);
    }
    this.shown = new Set(
      choices.map((choice) => {
        // One dialog serves all rows, and is another for each.
        const isAnother =
          startsScope && choice.area === (swaps ? 'content' : 'dialog') && cause.choice.area !== 'dialog';
        const outside = isAnother ? undefined : (before.get(choice.key) ?? this.#find(choice.key, scope?.scope));
        const known = outside ?? this.#byScope.get(scope)?.get(choice.key);
        if (known) return Object.assign(known, { choice });
        const pager = startsScope && !swaps ? pagerOf(choice, choices, before) : undefined;
        const place = pager ? { opener: pager.opener, scope: pager.scope } : { opener, scope };
        const origin = { first: choice, cause, trail: this.trail, ...place, since: step };
        const control = { choice, ...origin, tries: 0, credit: 1, pursuits: 0, hasListened: choice.isListening };
        const own = this.#byScope.get(place.scope) ?? new Map<string, Control>();
        this.#byScope.set(place.scope, own.set(choice.key, control));
        this.all.push(control);
        fresh.push(control);
        return control;
      }),
    );
    return fresh;
  }

  /** Notes that a switch or a mover has been used. */
  advance(control: Control): void {
    if (control.scope) return;
    // How far one page of a list was scrolled is nothing to the next.
    const turnsPage = control.choice.role === 'next' || control.choice.role === 'number';
    if (isMover(control))
      this.trail = [...this.trail.filter((each) => !turnsPage || each.choice.role !== 'scroll'), control];
    else if (control.effect === 'switch')
      this.trail = [...this.trail.filter((each) => !isMover(each) && !isSameSet(each, control)), control];
  }

  /** How many steps of a trail the page has behind it. */
  progressOn(trail: Control[]): number {
    const at = trail.findIndex((step, index) => step !== this.trail[index]);
    return at < 0 ? trail.length : at;
  }

  /** A pager that the page has sent back is shown, but not where it had got to. */
  isBehind(control: Control): boolean {
    const done = this.progressOn(control.trail);
    return isMover(control) && done < control.trail.length && done === this.trail.length;
  }
}
