import type { DomElement, DomNode } from '../../dom/tree/nodes.ts';
import { contains, descendants, firstDescendant, parentElement } from '../../dom/tree/walk.ts';
import { fail } from '../../idl/exception.ts';
import { matchesAny, type Selector } from './match.ts';
import { parseSelectors } from './parse.ts';

const MAX_REMEMBERED_SELECTORS = 2000;

const remembered = new Map<string, Selector[] | null>();

function selectorsIn(text: string): Selector[] {
  let selectors = remembered.get(text);
  if (selectors === undefined) {
    if (remembered.size >= MAX_REMEMBERED_SELECTORS) remembered.clear();
    selectors = parseSelectors(text);
    remembered.set(text, selectors);
  }
  return selectors ?? fail('SyntaxError', `'${text}' is not a valid selector.`);
}

/** The few elements that can match, where the index of ids knows them. */
function shortlist(root: DomNode, selectors: Selector[]): DomElement[] | null {
  const id = selectors.length === 1 ? selectors[0]?.subject.id : null;
  if (!id || !root.connected || root.document.quirks) return null;
  const holders = root.document.ids.get(id);
  if (holders === undefined) return [];
  if (holders.size > 1) return null;
  return [...holders].filter((element) => contains(root, element.parent) && matchesAny(element, selectors, root));
}

/** Throws a SyntaxError DOMException for an invalid selector. */
export function selectAll(root: DomNode, text: string): DomElement[] {
  const selectors = selectorsIn(text);
  return shortlist(root, selectors) ?? descendants(root, (element) => matchesAny(element, selectors, root));
}

export function selectFirst(root: DomNode, text: string): DomElement | null {
  const selectors = selectorsIn(text);
  const listed = shortlist(root, selectors);
  return listed ? (listed[0] ?? null) : firstDescendant(root, (element) => matchesAny(element, selectors, root));
}

export const matches = (element: DomElement, text: string): boolean => matchesAny(element, selectorsIn(text), element);

export function closest(element: DomElement, text: string): DomElement | null {
  const selectors = selectorsIn(text);
  let at: DomElement | null = element;
  while (at !== null && !matchesAny(at, selectors, element)) at = parentElement(at);
  return at;
}
