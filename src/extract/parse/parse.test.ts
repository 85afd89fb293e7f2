import fc from 'fast-check';
import { parse } from 'parse5';
import { expect, test } from 'vitest';
import { collapsedText, collapseSpaces, printable } from '../display.ts';
import { noteTraits } from '../traits.ts';
import { parseMarkup, parsePage } from './index.ts';
import { parseWellNested } from './well-nested.ts';

const words = (list) => list.split(/\s+/);
const COMMON = words('a b b i code p div span ul li dl dt dd h1 h2 pre button my-tag');
const OTHERS =
  words(`table caption colgroup col tbody thead tr td th html head body title script style meta link br hr img
  input form select option svg foreignObject math mi template textarea noscript frameset nobr object ruby rt listing DIV
  optgroup rb rp desc path clipPath font em xmp iframe noframes plaintext image source dialog h3 ol marquee tfoot`);
const ATTRIBUTES = [
  '',
  '',
  '',
  ' class="a"',
  ' a=">"',
  ' href="?a&amp;b&copy=1"',
  " b='&lt' B=2",
  ' hidden',
  '/',
  ' c="\0"',
  ' a = b/ A=c / =d',
  ' viewbox="1"xlink:href=e',
  ' color=',
  ' class="a&amp;b" title',
];
const TEXTS = [
  'word',
  'a  b',
  ' ',
  '\n',
  '\r\n',
  '\t',
  '\f',
  '\xa0',
  '&amp;',
  '&#10;',
  '&notit',
  '😀',
  '中',
  '\x1b\xad',
];
const ODDITIES = [
  ...['\0', '<', '</', '</>', '< a', '<!-- a -->', '<!--', '-->', '--!>', '<!-->', '<?xml a?>', '<![CDATA[', '<a b="'],
  ...['<!---->', '<!--->', '<!a>', '</p >', '</b c>', '<body id=a>', '</html>', '&#32;', '&#x0A'],
  ...['<!doctype html>', '</body>', '</body>\n</html>\n'],
];
const OPENINGS = [
  '<!doctype html>\n<html lang=en>\n<head><title>A &amp; B</title></head>\n<body>',
  '<?xml version="1.0"?> <!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN"><html><head></head><body>',
  '<!--a--> <html> <head> <noscript><link> <img></noscript> </head> <body class=a>',
  ...['<html><head></head><body>', '<html><head></head>', '<html><head>', '<html>', '<!doctype html>', 'Text', ''],
];

const one = (list) => fc.constantFrom(...list);
const name = fc.oneof({ weight: 3, arbitrary: one(COMMON) }, one(OTHERS));
const stray = fc.tuple(one(['<', '</']), name).map(([opening, tag]) => `${opening}${tag}>`);
const several = (part) => fc.array(part, { maxLength: 4 }).map((parts) => parts.join(''));
const wrapped = (tag, inside) =>
  fc.tuple(tag, one(ATTRIBUTES), inside).map(([tag, attribute, text]) => `<${tag}${attribute}>${text}</${tag}>`);

/** Mostly well nested, as pages are. */
const { content } = fc.letrec((tie) => {
  const leaf = fc.oneof({ weight: 6, arbitrary: one(TEXTS) }, one(ODDITIES), stray);
  const among = (part) => several(fc.oneof({ weight: 5, arbitrary: part }, leaf));
  const row = wrapped(one(['tr']), among(wrapped(one(['td', 'th']), tie('content'))));
  const section = fc.oneof(row, wrapped(one(['tbody']), among(row)), wrapped(one(['caption']), tie('content')));
  const element = { weight: 5, arbitrary: wrapped(name, tie('content')) };
  return {
    content: several(
      fc.oneof({ maxDepth: 6, depthSize: 'xlarge' }, leaf, element, wrapped(one(['table']), among(section))),
    ),
  };
});
const page = fc
  .tuple(one(OPENINGS), content, one(['', '</body></html>', '\n</body> </html>\n']))
  .map((parts) => parts.join(''));

const KEPT = words('mode nodeName namespaceURI prefix namespace attrs name value data childNodes content');
const shown = (document) =>
  JSON.stringify(
    { ...document, childNodes: document.childNodes.filter((node) => node.nodeName !== '#documentType') },
    KEPT,
  );

const textsIn = (node) => (node.nodeName === '#text' ? [node] : (node.childNodes ?? []).flatMap(textsIn));

test("builds parse5's own tree", () => {
  fc.assert(
    fc.property(page, fc.boolean(), (markup, scriptingEnabled) => {
      const document = parseMarkup(markup, scriptingEnabled);
      expect(shown(document)).toBe(shown(parse(markup, { scriptingEnabled })));
      for (const node of textsIn(document)) {
        expect(collapsedText(node)).toBe(collapseSpaces(printable(node.value)));
      }
    }),
  );
});

/** With few kinds of element in one page, their rules often meet. */
const soup = fc
  .tuple(one(OPENINGS), fc.array(one([...COMMON, ...OTHERS]), { minLength: 1, maxLength: 5 }), one(['', '<table><td>']))
  .chain(([opening, names, cell]) => {
    const tag = fc.tuple(one(['<', '<', '</']), one(names), one(['', '', '/'])).map((parts) => `${parts.join('')}>`);
    const part = fc.oneof({ weight: 8, arbitrary: tag }, { weight: 2, arbitrary: one(TEXTS) }, one(ODDITIES));
    return fc.array(part, { maxLength: 12, size: 'max' }).map((parts) => opening + cell + parts.join(''));
  });

const LIMITS = { depth: 512, nodes: 1e6 };
const nodesIn = (node) => [node, ...(node.childNodes ?? []).flatMap(nodesIn)];

test.each([
  ['pages', page],
  ['tags in any order', soup],
])("the quick path builds parse5's own tree or none, for %s", (_, markups) => {
  let built = 0;
  const property = fc.property(markups, fc.boolean(), (markup, scriptingEnabled) => {
    const document = parseWellNested(markup.replace(/\r\n?/g, '\n'), scriptingEnabled, LIMITS);
    if (!document) return;
    built++;
    expect(shown(document)).toBe(shown(parse(markup, { scriptingEnabled })));
    const nodes = nodesIn(document);
    for (const node of nodes) for (const child of node.childNodes ?? []) expect(child.parentNode).toBe(node);
    for (const node of textsIn(document)) expect(collapsedText(node)).toBe(collapseSpaces(printable(node.value)));
    const traits = nodes.map(({ holds }) => holds);
    noteTraits(document);
    expect(nodes.map(({ holds }) => holds)).toEqual(traits);
  });
  fc.assert(property, { numRuns: Math.max(fc.readConfigureGlobal().numRuns ?? 0, 2000) });
  expect(built).toBeGreaterThan(400);
});

test('the quick path takes the liberties that pages often take', () => {
  const markup = `<!DOCTYPE html><title>a</title><ul><li>b<li><p>c<div>d</span></div></p></ul><table><tr><td><b>e<td>f</table>
    <select><option>g<option>h</select><svg viewbox=0><path/></svg><script>if (a<b) c('</p>')</script></body><!--i-->`;
  expect(shown(parseWellNested(markup, true, LIMITS))).toBe(shown(parse(markup)));
});

test('a tag that is remembered is not taken for another of its length', () => {
  const markup = Array.from({ length: 20_000 }, (_, at) => `<br id=${10_000 + at}>`.repeat(3)).join('');
  expect(shown(parsePage(markup, { scripted: false }))).toBe(shown(parse(markup)));
});

test('a fourth formatting element makes the parser forget the first', () => {
  const markup = `${OPENINGS[0]}<p><b><b><b><b>four</b></p>two`;
  expect(shown(parseMarkup(markup, false))).toBe(shown(parse(markup)));
});

test('attributes that a second body tag adds do not reach the next page', () => {
  const start = '<html><head></head><body class="a">';
  for (const markup of [start, start, `${start}<body hidden>`]) parseMarkup(markup, false);
  expect(shown(parseMarkup(start, false))).toBe(shown(parse(start)));
});

test('a body takes the attributes of very many later tags', () => {
  const tags = Array.from({ length: 50_000 }, (_, at) => `<body a${at}>`).join('');
  const [, body] = parseMarkup(`<html><head></head><body><body role=main>${tags}<body hidden>`, false).childNodes[0]
    .childNodes;
  expect([body.attrs.length, body.tag.role, body.isHidden]).toEqual([50_002, 'main', true]);
});

test.each([
  ['parse5', (markup) => parseMarkup(markup, true)],
  ['the quick path', (markup) => parsePage(markup, { scripted: true })],
])('a change to a tree from %s reaches no other', (_, read) => {
  const markup = `<head></head><body>${'<br class="a" id="b">'.repeat(4)}<p></p>`;
  const changes = [
    (element) => element.childNodes.push({ nodeName: '#text', value: 'more' }),
    (element) => element.attrs.push({ name: 'c', value: 'more' }),
    (element) => Object.assign(element.attrs[0] ?? {}, { value: 'more' }),
  ];
  for (const element of nodesIn(read(markup)).filter(({ attrs }) => attrs))
    for (const change of changes) {
      try {
        change(element);
      } catch (error) {
        // What is shared is frozen.
        expect(error).toBeInstanceOf(TypeError);
      }
    }
  expect(shown(read(markup))).toBe(shown(parse(markup)));
});
