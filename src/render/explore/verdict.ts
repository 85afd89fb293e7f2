// Whether one control gives the same on all of a site's pages.
import type { PageResponse } from '../../core/rendering.ts';
import { MAX_REMEMBERED_BYTES } from './limits.ts';
import { isLink } from './protocol.ts';
import { digestOf, routeOf, steady, type Whereabouts, type Yield } from './trial.ts';

export interface Widget {
  verdict?: 'same' | 'varies';
  /** A digest of what its last fruitful use gave, and the responses that it got. */
  gave?: string;
  /** The page on which that was. */
  page?: string;
  memory: Map<string, PageResponse>;
  led: string[];
  skips: number;
}

/** As `/item/7/reviews` does to `/item/7`, and a page's own URL with another query. */
function belongsTo(url: string, page: string): boolean {
  const [route, own] = [routeOf(url), routeOf(page)];
  return own.length === 0 ? route.length === 0 : route.includes(own.at(-1) as string);
}

export function judge(widget: Widget, found: Yield, { page, isInMenu }: Whereabouts, isSiteSearch: boolean): void {
  const { added, led, revealed, asked } = found;
  // On the page that it leads to, an item of a menu does nothing.
  if (added.length + led.length + revealed.length === 0) return void widget.memory.clear();
  const isRoute = added.length === 0 && led.length > 0;
  const isSubmenu =
    revealed.length > 0 && led.length === 0 && added.every((text) => revealed.some(({ label }) => label === text));
  const requests = isRoute ? [] : steady(asked).sort();
  const gave = digestOf(...added.toSorted(), ...led, ...requests);
  // Two pages may both have "No reviews yet". It is the site's only if it was asked for in the same way, or has links.
  const mayBeShared = isRoute || isInMenu || requests.length > 0 || added.some(isLink);
  // Its words may differ, as it lists the page's own headings. Only its links could be a reason to open it again.
  if (isSiteSearch && led.length === 0 && !added.some(isLink)) widget.verdict = 'same';
  else if (!mayBeShared || led.some((url) => belongsTo(url, page))) widget.verdict = 'varies';
  // A page that is run twice agrees with itself.
  else if (widget.gave !== undefined && widget.page !== page) widget.verdict = gave === widget.gave ? 'same' : 'varies';
  else if (isInMenu && (isRoute || isSubmenu)) widget.verdict = 'same';
  Object.assign(widget, { gave, led, page });
  const bytes = [...widget.memory.values()].reduce((sum, { body }) => sum + body.length, 0);
  if (bytes > MAX_REMEMBERED_BYTES || widget.verdict === 'varies' || isRoute) widget.memory.clear();
}
