// https://dom.spec.whatwg.org/#traversal
import { apply, own } from '../../idl/binding.ts';
import { define, instantiate } from '../../idl/interface.ts';
import { exposeFields } from '../../idl/plain.ts';
import { keepLive } from '../ranges/live.ts';
import type { DomNode } from '../tree/nodes.ts';
import { after, contains, following, preceding } from '../tree/walk.ts';
import { nodeArgument, wrap } from '../wrap.ts';

const ACCEPT = 1;
const REJECT = 2;
const SKIP = 3;

interface Traversal {
  root: DomNode;
  whatToShow: number;
  filter: unknown;
  current: DomNode;
  /** Of an iterator: whether it stands before `current`. */
  isBefore: boolean;
}

const self = own<Traversal>;

function judge({ whatToShow, filter }: Traversal, node: DomNode): number {
  if ((whatToShow & (1 << (node.type - 1))) === 0) return SKIP;
  if (filter === null) return ACCEPT;
  return Number(
    typeof filter === 'function'
      ? apply(filter, undefined, [wrap(node)])
      : (filter as { acceptNode(node: unknown): number }).acceptNode(wrap(node)),
  );
}

function moveTo(walker: Traversal, node: DomNode): object | null {
  walker.current = node;
  return wrap(node);
}

function toChild(walker: Traversal, end: 'first' | 'last', side: 'next' | 'previous'): object | null {
  let node = walker.current[end];
  while (node !== null) {
    const verdict = judge(walker, node);
    if (verdict === ACCEPT) return moveTo(walker, node);
    if (verdict === SKIP && node[end] !== null) {
      node = node[end];
      continue;
    }
    while (node[side] === null) {
      node = node.parent;
      if (node === null || node === walker.root || node === walker.current) return null;
    }
    node = node[side];
  }
  return null;
}

function toSibling(walker: Traversal, end: 'first' | 'last', side: 'next' | 'previous'): object | null {
  let node: DomNode | null = walker.current;
  while (node !== walker.root) {
    for (let sibling: DomNode | null = node[side]; sibling !== null; ) {
      node = sibling;
      const verdict = judge(walker, node);
      if (verdict === ACCEPT) return moveTo(walker, node);
      sibling = (verdict === REJECT ? null : node[end]) ?? node[side];
    }
    node = node.parent;
    if (node === null || node === walker.root || judge(walker, node) === ACCEPT) break;
  }
  return null;
}

function toPrevious(walker: Traversal): object | null {
  let node = walker.current;
  while (node !== walker.root) {
    while (node.previous !== null) {
      node = node.previous;
      let verdict = judge(walker, node);
      while (verdict !== REJECT && node.last !== null) {
        node = node.last;
        verdict = judge(walker, node);
      }
      if (verdict === ACCEPT) return moveTo(walker, node);
    }
    if (node === walker.root || node.parent === null) break;
    node = node.parent;
    if (judge(walker, node) === ACCEPT) return moveTo(walker, node);
  }
  return null;
}

const shared = {
  get root() {
    return wrap(self(this).root);
  },
};
const exposeSettings = (prototype: object) => exposeFields(prototype, ['whatToShow', 'filter']);

define('TreeWalker', () => ({
  mixins: [shared],
  finish: exposeSettings,
  members: {
    get currentNode() {
      return wrap(self(this).current);
    },
    set currentNode(node: unknown) {
      self(this).current = nodeArgument(node);
    },
    parentNode() {
      const walker = self(this);
      for (let node = walker.current; node !== walker.root && node.parent !== null; node = node.parent) {
        if (judge(walker, node.parent) === ACCEPT) return moveTo(walker, node.parent);
      }
      return null;
    },
    firstChild() {
      return toChild(self(this), 'first', 'next');
    },
    lastChild() {
      return toChild(self(this), 'last', 'previous');
    },
    nextSibling() {
      return toSibling(self(this), 'first', 'next');
    },
    previousSibling() {
      return toSibling(self(this), 'last', 'previous');
    },
    previousNode() {
      return toPrevious(self(this));
    },
    nextNode() {
      const walker = self(this);
      let node = following(walker.current, walker.root);
      while (node !== null) {
        const verdict = judge(walker, node);
        if (verdict === ACCEPT) return moveTo(walker, node);
        node = verdict === REJECT ? after(node, walker.root) : following(node, walker.root);
      }
      return null;
    },
  },
}));

function iterate(iterator: Traversal, backwards: boolean): object | null {
  const step = (node: DomNode) => (backwards ? preceding : following)(node, iterator.root);
  let node = iterator.isBefore === backwards ? step(iterator.current) : iterator.current;
  while (node !== null && judge(iterator, node) !== ACCEPT) node = step(node);
  if (node === null) return null;
  iterator.isBefore = backwards;
  return moveTo(iterator, node);
}

function stepAside(iterator: Traversal, removed: DomNode): void {
  if (!contains(removed, iterator.current) || contains(removed, iterator.root)) return;
  const next = iterator.isBefore ? after(removed, iterator.root) : null;
  iterator.isBefore = next !== null;
  iterator.current = next ?? (preceding(removed, null) as DomNode);
}

define('NodeIterator', () => ({
  mixins: [shared],
  finish: exposeSettings,
  members: {
    get referenceNode() {
      return wrap(self(this).current);
    },
    get pointerBeforeReferenceNode() {
      return self(this).isBefore;
    },
    nextNode() {
      return iterate(self(this), false);
    },
    previousNode() {
      return iterate(self(this), true);
    },
    detach() {},
  },
}));

define('NodeFilter', () => {
  const constants: Record<string, number> = {
    FILTER_ACCEPT: ACCEPT,
    FILTER_REJECT: REJECT,
    FILTER_SKIP: SKIP,
    SHOW_ALL: 0xffffffff,
  };
  'ELEMENT ATTRIBUTE TEXT CDATA_SECTION ENTITY_REFERENCE ENTITY PROCESSING_INSTRUCTION COMMENT DOCUMENT DOCUMENT_TYPE DOCUMENT_FRAGMENT NOTATION'
    .split(' ')
    .forEach((name, bit) => {
      constants[`SHOW_${name}`] = 1 << bit;
    });
  return { constants };
});

function begin(value: unknown, whatToShow = -1, filter: unknown = null): Traversal {
  const root = nodeArgument(value);
  return { root, whatToShow: whatToShow >>> 0, filter, current: root, isBefore: true };
}

export const traversalMembers = {
  createTreeWalker: (root: unknown, whatToShow?: number, filter?: unknown) =>
    instantiate('TreeWalker', begin(root, whatToShow, filter)),
  createNodeIterator(root: unknown, whatToShow?: number, filter?: unknown) {
    const iterator = begin(root, whatToShow, filter);
    keepLive({ points: [], beforeRemoval: (node) => stepAside(iterator, node) });
    return instantiate('NodeIterator', iterator);
  },
};
