// Listeners, and the `on…` handlers that take a place among them.
import { environment } from '../dom/environment.ts';
import { type Attribute, type DomElement, DomNode, isTag, SVG_NS } from '../dom/tree/nodes.ts';
import { ancestorTag } from '../dom/tree/walk.ts';
import { wrap } from '../dom/wrap.ts';
import { bind, defineProperty, illegal, recordOf } from '../idl/binding.ts';
import { BODY_HANDLERS, hasHandlerAttribute } from './handler-types.ts';
import { type Listener, Target } from './target.ts';

const NONE: readonly Listener[] = [];
const realmGlobal = globalThis;

/** Makes an existing object, such as a worker's scope, an event target. */
export function makeEventTarget(object: object, target = new Target()): object {
  if (recordOf(object) !== undefined) return object;
  target.object = object;
  return bind(object, target);
}

/** The record of a node, of a page's object, or of the window when a method is called bare. */
export function targetOf(value: unknown): Target {
  const record = recordOf(value ?? realmGlobal) ?? value;
  return record instanceof DomNode || record instanceof Target ? record : illegal('invocation');
}

export const isWindowHandler = (element: DomElement, type: string): boolean =>
  (isTag(element, 'body') || isTag(element, 'frameset')) && BODY_HANDLERS.includes(`on${type}`);

/** An element's handler attributes become listeners only when its listeners are first looked at. */
function listenerMap(target: Target): Target['listeners'] {
  const { attributes } = target as DomElement;
  if (target.listeners !== null || attributes === undefined) return target.listeners;
  for (let index = 0; index < attributes.length; index++) {
    const { name, value } = attributes[index] as Attribute;
    if (name[0] !== 'o' || name[1] !== 'n') continue;
    const type = name.slice(2);
    if (!hasHandlerAttribute(type) || isWindowHandler(target as DomElement, type)) continue;
    target.listeners ??= new Map();
    setHandler(target, type, value);
  }
  return target.listeners;
}

export const listenersOf = (target: Target, type: string): readonly Listener[] =>
  listenerMap(target)?.get(type) ?? NONE;

/** The types that a node or a page's object has listeners or handlers for. */
export function listenedTypes(target: object): string[] {
  const listeners = listenerMap(targetOf(target));
  return listeners === null ? [] : [...listeners.keys()];
}

export const hasListeners = (target: object, type: string): boolean => listenersOf(targetOf(target), type).length > 0;

export function forgetListeners(target: object): void {
  targetOf(target).listeners = null;
}

const OF_LOADING = /^(?:DOMContentLoaded|load|loadend|readystatechange|error|abort|timeout|progress|message)$/;

/** Something has listened for an event that is not just a part of loading. */
export let listensForVisitor = false;

let hearListener: ((type: string) => void) | undefined;

/** Has `hear` called when a script gives a node its first listener for a type. */
export function watchListeners(hear: (type: string) => void): void {
  hearListener = hear;
}

export function addListener(target: Target, type: string, listener: Listener): void {
  listensForVisitor ||= !OF_LOADING.test(type);
  const listeners = listenersOf(target, type);
  // An attribute's source was there before it was looked at.
  if (listeners === NONE && target instanceof DomNode && typeof listener.callback !== 'string') hearListener?.(type);
  target.listeners ??= new Map();
  target.listeners.set(type, listeners === NONE ? [listener] : [...listeners, listener]);
}

export function removeListener(target: Target, type: string, listener: Listener): void {
  listener.removed = true;
  const rest = listenersOf(target, type).filter((each) => each !== listener);
  if (rest.length > 0) target.listeners?.set(type, rest);
  else target.listeners?.delete(type);
}

const plainListener = (callback: unknown, isHandler: boolean): Listener => ({
  callback,
  capture: false,
  once: false,
  passive: false,
  removed: false,
  isHandler,
});

/** Listens without going through methods that a page can replace. */
export function listen(target: object, type: string, callback: (event: object) => void): void {
  addListener(targetOf(target), type, plainListener(callback, false));
}

const handlerOf = (target: Target, type: string) => listenersOf(target, type).find((each) => each.isHandler);

/** `callback` is a page's value, an attribute's source, or null. */
function setHandler(target: Target, type: string, callback: unknown): void {
  const handler = handlerOf(target, type);
  if (handler && callback === null) removeListener(target, type, handler);
  else if (handler) handler.callback = callback;
  else if (callback !== null) addListener(target, type, plainListener(callback, true));
}

export function handlerAttributeChanged(element: DomElement, type: string, source: string | null): void {
  const { window } = element.document;
  if (isWindowHandler(element, type)) {
    if (window) setHandler(targetOf(window), type, source);
  } else if (hasHandlerAttribute(type)) setHandler(element, type, source);
}

const FORM_CONTROL = /^(?:button|fieldset|input|object|output|select|textarea|img)$/;

/** https://html.spec.whatwg.org/multipage/webappapis.html#getting-the-current-value-of-the-event-handler */
export function handlerValue(target: Target, type: string, handler: Listener): unknown {
  const source = handler.callback;
  if (typeof source !== 'string') return source;
  const element = (target as DomElement).attributes ? (target as DomElement) : null;
  if (element && element.document.window === null) return null;
  const form = element && FORM_CONTROL.test(element.localName) ? ancestorTag(element, 'form') : null;
  const scopes = element ? [element.document, form, element].map(wrap).filter((scope) => scope !== null) : [];
  const parameters = !element && type === 'error' ? ['event', 'source', 'lineno', 'colno', 'error'] : ['event'];
  if (element?.namespace === SVG_NS) parameters[0] = 'evt';
  handler.callback = null;
  try {
    handler.callback = environment.compileHandler(`on${type}`, source, parameters, scopes);
  } catch (error) {
    environment.reportError(error);
  }
  return handler.callback;
}

function handlerProperty(name: string, locate: (object: object) => Target | null): PropertyDescriptor {
  return {
    get(this: object) {
      const target = locate(this);
      const handler = target && handlerOf(target, name.slice(2));
      return handler ? handlerValue(target, name.slice(2), handler) : null;
    },
    set(this: object, value: unknown) {
      const target = locate(this);
      const callback = typeof value === 'function' || typeof value === 'object' ? value : null;
      if (target) setHandler(target, name.slice(2), callback);
    },
    enumerable: true,
    configurable: true,
  };
}

export function defineHandlerProperties(
  prototype: object,
  names: readonly string[],
  locate: (object: object) => Target | null = targetOf,
): void {
  for (let index = 0; index < names.length; index++) {
    const name = names[index] as string;
    defineProperty(prototype, name, handlerProperty(name, locate));
  }
}

/** Adds `on…` properties for these event types to a prototype. */
export function defineHandlers(prototype: object, types: readonly string[]): void {
  for (const type of types) defineProperty(prototype, `on${type}`, handlerProperty(`on${type}`, targetOf));
}
