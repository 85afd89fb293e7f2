// The engine's side of an event.
import { environment } from '../dom/environment.ts';
import type { Fields } from '../idl/plain.ts';
import type { Target } from './target.ts';

export interface Step {
  current: Target;
  /** The target and related target as `current` sees them. */
  target: Target;
  related: Target | null;
}

export class EventState {
  /** Made only if a listener is there to receive it. */
  object: object | null = null;
  readonly kind: string;
  type: string;
  bubbles: boolean;
  cancelable: boolean;
  composed: boolean;
  /** The properties that its interface adds to Event's. */
  fields: Fields;
  isTrusted = false;
  timeStamp = environment.now();
  target: Target | null = null;
  /** Stands in for the target: the standard's "legacy target override". */
  shownTarget: Target | null = null;
  currentTarget: Target | null = null;
  eventPhase = 0;
  path: Step[] = [];
  initialized = true;
  dispatching = false;
  stopped = false;
  stoppedAtOnce = false;
  cancelled = false;
  inPassiveListener = false;

  constructor(kind: string, type: string, init: Fields, fields: Fields) {
    this.kind = kind;
    this.type = type;
    this.bubbles = !!init.bubbles;
    this.cancelable = !!init.cancelable;
    this.composed = !!init.composed;
    this.fields = fields;
  }

  cancel(): void {
    if (this.cancelable && !this.inPassiveListener) this.cancelled = true;
  }
}
