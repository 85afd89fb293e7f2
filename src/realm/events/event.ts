// EventTarget and Event.
import { type DomFragment, DomNode } from '../dom/tree/nodes.ts';
import { containsDeep, parentOrHost } from '../dom/tree/walk.ts';
import { bind, create, own, recordOf } from '../idl/binding.ts';
import { fail } from '../idl/exception.ts';
import { define, interfaceOf, numbered } from '../idl/interface.ts';
import { dictionary, type Fields } from '../idl/plain.ts';
import { dispatch, objectOf } from './dispatch.ts';
import { addListener, listen, listenersOf, makeEventTarget, removeListener, targetOf } from './listeners.ts';
import { EventState } from './state.ts';
import type { Target } from './target.ts';

const state = own<EventState>;

const flatten = (options: unknown): Fields =>
  typeof options === 'object' && options !== null ? (options as Fields) : { capture: options };

function findListener(target: Target, type: string, callback: unknown, capture: boolean) {
  const listeners = listenersOf(target, type);
  if (listeners.length === 0) return undefined;
  return listeners.find((each) => each.callback === callback && each.capture === capture && !each.isHandler);
}

define('EventTarget', () => ({
  construct: (_, prototype) => makeEventTarget(create(prototype)),
  members: {
    addEventListener(name: unknown, callback: unknown, options: unknown = false) {
      const target = targetOf(this);
      const type = `${name}`;
      const { capture, once, passive, signal } = flatten(options);
      if (callback == null || (signal as Fields | undefined)?.aborted) return;
      if (typeof callback !== 'function' && typeof callback !== 'object')
        throw new TypeError('The listener is not an object.');
      if (findListener(target, type, callback, !!capture)) return;
      const listener = {
        callback,
        capture: !!capture,
        once: !!once,
        passive: !!passive,
        removed: false,
        isHandler: false,
      };
      addListener(target, type, listener);
      if (signal) listen(signal, 'abort', () => removeListener(target, type, listener));
    },
    removeEventListener(name: unknown, callback: unknown, options: unknown = false) {
      const target = targetOf(this);
      const listener = findListener(target, `${name}`, callback, !!flatten(options).capture);
      if (listener) removeListener(target, `${name}`, listener);
    },
    dispatchEvent(object: unknown) {
      const event = recordOf(object);
      if (!(event instanceof EventState)) throw new TypeError("The parameter is not of type 'Event'.");
      if (event.dispatching) fail('InvalidStateError', 'The event is already being dispatched.');
      if (!event.initialized) fail('InvalidStateError', 'The event has not been initialized.');
      event.isTrusted = false;
      return dispatch(targetOf(this), event);
    },
  },
}));

export function constructEvent(kind: string, values: unknown[], prototype: object, fields: Fields): object {
  if (values.length === 0) throw new TypeError(`Failed to construct '${kind}': 1 argument required.`);
  const event = new EventState(kind, `${values[0]}`, dictionary(values[1]), fields);
  event.object = bind(create(prototype), event);
  return event.object;
}

export function initEvent(event: EventState, [type, bubbles, cancelable]: unknown[]): void {
  if (event.dispatching) return;
  event.type = `${type}`;
  event.bubbles = !!bubbles;
  event.cancelable = !!cancelable;
  event.initialized = true;
  event.stopped = event.stoppedAtOnce = event.cancelled = event.isTrusted = false;
  event.target = null;
}

function isHiddenFrom(target: Target, viewer: Target | null): boolean {
  for (let node = target instanceof DomNode ? target : null; node !== null; node = parentOrHost(node)) {
    const closed = (node as DomFragment).options?.mode === 'closed';
    if (closed) return !(viewer instanceof DomNode && containsDeep(node, viewer));
  }
  return false;
}

define('Event', () => ({
  construct: (values, prototype) => constructEvent('Event', values, prototype, {}),
  constants: numbered('NONE CAPTURING_PHASE AT_TARGET BUBBLING_PHASE'),
  members: {
    get type() {
      return state(this).type;
    },
    get target() {
      return objectOf(state(this).target);
    },
    get srcElement() {
      return objectOf(state(this).target);
    },
    get currentTarget() {
      return objectOf(state(this).currentTarget);
    },
    get eventPhase() {
      return state(this).eventPhase;
    },
    get bubbles() {
      return state(this).bubbles;
    },
    get cancelable() {
      return state(this).cancelable;
    },
    get composed() {
      return state(this).composed;
    },
    get isTrusted() {
      return state(this).isTrusted;
    },
    get timeStamp() {
      return state(this).timeStamp;
    },
    get defaultPrevented() {
      return state(this).cancelled;
    },
    get returnValue() {
      return !state(this).cancelled;
    },
    set returnValue(value: unknown) {
      if (!value) state(this).cancel();
    },
    get cancelBubble() {
      return state(this).stopped;
    },
    set cancelBubble(value: unknown) {
      if (value) state(this).stopped = true;
    },
    preventDefault() {
      state(this).cancel();
    },
    stopPropagation() {
      state(this).stopped = true;
    },
    stopImmediatePropagation() {
      state(this).stopped = state(this).stoppedAtOnce = true;
    },
    composedPath() {
      const { path, currentTarget } = state(this);
      return path
        .filter(({ current }) => !isHiddenFrom(current, currentTarget))
        .map(({ current }) => objectOf(current));
    },
    initEvent(...values: unknown[]) {
      initEvent(state(this), values);
    },
  },
}));

/** The page's own class, for the runtime to extend. */
export const EventTarget = interfaceOf('EventTarget') as new () => object;
export type EventTarget = object;
