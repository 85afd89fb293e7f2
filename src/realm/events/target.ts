// The engine's side of an event target.
export interface Listener {
  callback: unknown;
  capture: boolean;
  once: boolean;
  passive: boolean;
  removed: boolean;
  /** Set when this stands for an `on…` handler. Its callback is then a function, or an attribute's source. */
  isHandler: boolean;
}

export class Target {
  /** What the page holds. A node gets one only when the page first reaches it. */
  object: object | null = null;
  /** By event type. A list is replaced, never changed, so dispatch need not copy it. */
  listeners: Map<string, readonly Listener[]> | null = null;
}
