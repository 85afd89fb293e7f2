import { defineProperty } from '../idl/binding.ts';
import { markNative } from '../idl/native.ts';

/** Gives a built-in object those of these methods that V8 did not. */
export function supply(owner: object, methods: Record<string, object>): void {
  for (const name in methods) {
    if (name in owner) continue;
    defineProperty(owner, name, { value: markNative(methods[name] as object), writable: true, configurable: true });
  }
}
