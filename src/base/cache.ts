import type { LRUCache } from 'lru-cache';

/** A copy to keep, since a slice keeps its whole page alive. */
export const detached = (text: string): string => ` ${text}`.slice(1);

/** As a property's key, a string is V8's one copy of that text, and compares with others by its address in memory. */
export const interned = (text: string): string => Object.keys({ [text]: 0 })[0] as string;

/** The cached value, made on a miss. */
export function cached<Value extends {}>(
  cache: LRUCache<string, Value>,
  key: string,
  make: (key: string) => NoInfer<Value>,
): Value {
  const known = cache.get(key);
  if (known !== undefined) return known;
  const copy = detached(key);
  const value = make(copy);
  cache.set(copy, value);
  return value;
}
