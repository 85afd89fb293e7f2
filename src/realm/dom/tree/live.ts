// Lists of elements that follow the tree. A long one is mended from the journal rather than found again, since pages
// read `list.length` and `list[i]` in the very loops that change the tree.
import { markJournal, notedSince } from './journal.ts';
import { type DomElement, type DomNode, ELEMENT } from './nodes.ts';
import { versions } from './versions.ts';
import { after, contains, preceding, treeOrder } from './walk.ts';

/** A search through fewer nodes costs less than the journal. */
const LONG_SEARCH = 32;
/** Each repair before the array's end shifts it, so more of them cost more than a search. */
const MAX_REPAIRS = 32;
/** How far back an element's neighbour in a list is looked for. */
const NEAR = 64;

/**
 * It may depend only on the element's name, ancestors and document and, if the counter moves with them, its attributes.
 * Whoever changes anything else that it reads must note the element in the journal.
 */
export type Condition = (element: DomElement) => boolean;

/** The array is changed in place by the next call: copy it before changing the tree. */
export type LiveElements = () => readonly DomElement[];

interface Watch {
  root: DomNode;
  isDeep: boolean;
  test: Condition;
  found: DomElement[];
  /** The same as a set, from the first repair on. */
  members: Set<DomNode> | null;
  /** How many nodes the last search went through. */
  searched: number;
}

function search(root: DomNode, isDeep: boolean, test: Condition): Watch {
  const found: DomElement[] = [];
  let searched = 0;
  for (let node = root.first; node !== null; searched++) {
    if (node.type === ELEMENT && test(node as DomElement)) found.push(node as DomElement);
    node = isDeep ? (node.first ?? node.next ?? after(node, root)) : node.next;
  }
  return { root, isDeep, test, found, members: null, searched };
}

/** Where an element that is not in the list belongs. */
function placeOf(element: DomElement, { root, isDeep, found }: Watch, members: Set<DomNode>): number {
  let before: DomNode | null = element;
  for (let steps = 0; steps < NEAR; steps++) {
    before = isDeep ? preceding(before, root) : before.previous;
    if (before === null) return 0;
    if (before === found[found.length - 1]) return found.length;
    if (members.has(before)) return found.indexOf(before as DomElement) + 1;
  }
  let [low, high] = [0, found.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (treeOrder(found[middle] as DomElement, element) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** False if a search would be quicker. */
function mend(watch: Watch, noted: DomElement[] | null): boolean {
  const { root, isDeep, test, found, searched } = watch;
  if (noted === null || noted.length > searched) return false;
  watch.members ??= new Set(found);
  const { members } = watch;
  const touched = [...new Set(noted)];
  const leaving = touched.filter((each) => members.has(each));
  const coming = touched.filter((each) => (isDeep ? contains(root, each.parent) : each.parent === root) && test(each));
  let repairs = leaving.length;
  if (repairs > MAX_REPAIRS) return false;
  for (const element of leaving) {
    found.splice(found.indexOf(element), 1);
    members.delete(element);
  }
  for (const element of coming) {
    const place = placeOf(element, watch, members);
    if (place === found.length) found.push(element);
    else if (++repairs > MAX_REPAIRS) return false;
    else found.splice(place, 0, element);
    members.add(element);
  }
  return true;
}

type Counter = 'elements' | 'controls' | 'matching';

function live(root: DomNode, isDeep: boolean, counter: Counter, test: Condition): LiveElements {
  let watch: Watch;
  let seen = -1;
  let mark = -1;
  return () => {
    if (seen !== versions[counter]) {
      if (mark < 0 || !mend(watch, notedSince(mark))) watch = search(root, isDeep, test);
      // Most lists are read once and dropped.
      mark = seen < 0 || watch.searched < LONG_SEARCH ? -1 : markJournal();
      seen = versions[counter];
    }
    return watch.found;
  };
}

export const liveChildren = (parent: DomNode, test: Condition): LiveElements => live(parent, false, 'elements', test);

/** `counter` says whether the condition reads attributes (`matching`), only a control's (`controls`), or none (`elements`). */
export const liveDescendants = (root: DomNode, counter: Counter, test: Condition): LiveElements =>
  live(root, true, counter, test);
