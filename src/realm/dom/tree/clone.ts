// https://dom.spec.whatwg.org/#concept-node-clone and #concept-node-equals
import { runReactions, tryUpgrade } from '../custom/reactions.ts';
import { DomAttr } from './attr.ts';
import { findAttributeNS } from './attributes.ts';
import { behaviourOf } from './behaviour.ts';
import { insertNode, link } from './mutate.ts';
import { attributeLocalName } from './names.ts';
import {
  ATTRIBUTE,
  type Attribute,
  DOCTYPE,
  DOCUMENT,
  type DomDoctype,
  DomDocument,
  type DomElement,
  type DomInstruction,
  type DomNode,
  type DomText,
  ELEMENT,
  FRAGMENT,
  INSTRUCTION,
  isElement,
  isTag,
  newDoctype,
  newElement,
  newFragment,
  newInstruction,
  newText,
} from './nodes.ts';
import { attachShadow, templateContent } from './shadow.ts';
import { following } from './walk.ts';

const copyAttribute = ({ name, value, namespace }: Attribute): Attribute =>
  namespace ? { name, value, namespace } : { name, value };

function copyElement(element: DomElement, document: DomDocument): DomElement {
  const copy = newElement(document, element.localName, element.namespace, element.attributes.map(copyAttribute));
  copy.prefix = element.prefix;
  copy.alreadyStarted = element.alreadyStarted;
  behaviourOf(element)?.cloned?.(copy, element);
  tryUpgrade(copy, element.custom?.definition.name);
  return copy;
}

function copyOne(node: DomNode, document: DomDocument): DomNode {
  switch (node.type) {
    case ELEMENT:
      return copyElement(node as DomElement, document);
    case FRAGMENT:
      return newFragment(document);
    case ATTRIBUTE:
      return new DomAttr(document, copyAttribute((node as DomAttr).attribute));
    case INSTRUCTION:
      return newInstruction(document, (node as DomInstruction).target, (node as DomText).data);
    case DOCTYPE: {
      const { name, publicId, systemId } = node as DomDoctype;
      return newDoctype(document, name, publicId, systemId);
    }
    case DOCUMENT: {
      const copy = new DomDocument(node.document.contentType, node.document.url);
      copy.quirks = node.document.quirks;
      return copy;
    }
    default:
      return newText(document, (node as DomText).data, node.type);
  }
}

export function cloneNode(root: DomNode, deep: boolean, document = root.document): DomNode {
  const rootCopy = copyOne(root, document);
  // Originals and their copies, in turn, whose children are still to be copied.
  const waiting: DomNode[] = [];
  const copyInnerTrees = (node: DomNode, copy: DomNode) => {
    if (!isElement(node)) return;
    if (node.shadow?.options?.clonable)
      waiting.push(node.shadow, attachShadow(copy as DomElement, { ...node.shadow.options }));
    if (deep && isTag(node, 'template')) waiting.push(templateContent(node), templateContent(copy as DomElement));
  };
  copyInnerTrees(root, rootCopy);
  if (deep) waiting.push(root, rootCopy);
  while (waiting.length > 0) {
    let parent = waiting.pop() as DomNode;
    const source = waiting.pop() as DomNode;
    let node = source.first;
    while (node !== null) {
      const copy = copyOne(node, parent.document);
      if (parent.connected) insertNode(parent, copy);
      else link(parent, copy, null);
      copyInnerTrees(node, copy);
      if (node.first !== null) {
        parent = copy;
        node = node.first;
        continue;
      }
      while (node.next === null && node.parent !== source) {
        node = node.parent as DomNode;
        parent = parent.parent as DomNode;
      }
      node = node.next;
    }
  }
  runReactions();
  return rootCopy;
}

const COMPARED = ['type', 'localName', 'namespace', 'prefix', 'data', 'target', 'name', 'publicId', 'systemId'];

function isAlike(a: DomNode, b: DomNode): boolean {
  if (COMPARED.some((key) => a[key as keyof DomNode] !== b[key as keyof DomNode])) return false;
  if (a instanceof DomAttr) {
    const { name, value } = (b as DomAttr).attribute;
    return a.attribute.name === name && a.attribute.value === value;
  }
  if (!isElement(a) || !isElement(b)) return true;
  const isInB = (each: Attribute) =>
    findAttributeNS(b, each.namespace || null, attributeLocalName(each))?.value === each.value;
  return a.attributes.length === b.attributes.length && a.attributes.every(isInB);
}

export function isEqual(rootA: DomNode, rootB: DomNode): boolean {
  let a: DomNode | null = rootA;
  let b: DomNode | null = rootB;
  for (; a !== null && b !== null; a = following(a, rootA), b = following(b, rootB)) {
    if (!isAlike(a, b) || !a.first !== !b.first || (a !== rootA && !a.next !== !b.next)) return false;
  }
  return a === b;
}
