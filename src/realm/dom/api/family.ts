// The ParentNode and ChildNode mixins.
import { selectAll, selectFirst } from '../../css/selectors/query.ts';
import { defineProperty, own } from '../../idl/binding.ts';
import { elementById } from '../tree/ids.ts';
import { liveChildren } from '../tree/live.ts';
import { insertNode, removeNode, replaceChildren, replaceNode } from '../tree/mutate.ts';
import { attachment, type DomFragment, type DomNode, newFragment, newText } from '../tree/nodes.ts';
import { assignedSlot } from '../tree/slots.ts';
import { checkInsertion, insertChecked } from '../tree/validity.ts';
import { elementBackFrom, elementFrom, rootOf } from '../tree/walk.ts';
import { nodeArgument, nodeOf, staticNodeList, wrap } from '../wrap.ts';
import { collection } from './collections.ts';

const self = own<DomNode>;

const elementChildren = attachment((node: DomNode) => liveChildren(node, () => true));

function intoOneNode(values: unknown[], { document }: DomNode): DomNode {
  const nodes = values.map((value) => nodeOf(value) ?? newText(document, `${value}`));
  if (nodes.length === 1) return nodes[0] as DomNode;
  const fragment = newFragment(document);
  for (const node of nodes) insertChecked(fragment, node, null);
  return fragment;
}

function siblingOutside(node: DomNode, side: 'previous' | 'next', values: unknown[]): DomNode | null {
  let sibling = node[side];
  while (sibling?.object && values.includes(sibling.object)) sibling = sibling[side];
  return sibling;
}

export const parentMembers = {
  __proto__: null,
  get children() {
    return collection(self(this), 'children', elementChildren);
  },
  get firstElementChild() {
    return wrap(elementFrom(self(this).first));
  },
  get lastElementChild() {
    return wrap(elementBackFrom(self(this).last));
  },
  get childElementCount() {
    return elementChildren(self(this))().length;
  },
  append(...values: unknown[]) {
    insertChecked(self(this), intoOneNode(values, self(this)), null);
  },
  prepend(...values: unknown[]) {
    insertChecked(self(this), intoOneNode(values, self(this)), self(this).first);
  },
  replaceChildren(...values: unknown[]) {
    const parent = self(this);
    const node = intoOneNode(values, parent);
    checkInsertion(parent, node, null);
    replaceChildren(parent, node);
  },
  moveBefore(node: unknown, child: unknown) {
    insertChecked(self(this), nodeArgument(node), child == null ? null : nodeArgument(child));
  },
  querySelector(selector: unknown) {
    return wrap(selectFirst(self(this), `${selector}`));
  },
  querySelectorAll(selector: unknown) {
    return staticNodeList(selectAll(self(this), `${selector}`));
  },
};

export const idMembers = {
  getElementById(id: unknown) {
    return wrap(elementById(self(this), `${id}`));
  },
};

export const childMembers = {
  remove() {
    removeNode(self(this));
  },
  before(...values: unknown[]) {
    const { parent } = self(this);
    const previous = siblingOutside(self(this), 'previous', values);
    if (parent) insertChecked(parent, intoOneNode(values, parent), previous ? previous.next : parent.first);
  },
  after(...values: unknown[]) {
    const { parent } = self(this);
    const next = siblingOutside(self(this), 'next', values);
    if (parent) insertChecked(parent, intoOneNode(values, parent), next);
  },
  replaceWith(...values: unknown[]) {
    const old = self(this);
    const { parent } = old;
    if (!parent) return;
    const next = siblingOutside(old, 'next', values);
    const node = intoOneNode(values, parent);
    const stayed = old.parent === parent;
    checkInsertion(parent, node, stayed ? old : next, stayed);
    if (stayed) replaceNode(parent, old, node);
    else insertNode(parent, node, next);
  },
};

export const siblingMembers = {
  get previousElementSibling() {
    return wrap(elementBackFrom(self(this).previous));
  },
  get nextElementSibling() {
    return wrap(elementFrom(self(this).next));
  },
  get assignedSlot() {
    const slot = assignedSlot(self(this));
    return slot && (rootOf(slot) as DomFragment).options?.mode === 'open' ? wrap(slot) : null;
  },
};

/** Handler attributes see the element's members as variables. Old pages have functions of their own by these names. */
export function hideFromHandlers(prototype: object): void {
  const value = {
    __proto__: null,
    after: true,
    append: true,
    before: true,
    prepend: true,
    remove: true,
    replaceChildren: true,
    replaceWith: true,
    slot: true,
    fullscreen: true,
  };
  defineProperty(prototype, Symbol.unscopables, { value, configurable: true });
}
