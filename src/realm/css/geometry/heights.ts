// Heights. Those that styles give are handed down, and the rest follow from content, less exactly the more there is.
import { VIEWPORT } from '../syntax/conditions.ts';
import {
  type Box,
  bounded,
  boxesAmong,
  clips,
  containerOf,
  contentOf,
  edgesOf,
  fromTheTop,
  givenSize,
  isInLine,
  itemsOf,
  marginsOf,
  sizeBy,
  spanOf,
  stretches,
} from './box.ts';
import { heightOfLines, LINE_HEIGHT } from './extent.ts';
import { gapOf, MAX_ITEMS, naturalWidthOf, roomIn, tracksOf, widthOf } from './widths.ts';

/** A tree of up to this many elements is measured by its styles. In a larger one, that would cost too much. */
export const SMALL = 30;
/** A large tree with up to this many children is the frame of a page, whose styles do count. */
const MAX_FRAME_ITEMS = 8;
const MAX_DEPTH = 200;

const growthOf = ({ style }: Box) => Number(style['flex-grow']) || 0;

/** The height that percentages are taken of. NaN where the content decides it. */
export function givenRoomIn(box: Box | null): number {
  if (box === null) return VIEWPORT.height;
  const isWrapper = box.style.display === 'inline' && box.parent?.layout === 'flow' && !box.isPlaced;
  return isWrapper ? givenRoomIn(box.parent) : givenHeightOf(box) - edgesOf(box, 'height');
}

/** What an item of a column gets of the height that its siblings leave. */
function shareOfColumn(box: Box, column: Box): number {
  const least = sizeBy(column, 'min-height', 'height', VIEWPORT.height);
  const room = givenRoomIn(column) || (clips(box, 'height') ? least : Number.NaN);
  if (Number.isNaN(room) || contentOf(column).children > MAX_ITEMS) return Number.NaN;
  const boxes = boxesAmong(itemsOf(column));
  let [free, growth] = [room - gapOf(column, 'row-gap') * (boxes.length - 1), 0];
  for (const each of boxes) {
    growth += growthOf(each);
    free -= marginsOf(each, 'height') + (growthOf(each) > 0 ? 0 : heightOf(each));
  }
  return Math.max((free * growthOf(box)) / (growth || 1), LINE_HEIGHT);
}

function findGivenHeight(box: Box): number {
  const { parent } = box;
  if (box.isPlaced) {
    const container = containerOf(box);
    const isRelative = box.style.bottom !== undefined || box.style.height?.includes('%');
    const whole = container && isRelative ? heightOf(container) : VIEWPORT.height;
    return box.style.height === undefined && box.style.top !== undefined
      ? spanOf(box, 'height', whole) || givenSize(box, 'height', whole)
      : givenSize(box, 'height', whole);
  }
  const room = givenRoomIn(parent);
  const given = givenSize(box, 'height', room);
  if (parent?.layout === 'column') {
    const basis = sizeBy(box, 'flex-basis', 'height', room) || given;
    if (growthOf(box) === 0) return basis;
    const share = shareOfColumn(box, parent);
    return box.style['flex-shrink'] === '0' && basis > share ? basis : share || basis || Number.NaN;
  }
  const isOnOneRow =
    parent?.layout === 'row' ||
    (parent?.layout === 'grid' && (clips(box, 'height') || contentOf(parent).children === 1));
  return Number.isNaN(given) && isOnOneRow && stretches(box) ? room - marginsOf(box, 'height') : given;
}

const boundedHeight = (box: Box, height: number) => bounded(box, 'height', height, givenRoomIn(box.parent));

export const givenHeightOf = (box: Box): number =>
  box.givenHeight ?? fromTheTop(box, 'givenHeight', (each) => boundedHeight(each, findGivenHeight(each)));

function roughHeightOf(box: Box): number {
  const given = givenHeightOf(box);
  return Number.isNaN(given) ? boundedHeight(box, contentOf(box).height + edgesOf(box, 'height')) : given;
}

export function contentHeightOf(box: Box): number {
  const content = contentOf(box);
  const isLarge = content.elements > SMALL;
  if ((isLarge && content.children > MAX_FRAME_ITEMS) || box.depth > MAX_DEPTH) return content.height;
  const room = roomIn(box);
  const perRow = box.layout === 'grid' ? tracksOf(box).length : 1;
  const gap = box.layout === 'flow' ? 0 : gapOf(box, 'row-gap');
  const wraps = box.layout === 'row' && box.style['flex-wrap']?.startsWith('wrap');
  let height = -gap;
  let line = { items: 0, width: 0, height: 0 };
  function endLine(): void {
    const text = box.layout === 'flow' ? heightOfLines(line.width, room) : 0;
    if (line.items > 0) height += Math.max(line.height, text) + gap;
    line = { items: 0, width: 0, height: 0 };
  }
  for (const item of itemsOf(box)) {
    const isText = typeof item === 'number';
    const isBlock = box.layout === 'flow' && !isText && !isInLine(item);
    const isRough = !isText && isLarge && contentOf(item).elements <= SMALL;
    const own = isText
      ? heightOfLines(item, room)
      : (isRough ? roughHeightOf(item) : heightOf(item)) + marginsOf(item, 'height');
    const isMeasured = !isBlock && (box.layout === 'flow' || wraps);
    const width = isText ? item : isMeasured ? (wraps ? widthOf(item) : naturalWidthOf(item)) : 0;
    if (isBlock || (wraps && line.width + width > room + 1)) endLine();
    line = { items: line.items + 1, width: line.width + width, height: Math.max(line.height, own) };
    if (isBlock || box.layout === 'column' || (box.layout === 'grid' && line.items === perRow)) endLine();
  }
  endLine();
  return Math.max(height, 0);
}

function findHeight(box: Box): number {
  const given = givenHeightOf(box);
  if (!Number.isNaN(given)) return given;
  const natural = contentHeightOf(box) + edgesOf(box, 'height');
  // In a column, what scrolls gives way.
  const room = box.parent?.layout === 'column' && clips(box, 'height') ? givenRoomIn(box.parent) : Number.NaN;
  return boundedHeight(box, Math.min(room || natural, natural));
}

export function heightOf(box: Box): number {
  box.height ??= findHeight(box);
  return box.height;
}
