import type { DomElement } from '../dom/tree/nodes.ts';
import { dispatch } from '../events/dispatch.ts';
import { EventState } from '../events/state.ts';
import { isDisabled } from './forms/state.ts';

const inProgress = new Set<DomElement>();

/** `element.click()`. */
export function click(element: DomElement): void {
  if (isDisabled(element) || inProgress.has(element)) return;
  inProgress.add(element);
  const flags = { bubbles: true, cancelable: true, composed: true };
  try {
    dispatch(element, new EventState('PointerEvent', 'click', flags, { view: element.document.window, pointerId: -1 }));
  } finally {
    inProgress.delete(element);
  }
}
