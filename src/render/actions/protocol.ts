// What passes between the runner of a caller's actions and its script inside a page.
import type { Submission } from '../../core/fetch.ts';
import type { ActionResults, Gesture } from '../../core/page-actions.ts';

/** `outcome` is answered with an `Outcome`, once the page has settled after a gesture. */
export type ActionOrder = { do: 'gesture'; gesture: Gesture } | { do: 'outcome' };

export interface Outcome {
  url: string;
  /** The forms that the page has tried to send. */
  sent: Submission[];
  /** The element that the gesture names is not there yet. */
  isMissing?: boolean;
  error?: string;
  returned?: ActionResults['javascriptReturns'][number];
}
