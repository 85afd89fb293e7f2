import { selectAll } from '../dom/index.ts';
import { STEP } from '../host.ts';
import { MAX_WAIT_FOR_ROUNDS } from './limits.ts';
import { insist, step } from './loop.ts';
import { warn } from './report.ts';
import { settings, topFrame } from './scope.ts';

let rounds = 0;

function faultOf(selector: string): string | undefined {
  try {
    return selectAll(topFrame().document, selector).length > 0
      ? undefined
      : `Nothing on the page came to match ${selector}.`;
  } catch {
    return `${selector} is not a CSS selector.`;
  }
}

/** A step of the loop, which does not let the page settle before `--wait-for` matches or nothing more can happen. */
export function stepOrWait(): number {
  const state = step();
  const fault = state === STEP.settled && settings.waitFor !== undefined ? faultOf(settings.waitFor) : undefined;
  if (fault !== undefined && rounds++ < MAX_WAIT_FOR_ROUNDS && insist()) return STEP.ran;
  if (fault !== undefined) warn('wait-for', fault);
  if (state === STEP.settled) settings.waitFor = undefined;
  return state;
}
