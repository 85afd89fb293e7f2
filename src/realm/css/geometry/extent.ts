// The room that content takes by its text and its `style` attributes alone. It is cheap, and kept until the content changes.
import { type DomElement, type DomNode, isElement, isText } from '../../dom/tree/nodes.ts';
import { isRun, type Run, runOf } from '../../dom/tree/runs.ts';
import { plainDisplay } from '../cascade/defaults.ts';
import { inlineDeclarations } from '../cascade/inline.ts';
import { VIEWPORT } from '../syntax/conditions.ts';
import { type Declarations, declaredValue } from '../syntax/declarations.ts';
import { pixelsOf, total } from './length.ts';

export const CHARACTER_WIDTH = 7;
export const LINE_HEIGHT = 18;
const ICON_WIDTH = 20;
const MAX_PIXELS = 2 ** 25;
const NOWHERE = -Infinity;

export interface Extent {
  height: number;
  /** Of its longest line. */
  width: number;
  /** How far down, and to the right, something with a size or an offset of its own reaches. */
  bottom: number;
  right: number;
  /** In all of its tree, and among its children. */
  elements: number;
  children: number;
  hasBlocks: boolean;
}

/**
 * What some siblings add to their parent's extent. That depends on how high the content before them is: `height` is
 * added to that, and `bottom` is counted from there.
 */
export interface Sum extends Extent {
  /** What the parent's height and bottom come to at least, whatever stands before. */
  leastHeight: number;
  leastBottom: number;
  /** The width of the text and of all else that stands in a line. */
  line: number;
}

export const isReplaced = ({ localName }: DomElement): boolean =>
  /^(?:img|canvas|svg|video|iframe|embed|object)$/.test(localName);
export const isControl = ({ localName }: DomElement): boolean =>
  /^(?:input|select|textarea|progress|meter)$/.test(localName);

export function widthOfText(data: string): number {
  const text = data.trim();
  const wide = /[\u2e80-\uffef]/.test(text) ? text.replace(/[^\u2e80-\uffef]+/g, '').length : 0;
  return (text.length + wide) * CHARACTER_WIDTH;
}

export const heightOfLines = (width: number, room: number = VIEWPORT.width): number =>
  Math.ceil(width / Math.max(room, CHARACTER_WIDTH)) * LINE_HEIGHT;

/** In 64ths of a pixel and bounded, as in Chromium. Such lengths add up to the same however they are grouped. */
const snapped = (text: string | undefined) =>
  Math.trunc(Math.max(-MAX_PIXELS, Math.min(pixelsOf(text), MAX_PIXELS)) * 64) / 64;

const pixelsIn = (style: Declarations, name: string) => snapped(declaredValue(style, name)) || 0;

function offsetsIn(style: Declarations): [left: number, top: number] {
  const [, axis, first, second] =
    /translate(X|Y|3d)?\(([^,)]*)(?:,\s*([^,)]*))?/.exec(style.get('transform')?.value ?? '') ?? [];
  const [x, y] = axis === 'Y' ? ['0', first] : [first, second];
  return [pixelsIn(style, 'left') + (snapped(x) || 0), pixelsIn(style, 'top') + (snapped(y) || 0)];
}

const emptySum = (): Sum => ({
  height: 0,
  width: 0,
  bottom: NOWHERE,
  right: 0,
  elements: 0,
  children: 0,
  hasBlocks: false,
  leastHeight: NOWHERE,
  leastBottom: NOWHERE,
  line: 0,
});

/** Puts something below what is there. */
function stack(sum: Sum, height: number, bottom: number): void {
  sum.bottom = Math.max(sum.bottom, sum.height + bottom);
  sum.leastBottom = Math.max(sum.leastBottom, sum.leastHeight + bottom);
  sum.height += height;
  sum.leastHeight += height;
}

function widen(sum: Sum, width: number, right: number): void {
  sum.width = Math.max(sum.width, width);
  sum.right = Math.max(sum.right, right);
}

/** Adds a child that has a `style`. Virtual lists make their room with these. */
function addStyled(sum: Sum, inner: Extent, style: Declarations): void {
  const given = snapped(style.get('height')?.value);
  const least = Math.max(pixelsIn(style, 'min-height'), pixelsIn(style, 'flex-basis'));
  const around = ['padding-top', 'padding-bottom', 'margin-top', 'margin-bottom'].map((name) => pixelsIn(style, name));
  const height = Math.max(Number.isNaN(given) ? inner.height : given, least) + total(around);
  const width = Math.max(pixelsIn(style, 'width'), pixelsIn(style, 'min-width'));
  const clips = /auto|scroll|hidden/.test(declaredValue(style, 'overflow-y'));
  const isPlaced = /absolute|fixed/.test(style.get('position')?.value ?? '');
  const [left, top] = offsetsIn(style);
  const bottom = top + Math.max(height, clips ? 0 : inner.bottom);
  if (isPlaced) sum.leastBottom = Math.max(sum.leastBottom, bottom);
  else stack(sum, height, bottom);
  widen(sum, isPlaced ? 0 : width || inner.width, left + Math.max(width, clips ? 0 : inner.right));
}

/** An element must have been measured. */
function addChild(sum: Sum, child: DomNode): void {
  if (isText(child)) sum.line += widthOfText(child.data);
  if (!isElement(child)) return;
  const display = plainDisplay(child);
  if (display === 'none') return;
  const inner = child.extent as Extent;
  const style = inlineDeclarations(child);
  const isSized = style.has('height') || style.has('position');
  sum.children++;
  sum.elements += 1 + inner.elements;
  if (!isSized && (isControl(child) || isReplaced(child))) sum.line += ICON_WIDTH;
  else if (!isSized && /^inline|cell$/.test(display) && !inner.hasBlocks) sum.line += inner.width;
  else {
    sum.hasBlocks ||= inner.hasBlocks || !/^inline|^contents/.test(display);
    if (style.size > 0) addStyled(sum, inner, style);
    else {
      const isCell = display === 'table-cell';
      stack(sum, isCell ? 0 : inner.height, inner.bottom);
      if (isCell) sum.leastHeight = Math.max(sum.leastHeight, inner.height);
      widen(sum, inner.width, inner.right);
    }
  }
}

/** Has the same effect as adding each of the children that `next` is the sum of. */
function addSum(sum: Sum, next: Sum): void {
  stack(sum, next.height, next.bottom);
  widen(sum, next.width, next.right);
  sum.leastHeight = Math.max(sum.leastHeight, next.leastHeight);
  sum.leastBottom = Math.max(sum.leastBottom, next.leastBottom);
  sum.line += next.line;
  sum.elements += next.elements;
  sum.children += next.children;
  sum.hasBlocks ||= next.hasBlocks;
}

function sumOf(run: Run): Sum {
  if (run.sum !== null) return run.sum;
  const sum = emptySum();
  for (const part of run.parts) {
    if (isRun(part)) addSum(sum, sumOf(part));
    else addChild(sum, part);
  }
  run.sum = sum;
  return sum;
}

/** From children that have been measured. */
function measure(parent: DomNode): Extent {
  const sum = emptySum();
  const shadow = (parent as DomElement).shadow?.extent;
  if (shadow) addSum(sum, { ...emptySum(), ...shadow });
  const run = runOf(parent);
  if (run !== null) addSum(sum, sumOf(run));
  else for (let child = parent.first; child !== null; child = child.next) addChild(sum, child);
  return {
    height: Math.max(sum.height, sum.leastHeight) + heightOfLines(sum.line),
    width: Math.max(sum.width, sum.line),
    bottom: Math.max(sum.bottom, sum.leastBottom, 0),
    right: sum.right,
    elements: sum.elements,
    children: sum.children,
    hasBlocks: sum.hasBlocks,
  };
}

function addUnmeasured(unmeasured: DomNode[], part: DomNode | Run): void {
  if (!isRun(part)) {
    if (part.extent === null && isElement(part)) unmeasured.push(part);
  } else if (part.sum === null) for (const each of part.parts) addUnmeasured(unmeasured, each);
}

export function extentOf(root: DomNode): Extent {
  if (root.extent !== null) return root.extent;
  const unmeasured: DomNode[] = [root];
  for (const parent of unmeasured) {
    const { shadow } = parent as DomElement;
    if (shadow?.extent === null) unmeasured.push(shadow);
    const run = runOf(parent);
    if (run !== null) addUnmeasured(unmeasured, run);
    else for (let child = parent.first; child !== null; child = child.next) addUnmeasured(unmeasured, child);
  }
  for (const parent of unmeasured.reverse()) parent.extent = measure(parent);
  return root.extent as unknown as Extent;
}

/** A number is the width of a text. */
type Shown = DomElement | number;

function addText(shown: Shown[], width: number): void {
  if (width > 0) shown.push(width + (typeof shown.at(-1) === 'number' ? (shown.pop() as number) : 0));
}

function addShown(shown: Shown[], part: DomNode | Run): void {
  if (isRun(part)) {
    const { children, line } = sumOf(part);
    if (children === 0) addText(shown, line);
    else for (const each of part.parts) addShown(shown, each);
  } else if (isText(part)) addText(shown, widthOfText(part.data));
  else if (isElement(part) && plainDisplay(part) !== 'none') shown.push(part);
}

/** Of a long list: the children that its extent counts, with the texts between two of them as one. */
export function shownIn(parent: DomNode): Shown[] {
  extentOf(parent);
  const shown: Shown[] = [];
  const run = runOf(parent);
  if (run !== null) addShown(shown, run);
  else for (let child = parent.first; child !== null; child = child.next) addShown(shown, child);
  return shown;
}
