import { fire } from '../dom/index.ts';
import { schedule } from '../runtime/loop.ts';
import type { Frame } from '../runtime/scope.ts';

type Point = { left?: number; top?: number };

/** Makes `scrollTo`, or `scrollBy` if `relative`. */
export const scroller = (relative: boolean) => (frame: Frame) => (x?: number | Point, y?: number) => {
  const { global } = frame;
  const { left, top } = typeof x === 'object' && x ? x : { left: x, top: y };
  const move = (from: unknown, to: unknown) =>
    to === undefined ? from : Math.max((relative ? Number(from) : 0) + (Number(to) || 0), 0);
  const [scrollX, scrollY] = [move(global.scrollX, left), move(global.scrollY, top)];
  if (scrollX === global.scrollX && scrollY === global.scrollY) return;
  Object.assign(global, { scrollX, scrollY, pageXOffset: scrollX, pageYOffset: scrollY });
  schedule(() => fire(frame.document, 'scroll', { bubbles: true }), frame);
};
