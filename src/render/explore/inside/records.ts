// The row or card that a control stands in. One `Details` is told from the next by that.
import { versionOf } from './content.ts';
import { brief, shapeOf, textsOf } from './names.ts';
import { parentOf } from './platform.ts';

const MAX_LEVELS = 8;
const MAX_TEXT_LENGTH = 40;
/** A record is named by its first texts, and has stayed the same while they are among somewhat more. */
const TEXTS = { named: 4, read: 12 };
/** Controls with labels of their own are rows when there are this many, each apart from the others. */
const MIN_ROWS = 3;

interface Control {
  element: Element;
  label: string;
  group: string;
}

interface Holder {
  element: Element;
  texts: string[];
  version: number;
}

const holders = new WeakMap<Element, Holder>();
/** The label that each had when it was found to be in no record. */
const loners = new WeakMap<Element, string>();
/** A last page may have a single row, and it is still a row. */
const groupsInRecords = new Set<string>();

export const isRow = (element: Element): boolean =>
  element.localName === 'tr' || element.localName === 'article' || element.getAttribute('role') === 'row';

const rowOf = (element: Element) => element.parentElement?.closest('tr, [role=row]');

/** In a tree, all text is that of controls. The arrow of an item is known by the item's own name, open or shut. */
const nameOfItem = (item: Element) => textsOf(item, 1, () => false).map((text) => brief(text, MAX_TEXT_LENGTH));

/** The nearest element around a control that has text besides that of controls. */
function holderOf({ element: control, label }: Control, controls: Set<Element>): Holder | undefined {
  function read(element: Element): string[] {
    const without = (skips: (inner: Element) => boolean) =>
      textsOf(element, TEXTS.read, ({ node }) => node === control || skips(node));
    const own = without((inner) => controls.has(inner) && !inner.contains(control));
    // Some tables listen to every cell.
    const texts = own.length === 0 && isRow(element) ? without(() => false) : own;
    return texts.map((text) => brief(text, MAX_TEXT_LENGTH));
  }
  const known = holders.get(control);
  if (known?.element.contains(control)) {
    if (known.version === versionOf(known.element)) return known;
    const now = read(known.element);
    known.version = versionOf(known.element);
    // Its own action may have added to it, but a row that is reused has lost what it had.
    if (known.texts.every((text) => now.includes(text))) return known;
  }
  let element = rowOf(control) ?? parentOf(control);
  for (let level = 0; element && level < MAX_LEVELS; level++, element = parentOf(element)) {
    const own = read(element).slice(0, TEXTS.named);
    const texts = own.length === 0 && label === '' && element.localName === 'li' ? nameOfItem(element) : own;
    if (texts.length > 0 || isRow(element))
      return holders.set(control, { element, texts, version: versionOf(element) }).get(control);
  }
  return undefined;
}

/** A row may have a class of its own, as the last one or an overdue one does, and still the same controls as the others. */
function isLikeOtherRows({ element, label }: Control, controls: Control[]): boolean {
  const row = rowOf(element);
  if (!row) return false;
  const isAlike = (other: Control) => other.label === label && shapeOf(other.element) === shapeOf(element);
  const isBeside = (other?: Element | null) => other !== row && other?.parentElement === row.parentElement;
  return controls.some((other) => groupsInRecords.has(other.group) && isAlike(other) && isBeside(rowOf(other.element)));
}

/** For each control that stands in a record, the first texts of that. `buttons` are those whose text is no record's own. */
export function recordsOf(controls: Control[], buttons: Set<Element>): Map<Element, string> {
  const groups = new Map<string, Control[]>();
  for (const control of controls) if (!groups.get(control.group)?.push(control)) groups.set(control.group, [control]);
  const records = new Map<Element, string>();
  // Those that stand alone come last, since the others say whether they are in a list.
  for (const [group, members] of [...groups].sort(([, a], [, b]) => b.length - a.length)) {
    if (members.length === 1 && !groupsInRecords.has(group)) {
      if (!isLikeOtherRows(members[0] as Control, controls)) continue;
      groupsInRecords.add(group);
    }
    const found = members.map((member) => (isRow(member.element) ? undefined : holderOf(member, buttons)));
    const places = new Set(found.map((holder) => holder?.element));
    const labels = new Set(members.map(({ label }) => label));
    const isList =
      labels.size < members.length ? places.size > 1 : places.size === members.length && places.size >= MIN_ROWS;
    if (isList) groupsInRecords.add(group);
    members.forEach(({ element, label }, at) => {
      // A heading that its label tells apart is the same control once there is an answer beside it.
      const isNamed = labels.size === members.length && label !== '';
      if (isNamed && loners.get(element) === label) return;
      if (groupsInRecords.has(group)) records.set(element, found[at]?.texts.join('\n') ?? '');
      else if (isNamed) loners.set(element, label);
    });
  }
  return records;
}
