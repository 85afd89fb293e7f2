// The states of a page are mostly the same markup. An element that is written as it was in the state before is not read
// again, and takes the children that it had there.
import type { Element } from '../tree.ts';

/** Where an element stands in a state's markup. */
export interface Stretch {
  element: Element | undefined;
  /** From its start tag to its end tag. Empty unless it has both. */
  markup: string;
  inner: Stretch[];
  /** Something in it depends on the rest of the page, or bears on it. */
  holdsTie: boolean;
}

interface Opened {
  stretch: Stretch;
  from: number;
  /** The children of what it seems to have been in the state before. */
  earlier: Stretch[];
  /** Among those: the one after the last that was found again, and how many children have not been found since. */
  next: number;
  missed: number;
}

export const emptyStretch = (element?: Element): Stretch => ({ element, markup: '', inner: [], holdsTie: false });

/** Highlighters' buttons and labels are found from the code, up to two levels above it. */
const holdsCode = ({ element: outer, inner }: Stretch) =>
  inner.some(({ element }) => element?.tagName === 'pre' || (element?.tagName === 'code' && outer?.tagName === 'div'));

/** Follows the parser through one state. */
export class Outline {
  readonly root = emptyStretch();
  /** The elements whose children are those of the state before. */
  readonly unchanged = new Set<Element>();
  readonly #source: string;
  readonly #isTied: (element: Element) => boolean;
  /** By depth. */
  readonly #open: Opened[];

  constructor(source: string, before: Stretch, isTied: (element: Element) => boolean) {
    this.#source = source;
    this.#isTied = isTied;
    this.#open = [{ stretch: this.root, from: 0, earlier: before.inner, next: 0, missed: 0 }];
  }

  /**
   * An element begins below the one at `depth`, and at `from` unless it must be read. Returns the length of its markup if
   * it is unchanged, and now complete, or else 0.
   */
  enter(element: Element, depth: number, from: number | undefined): number {
    const outer = this.#open[depth] as Opened;
    const { earlier, next, missed } = outer;
    // The children in between may have been added, or have changed, and one more may have gone.
    const places = missed === 0 ? [next, next + 1] : [next + missed, next, next + missed + 1];
    const found = from === undefined ? undefined : places.find((at) => this.#isAt(earlier[at], element, from));
    const same = found === undefined ? undefined : earlier[found];
    outer.next = found === undefined ? next : found + 1;
    outer.missed = same ? 0 : missed + 1;
    if (this.#isTied(element))
      for (let at = depth; at > 0 && !this.#open[at]?.stretch.holdsTie; at--)
        (this.#open[at] as Opened).stretch.holdsTie = true;

    if (same?.element && !same.holdsTie && !holdsCode(same)) {
      outer.stretch.inner.push(same);
      element.childNodes = same.element.childNodes;
      element.holds = same.element.holds;
      this.unchanged.add(element);
      return same.markup.length;
    }
    const stretch = emptyStretch(element);
    outer.stretch.inner.push(stretch);
    const like =
      same ?? [earlier[next + missed], earlier[next]].find((one) => one?.element?.tagName === element.tagName);
    this.#open[depth + 1] = { stretch, from: from ?? -1, earlier: like?.inner ?? [], next: 0, missed: 0 };
    return 0;
  }

  /** The element at `depth` is closed by its own end tag. */
  leave(depth: number, to: number): void {
    const { stretch, from } = this.#open[depth] as Opened;
    if (from >= 0) stretch.markup = this.#source.slice(from, to);
  }

  #isAt(stretch: Stretch | undefined, { tagName }: Element, from: number): boolean {
    if (!stretch?.markup || stretch.element?.tagName !== tagName) return false;
    const to = from + stretch.markup.length;
    return this.#source[to - 1] === '>' && this.#source.slice(from, to) === stretch.markup;
  }
}
