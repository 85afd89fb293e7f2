// An attribute as a node. Few pages want one, so elements hold plain records and these are made on request.
import { changeAttribute } from './attributes.ts';
import { ATTRIBUTE, type Attribute, type DomDocument, type DomElement, DomNode } from './nodes.ts';

const nodes = new WeakMap<Attribute, DomAttr>();

export class DomAttr extends DomNode {
  readonly attribute: Attribute;
  lastOwner: DomElement | null = null;

  constructor(document: DomDocument, attribute: Attribute) {
    super(ATTRIBUTE, document);
    this.attribute = attribute;
    nodes.set(attribute, this);
  }
}

export function attrNode(element: DomElement, attribute: Attribute | undefined): DomAttr | null {
  if (!attribute) return null;
  const node = nodes.get(attribute) ?? new DomAttr(element.document, attribute);
  node.lastOwner = element;
  node.document = element.document;
  return node;
}

export const ownerOf = ({ lastOwner, attribute }: DomAttr): DomElement | null =>
  lastOwner?.attributes.includes(attribute) ? lastOwner : null;

export function setAttrValue(node: DomAttr, value: string): void {
  const owner = ownerOf(node);
  if (owner) changeAttribute(owner, node.attribute, value);
  else node.attribute.value = value;
}
