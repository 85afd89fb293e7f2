import { getAttribute } from '../../dom/tree/attributes.ts';
import { attachment, type DomElement } from '../../dom/tree/nodes.ts';
import { versions } from '../../dom/tree/versions.ts';
import { cascadedValue, computedValue, styleParent } from '../cascade/computed.ts';
import { quantity, VIEWPORT } from '../syntax/conditions.ts';
import { CHARACTER_WIDTH, extentOf, isControl, isReplaced, LINE_HEIGHT } from './extent.ts';

const REPLACED_SIZE = { width: 300, height: 150 };
const CONTROL_SIZE = { width: 150, height: 21 };

type Side = 'width' | 'height';

/** What an element's styles settle. A size is NaN where the content decides it. */
interface Frame {
  version: number;
  isShown: boolean;
  width: number;
  height: number;
  /** The width that its children have. */
  room: number;
}

const WINDOW: Frame = { version: 0, isShown: true, ...VIEWPORT, room: VIEWPORT.width };

const frames = attachment((): Frame => ({ ...WINDOW, version: -1 }));

function length(element: DomElement, name: string, whole: number): number {
  const value = computedValue(element, name);
  if (/^calc\(100v/.test(value)) return VIEWPORT[value[9] === 'w' ? 'width' : 'height'];
  if (/^calc\(100%/.test(value)) return whole;
  return value.endsWith('%') ? (Number.parseFloat(value) * whole) / 100 : quantity(value);
}

function givenSize(element: DomElement, side: Side, whole: number): number {
  const styled = length(element, side, whole);
  if (!Number.isNaN(styled)) return styled;
  const hint = element.localName === 'table' ? (getAttribute(element, side) ?? '') : '';
  if (hint !== '') return Number.parseFloat(hint) * (hint.endsWith('%') ? whole / 100 : 1);
  if (isReplaced(element)) return Number(getAttribute(element, side)) || REPLACED_SIZE[side];
  return isControl(element) ? CONTROL_SIZE[side] : Number.NaN;
}

function settle(element: DomElement, outer: Frame): Omit<Frame, 'version'> {
  const display = outer.isShown ? computedValue(element, 'display') : 'none';
  if (display === 'none' || display === '') return { isShown: false, width: 0, height: 0, room: 0 };
  const isPlaced = /absolute|fixed/.test(cascadedValue(element, 'position'));
  const isPinned = (...sides: string[]) =>
    isPlaced && sides.every((side) => !/^(?:auto)?$/.test(cascadedValue(element, side)));
  const shrinks =
    /^inline|^table$|cell$/.test(display) ||
    (display.startsWith('table-') && Number.isNaN(outer.width)) ||
    /left|right/.test(cascadedValue(element, 'float')) ||
    (isPlaced && !isPinned('left', 'right'));
  let width = givenSize(element, 'width', outer.room);
  let height = givenSize(element, 'height', outer.height);
  if (Number.isNaN(width) && !shrinks) width = outer.room;
  const stretches = isPinned('top', 'bottom') || (Number(cascadedValue(element, 'flex-grow')) > 0 && outer.height > 0);
  if (Number.isNaN(height) && stretches) height = outer.height || VIEWPORT.height;
  return { isShown: true, width, height, room: width || outer.room };
}

function frameOf(element: DomElement): Frame {
  const stale: DomElement[] = [];
  let at: DomElement | null = element;
  for (; at !== null && frames(at).version !== versions.styles; at = styleParent(at)) stale.push(at);
  let frame = at === null ? WINDOW : frames(at);
  for (const each of stale.reverse())
    frame = Object.assign(frames(each), settle(each, frame), { version: versions.styles });
  return frame;
}

export const isShown = (element: DomElement): boolean => element.connected && frameOf(element).isShown;

export function widthOf(element: DomElement): number {
  if (!isShown(element)) return 0;
  const { width, room } = frameOf(element);
  return Number.isNaN(width) ? Math.min(extentOf(element).characters * CHARACTER_WIDTH, room) : width;
}

export const contentHeight = (element: DomElement): number => (isShown(element) ? extentOf(element).height : 0);

export function heightOf(element: DomElement): number {
  if (!isShown(element)) return 0;
  const { height } = frameOf(element);
  if (!Number.isNaN(height)) return height;
  const most = length(element, 'max-height', VIEWPORT.height);
  // Even an empty box gets a line, since padding or a grid that is not modelled would often give it room.
  const natural = Math.max(contentHeight(element) || LINE_HEIGHT, length(element, 'min-height', VIEWPORT.height) || 0);
  return Number.isNaN(most) ? natural : Math.min(natural, most);
}

/** The padding or the borders on both ends of a side. */
export function edges(element: DomElement, side: Side, pattern: 'padding-*' | 'border-*-width'): number {
  const at = (end: string) => quantity(computedValue(element, pattern.replace('*', end))) || 0;
  return side === 'width' ? at('left') + at('right') : at('top') + at('bottom');
}

/** The border box. Padding and borders add only to a size that was given: an estimate stands for the whole. */
export function outerSize(element: DomElement, side: Side): number {
  if (!isShown(element)) return 0;
  const size = (side === 'width' ? widthOf : heightOf)(element);
  if (!/\d/.test(cascadedValue(element, side)) || computedValue(element, 'box-sizing') === 'border-box') return size;
  return size + edges(element, side, 'padding-*') + edges(element, side, 'border-*-width');
}
