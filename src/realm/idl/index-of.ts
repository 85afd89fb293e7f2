// `Array.prototype.indexOf.call(parent.children, child)` takes two of a proxy's traps for each item that it passes.
import { apply, defineProperty, getOwnPropertyDescriptor } from './binding.ts';
import { markNative } from './native.ts';

const { prototype } = Array;
const { indexOf } = prototype;

/** From now on, `indexOf` first asks `find`, which gives nothing if it cannot tell. A page's own `indexOf` is left. */
export function shortenIndexOf(find: (list: unknown, item: unknown) => number | undefined): void {
  const property = getOwnPropertyDescriptor(prototype, 'indexOf');
  if (property?.value !== indexOf || !property.writable) return;
  const methods = {
    indexOf(this: unknown, item: unknown, ...rest: unknown[]): number {
      return (rest.length === 0 ? find(this, item) : undefined) ?? apply(indexOf, this, [item, rest[0]]);
    },
  };
  defineProperty(prototype, 'indexOf', { ...property, value: markNative(methods.indexOf) });
}
