// Connected elements that wait for their definition, so that a library of components need not search the page for each.
import { attachment, type DomDocument, type DomElement, type DomNode, isElement } from '../tree/nodes.ts';
import { followingDeep, retarget, treeOrder } from '../tree/walk.ts';

/** Most pages define fewer elements than this, and searching for those costs less than keeping track. */
const FEW_DEFINITIONS = 8;
/** More than this are put in order sooner by a search. */
const MAX_SORTED = 64;

const stateOf = attachment((_: DomDocument) => ({ definitions: 0, waiting: new Map<string, Set<DomElement>>() }));

/** Spares every change to the tree a call, on the many pages that never get that far. */
export let tracksUndefined = false;

export function addUndefined(element: DomElement): void {
  const { custom, localName, document } = element;
  if (custom !== null || !localName.includes('-')) return;
  const { waiting } = stateOf(document);
  waiting.set(localName, (waiting.get(localName) ?? new Set<DomElement>()).add(element));
}

export function removeUndefined(element: DomElement): void {
  stateOf(element.document).waiting.get(element.localName)?.delete(element);
}

function startTracking(document: DomDocument): void {
  tracksUndefined = true;
  for (let node: DomNode | null = document; node !== null; node = followingDeep(node, document))
    if (isElement(node)) addUndefined(node);
}

/** A shadow tree comes between its host and that host's children. */
function deepOrder(a: DomElement, b: DomElement): number {
  const [outerA, outerB] = [retarget(a, b), retarget(b, a)];
  return outerA === outerB ? (outerA === a ? -1 : 1) : treeOrder(outerA, outerB);
}

/** In shadow-including tree order. Null if a search would be quicker. */
export function takeUndefined(document: DomDocument, name: string): DomElement[] | null {
  const state = stateOf(document);
  if (++state.definitions < FEW_DEFINITIONS) return null;
  if (state.definitions === FEW_DEFINITIONS) startTracking(document);
  const elements = [...(state.waiting.get(name) ?? [])];
  state.waiting.delete(name);
  return elements.length > MAX_SORTED ? null : elements.sort(deepOrder);
}
