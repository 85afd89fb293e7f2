import type { DefaultTreeAdapterTypes as Tree } from 'parse5';

/** What readers ask of a start tag, worked out once. Elements that are written with the same tag may share one. */
export interface StartTag {
  tagName: string;
  tagNumber: number;
  role: string | undefined;
  isHidden: boolean;
  /** Bits of `TRAIT`. */
  traits: number;
  /** Left here by the search for the main content. */
  naming: object | undefined;
  /** Left here by the search for the main block. */
  isPlain: boolean | undefined;
  /** Left here by the search for how elements appear. */
  isCodeToken: boolean | undefined;
  /** Left here by the reader of blocks. */
  isCallout: boolean | undefined;
  /** Left here by the search for links. */
  isToolbar: boolean | undefined;
  signs: object | undefined;
}

/** How an element appears, where its tag does not tell. Most have none. */
export interface Appearance {
  /** It is a formula, whatever it holds. */
  tex?: string;
  isDisplay?: boolean;
  /** Struck out, raised or lowered, as the marks of a span. */
  marks?: number;
  /** A code block that is no `pre`, and a line of one. */
  isCode?: boolean;
  isLine?: boolean;
  /** The remarks that stand in a code block, and are no code. */
  annotations?: Element[];
  /** Such a remark, or the tooltip that shows one. */
  isAnnotation?: boolean;
  /** A table that only sets its cells side by side. */
  isLayout?: boolean;
  /** What a tab or an accordion opens, with the words of its tab. */
  isPanel?: boolean;
  label?: string;
  isTab?: boolean;
  /** It opens a panel. */
  isQuestion?: boolean;
}

export interface Element extends Tree.Element, Pick<StartTag, 'tagNumber' | 'isHidden'> {
  tag: StartTag;
  /** The traits of its tag and of all the elements in it. */
  holds: number;
  appearance: Appearance | undefined;
}

export type Node = Tree.ChildNode;
export type Parent = Tree.ParentNode;

export const isElement = (node: Node | Parent): node is Element => (node as Element).tagName !== undefined;

export const textOf = (node: Node): string | undefined => (node as Tree.TextNode).value;

/** A page's text is read several times over, and its spaces are collapsed once. */
export interface TextNode extends Tree.TextNode {
  collapsed: string | undefined;
}

export function attribute(element: Element, name: string): string | undefined {
  const { attrs } = element;
  for (let at = 0; at < attrs.length; at++) {
    const one = attrs[at] as Element['attrs'][number];
    if (one.name === name) return one.value;
  }
  return undefined;
}

/** Visits elements in document order, and goes into each unless `visit` returns false. The parser caps the depth. */
export function walk(parent: Parent, visit: (element: Element) => unknown): void {
  for (let at = 0; at < parent.childNodes.length; at++) {
    const node = parent.childNodes[at] as Node;
    if (isElement(node) && visit(node) !== false) walk(node, visit);
  }
}

export function find({ childNodes }: Parent, test: (element: Element) => boolean): Element | undefined {
  for (let at = 0; at < childNodes.length; at++) {
    const node = childNodes[at] as Node;
    if (!isElement(node)) continue;
    const found = test(node) ? node : find(node, test);
    if (found) return found;
  }
  return undefined;
}

/** An element's own text, as a title or a script has it. */
export const ownText = (element: Element): string => element.childNodes.map((node) => textOf(node) ?? '').join('');

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

export const classOf = (element: Element): string => attribute(element, 'class') ?? '';

export const parentOf = ({ parentNode }: Element): Element | undefined =>
  parentNode && isElement(parentNode) ? parentNode : undefined;

/** All the text in a node as it was written, shown or not. */
export function textIn(node: Node): string {
  if (!isElement(node)) return textOf(node) ?? '';
  let text = '';
  for (const child of node.childNodes) text += textIn(child);
  return text;
}

export function appearanceOf(element: Element): Appearance {
  element.appearance ??= {};
  return element.appearance;
}
