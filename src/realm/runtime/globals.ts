// Globals are built when a page first touches them: most pages use a few dozen of many hundreds.
import { defineHandlers, exposeClass, markNative } from '../dom/index.ts';
import { once } from '../idl/once.ts';

export { once };

export type GlobalTable<Owner> = Record<string, (owner: Owner) => unknown>;

export function defineLazily<Owner>(target: object, table: GlobalTable<Owner>, owner: Owner): void {
  for (const name in table) {
    const enumerable = name.charCodeAt(0) > 90;
    const set = (value: unknown) => {
      Reflect.defineProperty(target, name, { value, writable: true, enumerable, configurable: true });
    };
    const get = () => {
      const value = (table[name] as (owner: Owner) => unknown)(owner);
      set(value);
      return value;
    };
    Object.defineProperty(target, name, { get, set, enumerable, configurable: true });
  }
}

/** A function that gives a class, dressing it as a built-in interface on the first call. */
export function published<Class extends { prototype: object }>(
  name: string,
  type: Class,
  events: readonly string[] = [],
  constants?: Record<string, number>,
): () => Class {
  return once(() => {
    if (events.length > 0) defineHandlers(type.prototype, events);
    return exposeClass(name, type, constants);
  });
}

/** Turns a table of functions' makers into one whose functions have a name and print as built-ins. */
export function natives<Owner>(table: Record<string, (owner: Owner) => object>): GlobalTable<Owner> {
  const named: GlobalTable<Owner> = {};
  for (const name in table) {
    named[name] = (owner) => markNative(Object.defineProperty(table[name]?.(owner) ?? {}, 'name', { value: name }));
  }
  return named;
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
