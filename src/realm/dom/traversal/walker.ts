// https://dom.spec.whatwg.org/#interface-treewalker
import { own } from '../../idl/binding.ts';
import { define, instantiate } from '../../idl/interface.ts';
import type { DomNode } from '../tree/nodes.ts';
import { after, following } from '../tree/walk.ts';
import { nodeArgument, wrap } from '../wrap.ts';
import { ACCEPT, begin, exposeSettings, judge, moveTo, REJECT, SKIP, shared, type Traversal } from './filter.ts';

const self = own<Traversal>;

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

export const createTreeWalker = (root: unknown, whatToShow?: number, filter?: unknown): object =>
  instantiate('TreeWalker', begin(root, whatToShow, filter));
