// The controls of one page that look alike, and what they have done so far.
import type { Choice } from './choices.ts';
import type { Control } from './controls.ts';
import { LONG_LIST } from './limits.ts';

/** What like controls have done on this page. The counts are of tries in vain. */
interface Group {
  tries: number;
  misses: number;
  repeats: number;
  combinations: number;
  /** What its members say, digits aside, and whether one that says so has been tried. */
  labels: Map<string, boolean>;
  /** Of the checkbox that stands furthest down the page. */
  lastSet: number;
  isFruitful?: boolean;
  switches?: boolean;
  /** A pager takes its members away. */
  isList?: boolean;
}

const newGroup = (): Group => ({ tries: 0, misses: 0, repeats: 0, combinations: 0, labels: new Map(), lastSet: 0 });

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
      const { labels } = this.of(control);
      const wording = wordingOf(control.choice);
      if (!labels.has(wording)) labels.set(wording, false);
    }
    for (const control of shown)
      if (control.choice.widget === 'checkbox') this.of(control).lastSet = control.choice.set;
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

  /** Like checkboxes are ticked one at a time, so none is inside another, however far apart they stand. */
  placeOf(control: Control): number {
    return control.choice.widget === 'checkbox' ? this.of(control).lastSet : control.choice.set;
  }
}
