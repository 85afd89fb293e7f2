import type { DefaultTreeAdapterTypes as Tree } from 'parse5';

export type Element = Tree.Element;
export type Node = Tree.ChildNode;
export type Parent = Tree.ParentNode;

export const isElement = (node: Node): node is Element => 'tagName' in node;

export const textOf = (node: Node): string | undefined =>
  node.nodeName === '#text' ? (node as Tree.TextNode).value : undefined;

export function attribute(element: Element, name: string): string | undefined {
  for (const candidate of element.attrs) if (candidate.name === name) return candidate.value;
  return undefined;
}

/** Visits elements in document order, and goes into each unless `visit` returns false. The parser caps the depth. */
export function walk(parent: Parent, visit: (element: Element) => unknown): void {
  for (const node of parent.childNodes) if (isElement(node) && visit(node) !== false) walk(node, visit);
}

export function find(parent: Parent, test: (element: Element) => boolean): Element | undefined {
  for (const node of parent.childNodes) {
    if (!isElement(node)) continue;
    const found = test(node) ? node : find(node, test);
    if (found) return found;
  }
  return undefined;
}

/** An element's own text, as a title or a script has it. */
export const ownText = (element: Element): string => element.childNodes.map((node) => textOf(node) ?? '').join('');

export const tagSet = (names: string): ReadonlySet<string> => new Set(names.split(/\s+/));
