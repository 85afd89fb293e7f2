// The tree of boxes, made only as far as a page asks about it, and dropped whenever the page changes.
import { getAttribute } from '../../dom/tree/attributes.ts';
import { attachment, type DomElement, type DomNode, hostOf, isElement, isTag, isText } from '../../dom/tree/nodes.ts';
import { assignedNodes, assignedSlot } from '../../dom/tree/slots.ts';
import { versions } from '../../dom/tree/versions.ts';
import { childrenOf, countChildren, rootOf } from '../../dom/tree/walk.ts';
import { styleParent } from '../cascade/ancestry.ts';
import { type BoxStyle, boxStyleOf } from './box-style.ts';
import { type Extent, extentOf, isControl, isReplaced, shownIn, widthOfText } from './extent.ts';
import { pixelsOf } from './length.ts';

export type Side = 'width' | 'height';

/** How a box sets out its children. */
export type Layout = 'flow' | 'row' | 'column' | 'grid';

/** Each is the sum of two opposite ones. */
interface Edges {
  margins: number;
  padding: number;
  borders: number;
}

export interface Box {
  element: DomElement;
  style: BoxStyle;
  edges: Record<Side, Edges>;
  /** Null where that is the window. */
  parent: Box | null;
  depth: number;
  isShown: boolean;
  layout: Layout;
  /** It is positioned absolutely, and takes no room from its siblings. */
  isPlaced: boolean;
  isBorderBox: boolean;
  /** These are of the border box, and are filled in when they are first needed. */
  width?: number;
  naturalWidth?: number;
  height?: number;
  /** NaN where its content decides. */
  givenHeight?: number;
  items?: Item[];
}

/** A number is the width of a text. */
export type Item = Box | number;

const REPLACED_SIZE = { width: 300, height: 150 };
const CONTROL_SIZE = { width: 150, height: 21 };
const ENDS = { width: ['left', 'right'], height: ['top', 'bottom'] } as const;
const MAX_UNBOXED_DEPTH = 16;
/** Among more children than this, no style sheet is asked about those that `hidden` or `style` hides. */
const MAX_ASKED = 256;

function layoutOf(style: BoxStyle): Layout {
  const { display } = style;
  if (display.endsWith('flex')) return style['flex-direction']?.startsWith('column') ? 'column' : 'row';
  if (display.endsWith('grid')) return style['grid-auto-flow']?.startsWith('column') ? 'row' : 'grid';
  return display === 'table-row' ? 'row' : 'flow';
}

const kept = attachment(() => ({ version: -1, box: null as Box | null }));

function edgesIn(style: BoxStyle, [start, end]: readonly [string, string]): Edges {
  const length = (name: string) => pixelsOf(style[name]) || 0;
  const border = (at: string) =>
    (style[`border-${at}-style`] ?? 'none') === 'none' ? 0 : length(`border-${at}-width`);
  return {
    margins: length(`margin-${start}`) + length(`margin-${end}`),
    padding: length(`padding-${start}`) + length(`padding-${end}`),
    borders: border(start) + border(end),
  };
}

/** `last` is the element's box from before the page changed. */
function makeBox(element: DomElement, outer: Box | null, last: Box | null): Box {
  const style = outer?.isShown === false ? outer.style : boxStyleOf(element);
  const sizing = style['box-sizing'];
  return {
    element,
    style,
    edges:
      [last, outer].find((box) => box?.style === style)?.edges ??
      ({ width: edgesIn(style, ENDS.width), height: edgesIn(style, ENDS.height) } as const),
    parent: outer?.style.display === 'contents' ? outer.parent : outer,
    depth: (outer?.depth ?? 0) + 1,
    isShown: style.display !== 'none',
    layout: layoutOf(style),
    isPlaced: style.position === 'absolute' || style.position === 'fixed',
    isBorderBox: sizing === 'inherit' ? outer?.isBorderBox === true : sizing === 'border-box',
    width: undefined,
    naturalWidth: undefined,
    height: undefined,
    givenHeight: undefined,
    items: undefined,
  };
}

/** Of an element that is connected. */
export function boxOf(element: DomElement): Box {
  const version = versions.styles + versions.content;
  const stale: DomElement[] = [];
  let at: DomElement | null = element;
  for (; at !== null && kept(at).version !== version; at = assignedSlot(at) ?? styleParent(at)) stale.push(at);
  let box = at && kept(at).box;
  for (let each = stale.pop(); each; each = stale.pop()) {
    const own = kept(each);
    box = makeBox(each, box, own.box);
    own.version = version;
    own.box = box;
  }
  return box as Box;
}

/** A number is the width of a text. */
const childrenToBox = (parent: DomNode): readonly (DomNode | number)[] =>
  countChildren(parent) > MAX_ASKED ? shownIn(parent) : childrenOf(parent);

function flatChildren(element: DomElement): readonly (DomNode | number)[] {
  const assigned = isTag(element, 'slot') && hostOf(rootOf(element)) ? assignedNodes(element) : [];
  return assigned.length > 0 ? assigned : childrenToBox(element.shadow ?? element);
}

function addItems(items: Item[], element: DomElement, depth: number): Item[] {
  for (const child of flatChildren(element)) {
    if (typeof child === 'number') {
      items.push(child);
      continue;
    }
    if (isText(child) && child.data.trim() !== '') items.push(widthOfText(child.data));
    const box = isElement(child) && !/^(?:script|style|link|template|head)$/.test(child.localName) && boxOf(child);
    if (box === false || !box.isShown || box.isPlaced) continue;
    if (box.style.display !== 'contents') items.push(box);
    else if (depth < MAX_UNBOXED_DEPTH) addItems(items, box.element, depth + 1);
  }
  return items;
}

/** What takes room inside it. */
export function itemsOf(box: Box): Item[] {
  box.items ??= isReplaced(box.element) || isControl(box.element) ? [] : addItems([], box.element, 0);
  return box.items;
}

export const boxesAmong = (items: Item[]): Box[] => items.filter((item) => typeof item !== 'number');

/** A slot's children are its host's, so a box around a slot has that one's content. */
export function contentOf({ element }: Box): Extent {
  const own = extentOf(element);
  const host = element.first === null || own.children > 4 ? null : hostOf(rootOf(element));
  return host && childrenToBox(element).some((child) => typeof child !== 'number' && isTag(child, 'slot'))
    ? extentOf(host)
    : own;
}

export const marginsOf = (box: Box, side: Side): number => box.edges[side].margins;
export const paddingOf = (box: Box, side: Side): number => box.edges[side].padding;
export const bordersOf = (box: Box, side: Side): number => box.edges[side].borders;
export const edgesOf = (box: Box, side: Side): number => paddingOf(box, side) + bordersOf(box, side);

/** A size that a property gives, as that of the border box. NaN if it gives none. */
export function sizeBy(box: Box, name: string, side: Side, whole: number): number {
  const size = pixelsOf(box.style[name], whole);
  return box.isBorderBox || Number.isNaN(size) ? size : size + edgesOf(box, side);
}

/** By its style, or else by its attributes or its kind. */
export function givenSize(box: Box, side: Side, whole: number): number {
  const { element, style, parent } = box;
  const isInline = style.display === 'inline' && parent?.layout === 'flow' && !box.isPlaced && !isFloated(box);
  const styled = isInline && !isReplaced(element) && !isControl(element) ? Number.NaN : sizeBy(box, side, side, whole);
  if (!Number.isNaN(styled)) return styled;
  if (isControl(element)) return CONTROL_SIZE[side];
  if (element.localName !== 'table' && !isReplaced(element)) return Number.NaN;
  const hint = pixelsOf(getAttribute(element, side) ?? undefined, whole);
  return element.localName === 'table' ? hint : hint || REPLACED_SIZE[side];
}

/** Within its `min-` and `max-`. */
export function bounded(box: Box, side: Side, size: number, whole: number): number {
  const [least, most] = side === 'width' ? ['min-width', 'max-width'] : ['min-height', 'max-height'];
  const limit = sizeBy(box, most, side, whole);
  return Math.max(Number.isNaN(limit) ? size : Math.min(size, limit), sizeBy(box, least, side, whole) || 0);
}

export const isFloated = ({ style }: Box): boolean => style.float !== undefined && style.float !== 'none';

/** It stands in a line. A custom element that was given no `display` holds blocks, and is as wide as they are. */
export const isInLine = (box: Box): boolean =>
  box.style.display === 'inline'
    ? !extentOf(box.element).hasBlocks
    : /^(?:-webkit-)?inline/.test(box.style.display) || isFloated(box);

export const clips = ({ style }: Box, side: Side): boolean =>
  /auto|scroll|hidden|clip/.test(`${style[side === 'width' ? 'overflow-x' : 'overflow-y']}`);

export const stretches = ({ style, parent }: Box): boolean =>
  /^(?:stretch|normal)$/.test(style['align-self'] ?? parent?.style['align-items'] ?? 'normal');

/** The box that a placed one is set out in. Null where that is the window. */
export function containerOf(box: Box): Box | null {
  let at = box.style.position === 'fixed' ? null : box.parent;
  while (at !== null && (at.style.position ?? 'static') === 'static') at = at.parent;
  return at;
}

/** What is left of `whole` between a placed box's two offsets. NaN unless it has both. */
export const spanOf = ({ style }: Box, side: Side, whole: number): number =>
  Math.max(whole - pixelsOf(style[ENDS[side][0]], whole) - pixelsOf(style[ENDS[side][1]], whole), 0);

/** Works out a size for a box and those of its ancestors that lack it, outermost first, so that depth costs no stack. */
export function fromTheTop(box: Box, field: 'width' | 'givenHeight', find: (box: Box) => number): number {
  const lacking: Box[] = [];
  for (let at: Box | null = box; at !== null && at[field] === undefined; at = at.parent) lacking.push(at);
  for (let each = lacking.pop(); each; each = lacking.pop()) each[field] ??= find(each);
  return box[field] as number;
}
