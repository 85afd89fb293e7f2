import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkReport, checkRequest } from './checks.ts';
import { FILE_CACHE } from './limits.ts';
import { SentSources } from './sent-sources.ts';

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
    hasFolded: false,
    isInert: false,
    navigations: ['http://b.test/'],
    warnings: [{ code: 'limit', detail: 'a [2Jb' }],
    missingApis: ['caches'],
  });
  fc.assert(fc.property(fc.jsonValue(), (value) => checkReport(value, 'http://a.test/').url === 'http://a.test/'));
});

test('a process is told to forget the least recently used scripts, and one that can never fit', () => {
  const sources = new SentSources();
  const half = FILE_CACHE.maxSize / 2;
  expect([sources.add('a', half), sources.add('b', half), sources.has('a')]).toEqual([[], [], true]);
  expect([sources.add('empty', 0), sources.add('huge', 2 * half + 1)]).toEqual([['b'], ['huge']]);
});
