// HTML's structured clone. Ports are handed over as they are, and transferred buffers are copied.
import { DOMException, nodeOf } from '../dom/index.ts';
import { createError } from '../runtime/errors.ts';
import { tagOf } from './bytes.ts';

type View = new (buffer: ArrayBufferLike, offset: number, length: number) => object;

const SHARED = ['Blob', 'File', 'MessagePort', 'DOMException', 'WebAssembly.Module'];
const REFUSED = ['Promise', 'WeakMap', 'WeakSet', 'Symbol', 'Window', 'URL', 'Response', 'Request', 'Event'];

/** An object's copy, without the members of a collection or a plain object. */
function shell(value: object, tag: string, copy: (value: unknown) => unknown): object | undefined {
  if (ArrayBuffer.isView(value)) {
    const length = (value as Uint8Array).length ?? value.byteLength;
    return new (Reflect.get(globalThis, tag) as View)(copy(value.buffer) as ArrayBuffer, value.byteOffset, length);
  }
  switch (tag) {
    case 'ArrayBuffer':
      return new Uint8Array(value as ArrayBuffer).slice().buffer;
    case 'Date':
      return new Date((value as Date).getTime());
    case 'RegExp':
      return new RegExp(value as RegExp);
    case 'Boolean':
    case 'Number':
    case 'String':
    case 'BigInt':
      return Object(value.valueOf());
    case 'Error':
      return createError((value as Error).name, (value as Error).message);
    default:
      return SHARED.includes(tag) ? value : undefined;
  }
}

export function structuredClone(root: unknown): unknown {
  const copies = new Map<unknown, object>();
  const copy = (value: unknown): unknown => {
    if (Object(value) !== value && typeof value !== 'symbol') return value;
    const known = copies.get(value);
    if (known) return known;
    const tag = tagOf(value);
    if (typeof value !== 'object' || REFUSED.includes(tag) || nodeOf(value)) {
      throw new DOMException(`A ${tag} could not be cloned.`, 'DataCloneError');
    }
    const keep = <Copy extends object>(made: Copy) => {
      copies.set(value, made);
      return made;
    };
    const whole = shell(value as object, tag, copy);
    if (whole) return keep(whole);
    if (tag === 'Map') {
      const map = keep(new Map());
      for (const [key, item] of value as Map<unknown, unknown>) map.set(copy(key), copy(item));
      return map;
    }
    if (tag === 'Set') {
      const set = keep(new Set());
      for (const item of value as Set<unknown>) set.add(copy(item));
      return set;
    }
    const made = keep(Array.isArray(value) ? new Array(value.length) : {}) as Record<string, unknown>;
    for (const [key, item] of Object.entries(value as object)) made[key] = copy(item);
    return made;
  };
  return copy(root);
}
