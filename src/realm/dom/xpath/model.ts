// The tree as XPath sees it. https://www.w3.org/TR/xpath-10/#data-model
import { attributeLocalName } from '../tree/names.ts';
import {
  ATTRIBUTE,
  type Attribute,
  type DomElement,
  type DomInstruction,
  type DomNode,
  INSTRUCTION,
  isElement,
  qualifiedName,
} from '../tree/nodes.ts';
import { indexOf, textContent, treeOrder } from '../tree/walk.ts';

/** Queries look at many attributes and give back few, so this stands in for a `DomAttr`. One attribute may have several. */
export interface AttributeItem {
  type: typeof ATTRIBUTE;
  parent: DomElement | null;
  attribute: Attribute;
}

export type Item = DomNode | AttributeItem;

export const isAttribute = (item: Item): item is AttributeItem => item.type === ATTRIBUTE;

export const stringValue = (item: Item): string => (isAttribute(item) ? item.attribute.value : textContent(item));

export function nameOf(item: Item): string {
  if (isAttribute(item)) return item.attribute.name;
  if (isElement(item)) return qualifiedName(item);
  return item.type === INSTRUCTION ? (item as DomInstruction).target : '';
}

export function localNameOf(item: Item): string {
  if (isAttribute(item)) return attributeLocalName(item.attribute);
  return isElement(item) ? item.localName : nameOf(item);
}

export const namespaceOf = (item: Item): string =>
  (isAttribute(item) ? item.attribute.namespace : isElement(item) && item.namespace) || '';

/** An attribute's element, or the node itself. */
export const holderOf = (item: Item): DomNode | null => (isAttribute(item) ? item.parent : item);

/** An element comes before its attributes. */
const placeInHolder = (item: Item) => (isAttribute(item) ? (item.parent?.attributes.indexOf(item.attribute) ?? 0) : -1);

function documentOrder(first: Item, second: Item): number {
  const a = holderOf(first);
  const b = holderOf(second);
  if (a === b || a === null || b === null) return placeInHolder(first) - placeInHolder(second);
  // Sorting mostly compares near neighbours, which need no look at their ancestors.
  if (b.next === a || a.parent === b) return 1;
  return a.parent === b.parent ? indexOf(a) - indexOf(b) : treeOrder(a, b);
}

/** Each item once, in document order. Stretches that are in order already, or in reverse, take one pass. */
export function toNodeSet(items: Item[]): Item[] {
  if (items.length < 2) return items;
  const distinct = new Map<object, Item>();
  for (const item of items) distinct.set(isAttribute(item) ? item.attribute : item, item);
  return [...distinct.values()].sort(documentOrder);
}
