// Counters that tell a cache when it is stale.
import { type DomNode, hostOf } from './nodes.ts';
import { forgetSums } from './runs.ts';

export const versions = {
  /** Elements were inserted or removed. */
  elements: 0,
  /** That, or something else that decides which controls a form has: an upgrade, or an `id`, `form` or `type`. */
  controls: 0,
  /** Elements came or went, or an attribute other than `style` changed, or some state that selectors can see. */
  matching: 0,
  /** Anything that could change a computed style. */
  styles: 0,
  /** A style sheet came, went or changed. */
  sheets: 0,
  /** A `style` attribute with a custom property changed. */
  variables: 0,
  /** Connected nodes, text or an `href` changed. */
  content: 0,
  /** A shadow root was attached. */
  shadows: 0,
};

/** Moves whenever connected nodes, text or an `href` change; not for other attributes. */
export const contentVersion = (): number => versions.content;

export const countShadows = (): number => versions.shadows;

export function stateChanged(): void {
  versions.matching++;
  versions.styles++;
}

export function forgetExtent(node: DomNode | null): void {
  for (let at = node; at !== null && at.extent !== null; at = at.parent ?? hostOf(at)) {
    at.extent = null;
    if (at.run !== null) forgetSums(at);
  }
}

/** Keeps the result of `compute` until that counter moves. */
export function cachedBy<Value>(counter: keyof typeof versions, compute: () => Value): () => Value {
  let seen = -1;
  let value: Value;
  return () => {
    if (seen !== versions[counter]) {
      value = compute();
      seen = versions[counter];
    }
    return value;
  };
}
