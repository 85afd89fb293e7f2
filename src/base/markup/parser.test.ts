import fc from 'fast-check';
import { type DefaultTreeAdapterMap, defaultTreeAdapter, html, Parser } from 'parse5';
import { expect, test } from 'vitest';
import { QuickParser } from './parser.ts';

const TAGS = `a b p div pre textarea title script style table tr td caption colgroup col select option template svg
  foreignObject math mi frameset frame noframes head body html br listing plaintext DIV my-tag x:y`.split(/\s+/);
const ATTRIBUTES = [
  ' a',
  ' class="a b"',
  ' A=1',
  ' a="x y"',
  " b='<'",
  ' c=d/',
  ' e="&amp;"',
  ' f = g',
  ' viewbox="0"',
  'h="i"',
  ' j="\r\n"',
  '\n',
  '/',
  ' k=',
  ' __proto__=1',
];
const TEXTS = [
  'word',
  'two words',
  ' ',
  '\n',
  '\n\n',
  '\r',
  '\r\n',
  '\f',
  '\t',
  '\0',
  '&amp;',
  '&lt',
  '&',
  '<',
  '>',
  '"',
  '😀',
  '\ud83d',
  '\xa0',
  '<!--',
  '-->',
  '<![CDATA[',
  ']]>',
  '<!doctype html>',
  '</',
  '<a b="',
];

const tag = fc
  .tuple(
    fc.constantFrom('<', '<', '</'),
    fc.constantFrom(...TAGS),
    fc.array(fc.constantFrom(...ATTRIBUTES), { maxLength: 3 }),
  )
  .map(([opening, name, attributes]) => `${opening}${name}${attributes.join('')}>`);
const markup = fc.array(fc.oneof(tag, fc.constantFrom(...TEXTS)), { size: 'medium' }).map((parts) => parts.join(''));

function treeOf(Kind: typeof Parser, pieces: string[], context?: string): string {
  const parser = context
    ? Kind.getFragmentParser<DefaultTreeAdapterMap>(
        defaultTreeAdapter.createElement(context, context === 'svg' ? html.NS.SVG : html.NS.HTML, []),
      )
    : new Kind<DefaultTreeAdapterMap>();
  for (const [index, piece] of pieces.entries()) parser.tokenizer.write(piece, index === pieces.length - 1);
  return JSON.stringify(parser.document, (key, value) => (key === 'parentNode' ? undefined : value));
}

test("builds parse5's own tree, of a document or a fragment, wherever the markup is cut", () => {
  const context = fc.constantFrom(undefined, undefined, 'div', 'tr', 'svg', 'template', 'textarea');
  fc.assert(
    fc.property(markup, fc.nat(), context, (text, place, within) => {
      const cut = place % (text.length + 1);
      for (const pieces of [[text], [text.slice(0, cut), text.slice(cut)]]) {
        expect(treeOf(QuickParser, pieces, within)).toBe(treeOf(Parser, pieces, within));
      }
    }),
  );
});

test('does so beyond the point where parse5 drops what it has read', () => {
  const page = '<p class=a>Text 😀 &amp; more\r\n<script>if (a < b) run()</script><i title="&lt;">x</i>'.repeat(3000);
  expect(treeOf(QuickParser, [page])).toBe(treeOf(Parser, [page]));
});
