// CSS selectors over the parser's tree, and what can be read from the elements that they find.
import type { Options } from 'css-select';
import { LRUCache } from 'lru-cache';
import { serialize } from 'parse5';
import { cached } from '../base/cache.ts';
import { cssSelect } from '../core/source.ts';
import { printable } from './display.ts';
import type { Resolve } from './resolve.ts';
import { attribute, type Element, isElement, type Node, type Parent, textOf, walk } from './tree.ts';

type AnyNode = Node | Parent;

const URL_ATTRIBUTE = /^(?:(?:data-)?(?:lazy-)?(?:href|src)|data-(?:url|original)|action|formaction|poster|cite|data)$/;

const childrenOf = (node: AnyNode): Node[] => ('childNodes' in node ? node.childNodes : []);
const parentOf = (node: AnyNode) => ('parentNode' in node ? node.parentNode : null);
const textIn = (node: AnyNode): string => textOf(node as Node) ?? childrenOf(node).map(textIn).join('');
const attributeIn = (element: Element, name: string) =>
  attribute(element, name) ?? element.attrs.find((other) => other.name.toLowerCase() === name)?.value;

const adapter: NonNullable<Options<AnyNode, Element>['adapter']> = {
  isTag: (node): node is Element => isElement(node as Node),
  getAttributeValue: attributeIn,
  hasAttrib: (element, name) => attributeIn(element, name) !== undefined,
  getChildren: childrenOf,
  getName: (element) => element.tagName.toLowerCase(),
  getParent: parentOf,
  getSiblings: (node) => parentOf(node)?.childNodes ?? [node],
  getText: textIn,
  removeSubsets: (nodes) => nodes,
};

const compiled = new LRUCache<string, (element: Element) => boolean>({ max: 200 });

/** Throws on a selector that does not parse. `:scope`, or a leading combinator, refers to `scope`. */
export function matcher(selector: string, scope?: Parent): (element: Element) => boolean {
  const compile = (context?: AnyNode[]) => cssSelect().compile(selector, { adapter }, context);
  if (scope && isElement(scope) && /:scope|(^|,)\s*[>+~]/.test(selector)) return compile([scope]);
  return cached(compiled, selector, () => compile());
}

/** In document order. With `nested` off, what lies in a match is not looked at. */
export function selectAll(root: Parent, selector: string, { nested = true } = {}): Element[] {
  const matches = matcher(selector, root);
  const found: Element[] = [];
  walk(root, (element) => {
    if (!matches(element)) return true;
    found.push(element);
    return nested;
  });
  return found;
}

export const markupOf = (element: Element): string => printable(serialize(element)).trim();

/** An attribute's value, made absolute where it is a URL. */
export function attributeOf(element: Element, name: string, resolve: Resolve): string | undefined {
  const value = attributeIn(element, name.toLowerCase());
  if (value === undefined) return undefined;
  return (URL_ATTRIBUTE.test(name) && value.trim() && resolve(value)?.href) || printable(value).trim();
}
