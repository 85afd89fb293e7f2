// Attr, NamedNodeMap and Element's attribute methods.
import { own } from '../../idl/binding.ts';
import { fail } from '../../idl/exception.ts';
import { define } from '../../idl/interface.ts';
import { List, listMembers, liveList } from '../../idl/list.ts';
import { attrNode, DomAttr, ownerOf, setAttrValue } from '../tree/attr.ts';
import {
  appendAttribute,
  changeAttribute,
  dropAttribute,
  findAttribute,
  findAttributeNS,
  getAttribute,
  replaceAttribute,
  setAttribute,
  setFlag,
} from '../tree/attributes.ts';
import {
  asciiLower,
  attributeLocalName,
  attributePrefix,
  namespaceArgument,
  splitName,
  validAttributeName,
} from '../tree/names.ts';
import { type Attribute, attachment, type DomElement, isInHtml } from '../tree/nodes.ts';
import { nodeOf, wrap } from '../wrap.ts';

const self = own<DomElement>;
const attr = own<DomAttr>;

const nameFor = (element: DomElement, name: unknown) => (isInHtml(element) ? asciiLower(`${name}`) : `${name}`);
const byName = (element: DomElement, name: unknown) => findAttribute(element, nameFor(element, name));
const byNamespace = (element: DomElement, namespace: unknown, name: unknown) =>
  findAttributeNS(element, namespaceArgument(namespace), `${name}`);
const exposed = (element: DomElement, attribute: Attribute | undefined) => wrap(attrNode(element, attribute));

function attrArgument(value: unknown): DomAttr {
  const node = nodeOf(value);
  if (node instanceof DomAttr) return node;
  throw new TypeError("The parameter is not of type 'Attr'.");
}

function setNode(element: DomElement, value: unknown): object | null {
  const node = attrArgument(value);
  const { attribute } = node;
  if ((ownerOf(node) ?? element) !== element) fail('InUseAttributeError', 'The attribute belongs to another element.');
  const old = byNamespace(element, attribute.namespace, attributeLocalName(attribute));
  node.lastOwner = element;
  if (!old) appendAttribute(element, attribute);
  else if (old !== attribute) replaceAttribute(element, old, attribute);
  return exposed(element, old);
}

function removeExisting(element: DomElement, attribute: Attribute | undefined): object | null {
  if (!attribute || !element.attributes.includes(attribute))
    fail('NotFoundError', 'The element has no such attribute.');
  dropAttribute(element, attribute);
  return exposed(element, attribute);
}

class AttributeList extends List<Attribute> {
  readonly element: DomElement;

  constructor(element: DomElement) {
    super(
      () => element.attributes,
      (attribute) => exposed(element, attribute),
    );
    this.element = element;
    this.named = (name) => exposed(element, findAttribute(element, name)) ?? undefined;
  }
}

const attributeMap = attachment((element) => liveList('NamedNodeMap', new AttributeList(element)));
const owner = (map: object) => own<AttributeList>(map).element;

define('NamedNodeMap', () => ({
  mixins: [listMembers()],
  members: {
    getNamedItem(name: unknown) {
      return exposed(owner(this), byName(owner(this), name));
    },
    getNamedItemNS(namespace: unknown, name: unknown) {
      return exposed(owner(this), byNamespace(owner(this), namespace, name));
    },
    setNamedItem(node: unknown) {
      return setNode(owner(this), node);
    },
    setNamedItemNS(node: unknown) {
      return setNode(owner(this), node);
    },
    removeNamedItem(name: unknown) {
      return removeExisting(owner(this), byName(owner(this), name));
    },
    removeNamedItemNS(namespace: unknown, name: unknown) {
      return removeExisting(owner(this), byNamespace(owner(this), namespace, name));
    },
  },
}));

define('Attr', () => ({
  parent: 'Node',
  members: {
    get name() {
      return attr(this).attribute.name;
    },
    get localName() {
      return attributeLocalName(attr(this).attribute);
    },
    get prefix() {
      return attributePrefix(attr(this).attribute);
    },
    get namespaceURI() {
      return attr(this).attribute.namespace || null;
    },
    get value() {
      return attr(this).attribute.value;
    },
    set value(value: unknown) {
      setAttrValue(attr(this), `${value}`);
    },
    get ownerElement() {
      return wrap(ownerOf(attr(this)));
    },
    get specified() {
      return true;
    },
  },
}));

export const attributeMembers = {
  __proto__: null,
  get attributes() {
    return attributeMap(self(this));
  },
  hasAttributes() {
    return self(this).attributes.length > 0;
  },
  getAttributeNames() {
    return self(this).attributes.map(({ name }) => name);
  },
  getAttribute(name: unknown) {
    const element = self(this);
    return getAttribute(element, nameFor(element, name));
  },
  setAttribute(name: unknown, value: unknown) {
    const element = self(this);
    setAttribute(element, validAttributeName(nameFor(element, name)), `${value}`);
  },
  hasAttribute(name: unknown) {
    return byName(self(this), name) !== undefined;
  },
  removeAttribute(name: unknown) {
    dropAttribute(self(this), byName(self(this), name));
  },
  toggleAttribute(value: unknown, force?: unknown) {
    const element = self(this);
    const name = validAttributeName(nameFor(element, value));
    const had = getAttribute(element, name) !== null;
    const wanted = force === undefined ? !had : !!force;
    if (wanted !== had) setFlag(element, name, wanted);
    return wanted;
  },
  getAttributeNS(namespace: unknown, name: unknown) {
    return byNamespace(self(this), namespace, name)?.value ?? null;
  },
  setAttributeNS(uri: unknown, name: unknown, value: unknown) {
    const element = self(this);
    const namespace = namespaceArgument(uri);
    const old = findAttributeNS(element, namespace, splitName(namespace, `${name}`, validAttributeName).localName);
    if (old) changeAttribute(element, old, `${value}`);
    else appendAttribute(element, { name: `${name}`, value: `${value}`, namespace: namespace ?? undefined });
  },
  hasAttributeNS(namespace: unknown, name: unknown) {
    return byNamespace(self(this), namespace, name) !== undefined;
  },
  removeAttributeNS(namespace: unknown, name: unknown) {
    dropAttribute(self(this), byNamespace(self(this), namespace, name));
  },
  getAttributeNode(name: unknown) {
    return exposed(self(this), byName(self(this), name));
  },
  getAttributeNodeNS(namespace: unknown, name: unknown) {
    return exposed(self(this), byNamespace(self(this), namespace, name));
  },
  setAttributeNode(node: unknown) {
    return setNode(self(this), node);
  },
  setAttributeNodeNS(node: unknown) {
    return setNode(self(this), node);
  },
  removeAttributeNode(node: unknown) {
    return removeExisting(self(this), attrArgument(node).attribute);
  },
};
