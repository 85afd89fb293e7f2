import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkReport, checkRequest } from './checks.ts';
import { Recent } from './recent.ts';

test('a request is taken only if every part of it is sound', () => {
  const sound = {
    url: 'http://a.test/',
    method: 'GET',
    headers: { a: 'b' },
    destination: 'data',
    mode: 'cors',
    credentials: 'omit',
    redirect: 'follow',
  };
  expect(checkRequest({ ...sound, extra: 1 })).toEqual(sound);
  const faults = [
    { url: 'file:///a' },
    { method: 'GET /' },
    { headers: { a: 'b\r\nc: d' } },
    { headers: { a: 1 } },
    { mode: 'navigate' },
  ];
  for (const fault of faults) expect(checkRequest({ ...sound, ...fault })).toBeUndefined();
});

test('a report cannot move a page to another origin, forge a warning or carry control characters', () => {
  const warnings = [
    { code: 'request-blocked', detail: 'forged' },
    { code: 'limit', detail: 'a\x1b[2Jb' },
  ];
  const report = {
    url: 'http://b.test/',
    navigations: ['javascript:1', 7, 'http://b.test/'],
    warnings,
    missingApis: ['<b>', 'caches'],
  };
  expect(checkReport(report, 'http://a.test/')).toEqual({
    url: 'http://a.test/',
    navigations: ['http://b.test/'],
    warnings: [{ code: 'limit', detail: 'a [2Jb' }],
    missingApis: ['caches'],
  });
  fc.assert(fc.property(fc.jsonValue(), (value) => checkReport(value, 'http://a.test/').url === 'http://a.test/'));
});

test('the cache of scripts drops the least recently used, and never holds what cannot fit', () => {
  const cache = new Recent({ size: 10, entries: 2 });
  expect([cache.add('a', 1, 4), cache.add('b', 2, 4), cache.get('a')]).toEqual([[], [], 1]);
  expect([cache.add('c', 3, 1), cache.add('huge', 4, 11), cache.add('d', 5, 10)]).toEqual([
    ['b'],
    ['huge'],
    ['a', 'c'],
  ]);
});
