// The DOM's share of a window.
import { matchMedia } from '../css/api/media-query.ts';
import { computedStyle } from '../css/api/style.ts';
import { environment } from '../dom/environment.ts';
import { selectionOf } from '../dom/ranges/selection.ts';
import { noteWindowDocument } from '../dom/tree/first-document.ts';
import type { DomDocument } from '../dom/tree/nodes.ts';
import { descendants } from '../dom/tree/walk.ts';
import { elementArgument } from '../dom/wrap.ts';
import { currentEvent, windowDocuments } from '../events/dispatch.ts';
import { GLOBAL_HANDLERS, WINDOW_HANDLERS } from '../events/handler-types.ts';
import { defineHandlerProperties, makeEventTarget, targetOf } from '../events/listeners.ts';
import { create, setPrototypeOf } from '../idl/binding.ts';
import { define, instantiate, method, prototypeOf, replaceable } from '../idl/interface.ts';
import { indexIn } from '../idl/list.ts';
import { isFrame, namedInWindow } from './named.ts';

const { get, has } = Reflect;

define('Window', () => ({ parent: 'EventTarget' }));

/** Stands behind a window, and is asked for every name that the window lacks. */
function namedProperties(document: DomDocument): object {
  function find(key: string | symbol): unknown {
    if (typeof key !== 'string') return undefined;
    const index = indexIn(key);
    const frame = index >= 0 && descendants(document, isFrame)[index];
    const found = frame ? environment.frameWindow(frame) : namedInWindow(document, key);
    if (found === undefined) environment.unknownGlobal(key);
    return found;
  }
  return new Proxy(create(prototypeOf('Window')), {
    has: (target, key) => has(target, key) || find(key) !== undefined,
    get: (target, key, receiver) => (has(target, key) ? get(target, key, receiver) : find(key)),
  });
}

/** Makes a global object the window of `document`. Call it before parsing. */
export function attachWindow(window: object, document: DomDocument): void {
  document.window = window;
  noteWindowDocument(document);
  const target = targetOf(makeEventTarget(window));
  windowDocuments.set(target, document);
  setPrototypeOf(window, namedProperties(document));
  defineHandlerProperties(window, [...GLOBAL_HANDLERS, ...WINDOW_HANDLERS], () => target);
  method(window, 'getComputedStyle', (element: unknown, pseudo?: unknown) =>
    computedStyle(elementArgument(element), `${pseudo ?? ''}`.replace(/^:+/, '') || null),
  );
  method(window, 'matchMedia', (query: unknown) => matchMedia(`${query}`));
  method(window, 'getSelection', () => selectionOf(document));
  let registry: object | undefined;
  replaceable(window, 'customElements', () => (registry ??= instantiate('CustomElementRegistry', document)));
  replaceable(window, 'event', () => currentEvent);
}
