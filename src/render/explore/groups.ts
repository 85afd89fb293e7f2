// The controls of one page that look alike, and what they have done so far.
import type { Choice } from './choices.ts';
import type { Control } from './controls.ts';
import { LIST_SAMPLES, LONG_LIST } from './limits.ts';

/** What like controls have done on this page. The counts are of tries in vain. */
interface Group {
  tries: number;
  misses: number;
  repeats: number;
  combinations: number;
  /** Since the last that showed something. */
  missesInRow: number;
  /** What its members say, digits aside, and whether one that says so has been tried. */
  labels: Map<string, boolean>;
  /** Each one's place, in the order in which they appeared. */
  members: Map<Control, number>;
  /** Of the checkbox that stands furthest down the page. */
  lastSet: number;
  isFruitful?: boolean;
  switches?: boolean;
  /** A pager takes its members away. */
  isList?: boolean;
}

const newGroup = (): Group => ({
  tries: 0,
  misses: 0,
  repeats: 0,
  combinations: 0,
  missesInRow: 0,
  labels: new Map(),
  members: new Map(),
  lastSet: 0,
});

/** A control with a label this long is a headline. */
const HEADLINE_LENGTH = 30;

const wordingOf = ({ label }: Choice) => label.replace(/\d+/g, '');

export class Groups {
  readonly #byName = new Map<string, Group>();

  of({ choice: { group: name } }: Control): Group {
    const group = this.#byName.get(name) ?? newGroup();
    this.#byName.set(name, group);
    return group;
  }

  /** Takes in the controls that are new, and all that the page shows. */
  see(fresh: Control[], shown: Set<Control>): void {
    for (const control of fresh) {
      const { labels, members } = this.of(control);
      members.set(control, members.size);
      const wording = wordingOf(control.choice);
      if (!labels.has(wording)) labels.set(wording, false);
    }
    for (const control of shown)
      if (control.choice.widget === 'checkbox') this.of(control).lastSet = control.choice.set;
  }

  isInRecord(control: Control): boolean {
    const { isInRecord, widget, label } = control.choice;
    return isInRecord || this.of(control).isList === true || (widget === 'plain' && label.length >= HEADLINE_LENGTH);
  }

  countTry(control: Control): void {
    const group = this.of(control);
    group.labels.set(wordingOf(control.choice), true);
    group.tries++;
    group.misses++;
  }

  /** A few buttons that look alike may each do something else, as those of a toolbar do. A list's items do not. */
  saysSomethingElse(control: Control): boolean {
    const { choice } = control;
    const { labels } = this.of(control);
    const isButton = choice.kind === 'click' && (choice.role === 'other' || choice.role === 'more');
    return isButton && labels.size < LONG_LIST && labels.get(wordingOf(choice)) === false;
  }

  /** Whether it is among the few of a list's items that are tried after the first `patience` have shown nothing. */
  isSample(control: Control, patience: number): boolean {
    const { kind, role, area, label, isInRecord } = control.choice;
    const { members, misses, labels } = this.of(control);
    const isItem = kind === 'click' && (role === 'other' || role === 'expander' || role === 'more') && area !== 'menu';
    // With neither a row nor words of its own, nothing says that it differs from those that were tried.
    if (!isItem || !(isInRecord || labels.size > 1 || /\d/.test(label)) || misses >= patience + LIST_SAMPLES)
      return false;
    const stride = Math.max(Math.ceil((members.size - patience) / LIST_SAMPLES), 1);
    return (members.size - 1 - (members.get(control) ?? 0)) % stride === 0;
  }

  /** Like checkboxes are ticked one at a time, so none is inside another, however far apart they stand. */
  placeOf(control: Control): number {
    return control.choice.widget === 'checkbox' ? this.of(control).lastSet : control.choice.set;
  }
}
