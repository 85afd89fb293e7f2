import type { Reason } from '../../core/outcome.ts';
import { maskMessage } from '../../core/secrets/mask.ts';

/** `busy` may pass. The reasons are those of a page that could not be had. */
export type CallFault = 'busy' | 'deadline' | 'no-such-job' | 'job-ended' | 'not-cached' | 'action-failed' | Reason;

/** A call that was well made, and cannot be answered. */
export class CallError extends Error {
  readonly fault: CallFault;

  constructor(fault: CallFault, message: string) {
    super(maskMessage(message));
    this.fault = fault;
  }
}
