// The room that content takes by its text and its `style` attributes alone. It is cheap, and kept until the content changes.
import { type DomElement, type DomNode, isElement, isText } from '../../dom/tree/nodes.ts';
import { summedLists } from '../../dom/tree/versions.ts';
import { plainDisplay } from '../cascade/defaults.ts';
import { inlineDeclarations } from '../cascade/inline.ts';
import { VIEWPORT } from '../syntax/conditions.ts';
import { type Declarations, declaredValue } from '../syntax/declarations.ts';
import { pixelsOf, total } from './length.ts';

export const CHARACTER_WIDTH = 7;
export const LINE_HEIGHT = 18;
const ICON_WIDTH = 20;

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

const pixelsIn = (style: Declarations, name: string) => pixelsOf(declaredValue(style, name)) || 0;

function offsetsIn(style: Declarations): [left: number, top: number] {
  const [, axis, first, second] =
    /translate(X|Y|3d)?\(([^,)]*)(?:,\s*([^,)]*))?/.exec(style.get('transform')?.value ?? '') ?? [];
  const [x, y] = axis === 'Y' ? ['0', first] : [first, second];
  return [pixelsIn(style, 'left') + (pixelsOf(x) || 0), pixelsIn(style, 'top') + (pixelsOf(y) || 0)];
}

/** Adds a child that has a `style`. Virtual lists make their room with these. */
function addStyled(extent: Extent, inner: Extent, style: Declarations): void {
  const given = pixelsOf(style.get('height')?.value);
  const least = Math.max(pixelsIn(style, 'min-height'), pixelsIn(style, 'flex-basis'));
  const around = ['padding-top', 'padding-bottom', 'margin-top', 'margin-bottom'].map((name) => pixelsIn(style, name));
  const height = Math.max(Number.isNaN(given) ? inner.height : given, least) + total(around);
  const width = Math.max(pixelsIn(style, 'width'), pixelsIn(style, 'min-width'));
  const clips = /auto|scroll|hidden/.test(declaredValue(style, 'overflow-y'));
  const isPlaced = /absolute|fixed/.test(style.get('position')?.value ?? '');
  const [left, top] = offsetsIn(style);
  extent.bottom = Math.max(
    extent.bottom,
    (isPlaced ? 0 : extent.height) + top + Math.max(height, clips ? 0 : inner.bottom),
  );
  extent.right = Math.max(extent.right, left + Math.max(width, clips ? 0 : inner.right));
  if (isPlaced) return;
  extent.height += height;
  extent.width = Math.max(extent.width, width || inner.width);
}

/** A long list as it was last measured, so that one which has only grown is not added up again. */
interface Sum {
  last: DomNode;
  extent: Extent;
  line: number;
}

const LONG_LIST = 64;
const MAX_SUMMED_LISTS = 32;
const sums = new WeakMap<DomNode, Sum>();

const sumOf = (parent: DomNode) =>
  summedLists.has(parent) && !(parent as DomElement).shadow ? sums.get(parent) : undefined;

function keepSum(parent: DomNode, sum: Sum): void {
  if (summedLists.size === MAX_SUMMED_LISTS) summedLists.clear();
  summedLists.add(parent);
  sums.set(parent, sum);
}

/** The first child that the sum does not cover. */
const firstAfter = (sum: Sum | undefined, parent: DomNode) => (sum ? sum.last.next : parent.first);

/** From children that have been measured. */
function measure(parent: DomNode): Extent {
  const shadow = (parent as DomElement).shadow?.extent;
  const known = sumOf(parent);
  const start = known?.extent ?? shadow;
  const extent = { height: 0, width: 0, bottom: 0, right: 0, elements: 0, children: 0, hasBlocks: false, ...start };
  let line = known?.line ?? 0;
  for (let child = firstAfter(known, parent); child !== null; child = child.next) {
    if (isText(child)) line += widthOfText(child.data);
    if (!isElement(child)) continue;
    const display = plainDisplay(child);
    if (display === 'none') continue;
    const inner = child.extent as Extent;
    const style = inlineDeclarations(child);
    const isSized = style.has('height') || style.has('position');
    extent.children++;
    extent.elements += 1 + inner.elements;
    if (!isSized && (isControl(child) || isReplaced(child))) line += ICON_WIDTH;
    else if (!isSized && /^inline|cell$/.test(display) && !inner.hasBlocks) line += inner.width;
    else {
      extent.hasBlocks ||= inner.hasBlocks || !/^inline|^contents/.test(display);
      if (style.size > 0) addStyled(extent, inner, style);
      else {
        extent.bottom = Math.max(extent.bottom, extent.height + inner.bottom);
        extent.right = Math.max(extent.right, inner.right);
        extent.height = display === 'table-cell' ? Math.max(extent.height, inner.height) : extent.height + inner.height;
        extent.width = Math.max(extent.width, inner.width);
      }
    }
  }
  if (extent.children > LONG_LIST && !shadow)
    keepSum(parent, { last: parent.last as DomNode, extent: { ...extent }, line });
  extent.height += heightOfLines(line);
  extent.width = Math.max(extent.width, line);
  return extent;
}

export function extentOf(root: DomElement): Extent {
  if (root.extent !== null) return root.extent;
  const unmeasured: DomNode[] = [root];
  for (const parent of unmeasured) {
    const { shadow } = parent as DomElement;
    if (shadow?.extent === null) unmeasured.push(shadow);
    for (let child = firstAfter(sumOf(parent), parent); child !== null; child = child.next)
      if (child.extent === null && isElement(child)) unmeasured.push(child);
  }
  for (const parent of unmeasured.reverse()) parent.extent = measure(parent);
  return root.extent as unknown as Extent;
}
