// Connected elements that wait for their definition, so that a library of components need not search the page for each.
import { attachment, type DomDocument, type DomElement } from '../tree/nodes.ts';
import { retarget, treeOrder } from '../tree/walk.ts';

/** More than this are put in order sooner by a search. */
const MAX_SORTED = 64;

const waitingIn = attachment((_: DomDocument) => new Map<string, Set<DomElement>>());

export const isUndefined = (element: DomElement): boolean => element.custom === null && element.localName.includes('-');

export function addUndefined(element: DomElement): void {
  const waiting = waitingIn(element.document);
  waiting.set(element.localName, (waiting.get(element.localName) ?? new Set<DomElement>()).add(element));
}

export function removeUndefined(element: DomElement): void {
  waitingIn(element.document).get(element.localName)?.delete(element);
}

/** A shadow tree comes between its host and that host's children. */
function deepOrder(a: DomElement, b: DomElement): number {
  const [outerA, outerB] = [retarget(a, b), retarget(b, a)];
  return outerA === outerB ? (outerA === a ? -1 : 1) : treeOrder(outerA, outerB);
}

/** In shadow-including tree order. Null if a search would be quicker. */
export function takeUndefined(document: DomDocument, name: string): DomElement[] | null {
  const elements = [...(waitingIn(document).get(name) ?? [])];
  waitingIn(document).delete(name);
  return elements.length > MAX_SORTED ? null : elements.sort(deepOrder);
}
