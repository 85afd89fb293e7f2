// Newer methods of Object, Array, Map and Set.
import { create } from '../idl/binding.ts';

type Callback = (item: unknown, index: number) => unknown;
type Items = Set<unknown>;
type SetLike = Pick<Items, 'size' | 'has' | 'keys'>;

export function groupBy(items: Iterable<unknown>, keyOf: Callback): Map<unknown, unknown[]> {
  const groups = new Map<unknown, unknown[]>();
  let index = 0;
  for (const item of items) {
    const key = keyOf(item, index++);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

const asPropertyKey = (key: unknown) => (typeof key === 'symbol' ? key : `${key}`);

export const objectStatics = {
  groupBy(items: Iterable<unknown>, keyOf: Callback) {
    const groups = groupBy(items, (item, index) => asPropertyKey(keyOf(item, index)));
    return Object.assign(create(null), Object.fromEntries(groups));
  },
};

export const arrayStatics = {
  async fromAsync(source: AsyncIterable<unknown>, map?: Callback, receiver?: unknown) {
    const items: unknown[] = [];
    for await (const item of Symbol.asyncIterator in Object(source) ? source : Array.from(source as never))
      items.push(map ? await map.call(receiver, item, items.length) : item);
    return items;
  },
};

export const mapMethods = {
  getOrInsert(this: Map<unknown, unknown>, key: unknown, value: unknown) {
    if (!this.has(key)) this.set(key, value);
    return this.get(key);
  },
  getOrInsertComputed(this: Map<unknown, unknown>, key: unknown, compute: (key: unknown) => unknown) {
    if (!this.has(key)) this.set(key, compute(key));
    return this.get(key);
  },
};

const keysOf = (set: SetLike) => [...{ [Symbol.iterator]: () => set.keys() }];
const inside = (set: SetLike, other: SetLike) => keysOf(set).filter((key) => other.has(key));
const outside = (set: SetLike, other: SetLike) => keysOf(set).filter((key) => !other.has(key));

export const setMethods: Record<string, (this: Items, other: SetLike) => unknown> = {
  union(other) {
    return new Set([...this, ...keysOf(other)]);
  },
  intersection(other) {
    return new Set(this.size <= other.size ? inside(this, other) : inside(other, this));
  },
  difference(other) {
    return new Set(outside(this, other));
  },
  symmetricDifference(other) {
    return new Set([...outside(this, other), ...outside(other, this)]);
  },
  isSubsetOf(other) {
    return outside(this, other).length === 0;
  },
  isSupersetOf(other) {
    return outside(other, this).length === 0;
  },
  isDisjointFrom(other) {
    return inside(this, other).length === 0;
  },
};
