// Like controls that each open a panel of their own are used at once, so that the page is drawn and read once for all.
// That is only a bet: if one turns out to need a turn of its own, they are put back and used singly.
import type { Choice } from './choices.ts';
import type { Control } from './controls.ts';
import { BATCH } from './limits.ts';
import type { Plan } from './plan.ts';

/** Boxes with different labels are filters, which add up. */
const kindOf = ({ widget, group, label }: Choice) => `${widget}\n${group}\n${widget === 'checkbox' ? label : ''}`;

const isToggle = ({ widget, role, kind, area }: Choice) =>
  kind === 'click' && area === 'content' && (role === 'expander' || (widget === 'checkbox' && role === 'other'));

export class Batches {
  readonly #plan: Plan;
  /** For each kind whose last use kept to its own panel, the controls that it showed there. */
  readonly #proven = new Map<string, Choice[]>();
  readonly #refused = new Set<string>();

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  /** All of its kind that the page shows, or none where a batch is out of the question. */
  peersOf({ choice }: Control): Control[] {
    const kind = kindOf(choice);
    if (!isToggle(choice) || this.#refused.has(kind)) return [];
    const peers = this.#plan.shown.filter((each) => isToggle(each.choice) && kindOf(each.choice) === kind);
    return peers.length > BATCH.least ? peers : [];
  }

  /** Takes in a single use. `isApart` if it changed only its own panel, and did nothing else. */
  learn({ choice }: Control, isApart: boolean, revealed: Choice[]): void {
    // Only a second panel tells whether the first stays open.
    const isSecond = () =>
      this.#plan.shown.filter((each) => each.choice.isOn && kindOf(each.choice) === kindOf(choice)).length > 1;
    if (isApart && (choice.widget === 'checkbox' || isSecond())) this.#proven.set(kindOf(choice), revealed);
    else this.#proven.delete(kindOf(choice));
  }

  refuse({ choice }: Control): void {
    this.#refused.add(kindOf(choice));
  }

  /** Those of its peers that may be used along with it. */
  othersOf(control: Control, peers: Control[]): Control[] {
    const plan = this.#plan;
    if (!this.#proven.get(kindOf(control.choice))?.every((each) => plan.isIdle(each))) return [];
    const unused = peers.filter((each) => each.scope === control.scope && each.tries === 0 && plan.isDue(each));
    const others = unused.filter((each) => each !== control).slice(0, Math.min(BATCH.most, plan.left) - 1);
    return unused.includes(control) && others.length + 1 >= BATCH.least ? others : [];
  }
}
