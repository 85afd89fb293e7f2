// Which tab was chosen in each state. Where a script draws all tabs in one place, only that tells whose content is whose.
import type { Element } from '../tree.ts';
import { attributeOf, isHidden, isRow, type Part } from './parts.ts';

const MAX_LABEL_LENGTH = 100;
const CHOSEN_CLASS = /(?:^|[\s_-])(?:active|selected|current|checked)(?:[\s_]|$)/i;
const CHOSEN_STATES = ['aria-selected', 'aria-checked', 'aria-pressed'];
const PAGE_NUMBER = /^\d{1,3}$/;

/** A row of tabs, of radio buttons or the like, as one state has it. */
interface Bar {
  content: number;
  label: string;
}

export interface TabSet {
  /** That of its bar, and which of the page's bars with that content it is. */
  content: number;
  place: number;
  /** By state. Absent for those that lack the bar. */
  labels: (string | undefined)[];
  /** For each tab, in the order in which they were chosen: the first state that had it so, and the contents which that showed. */
  tabs: { state: number; shown: Set<number> }[];
}

export const filledOf = ({ children }: Part): Part[] => children.filter(({ content }) => content);

const isChosen = (part: Part): boolean =>
  CHOSEN_STATES.some((name) => attributeOf(part, name) === 'true') ||
  CHOSEN_CLASS.test(attributeOf(part, 'class') ?? '') ||
  part.children.some(isChosen);

/** An icon's name is not shown. */
function textsShownIn({ tag, text, node, isToggle, children }: Part): string[] {
  if (tag === '') return text && !isToggle ? [text] : [];
  return (node as Element).isHidden ? [] : children.flatMap(textsShownIn);
}

function barIn(part: Part): Bar | undefined {
  const tabs = filledOf(part);
  if (tabs.length < 2 || tabs.some((tab) => tab.length > MAX_LABEL_LENGTH || isRow(tab))) return undefined;
  const [chosen, another] = tabs.filter(isChosen);
  const label = chosen && !another ? textsShownIn(chosen).join(' ') : '';
  return label === '' || PAGE_NUMBER.test(label) ? undefined : { content: part.content, label };
}

function contentsShownIn(part: Part, shown = new Set<number>()): Set<number> {
  if (isHidden(part)) return shown;
  if (part.text || part.isRecord) shown.add(part.content);
  for (const child of part.children) contentsShownIn(child, shown);
  return shown;
}

export class TabSets {
  readonly #sets = new Map<string, TabSet>();
  /** By a part's children, which states share for as long as it is unchanged. */
  readonly #bars = new WeakMap<Part[], Bar[]>();

  #barsIn(part: Part): Bar[] {
    if (part.text || part.content === 0) return [];
    let bars = this.#bars.get(part.children);
    if (!bars) {
      const inner = part.children.flatMap((child) => this.#barsIn(child));
      const own = inner.length === 0 && barIn(part);
      bars = own ? [own] : inner;
      this.#bars.set(part.children, bars);
    }
    return bars;
  }

  see(root: Part, state: number): void {
    const counts = new Map<number, number>();
    let shown: Set<number> | undefined;
    for (const { content, label } of this.#barsIn(root)) {
      const place = counts.get(content) ?? 0;
      counts.set(content, place + 1);
      const set = this.#sets.get(`${content} ${place}`) ?? { content, place, labels: [], tabs: [] };
      this.#sets.set(`${content} ${place}`, set);
      if (!set.labels.includes(label)) {
        shown ??= contentsShownIn(root);
        set.tabs.push({ state, shown });
      }
      set.labels[state] = label;
    }
  }

  /** Those of which more than one tab has been chosen. */
  get used(): TabSet[] {
    return [...this.#sets.values()].filter(({ tabs }) => tabs.length > 1);
  }
}
