// https://w3c.github.io/selection-api/
import { own } from '../../idl/binding.ts';
import { fail } from '../../idl/exception.ts';
import { define, inertMethods, instantiate } from '../../idl/interface.ts';
import { attachment, type DomDocument } from '../tree/nodes.ts';
import { lengthOf, rootOf } from '../tree/walk.ts';
import { nodeArgument, wrap } from '../wrap.ts';
import { comparePoints, copyContents, type Range, textOf } from './contents.ts';
import type { Point } from './live.ts';
import { isCollapsed, makeRange, pointAt, setEdge, wrapRange } from './range.ts';

interface Selection {
  range: Range | null;
  isBackwards?: boolean;
}

const self = own<Selection>;

function select(selection: Selection, from: Point, to = from): void {
  selection.isBackwards = comparePoints(from, to) > 0;
  const [start, end] = selection.isBackwards ? [to, from] : [from, to];
  selection.range = makeRange(start.node, start.offset);
  setEdge(selection.range, 'end', end);
}

const rangeIn = (selection: object) => self(selection).range ?? fail('InvalidStateError', 'Nothing is selected.');

const anchorOf = ({ range, isBackwards }: Selection) => range?.[isBackwards ? 'end' : 'start'];
const focusOf = ({ range, isBackwards }: Selection) => range?.[isBackwards ? 'start' : 'end'];

function clear(this: object): void {
  self(this).range = null;
}

function collapse(this: object, node: unknown, offset = 0): void {
  if (node === null) self(this).range = null;
  else select(self(this), pointAt(node, offset));
}

define('Selection', () => ({
  finish: (prototype) => inertMethods(prototype, 'modify'),
  members: {
    get anchorNode() {
      return wrap(anchorOf(self(this))?.node ?? null);
    },
    get anchorOffset() {
      return anchorOf(self(this))?.offset ?? 0;
    },
    get focusNode() {
      return wrap(focusOf(self(this))?.node ?? null);
    },
    get focusOffset() {
      return focusOf(self(this))?.offset ?? 0;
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
      if (!self(this).range) Object.assign(self(this), { range: own<Range>(range), isBackwards: false });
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
      select(self(this), anchorOf(self(this)) ?? rangeIn(this).start, pointAt(node, offset));
    },
    setBaseAndExtent(from: unknown, fromOffset: number, to: unknown, toOffset: number) {
      select(self(this), pointAt(from, fromOffset), pointAt(to, toOffset));
    },
    selectAllChildren(node: unknown) {
      select(self(this), pointAt(node, 0), pointAt(node, lengthOf(nodeArgument(node))));
    },
    containsNode(node: unknown, partly?: unknown) {
      const { range } = self(this);
      if (!range || rootOf(nodeArgument(node)) !== rootOf(range.start.node)) return false;
      const ends = [pointAt(node, 0), pointAt(node, lengthOf(nodeArgument(node)))];
      const [first, last] = (partly ? ends.reverse() : ends) as [Point, Point];
      return comparePoints(range.start, first) <= 0 && comparePoints(last, range.end) <= 0;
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
