// What tree walkers and node iterators share. https://dom.spec.whatwg.org/#traversal
import { apply, own } from '../../idl/binding.ts';
import { define } from '../../idl/interface.ts';
import { exposeFields } from '../../idl/plain.ts';
import type { DomNode } from '../tree/nodes.ts';
import { nodeArgument, wrap } from '../wrap.ts';

export const ACCEPT = 1;
export const REJECT = 2;
export const SKIP = 3;

export interface Traversal {
  root: DomNode;
  whatToShow: number;
  filter: unknown;
  current: DomNode;
  /** Of an iterator: whether it stands before `current`. */
  isBefore: boolean;
}

export function judge({ whatToShow, filter }: Traversal, node: DomNode): number {
  if ((whatToShow & (1 << (node.type - 1))) === 0) return SKIP;
  if (filter === null) return ACCEPT;
  return Number(
    typeof filter === 'function'
      ? apply(filter, undefined, [wrap(node)])
      : (filter as { acceptNode(node: unknown): number }).acceptNode(wrap(node)),
  );
}

export function moveTo(walker: Traversal, node: DomNode): object | null {
  walker.current = node;
  return wrap(node);
}

export const shared = {
  get root() {
    return wrap(own<Traversal>(this).root);
  },
};
export const exposeSettings = (prototype: object) => exposeFields(prototype, ['whatToShow', 'filter']);

export function begin(value: unknown, whatToShow = -1, filter: unknown = null): Traversal {
  const root = nodeArgument(value);
  return { root, whatToShow: whatToShow >>> 0, filter, current: root, isBefore: true };
}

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
