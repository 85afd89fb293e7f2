// Fonts are never fetched, and always ready.
import { attachment, type DomDocument } from '../../dom/tree/nodes.ts';
import { EventTarget } from '../../events/event.ts';
import { defineGlobal, exposeClass, inertMethods } from '../../idl/interface.ts';

class FontFace {
  family: unknown;
  status = 'loaded';
  loaded = Promise.resolve(this);

  constructor(family: unknown) {
    this.family = family;
  }

  load(): Promise<this> {
    return this.loaded;
  }
}

defineGlobal('FontFace', (name) => exposeClass(name, FontFace));

export const fontsOf = attachment((_: DomDocument) => {
  const fonts = Object.assign(new EventTarget(), {
    status: 'loaded',
    size: 0,
    check: () => true,
    load: () => Promise.resolve([new FontFace('')]),
    values: () => [].values(),
    [Symbol.iterator]: () => [].values(),
  });
  inertMethods(fonts, 'add delete clear has forEach');
  return Object.assign(fonts, { ready: Promise.resolve(fonts) });
});
