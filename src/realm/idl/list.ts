// Objects with indexed and named properties: Web IDL's "legacy platform objects".
import { bind, create, own, recordOf } from './binding.ts';
import { shortenIndexOf } from './index-of.ts';
import { prototypeOf } from './interface.ts';

const { get, has, set, ownKeys, getOwnPropertyDescriptor } = Reflect;
const { values, keys, entries, forEach } = Array.prototype;

/** The array index that a property key spells, or -1. */
export function indexIn(key: string | symbol): number {
  if (typeof key !== 'string') return -1;
  const first = key.charCodeAt(0);
  if (!(first >= 48 && first <= 57)) return -1;
  const index = +key;
  return index >>> 0 === index ? index : -1;
}

/** A page that has gone through this many items with an array's methods does so in a loop. */
const LONG_SCAN = 20_000;
let scanned = 0;

/** For an item that is a node in a live list. */
function findIn(object: unknown, item: unknown): number | undefined {
  const list = recordOf(object);
  if (!(list instanceof List)) return undefined;
  const index = list.indexOf(recordOf(item));
  return index >= 0 && list.at(index) === item ? index : undefined;
}

/** A list's record, which is also the handler of the proxy that stands for it. */
export class List<Item> implements ProxyHandler<object> {
  readonly read: () => readonly Item[];
  readonly expose: (item: Item) => unknown;
  named: ((name: string) => unknown) | null = null;
  /** Whether a name hides an inherited member, as a form's controls do. */
  hidesMember: ((name: string) => boolean) | null = null;
  assign: ((index: number, value: unknown) => void) | null = null;

  constructor(read: () => readonly Item[], expose: (item: Item) => unknown) {
    this.read = read;
    this.expose = expose;
  }

  count(): number {
    return this.read().length;
  }

  indexOf(item: Item): number {
    return this.read().indexOf(item);
  }

  at(index: number): unknown {
    const item = this.read()[index];
    return item === undefined ? undefined : this.expose(item);
  }

  get(target: object, key: string | symbol, receiver: unknown): unknown {
    const index = indexIn(key);
    if (index >= 0) return this.at(index);
    if (this.named === null || typeof key !== 'string') return get(target, key, receiver);
    if (this.hidesMember?.(key)) return this.named(key) ?? get(target, key, receiver);
    return key in target ? get(target, key, receiver) : this.named(key);
  }

  set(target: object, key: string | symbol, value: unknown, receiver: unknown): boolean {
    const index = indexIn(key);
    if (index < 0) return set(target, key, value, receiver);
    this.assign?.(index, value);
    return true;
  }

  has(target: object, key: string | symbol): boolean {
    const index = indexIn(key);
    if (index >= 0 && ++scanned === LONG_SCAN) shortenIndexOf(findIn);
    if (index >= 0) return index < this.count();
    return has(target, key) || (typeof key === 'string' && this.named?.(key) !== undefined);
  }

  ownKeys(target: object): (string | symbol)[] {
    return [...this.read().map((_, index) => `${index}`), ...ownKeys(target)];
  }

  getOwnPropertyDescriptor(target: object, key: string | symbol): PropertyDescriptor | undefined {
    const index = indexIn(key);
    if (index < 0) return getOwnPropertyDescriptor(target, key);
    const value = this.at(index);
    return value === undefined ? undefined : { value, enumerable: true, configurable: true, writable: false };
  }
}

export const liveList = <Item>(name: string, list: List<Item>): object =>
  bind(new Proxy(create(prototypeOf(name)), list), list);

/** A list that never changes needs no proxy. */
export function staticList<Item>(name: string, items: readonly Item[], expose: (item: Item) => unknown): object {
  const object = create(prototypeOf(name));
  for (let index = 0; index < items.length; index++) object[index] = expose(items[index] as Item);
  return bind(object, new List(() => items, expose));
}

export const itself = <Item>(item: Item): Item => item;

export const listMembers = () => ({
  get length() {
    return own<List<unknown>>(this).count();
  },
  item(index: number) {
    return own<List<unknown>>(this).at(index >>> 0) ?? null;
  },
  [Symbol.iterator]: values,
});

export const iterableMembers = { values, keys, entries, forEach };
