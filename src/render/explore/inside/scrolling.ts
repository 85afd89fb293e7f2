import { rewrites } from './content.ts';
import { platform } from './platform.ts';

/** A page that shows nothing new in this many screenfuls is taken to its end in one jump. */
const MAX_STEPS = 20;
const STEP_MS = 40;

/** Scrolls a screenful at a time, so that a list which reuses its rows shows each, until the page changes or ends. */
export function scrollOn(box: Element, steps = 0, before = rewrites): void {
  if (rewrites !== before) return;
  const end = Math.max(box.scrollHeight - box.clientHeight, 0);
  const top = steps < MAX_STEPS ? Math.min(box.scrollTop + Math.max(box.clientHeight * 0.9, 100), end) : end;
  const isStuck = Math.abs(top - box.scrollTop) < 1;
  box.scrollTo({ top, behavior: 'instant' });
  if (top < end && !isStuck) {
    setTimeout(scrollOn, STEP_MS, box, steps + 1, before);
    return;
  }
  // Where it cannot move, the page is still told, as it would be in a smaller window.
  if (isStuck)
    (box === document.scrollingElement ? document : box).dispatchEvent(
      new Event('scroll', { bubbles: box === document.scrollingElement }),
    );
  platform.reachedEnd();
}
