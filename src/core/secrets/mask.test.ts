import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalize } from '../url.ts';
import { createMask, maskMessage, maskValue } from './mask.ts';

test.each([
  ['/a?api_key=plain&page=2', '/a?api_key=REDACTED&page=2'],
  ['/a?user[password]=a(b);c&x=1', '/a?user[password]=REDACTED&x=1'],
  ['/a?key=AIzaSyD3x9Qm2k7&sid=9f86d081884c7d65', '/a?key=REDACTED&sid=REDACTED'],
  ['/a?X-Amz-Credential=AKIA%2F2030&X-Amz-Signature=ab12cd', '/a?X-Amz-Credential=REDACTED&X-Amz-Signature=REDACTED'],
  ['/a?pwd=ab%26c%3Dd?e=f&x=1', '/a?pwd=REDACTED&x=1'],
  ['/a?sectok=9f86d081884c7d65&formhash=a1b2c3d4', '/a?sectok=REDACTED&formhash=REDACTED'],
  ['/a#access_token=abc&state=1', '/a#access_token=REDACTED&state=1'],
  ['/in?next=%2Fa%3Ftoken%3Dabc123%26page%3D2', '/in?next=%2Fa%3Ftoken%3DREDACTED%26page%3D2'],
  ['/in?next=/a?token=abc123', '/in?next=/a?token=REDACTED'],
  ['ftp://ada:p@ss@example.org/', 'ftp://ada:REDACTED@example.org/'],
  ['https://ghp1a2b3c4d@example.org/', 'https://REDACTED@example.org/'],
  ['/(X(1)F(abcdefghijklmnopqrstuvwxyz))/a', '/(X(1)F(REDACTED))/a'],
  ['Failed: /a?token=abc123: It answered 500.', 'Failed: /a?token=REDACTED: It answered 500.'],
  ['</a?token=abc123>; rel="next"', '</a?token=REDACTED>; rel="next"'],
])('the secret in %s is masked', (url, wanted) => {
  expect(maskMessage(url)).toBe(wanted);
  expect(maskMessage(wanted)).toBe(wanted);
});

test.each([
  ['/a;jsessionid=5E55/b?x=1', '/a/b?x=1'],
  ['/a?PHPSESSID=abc', '/a'],
  ['/a?CFID=1&CFTOKEN=2&x=1', '/a?x=1'],
  ['/a?x=1&sid=0123456789abcdef0123456789abcdef&y=2', '/a?x=1&y=2'],
  ['/(S(abcdefghijklmnopqrstuvwx))/a', '/a'],
])('the session id in %s goes, and it is still the same page', (path, wanted) => {
  const keyOf = (href) => canonicalize(new URL(href, 'https://example.org')).key;
  expect(maskMessage(path)).toBe(wanted);
  expect(keyOf(wanted)).toBe(keyOf(path));
});

test.each([
  '/a?key=C-major&sid=12',
  '/a?key=PROJ-1234&session=2030-spring&session_id=118',
  '/a?key=Vaswani2017attention&token=ETH&pass=st-gotthard',
  '/a?monkey=9f86d081884c7d65&pageToken=9f86d081884c7d65&id=9f86d081884c7d65',
  '/a?password=&show_password=true&auth=google',
  'https://example.org:8080/@ada?mail=ada@example.org',
])('%s has no secret', (url) => {
  expect(maskMessage(url)).toBe(url);
});

test("a page's links are masked, and its examples stay", () => {
  const { text } = createMask();
  const example = 'Call `/v1?api_key=YOUR_KEY` or postgres://user:password@host; run a();password=b.';
  expect(text(example)).toBe(example);
  expect(text('[/a?pwd=plain](/a?pwd=plain).')).toBe('[/a?pwd=REDACTED](/a?pwd=REDACTED).');
  expect(text('见/a?token=a1b2c3d4。下文')).toBe('见/a?token=REDACTED。下文');
  expect(text('<a href="/a?PHPSESSID=x&amp;pwd=y">')).toBe('<a href="/a?pwd=REDACTED">');
  expect(text('See /a?api\\_key=a1\\_b2c3d4.')).toBe('See /a?api\\_key=REDACTED.');
  expect(maskValue({ n: 1, list: [{ next: '/a?pwd=z' }] }, createMask())).toEqual({
    n: 1,
    list: [{ next: '/a?pwd=REDACTED' }],
  });
});

test("a page's name stays only under a vague name", () => {
  const { url } = createMask(undefined, new Set(['4f9a1c0b77de4411']));
  expect(url('/v?key=4f9a1c0b77de4411&api_key=4f9a1c0b77de4411&sid=aa9a1c0b77de9922')).toBe(
    '/v?key=4f9a1c0b77de4411&api_key=REDACTED&sid=REDACTED',
  );
});

test('no password outlasts the masking of its URL', () => {
  fc.assert(
    fc.property(fc.string(), fc.string(), (before, after) => {
      const query = new URLSearchParams({ a: before, password: `x${before}MARK${after}`, b: after });
      expect(maskMessage(`https://example.org/?${query}`)).not.toContain('MARK');
    }),
  );
});
