// https://w3c.github.io/selection-api/. A selection here always runs forwards.
import { own } from '../../idl/binding.ts';
import { fail } from '../../idl/exception.ts';
import { define, inertMethods, instantiate } from '../../idl/interface.ts';
import { attachment, type DomDocument } from '../tree/nodes.ts';
import { lengthOf } from '../tree/walk.ts';
import { nodeArgument, wrap } from '../wrap.ts';
import { comparePoints, copyContents, type Range, textOf } from './contents.ts';
import type { Point } from './live.ts';
import { isCollapsed, makeRange, pointAt, setEdge, wrapRange } from './range.ts';

interface Selection {
  range: Range | null;
}

const self = own<Selection>;

function select(selection: Selection, from: Point, to = from): void {
  const [start, end] = comparePoints(from, to) <= 0 ? [from, to] : [to, from];
  selection.range = makeRange(start.node, start.offset);
  setEdge(selection.range, 'end', end);
}

const rangeIn = (selection: object) => self(selection).range ?? fail('InvalidStateError', 'Nothing is selected.');

function clear(this: object): void {
  self(this).range = null;
}

function collapse(this: object, node: unknown, offset = 0): void {
  if (node === null) self(this).range = null;
  else select(self(this), pointAt(node, offset));
}

define('Selection', () => ({
  finish: (prototype) => inertMethods(prototype, 'modify containsNode'),
  members: {
    get anchorNode() {
      return wrap(self(this).range?.start.node ?? null);
    },
    get anchorOffset() {
      return self(this).range?.start.offset ?? 0;
    },
    get focusNode() {
      return wrap(self(this).range?.end.node ?? null);
    },
    get focusOffset() {
      return self(this).range?.end.offset ?? 0;
    },
    get isCollapsed() {
      return !self(this).range || isCollapsed(rangeIn(this));
    },
    get rangeCount() {
      return self(this).range ? 1 : 0;
    },
    get type() {
      return self(this).range ? (isCollapsed(rangeIn(this)) ? 'Caret' : 'Range') : 'None';
    },
    getRangeAt(index: number) {
      return wrapRange((!index && self(this).range) || fail('IndexSizeError', `${index} is not a valid index.`));
    },
    addRange(range: unknown) {
      self(this).range ??= own<Range>(range);
    },
    removeRange: clear,
    removeAllRanges: clear,
    empty: clear,
    collapse,
    setPosition: collapse,
    collapseToStart() {
      select(self(this), rangeIn(this).start);
    },
    collapseToEnd() {
      select(self(this), rangeIn(this).end);
    },
    extend(node: unknown, offset = 0) {
      select(self(this), rangeIn(this).start, pointAt(node, offset));
    },
    setBaseAndExtent(from: unknown, fromOffset: number, to: unknown, toOffset: number) {
      select(self(this), pointAt(from, fromOffset), pointAt(to, toOffset));
    },
    selectAllChildren(node: unknown) {
      select(self(this), pointAt(node, 0), pointAt(node, lengthOf(nodeArgument(node))));
    },
    deleteFromDocument() {
      if (self(this).range) copyContents(rangeIn(this), true);
    },
    toString() {
      return self(this).range ? textOf(rangeIn(this)) : '';
    },
  },
}));

export const selectionOf = attachment((_: DomDocument) => instantiate('Selection', { range: null }));
