import { getAttribute } from './attributes.ts';
import { DOCUMENT, type DomElement, type DomNode, hostOf } from './nodes.ts';
import { firstDescendant, rootOf, treeOrder } from './walk.ts';

/** Pages do repeat ids. Of those that share one, this is the first in the document, once a search has found it. */
const firsts = new WeakMap<Set<DomElement>, DomElement>();

export function addId(element: DomElement, id: string | null): void {
  if (!id) return;
  const { ids } = element.document;
  const holders = ids.get(id);
  if (holders === undefined) ids.set(id, new Set<DomElement>().add(element));
  else {
    const first = firsts.get(holders.add(element));
    if (first && rootOf(element).type === DOCUMENT && treeOrder(element, first) < 0) firsts.set(holders, element);
  }
}

export function removeId(element: DomElement, id: string | null): void {
  if (!id) return;
  const { ids } = element.document;
  const holders = ids.get(id);
  if (!holders?.delete(element)) return;
  if (holders.size === 0) ids.delete(id);
  else if (firsts.get(holders) === element) firsts.delete(holders);
}

const search = (root: DomNode, id: string) => firstDescendant(root, (element) => getAttribute(element, 'id') === id);

export function elementById(root: DomNode, id: string): DomElement | null {
  if (root.type !== DOCUMENT && !(root.connected && hostOf(root))) return id === '' ? null : search(root, id);
  const holders = root.document.ids.get(id);
  if (holders === undefined) return null;
  if (holders.size === 1) {
    const element = holders.values().next().value as DomElement;
    return rootOf(element) === root ? element : null;
  }
  if (root.type !== DOCUMENT) return search(root, id);
  const first = firsts.get(holders) ?? search(root, id);
  if (first !== null) firsts.set(holders, first);
  return first;
}
