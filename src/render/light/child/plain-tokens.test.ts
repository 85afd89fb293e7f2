import fc from 'fast-check';
import { defaultTreeAdapter, html, Parser, parse, parseFragment } from 'parse5';
import { expect, test, vi } from 'vitest';
import { PlainTokens } from './plain-tokens.ts';

const NAMES = `a b p div li pre table tr td colgroup col template frameset frame html head body title script style
  textarea noscript select option svg desc math mi plaintext my-tag DIV h1`.split(/\s+/);
const ATTRIBUTES = [
  ...[
    ' a',
    ' a=1',
    ' a=""',
    ' b=">"',
    " c='\r\n&lt'",
    ' href=?a&amp;b&copy=1',
    ' d=e/',
    '/',
    ' / ',
    '\r\n',
    '\f',
    ' A=2',
  ],
  ...[
    ' e = f',
    ' g=',
    ' h="\0"',
    ' viewbox="1"xlink:href=i',
    ' xlink:href="j"',
    ' k=l"m',
    ' n=\xa0o',
    ' p="',
    '=',
    '"',
  ],
];
const TEXTS = [
  ...['word', 'a b', ' ', '\n', '\r', '\r\n', '\f', '\0', '\xa0', '😀', '\ud83d', '&amp;', '&#10;', '&#13;', '&#32;'],
  ...[
    '&#0;',
    '&notit',
    '&',
    '<',
    '>',
    '</',
    '</>',
    '<!--',
    '-->',
    '-',
    '--!>',
    '<!-- a -->',
    '<![CDATA[',
    ']]>',
    '<?a',
    '<!doctype html>',
  ],
];

const one = (list) => fc.constantFrom(...list);
/** With few kinds of element in one page, their rules often meet. */
const markup = fc.array(one(NAMES), { minLength: 1, maxLength: 5 }).chain((names) => {
  const tag = fc
    .tuple(one(['<', '<', '</']), one(names), fc.array(one(ATTRIBUTES), { maxLength: 2 }))
    .map(([opening, name, attributes]) => `${opening}${name}${attributes.join('')}>`);
  const bare = one(names.flatMap((name) => [`<${name}>`, `</${name}>`]));
  return fc.array(fc.oneof(tag, bare, one(TEXTS)), { maxLength: 20, size: 'max' }).map((parts) => parts.join(''));
});

const shown = (tree) => JSON.stringify(tree, (key, value) => (key === 'parentNode' ? undefined : value));

test("gives parse5's own document, wherever the markup is cut", () => {
  fc.assert(
    fc.property(markup, fc.nat(), (text, place) => {
      const parser = new Parser();
      const tokens = new PlainTokens(parser);
      const cut = place % (text.length + 1);
      tokens.write(text.slice(0, cut), false);
      tokens.write(text.slice(cut), true);
      expect(shown(parser.document)).toBe(shown(parse(text)));
    }),
  );
});

test("gives parse5's own fragment", () => {
  fc.assert(
    fc.property(markup, one(NAMES), one([html.NS.HTML, html.NS.SVG]), (text, name, namespace) => {
      const context = defaultTreeAdapter.createElement(name, namespace, []);
      const parser = Parser.getFragmentParser(context);
      new PlainTokens(parser).write(text, true);
      expect(shown(parser.getFragment())).toBe(shown(parseFragment(context, text, {})));
    }),
  );
});

test('the tokenizer gets only what is not plain, and a long token in few pieces', () => {
  const parser = new Parser();
  const write = vi.spyOn(parser.tokenizer, 'write');
  const tokens = new PlainTokens(parser);
  tokens.write('<p class="a" id=b>One &amp; two<!-- c --><BR><br/>three</p>', false);
  expect(write.mock.calls).toEqual([['<BR>', false]]);
  tokens.write(`<!--${'<a>'.repeat(10_000)}-->`, false);
  expect(write.mock.calls.length).toBeLessThan(20);
});
