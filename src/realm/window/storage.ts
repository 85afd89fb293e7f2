// localStorage and sessionStorage. Each page starts with no more than a login left there, and its frames share them.
import { DOMException } from '../dom/index.ts';
import { once } from '../idl/once.ts';
import { published } from '../runtime/globals.ts';
import { STORAGE_QUOTA } from '../runtime/limits.ts';
import { settings } from '../runtime/scope.ts';

interface Area {
  items: Map<string, string>;
  size: number;
}

const areas = new WeakMap<object, Area>();

function areaOf(storage: object): Area {
  const area = areas.get(storage);
  if (!area) throw new TypeError('Illegal invocation');
  return area;
}

function write(area: Area, key: string, value: string | undefined): true {
  const sizeWith = (text: string | undefined) => (text === undefined ? 0 : key.length + text.length);
  const size = area.size - sizeWith(area.items.get(key)) + sizeWith(value);
  if (size > STORAGE_QUOTA) throw new DOMException('The storage quota has been exceeded.', 'QuotaExceededError');
  area.size = size;
  if (value === undefined) area.items.delete(key);
  else area.items.set(key, value);
  return true;
}

class Storage {
  get length(): number {
    return areaOf(this).items.size;
  }
  key(index: number): string | null {
    return [...areaOf(this).items.keys()][index] ?? null;
  }
  getItem(key: unknown): string | null {
    return areaOf(this).items.get(`${key}`) ?? null;
  }
  setItem(key: unknown, value: unknown): void {
    write(areaOf(this), `${key}`, `${value}`);
  }
  removeItem(key: unknown): void {
    write(areaOf(this), `${key}`, undefined);
  }
  clear(): void {
    areaOf(this).items.clear();
    areaOf(this).size = 0;
  }
}

export const storageInterface = published('Storage', () => Storage);

function createStorage(seed: [string, string][] = []): Storage {
  const area: Area = { items: new Map(seed), size: 0 };
  for (const [key, value] of area.items) area.size += key.length + value.length;
  const item = (key: string | symbol) => (typeof key === 'string' ? area.items.get(key) : undefined);
  const storage = new Proxy(new (storageInterface())(), {
    get: (target, key, receiver) => (key in target ? Reflect.get(target, key, receiver) : item(key)),
    set: (target, key, value) =>
      typeof key === 'string' ? write(area, key, `${value}`) : Reflect.set(target, key, value),
    has: (target, key) => key in target || item(key) !== undefined,
    deleteProperty: (_, key) => typeof key !== 'string' || write(area, key, undefined),
    ownKeys: () => [...area.items.keys()],
    getOwnPropertyDescriptor: (_, key) =>
      item(key) === undefined ? undefined : { value: item(key), writable: true, enumerable: true, configurable: true },
  });
  areas.set(storage, area);
  return storage;
}

export const localStorage = once(() => createStorage(settings.localStorage));
export const sessionStorage = once(() => createStorage());
