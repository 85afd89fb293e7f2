import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate } from '../../../test/support/light.ts';

const AsyncFunction = (async () => {}).constructor;

// Node implements these standards too, so it is the reference.
test.each([
  [
    'URL',
    `const url = new URL('../b?x=1#h', 'http://例.com:80/a/c'), params = url.searchParams; params.append('y', 'é &'); const first = url.href;
    url.search = 'z=3'; url.port = 81; return [first, [...params], url, url.origin, URL.canParse('nope')];`,
  ],
  [
    'URLSearchParams',
    `const p = new URLSearchParams('?b=1&a=%zz+%E4%B8%AD&b=2&c'); p.set('b', "~'"); p.sort(); p.delete('c', 'x');
    return [p + '', p.size, p.getAll('a'), p.has('c'), new URLSearchParams([['k', 1]]) + '', new URLSearchParams(p) + ''];`,
  ],
  [
    'Headers',
    `const h = new Headers({ B: ' 1 ', a: '2' }); h.append('b', '3'); return [[...h], h.has('A'), h.get('c')];`,
  ],
  [
    'Blob and File',
    `const file = new File(['ab', new Uint8Array([99]), new Blob(['é'])], 'n', { type: 'Text/Plain' });
    return [file.size, file.type, file.name, await file.slice(1, -2).text(), Object.prototype.toString.call(file)];`,
  ],
  [
    'TextEncoder and base64',
    `const into = new Uint8Array(4), name = (f) => { try { f(); } catch (error) { return error.name; } };
    return [new TextEncoder().encodeInto('a中文', into), [...into], btoa('\\xff'), atob(' YQ= = '), name(() => btoa('中')), name(() => atob('a')),
      name(() => new TextDecoder('utf-8', { fatal: true }).decode(new Uint8Array([255])))];`,
  ],
  [
    'structuredClone',
    `const value = { map: new Map([[1, new Set([2])]]), date: new Date(5), bytes: new Uint16Array([7]) }; value.self = value;
    const copy = structuredClone(value); let refusal; try { structuredClone(() => {}); } catch (error) { refusal = error.name; }
    return [copy !== value, copy.self === copy, [...copy.map.get(1)], +copy.date, copy.bytes[0], copy.bytes.buffer !== value.bytes.buffer, refusal];`,
  ],
  [
    'crypto',
    `return [[...new Uint8Array(await crypto.subtle.digest('SHA-256', new Uint8Array(3)))], crypto.randomUUID().length,
      crypto.getRandomValues(new Uint32Array(8)).some(Boolean)];`,
  ],
  [
    'WebAssembly',
    `const bytes = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]), response = new Response(bytes, { headers: { 'content-type': 'application/wasm' } });
    return [Object.keys(await WebAssembly.instantiateStreaming(response)).sort(), await WebAssembly.compile(bytes.slice(1)).catch((error) => error.name)];`,
  ],
])('%s behaves as in Node', async (_name, code) => {
  expect(await evaluate(code)).toEqual(JSON.parse(JSON.stringify(await AsyncFunction(code)())));
});

test('text that is decoded in chunks comes out whole, wherever the cuts fall', async () => {
  const cases = fc.sample(fc.tuple(fc.string({ unit: 'binary' }), fc.integer({ min: 1, max: 5 })));
  const code = `return ${JSON.stringify(cases).replaceAll('<', '\\u003c')}.filter(([text, size]) => {
    const bytes = new TextEncoder().encode(text), decoder = new TextDecoder('utf-8', { ignoreBOM: true }); let out = '';
    for (let at = 0; at < bytes.length; at += size) out += decoder.decode(bytes.subarray(at, at + size), { stream: true });
    return out + decoder.decode() !== text; });`;
  expect(await evaluate(code)).toEqual([]);
});

test('FileReader reads a blob', async () => {
  const code = `const reader = new FileReader(); reader.readAsDataURL(new Blob(['hi'], { type: 'text/plain' }));
    await new Promise((resolve) => { reader.onload = resolve; }); return reader.result;`;
  expect(await evaluate(code)).toBe('data:text/plain;base64,aGk=');
});

test('IndexedDB stores and returns a value', async () => {
  const code = `const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
    const opening = indexedDB.open('shop'); opening.onupgradeneeded = () => opening.result.createObjectStore('items');
    const store = (await done(opening)).transaction('items', 'readwrite').objectStore('items');
    await done(store.put({ name: 'lamp' }, 1)); return done(store.get(1));`;
  expect(await evaluate(code)).toEqual({ name: 'lamp' });
});
