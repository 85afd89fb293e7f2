// The built-ins that current browsers have and older versions of Node lack. Bundles use them with no polyfill.
import { defineProperty } from '../idl/binding.ts';
import { bufferMethods, byteMethods, byteStatics } from './bytes.ts';
import { arrayStatics, groupBy, mapMethods, objectStatics, setMethods } from './collections.ts';
import { supplyIterator } from './iterators.ts';
import { supply } from './supply.ts';

const promiseStatics = {
  withResolvers(this: PromiseConstructor) {
    let settlers = {};
    const promise = new this((resolve, reject) => {
      settlers = { resolve, reject };
    });
    return { promise, ...settlers };
  },
  try(this: PromiseConstructor, act: (...values: unknown[]) => unknown, ...values: unknown[]) {
    return new this((resolve) => resolve(act(...values)));
  },
};

/** https://tc39.es/ecma262/#sec-encodeforregexpescape */
function escapeCharacter(character: string): string {
  if ('^$\\.*+?()[]{}|/'.includes(character)) return `\\${character}`;
  const code = character.charCodeAt(0);
  if (code >= 9 && code <= 13) return `\\${'tnvfr'[code - 9]}`;
  return code > 0xff ? `\\u${code.toString(16).padStart(4, '0')}` : `\\x${code.toString(16)}`;
}

const regExpStatics = {
  escape: (text: string) => text.replace(/^[\da-zA-Z]|[\s!-/:-@[-^`{-~\ud800-\udfff]/gu, escapeCharacter),
};

const errorStatics = {
  isError: (value: unknown) => value instanceof Error || Object.prototype.toString.call(value) === '[object Error]',
};

const DISPOSERS = ['dispose', 'asyncDispose'].map((name) => [name, Symbol(`Symbol.${name}`)] as const);

export function supplyBuiltIns(global: typeof globalThis): void {
  supply(global.Promise, promiseStatics);
  supply(global.RegExp, regExpStatics);
  supply(global.Error, errorStatics);
  supply(global.Object, objectStatics);
  supply(global.Array, arrayStatics);
  supply(global.Map, { groupBy });
  supply(global.Map.prototype, mapMethods);
  supply(global.WeakMap.prototype, mapMethods);
  supply(global.Set.prototype, setMethods);
  supply(global.Uint8Array, byteStatics);
  supply(global.Uint8Array.prototype, byteMethods);
  supply(global.ArrayBuffer.prototype, bufferMethods);
  supplyIterator(global);
  for (const [name, value] of DISPOSERS) if (!(name in global.Symbol)) defineProperty(global.Symbol, name, { value });
}
