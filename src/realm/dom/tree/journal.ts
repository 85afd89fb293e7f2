// Which elements have lately come, gone or had an attribute changed. Kept only while a long live list is being read.
import { type DomElement, type DomNode, ELEMENT } from './nodes.ts';
import { following } from './walk.ts';

/** With this many entries, nobody is keeping up, and the journal closes. Drawing one element makes about ten. */
const MAX_ENTRIES = 8192;
const KEPT_ENTRIES = 256;

let entries: DomElement[] | null = null;
/** The number of the first entry. */
let first = 0;
/** Spares every change to the tree a call, on the many pages that never open it. */
export let isJournalOpen = false;

export function noteElement(element: DomElement): void {
  if (entries === null || entries.push(element) < MAX_ENTRIES) return;
  first += MAX_ENTRIES;
  entries = null;
  isJournalOpen = false;
}

export function noteTree(root: DomNode): void {
  for (let node: DomNode | null = root; entries !== null && node !== null; node = following(node, root)) {
    if (node.type === ELEMENT) noteElement(node as DomElement);
  }
}

/** Opens the journal if need be, and gives the number of its next entry. */
export function markJournal(): number {
  entries ??= [];
  isJournalOpen = true;
  if (entries.length > 2 * KEPT_ENTRIES) first += entries.splice(0, entries.length - KEPT_ENTRIES).length;
  return first + entries.length;
}

/** Null if the journal no longer reaches back to the mark. */
export const notedSince = (mark: number): DomElement[] | null =>
  entries === null || mark < first ? null : entries.slice(mark - first);
