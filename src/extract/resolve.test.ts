import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolverFor } from './resolve.ts';

const PIECES = ['/', '/', '.', '..', '#', 'a', 'B.html', '-', ':', '80', 'http:', 'https:', 'x:', '?', '%2e', ' ', 'é'];
const BASES = ['http://a.org/b/c.html?d#e', 'https://u:p@a.org', 'ftp://a.org/b/', 'file:///c:/d', 'mailto:a@b.org'];

test('a link resolves to the same URL as a string and as an object', () => {
  const href = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(fc.constantFrom(...BASES), fc.array(href, { minLength: 20, maxLength: 20 }), (base, hrefs) => {
      const resolve = resolverFor({}, base, 'utf-8');
      expect(hrefs.map(resolve.href)).toEqual(hrefs.map((each) => resolve(each)?.href));
    }),
  );
});
