// Where a node stands: beside another, and among namespaces.
import { type DomAttr, ownerOf } from './attr.ts';
import { getAttribute } from './attributes.ts';
import { ATTRIBUTE, attachment, DOCUMENT, type DomElement, type DomNode, isElement, XML_NS } from './nodes.ts';
import { contains, elementFrom, lineage, rootOf, treeOrder } from './walk.ts';

let rootsRanked = 0;
/** An arbitrary but lasting order among separate trees. */
const rankOf = attachment((_: DomNode) => rootsRanked++);

const holderOf = (node: DomNode) => (node.type === ATTRIBUTE ? (ownerOf(node as DomAttr) ?? node) : node);

export function comparePosition(reference: DomNode, other: DomNode): number {
  if (reference === other) return 0;
  const [a, b] = [holderOf(reference), holderOf(other)];
  if (rootOf(a) !== rootOf(b)) return rankOf(rootOf(b)) < rankOf(rootOf(a)) ? 35 : 37;
  if (a === b && a !== reference && b !== other) {
    const place = (node: DomNode) => (a as DomElement).attributes.indexOf((node as DomAttr).attribute);
    return place(other) < place(reference) ? 34 : 36;
  }
  if (b === other && contains(b, a)) return 10;
  if (a === reference && contains(a, b)) return 20;
  return treeOrder(b, a) < 0 ? 2 : 4;
}

/** The element and its ancestors, nearest first, for looking namespaces up. */
const scopesOf = (node: DomNode) =>
  lineage((node.type === DOCUMENT && elementFrom(node.first)) || holderOf(node))
    .filter(isElement)
    .reverse();

export function lookupNamespace(node: DomNode, prefix: string | null): string | null {
  for (const element of scopesOf(node)) {
    if (prefix === 'xml') return XML_NS;
    if (element.namespace !== null && element.prefix === prefix) return element.namespace;
    const declared = getAttribute(element, prefix === null ? 'xmlns' : `xmlns:${prefix}`);
    if (declared !== null) return declared || null;
  }
  return null;
}

export function lookupPrefix(node: DomNode, namespace: unknown): string | null {
  for (const element of scopesOf(node)) {
    if (element.prefix !== null && element.namespace === namespace) return element.prefix;
    const declaration = element.attributes.find(({ name, value }) => name.startsWith('xmlns:') && value === namespace);
    if (declaration) return declaration.name.slice(6);
  }
  return null;
}
