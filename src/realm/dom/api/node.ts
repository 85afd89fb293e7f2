import { own } from '../../idl/binding.ts';
import { fail } from '../../idl/exception.ts';
import { define } from '../../idl/interface.ts';
import { List, liveList } from '../../idl/list.ts';
import { dictionary } from '../../idl/plain.ts';
import { type DomAttr, setAttrValue } from '../tree/attr.ts';
import '../observers/api.ts';
import { baseUrl } from '../tree/base-url.ts';
import { cloneNode, isEqual } from '../tree/clone.ts';
import { removeNode, replaceNode, replaceWithText } from '../tree/mutate.ts';
import { asciiUpper, namespaceArgument } from '../tree/names.ts';
import {
  ATTRIBUTE,
  attachment,
  DOCTYPE,
  DOCUMENT,
  type DomDoctype,
  type DomElement,
  type DomInstruction,
  DomNode,
  ELEMENT,
  FRAGMENT,
  hostOf,
  INSTRUCTION,
  isCharacterData,
  isInHtml,
  qualifiedName,
} from '../tree/nodes.ts';
import { comparePosition, lookupNamespace, lookupPrefix } from '../tree/position.ts';
import { normalize, setData } from '../tree/text.ts';
import { checkInsertion, insertChecked } from '../tree/validity.ts';
import {
  childAt,
  childrenOf,
  contains,
  countChildren,
  indexOf,
  parentElement,
  rootOf,
  textContent,
} from '../tree/walk.ts';
import { nodeArgument, nodeOf, wrap } from '../wrap.ts';

const self = own<DomNode>;

const FIXED_NAMES: Record<number, string> = {
  3: '#text',
  4: '#cdata-section',
  8: '#comment',
  9: '#document',
  11: '#document-fragment',
};
const upperNames = new Map<string, string>();

export function tagName(element: DomElement): string {
  const name = qualifiedName(element);
  if (!isInHtml(element)) return name;
  let upper = upperNames.get(name);
  if (upper === undefined) {
    upper = asciiUpper(name);
    upperNames.set(name, upper);
  }
  return upper;
}

export function nodeName(node: DomNode): string {
  if (node.type === ELEMENT) return tagName(node as DomElement);
  if (node.type === ATTRIBUTE) return (node as DomAttr).attribute.name;
  if (node.type === INSTRUCTION) return (node as DomInstruction).target;
  return FIXED_NAMES[node.type] ?? (node as DomDoctype).name;
}

const nodeValue = (node: DomNode): string | null =>
  isCharacterData(node) ? node.data : node.type === ATTRIBUTE ? (node as DomAttr).attribute.value : null;

function setNodeValue(node: DomNode, value: string): void {
  if (isCharacterData(node)) setData(node, value);
  else if (node.type === ATTRIBUTE) setAttrValue(node as DomAttr, value);
}

/** Never lists a long list's children again to answer for one of them. */
class ChildList extends List<DomNode> {
  readonly parent: DomNode;

  constructor(parent: DomNode) {
    super(() => childrenOf(parent), wrap);
    this.parent = parent;
  }

  override count(): number {
    return countChildren(this.parent);
  }

  override indexOf(node: unknown): number {
    return node instanceof DomNode && node.parent === this.parent ? indexOf(node) : -1;
  }

  override at(index: number): unknown {
    return wrap(childAt(this.parent, index) ?? null) ?? undefined;
  }
}

const childNodes = attachment((node: DomNode) => liveList('NodeList', new ChildList(node)));

define('Node', () => ({
  parent: 'EventTarget',
  constants: {
    ELEMENT_NODE: 1,
    ATTRIBUTE_NODE: 2,
    TEXT_NODE: 3,
    CDATA_SECTION_NODE: 4,
    ENTITY_REFERENCE_NODE: 5,
    ENTITY_NODE: 6,
    PROCESSING_INSTRUCTION_NODE: 7,
    COMMENT_NODE: 8,
    DOCUMENT_NODE: 9,
    DOCUMENT_TYPE_NODE: 10,
    DOCUMENT_FRAGMENT_NODE: 11,
    NOTATION_NODE: 12,
    DOCUMENT_POSITION_DISCONNECTED: 1,
    DOCUMENT_POSITION_PRECEDING: 2,
    DOCUMENT_POSITION_FOLLOWING: 4,
    DOCUMENT_POSITION_CONTAINS: 8,
    DOCUMENT_POSITION_CONTAINED_BY: 16,
    DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC: 32,
  },
  members: {
    get nodeType() {
      return self(this).type;
    },
    get nodeName() {
      return nodeName(self(this));
    },
    get baseURI() {
      return baseUrl(self(this).document);
    },
    get isConnected() {
      return self(this).connected;
    },
    get ownerDocument() {
      const node = self(this);
      return node.type === DOCUMENT ? null : wrap(node.document);
    },
    get parentNode() {
      return wrap(self(this).parent);
    },
    get parentElement() {
      return wrap(parentElement(self(this)));
    },
    get childNodes() {
      return childNodes(self(this));
    },
    get firstChild() {
      return wrap(self(this).first);
    },
    get lastChild() {
      return wrap(self(this).last);
    },
    get previousSibling() {
      return wrap(self(this).previous);
    },
    get nextSibling() {
      return wrap(self(this).next);
    },
    get nodeValue() {
      return nodeValue(self(this));
    },
    set nodeValue(value: unknown) {
      setNodeValue(self(this), `${value ?? ''}`);
    },
    get textContent() {
      const node = self(this);
      return node.type === DOCUMENT || node.type === DOCTYPE ? null : (nodeValue(node) ?? textContent(node));
    },
    set textContent(value: unknown) {
      const node = self(this);
      (node.type === ELEMENT || node.type === FRAGMENT ? replaceWithText : setNodeValue)(node, `${value ?? ''}`);
    },
    hasChildNodes() {
      return self(this).first !== null;
    },
    getRootNode(options?: unknown) {
      let root = rootOf(self(this));
      for (let host = hostOf(root); host && dictionary(options).composed; host = hostOf(root)) root = rootOf(host);
      return wrap(root);
    },
    normalize() {
      normalize(self(this));
    },
    cloneNode(deep?: unknown) {
      if (hostOf(self(this))) fail('NotSupportedError', 'A shadow root cannot be cloned.');
      return wrap(cloneNode(self(this), !!deep));
    },
    isEqualNode(other: unknown) {
      return other != null && isEqual(self(this), nodeArgument(other));
    },
    isSameNode(other: unknown) {
      return self(this) === nodeOf(other);
    },
    compareDocumentPosition(other: unknown) {
      return comparePosition(self(this), nodeArgument(other));
    },
    contains(other: unknown) {
      return other != null && contains(self(this), nodeArgument(other));
    },
    lookupNamespaceURI(prefix: unknown) {
      return lookupNamespace(self(this), namespaceArgument(prefix));
    },
    isDefaultNamespace(namespace: unknown) {
      return lookupNamespace(self(this), null) === namespaceArgument(namespace);
    },
    lookupPrefix(namespace: unknown) {
      return lookupPrefix(self(this), namespace);
    },
    appendChild(node: unknown) {
      insertChecked(self(this), nodeArgument(node), null);
      return node;
    },
    insertBefore(node: unknown, child: unknown) {
      insertChecked(self(this), nodeArgument(node), child == null ? null : nodeArgument(child));
      return node;
    },
    replaceChild(node: unknown, child: unknown) {
      checkInsertion(self(this), nodeArgument(node), nodeArgument(child), true);
      replaceNode(self(this), nodeArgument(child), nodeArgument(node));
      return child;
    },
    removeChild(child: unknown) {
      const node = nodeArgument(child);
      if (node.parent !== self(this)) fail('NotFoundError', 'The node to be removed is not a child of this node.');
      removeNode(node);
      return child;
    },
  },
}));
