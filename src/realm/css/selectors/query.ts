import { lookUp } from '../../dom/tree/lookup.ts';
import type { DomElement, DomNode } from '../../dom/tree/nodes.ts';
import { contains, descendants, firstDescendant, parentElement } from '../../dom/tree/walk.ts';
import { fail } from '../../idl/exception.ts';
import { keyOf, matchesAny, type Selector } from './match.ts';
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

/** Under `#list li` or `#list > li`, only that one element's descendants can match. */
function narrowed(root: DomNode, { subject }: Selector): DomNode {
  if (!root.connected || root.document.quirks) return root;
  for (let at = subject; at.left !== null && /[ >]/.test(at.combinator); at = at.left) {
    const holders = at.left.id === null ? undefined : root.document.ids.get(at.left.id);
    const [holder] = holders?.size === 1 ? holders : [];
    if (holder && contains(root, holder)) return holder;
  }
  return root;
}

function select(root: DomNode, text: string, most: number): DomElement[] {
  const selectors = selectorsIn(text);
  const listed = shortlist(root, selectors);
  if (listed) return listed;
  const test = (element: DomElement) => matchesAny(element, selectors, root);
  const only = selectors.length === 1 ? selectors[0] : undefined;
  const within = only ? narrowed(root, only) : root;
  const key = only && keyOf(only.subject);
  if (key) return lookUp(within, key, test, most);
  const first = most === 1 ? firstDescendant(within, test) : undefined;
  return first === undefined ? descendants(within, test) : first ? [first] : [];
}

/** Throws a SyntaxError DOMException for an invalid selector. */
export const selectAll = (root: DomNode, text: string): DomElement[] => select(root, text, Infinity);

export const selectFirst = (root: DomNode, text: string): DomElement | null => select(root, text, 1)[0] ?? null;

export const matches = (element: DomElement, text: string): boolean => matchesAny(element, selectorsIn(text), element);

export function closest(element: DomElement, text: string): DomElement | null {
  const selectors = selectorsIn(text);
  let at: DomElement | null = element;
  while (at !== null && !matchesAny(at, selectors, element)) at = parentElement(at);
  return at;
}
