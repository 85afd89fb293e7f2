// Settle detection. Each task inherits what the one that caused it has spent, so a chain that goes on and on
// (a clock, an animation, a poller) runs up a bill, which only new content on the page wipes out.
import { MAX_RENEWALS, SETTLE_BUDGET } from './limits.ts';
import { forgetShown, showsSomethingNew } from './novelty.ts';
import { warn } from './report.ts';

export interface TaskChain {
  spent: number;
  /** The number of renewals when it was reckoned. Each renewal forgives what came before. */
  readonly renewal: number;
}

/** Below this a chain is no loop yet. */
const YOUNG = SETTLE_BUDGET / 6;

let renewals = 0;
let mostRenewals = MAX_RENEWALS;
let hasBaseline = false;

export const chainOf = (spent: number): TaskChain => ({ spent, renewal: renewals });
export const spentBy = (chain: TaskChain): number => (chain.renewal === renewals ? chain.spent : 0);
export const isYoung = (chain: TaskChain): boolean => spentBy(chain) < YOUNG;

export function renewSettling(): void {
  mostRenewals = renewals + MAX_RENEWALS;
  hasBaseline = false;
  forgetShown();
}

export function warnIfStillGrowing(): void {
  if (hasBaseline && showsSomethingNew())
    warn('limit', "The page's timers were still adding content when it was read.");
}

/** Whether a chain may take another step. */
export function mayGoOn(chain: TaskChain): boolean {
  if (isYoung(chain)) return true;
  if (!hasBaseline) {
    hasBaseline = true;
    showsSomethingNew();
  }
  if (spentBy(chain) < SETTLE_BUDGET) return true;
  if (renewals === mostRenewals) warnIfStillGrowing();
  if (renewals === mostRenewals || !showsSomethingNew()) return false;
  renewals++;
  return true;
}
