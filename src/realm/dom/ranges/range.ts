// https://dom.spec.whatwg.org/#ranges
import { CHARACTER_WIDTH, LINE_HEIGHT } from '../../css/geometry/extent.ts';
import { makeRect, makeRectList } from '../../css/geometry/rect.ts';
import { bind, create, own } from '../../idl/binding.ts';
import { fail } from '../../idl/exception.ts';
import { define, instantiate, numbered } from '../../idl/interface.ts';
import { dictionary } from '../../idl/plain.ts';
import { contextIn, parseFragment } from '../markup/parse.ts';
import { firstDocument } from '../tree/first-document.ts';
import { insertNode, replaceChildren } from '../tree/mutate.ts';
import { DOCTYPE, type DomNode, isCharacterData } from '../tree/nodes.ts';
import { checkOffset } from '../tree/text.ts';
import { descendants, indexOf, lengthOf, rootOf } from '../tree/walk.ts';
import { nodeArgument, wrap } from '../wrap.ts';
import { commonAncestor, comparePoints, copyContents, insertAtStart, type Range, textOf } from './contents.ts';
import { keepLive, type Point } from './live.ts';

const self = own<Range>;

export function makeRange(node: DomNode, offset = 0): Range {
  const [start, end] = [
    { node, offset },
    { node, offset },
  ];
  return { start, end, points: [start, end] };
}

export function wrapRange(range: Range): object {
  range.object ??= instantiate('Range', range);
  return range.object;
}

export function pointAt(value: unknown, offset: number): Point {
  const node = nodeArgument(value);
  if (node.type === DOCTYPE) fail('InvalidNodeTypeError', 'A range cannot be in a doctype.');
  checkOffset(offset >>> 0, lengthOf(node));
  return { node, offset: offset >>> 0 };
}

function beside(value: unknown, step: 0 | 1): Point {
  const node = nodeArgument(value);
  return { node: node.parent ?? fail('InvalidNodeTypeError', 'The node has no parent.'), offset: indexOf(node) + step };
}

const sharesRoot = (range: Range, node: DomNode) => rootOf(node) === rootOf(range.start.node);

export function setEdge(range: Range, edge: 'start' | 'end', point: Point): void {
  const other = range[edge === 'start' ? 'end' : 'start'];
  if (!sharesRoot(range, point.node) || comparePoints(point, other) * (edge === 'start' ? 1 : -1) > 0)
    Object.assign(other, point);
  Object.assign(range[edge], point);
  keepLive(range);
}

function select(range: Range, start: Point, end: Point): void {
  Object.assign(range.start, start);
  Object.assign(range.end, end);
  keepLive(range);
}

const placeOf = ({ start, end }: Range, point: Point) =>
  comparePoints(point, start) < 0 ? -1 : comparePoints(point, end) > 0 ? 1 : 0;
const boundsOf = (range: Range) => makeRect(textOf(range).length * CHARACTER_WIDTH, LINE_HEIGHT);

export const isCollapsed = ({ start, end }: Range): boolean => start.node === end.node && start.offset === end.offset;

define('AbstractRange', () => ({
  members: {
    get startContainer() {
      return wrap(self(this).start.node);
    },
    get startOffset() {
      return self(this).start.offset;
    },
    get endContainer() {
      return wrap(self(this).end.node);
    },
    get endOffset() {
      return self(this).end.offset;
    },
    get collapsed() {
      return isCollapsed(self(this));
    },
  },
}));

define('StaticRange', () => ({
  parent: 'AbstractRange',
  construct([init], prototype) {
    const point = (edge: string) => ({
      node: nodeArgument(dictionary(init)[`${edge}Container`]),
      offset: dictionary(init)[`${edge}Offset`],
    });
    return bind(create(prototype), { start: point('start'), end: point('end') });
  },
}));

define('Range', () => ({
  parent: 'AbstractRange',
  constants: numbered('START_TO_START START_TO_END END_TO_END END_TO_START'),
  construct(_, prototype) {
    const range = makeRange(firstDocument);
    range.object = bind(create(prototype), range);
    return range.object;
  },
  members: {
    get commonAncestorContainer() {
      return wrap(commonAncestor(self(this).start.node, self(this).end.node));
    },
    setStart(node: unknown, offset: number) {
      setEdge(self(this), 'start', pointAt(node, offset));
    },
    setEnd(node: unknown, offset: number) {
      setEdge(self(this), 'end', pointAt(node, offset));
    },
    setStartBefore(node: unknown) {
      setEdge(self(this), 'start', beside(node, 0));
    },
    setStartAfter(node: unknown) {
      setEdge(self(this), 'start', beside(node, 1));
    },
    setEndBefore(node: unknown) {
      setEdge(self(this), 'end', beside(node, 0));
    },
    setEndAfter(node: unknown) {
      setEdge(self(this), 'end', beside(node, 1));
    },
    selectNode(node: unknown) {
      select(self(this), beside(node, 0), beside(node, 1));
    },
    selectNodeContents(node: unknown) {
      select(self(this), pointAt(node, 0), pointAt(node, lengthOf(nodeArgument(node))));
    },
    collapse(toStart?: unknown) {
      const point = self(this)[toStart ? 'start' : 'end'];
      select(self(this), point, point);
    },
    compareBoundaryPoints(how: number, other: unknown) {
      if (!sharesRoot(self(this), self(other).start.node))
        fail('WrongDocumentError', 'The ranges are in different trees.');
      return Math.sign(
        comparePoints(self(this)[how === 1 || how === 2 ? 'end' : 'start'], self(other)[how >= 2 ? 'end' : 'start']),
      );
    },
    comparePoint(node: unknown, offset: number) {
      if (!sharesRoot(self(this), nodeArgument(node))) fail('WrongDocumentError', 'The point is in another tree.');
      return placeOf(self(this), pointAt(node, offset));
    },
    isPointInRange(node: unknown, offset: number) {
      return sharesRoot(self(this), nodeArgument(node)) && placeOf(self(this), pointAt(node, offset)) === 0;
    },
    intersectsNode(node: unknown) {
      const range = self(this);
      if (!sharesRoot(range, nodeArgument(node))) return false;
      return (
        nodeArgument(node).parent === null ||
        (comparePoints(beside(node, 0), range.end) < 0 && comparePoints(beside(node, 1), range.start) > 0)
      );
    },
    cloneContents() {
      return wrap(copyContents(self(this), false));
    },
    extractContents() {
      return wrap(copyContents(self(this), true));
    },
    deleteContents() {
      copyContents(self(this), true);
    },
    insertNode(node: unknown) {
      insertAtStart(self(this), nodeArgument(node));
    },
    surroundContents(value: unknown) {
      const [range, parent] = [self(this), nodeArgument(value)];
      const holderOf = ({ node }: Point) => (isCharacterData(node) ? node.parent : node);
      if (holderOf(range.start) !== holderOf(range.end))
        fail('InvalidStateError', 'The range holds only part of an element.');
      const contents = copyContents(range, true);
      replaceChildren(parent, null);
      insertAtStart(range, parent);
      insertNode(parent, contents);
      select(range, beside(value, 0), beside(value, 1));
    },
    cloneRange() {
      const copy = makeRange(self(this).start.node);
      select(copy, self(this).start, self(this).end);
      return wrapRange(copy);
    },
    createContextualFragment(markup: unknown) {
      const { node } = self(this).start;
      const fragment = parseFragment(`${markup}`, contextIn((isCharacterData(node) && node.parent) || node));
      for (const script of descendants(fragment, ({ localName }) => localName === 'script'))
        script.alreadyStarted = false;
      return wrap(fragment);
    },
    getBoundingClientRect() {
      return boundsOf(self(this));
    },
    getClientRects() {
      return makeRectList([boundsOf(self(this))]);
    },
    detach() {},
    toString() {
      return textOf(self(this));
    },
  },
}));
