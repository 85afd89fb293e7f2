// What an element listens for, by its own listeners and by those that a library keeps for it on the document.
import { platform } from './platform.ts';

/** As bits. */
export const HEARS = { press: 1, hover: 2, change: 4, scroll: 8, toggle: 16 } as const;

const BY_TYPE = new Map<string, number>([
  ...['click', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'].map((type) => [type, HEARS.press] as const),
  ...['mouseover', 'mouseenter', 'pointerenter', 'pointerover'].map((type) => [type, HEARS.hover] as const),
  ['change', HEARS.change],
  ['input', HEARS.change],
  ['scroll', HEARS.scroll],
  ['toggle', HEARS.toggle],
]);

/** A release is left out, since whatever may be dragged listens for one at each press. */
export const makesControl = (type: string): boolean => BY_TYPE.has(type) && !type.endsWith('up');

/** What listens for this many types of event does so on behalf of a whole app. */
const MIN_ROOT_TYPES = 30;

export interface Handlers {
  hears: number;
  isAppRoot: boolean;
  /** Its library tells all of its handlers, so there is no call to guess at others. */
  isKnown: boolean;
}

/** React keeps handlers among an element's props. Solid, Svelte and Inferno keep them on the element too. */
export function handlersOf(target: EventTarget, isElement = 'localName' in target): Handlers {
  const types = platform.listenedTypes(target);
  const handlers = { hears: 0, isAppRoot: types.length >= MIN_ROOT_TYPES, isKnown: false };
  for (let at = 0; at < types.length; at++) handlers.hears |= BY_TYPE.get(types[at] as string) ?? 0;
  if (!isElement) return handlers;
  const keys = Reflect.ownKeys(target);
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at] as string | symbol;
    const name = typeof key === 'string' ? key : (key.description ?? '');
    const isProps = /^__react(?:Props|EventHandlers)/.test(name);
    handlers.isKnown ||= isProps;
    if (isProps || name === 'events' || name === '$EV') {
      const table = Reflect.get(target, key);
      for (const type in table)
        if ((!isProps || type.startsWith('on')) && table[type])
          handlers.hears |= BY_TYPE.get(type.replace(/^on/, '').toLowerCase()) ?? 0;
    } else if (/^(?:\$\$|__)/.test(name)) handlers.hears |= BY_TYPE.get(name.slice(2)) ?? 0;
  }
  return handlers;
}

interface JQuery {
  _data?(target: EventTarget, key: 'events'): { click?: { selector?: string }[] } | undefined;
}

/** The elements that jQuery's delegated handlers on `root` are meant for. */
export function delegatesOf(root: Document | Element): Element[] {
  try {
    const handlers = (Reflect.get(window, 'jQuery') as JQuery | undefined)?._data?.(root, 'events')?.click ?? [];
    return handlers.flatMap(({ selector }) =>
      selector ? [...root.querySelectorAll(selector.replace(/^\s*>/, ':scope >'))] : [],
    );
  } catch {
    return [];
  }
}
