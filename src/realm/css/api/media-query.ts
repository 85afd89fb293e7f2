// What a page can ask about its window and its browser's CSS.
import { defineHandlers, makeEventTarget } from '../../events/listeners.ts';
import { create } from '../../idl/binding.ts';
import { define, defineGlobal, inertMethods, prototypeOf } from '../../idl/interface.ts';
import { isSupported, matchesMedia, tidyMedia } from '../syntax/conditions.ts';
import { escapeIdentifier } from '../syntax/identifiers.ts';

// The window never changes, so no listener is ever called.
define('MediaQueryList', () => ({
  parent: 'EventTarget',
  finish(prototype) {
    defineHandlers(prototype, ['change']);
    inertMethods(prototype, 'addListener removeListener');
  },
}));

export const matchMedia = (query: string): object =>
  Object.assign(makeEventTarget(create(prototypeOf('MediaQueryList'))), {
    media: tidyMedia(query),
    matches: matchesMedia(query),
  });

defineGlobal('CSS', () => ({
  escape: (text: unknown) => escapeIdentifier(`${text}`),
  supports: (first: unknown, value?: unknown) =>
    isSupported(
      value !== undefined ? `(${first}: ${value})` : /^[\w-]+\s*:/.test(`${first}`) ? `(${first})` : `${first}`,
    ),
  registerProperty() {},
  [Symbol.toStringTag]: 'CSS',
}));
