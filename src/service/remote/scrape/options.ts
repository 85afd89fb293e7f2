// A caller's wishes as the options of a job.
import { selector } from '../../../config/options/content.ts';
import { within } from '../../../core/errors.ts';
import { isCapture } from '../../../core/page-actions.ts';
import type { Options } from '../../../engine/options.ts';
import type { Fetching, Reading } from './types.ts';

/** Both engines run a page's timers up to this long at once. Only a browser has a clock for longer ones. */
const LONGEST_TIMER_MS = 10_000;
/** A caller is waiting, and each action may cost a request. */
const MAX_EXPLORED = 20;

export function needsBrowser({ actions = [], screenshot, waitMs = 0 }: Fetching): boolean {
  return screenshot !== undefined || actions.some(isCapture) || waitMs > LONGEST_TIMER_MS;
}

/** Whether a crawl's own visit cannot give what is asked. */
export const needsOwnVisit = (fetching: Fetching): boolean =>
  Boolean(fetching.actions?.length) || needsBrowser(fetching);

export function optionsOf({ headers = {}, locale, insecure, isQuick, explores = false }: Fetching): Options {
  const header = Object.keys(headers).length > 0 ? headers : undefined;
  return { header, locale, insecure: insecure || undefined, explore: explores, render: isQuick ? 'light' : 'auto' };
}

export const singlePageOptionsOf = (fetching: Fetching): Options => ({
  ...optionsOf(fetching),
  ...(needsBrowser(fetching) && { render: 'browser' }),
  maxActions: MAX_EXPLORED,
  ignoreNoindex: true,
});

export function checkSelectors({ only = [], without = [], attributes = [] }: Reading): void {
  const all = [...only, ...without, ...attributes.map((one) => one.selector)];
  for (const one of all) within('a selector', () => selector.read(one));
}
