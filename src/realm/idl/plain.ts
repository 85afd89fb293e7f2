// Interfaces that only carry values: their record is a plain object, and each key of it is a property.
import { own } from './binding.ts';
import { accessor, type Definition, define } from './interface.ts';

export type Fields = Record<string, unknown>;

export function exposeFields(prototype: object, names: readonly string[], writable = false): void {
  for (const name of names) {
    function read(this: object) {
      return own<Fields>(this)[name];
    }
    function write(this: object, value: unknown) {
      own<Fields>(this)[name] = value;
    }
    accessor(prototype, name, read, writable ? write : undefined);
  }
}

export function definePlain(name: string, fields: string, describe?: () => Definition): void {
  define(name, () => ({ ...describe?.(), finish: (prototype) => exposeFields(prototype, fields.split(' ')) }));
}

/** An optional dictionary argument. */
export const dictionary = (value: unknown): Fields =>
  (typeof value === 'object' && value !== null) || typeof value === 'function' ? (value as Fields) : {};

/** A string argument for which null means empty. */
export const stringOrEmpty = (value: unknown): string => (value === null ? '' : `${value}`);

export function callbackArgument(value: unknown): (...values: unknown[]) => unknown {
  if (typeof value !== 'function') throw new TypeError('The callback provided is not a function.');
  return value as () => unknown;
}
