import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeCss, mapCssUrls } from './css.ts';

function urlsIn(css) {
  const found = [];
  const rewritten = mapCssUrls(css, (href, isImport) => {
    found.push(isImport ? `@${href}` : href);
    return href;
  });
  return { found, rewritten };
}

test.each([
  ['a { background: URL( a.png ), url("b c.png"), url(\'d).png\') }', ['a.png', 'b c.png', 'd).png']],
  ['@import"a.css" print; @import url(b.css); a { background: url(c.png) }', ['@a.css', '@b.css', 'c.png']],
  [
    'a { background: image-set("a.avif" type("image/avif"), url(b.png) 2x, "c.png" 3x); content: "d" }',
    ['a.avif', 'b.png', 'c.png'],
  ],
  ['@font-face { src: url(a.woff2) format("woff2") }', ['a.woff2']],
  [String.raw`a { background: url(a\(1\).png), url("\62 .png") }`, ['a(1).png', 'b.png']],
  [String.raw`/* url(a) */ .\'b { content: "url(b)"; background: url(c) }`, ['c']],
  ['@namespace svg url(http://www.w3.org/2000/svg); a { fill: url(#b); mask: url("data:,url(c)"); top: url() }', []],
])('the URLs of %s', (css, urls) => expect(urlsIn(css).found).toEqual(urls));

test('a sheet that has been rewritten has the same URLs', () => {
  const piece = fc.constantFrom('url(a)', 'url("b")', '@import ', "'c'", 'image-set(', ')', ';', '/* x */', ' ', '{');
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const { found, rewritten } = urlsIn(pieces.join(''));
      expect(urlsIn(rewritten)).toEqual({ found, rewritten });
    }),
  );
});

test('a sheet is read in the encoding that it names', () => {
  expect(decodeCss(Buffer.from('@charset "gbk";/*\xd6\xd0*/', 'latin1'), 'text/css')).toBe('/*中*/');
});
