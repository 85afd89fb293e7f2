// https://dom.spec.whatwg.org/#interface-nodeiterator
import { own } from '../../idl/binding.ts';
import { define, instantiate } from '../../idl/interface.ts';
import { keepLive } from '../ranges/live.ts';
import type { DomNode } from '../tree/nodes.ts';
import { after, contains, following, preceding } from '../tree/walk.ts';
import { wrap } from '../wrap.ts';
import { ACCEPT, begin, exposeSettings, judge, moveTo, shared, type Traversal } from './filter.ts';

const self = own<Traversal>;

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

export function createNodeIterator(root: unknown, whatToShow?: number, filter?: unknown): object {
  const iterator = begin(root, whatToShow, filter);
  keepLive({ points: [], beforeRemoval: (node) => stepAside(iterator, node) });
  return instantiate('NodeIterator', iterator);
}
