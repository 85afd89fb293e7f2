// Libraries choose between a built-in and their own stand-in by looking for `[native code]` in its source.
import { apply, getOwnPropertyDescriptor } from './binding.ts';

const marked = new WeakSet<object>();
const owners: object[] = [];
const sourceOf = Function.prototype.toString;
const { endsWith } = String.prototype;

/** Makes a lone function print as `[native code]`. */
export function markNative<Callable extends object>(callable: Callable): Callable {
  marked.add(callable);
  return callable;
}

/** The same for every member of an object, at no cost until one is printed. */
export function markMembersNative(owner: object): void {
  owners.push(owner);
}

function isMember(callable: { name: string }): boolean {
  const key = `${callable.name}`.replace(/^[gs]et /, '');
  for (let index = 0; index < owners.length; index++) {
    const member = getOwnPropertyDescriptor(owners[index], key);
    if (member && (member.value === callable || member.get === callable || member.set === callable)) return true;
  }
  return false;
}

Function.prototype.toString = markNative(
  {
    toString(this: { name: string }): string {
      const source: string = apply(sourceOf, this, []);
      const isOurs = marked.has(this) || (!apply(endsWith, source, ['[native code] }']) && isMember(this));
      return isOurs ? `function ${this.name}() { [native code] }` : source;
    },
  }.toString,
);
