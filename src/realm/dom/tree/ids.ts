import { getAttribute } from './attributes.ts';
import { DOCUMENT, type DomElement, type DomNode, hostOf } from './nodes.ts';
import { firstDescendant, rootOf } from './walk.ts';

export function addId(element: DomElement, id: string | null): void {
  if (!id) return;
  const { ids } = element.document;
  const holders = ids.get(id);
  if (holders) holders.add(element);
  else ids.set(id, new Set<DomElement>().add(element));
}

export function removeId(element: DomElement, id: string | null): void {
  if (!id) return;
  const { ids } = element.document;
  const holders = ids.get(id);
  if (holders?.delete(element) && holders.size === 0) ids.delete(id);
}

export function elementById(root: DomNode, id: string): DomElement | null {
  if (root.type === DOCUMENT || (root.connected && hostOf(root))) {
    const holders = root.document.ids.get(id);
    if (holders === undefined) return null;
    if (holders.size === 1) {
      const element = holders.values().next().value as DomElement;
      return rootOf(element) === root ? element : null;
    }
  }
  return id === '' ? null : firstDescendant(root, (element) => getAttribute(element, 'id') === id);
}
