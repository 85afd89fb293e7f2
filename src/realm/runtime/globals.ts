// Globals are built when a page first touches them: most pages use a few dozen of many hundreds.
import { defineHandlers, EventTarget, exposeClass, makeEventTarget, markNative } from '../dom/index.ts';
import { defineProperty } from '../idl/binding.ts';
import { once } from '../idl/once.ts';

export type GlobalTable<Owner> = Record<string, (owner: Owner) => unknown>;

export function defineLazily(target: object, names: readonly string[], make: (name: string) => unknown): void {
  function settle(name: string, value: unknown): unknown {
    const enumerable = name.charCodeAt(0) > 90;
    Reflect.defineProperty(target, name, { value, writable: true, enumerable, configurable: true });
    return value;
  }
  for (let index = 0; index < names.length; index++) {
    const name = names[index] as string;
    defineProperty(target, name, {
      get: () => settle(name, make(name)),
      set: (value) => settle(name, value),
      enumerable: name.charCodeAt(0) > 90,
      configurable: true,
    });
  }
}

export function defineTable<Owner>(target: object, table: GlobalTable<Owner>, owner: Owner): void {
  defineLazily(target, Object.keys(table), (name) => table[name]?.(owner));
}

/** The same for a table of functions' makers. The functions get their names, and print as built-ins. */
export function defineFunctions<Owner>(target: object, table: GlobalTable<Owner>, owner: Owner): void {
  defineLazily(target, Object.keys(table), (name) =>
    markNative(defineProperty(table[name]?.(owner) as object, 'name', { value: name })),
  );
}

/** A function that gives a class, dressing it as a built-in interface on the first call. */
export function published<Class extends { prototype: object }>(
  name: string,
  find: () => Class,
  events: readonly string[] = [],
  constants?: Record<string, number>,
): () => Class {
  return once(() => {
    const type = find();
    if (events.length > 0) defineHandlers(type.prototype, events);
    return exposeClass(name, type, constants);
  });
}

/** An interface with one instance, such as Navigator, whose members are plain properties. */
export function singleton<Members extends object>(name: string, members: Members, parent?: object): Members {
  const type = {
    [name]: () => {
      throw new TypeError('Illegal constructor');
    },
  }[name] as () => never;
  type.prototype = Object.create(parent ?? Object.prototype, {
    constructor: { value: markNative(type), writable: true, configurable: true },
    [Symbol.toStringTag]: { value: name, configurable: true },
  });
  return Object.setPrototypeOf(members, type.prototype);
}

/** The same for one that is an event target. */
export function eventTarget<Members extends object>(name: string, members: Members): Members {
  makeEventTarget(members);
  return singleton(name, members, EventTarget.prototype);
}
