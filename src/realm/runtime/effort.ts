// Tells work from idling. Each task inherits the effort of the one that caused it, so a chain that goes on and on
// (a clock, an animation, a poller) runs up a bill, which only new content on the page wipes out.
import { EFFORT_LIMIT, MAX_RENEWALS } from './limits.ts';
import { showsSomethingNew } from './novelty.ts';
import { warn } from './report.ts';

export interface Effort {
  spent: number;
  /** The number of renewals when it was reckoned. Each renewal forgives what came before. */
  readonly renewal: number;
}

/** Below this a chain is no loop yet. */
const YOUNG = EFFORT_LIMIT / 6;

let renewals = 0;
let hasBaseline = false;

export const effortOf = (spent: number): Effort => ({ spent, renewal: renewals });
export const spentBy = (effort: Effort): number => (effort.renewal === renewals ? effort.spent : 0);
export const isYoung = (effort: Effort): boolean => spentBy(effort) < YOUNG;

export function warnIfStillGrowing(): void {
  if (hasBaseline && showsSomethingNew())
    warn('limit', "The page's timers were still adding content when it was read.");
}

/** Whether a chain may take another step. */
export function mayGoOn(effort: Effort): boolean {
  if (isYoung(effort)) return true;
  if (!hasBaseline) {
    hasBaseline = true;
    showsSomethingNew();
  }
  if (spentBy(effort) < EFFORT_LIMIT) return true;
  if (renewals === MAX_RENEWALS) warnIfStillGrowing();
  if (renewals === MAX_RENEWALS || !showsSomethingNew()) return false;
  renewals++;
  return true;
}
