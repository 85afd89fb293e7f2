// Values that cross between this realm and a page's. A page's objects are never read here, since that would run its
// code and, for an error's stack, hand it objects of ours.
import { types } from 'node:util';

/** Whether an object belongs to this realm. */
export function isOwn(value: unknown): boolean {
  for (let link = value; Object(link) === link && !types.isProxy(link); link = Object.getPrototypeOf(link)) {
    if (link === Object.prototype) return true;
  }
  return false;
}

export const isOwnError = (value: unknown): value is Error => types.isNativeError(value) && isOwn(value);

export function asString(value: unknown): string {
  if (typeof value !== 'string') throw new TypeError('Expected a string');
  return value;
}

export function asNumber(value: unknown): number {
  if (typeof value !== 'number') throw new TypeError('Expected a number');
  return value;
}

/** A copy, made from the array's internal slots. */
export function asBytes(value: unknown): Uint8Array {
  if (!types.isUint8Array(value)) throw new TypeError('Expected bytes');
  return new Uint8Array(value);
}

export function lookUp<Value>(table: Value[], handle: unknown): Value {
  const value = table[asNumber(handle)];
  if (value === undefined) throw new TypeError('Unknown handle');
  return value;
}
