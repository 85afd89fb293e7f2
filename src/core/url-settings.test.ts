import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changesTo, withoutSettings } from './url-settings.ts';

test.each([
  ['/?id=a/b', '/?id=a/b&grid=on', '/frame?grid=on&id=c/d#top', '/frame?id=c/d#top'],
  ['/?zoom=1', '/?zoom=2', '/other?zoom=2', '/other?zoom=1'],
  ['/#/list', '/#/list?look=a:b', '/?x=1#/item?look=a%3Ab', '/?x=1#/item'],
  ['/', '/?grid=on', '/?grid=off', '/?grid=off'],
  ['/', '/?page=1&size=10', '/?page=2&size=10', '/?page=2&size=10'],
])('what leads from %s to %s turns %s into %s', (page, set, link, plain) => {
  expect(withoutSettings(link, [changesTo(page, set)])).toBe(plain);
});

test('any parameter that is added can be undone', () => {
  fc.assert(
    fc.property(fc.string(), fc.string(), (name, value) => {
      const page = 'http://example.org/list?id=7';
      const url = `${page}&${new URLSearchParams([[`x${name}`, value]])}`;
      expect(withoutSettings(url, [changesTo(page, url)])).toBe(page);
    }),
  );
});
