import fc from 'fast-check';
import { defaultTreeAdapter, html as names, parse, parseFragment, serialize } from 'parse5';
import { expect, test } from 'vitest';
import { evaluate, render } from '../../../test/support/light.ts';
import { html } from '../../../test/support/site.ts';

const TAGS = 'a b i p div table tr td caption select option li template svg math title body form nobr br'.split(' ');
const tag = fc.constantFrom(...TAGS);
const piece = fc.oneof(
  tag.map((name) => `<${name}>`),
  tag.map((name) => `<${name} id=x>`),
  tag.map((name) => `</${name}>`),
  fc.constantFrom('text', ' ', '&amp;', '<!--c-->', '中'),
);
const soups = () => fc.sample(fc.array(piece, { maxLength: 25, size: 'max' }).map((pieces) => pieces.join('')));

test('tag soup becomes the tree that parse5 itself builds, as a document and as a fragment', async () => {
  const samples = soups();
  const built = await evaluate(`return ${JSON.stringify(samples)}.map((soup) => [
    new DOMParser().parseFromString(soup + '<br>', 'text/html').documentElement.outerHTML,
    Object.assign(document.createElement('div'), { innerHTML: soup }).innerHTML,
  ])`);
  const context = defaultTreeAdapter.createElement('div', names.NS.HTML, []);
  const expected = samples.map((soup) => [
    serialize(parse(`${soup}<br>`)).replace(/^(<!--c-->)+/, ''),
    serialize(parseFragment(context, soup, {})),
  ]);
  expect(built).toEqual(expected);
});

test('the text of scripts and styles is what parse5 itself reads', async () => {
  const bits = fc.constantFrom(...'<!-- --> <script> </script> </style> < - a=b 中 😀 \0 \r \n'.split(' '), ' ');
  const texts = fc.sample(fc.array(bits, { maxLength: 25, size: 'max' }).map((pieces) => pieces.join('')));
  const samples = texts.flatMap((text) => [`<script>${text}`, `<style>${text}`]);
  const built = await evaluate(`return ${JSON.stringify(samples).replaceAll('<', '\\x3c')}.map((soup) =>
    Object.assign(document.createElement('div'), { innerHTML: soup }).firstChild.textContent)`);
  expect(built).toEqual(samples.map((soup) => parseFragment(soup).childNodes[0].childNodes[0]?.value ?? ''));
});

test('markup that is written a character at a time parses as it does whole', async () => {
  const samples = soups().slice(0, 40);
  const code = `const inner = document.body.appendChild(document.createElement('iframe')).contentDocument;
    const written = (pieces) => { inner.open(); for (const each of pieces) inner.write(each); inner.close(); return inner.documentElement.outerHTML; };
    return ${JSON.stringify(samples)}.filter((soup) => written(soup) !== written([soup]));`;
  expect(await evaluate(code)).toEqual([]);
});

test('elements nest no deeper than in Chromium', async () => {
  const code = `let depth = 0; for (let node = deepest; node; node = node.parentElement) depth++; return depth;`;
  expect(await evaluate(code, { body: `${'<div>'.repeat(5000)}<p id="deepest"></p>` })).toBe(513);
});

test('a page may declare a shadow root, but innerHTML may not', async () => {
  const declared = '<div><template shadowrootmode="open"><p>inside</p></template></div>';
  const code = `const other = Object.assign(document.createElement('div'), { innerHTML: '${declared}' });
    return [document.querySelector('div').shadowRoot.textContent, other.firstChild.shadowRoot];`;
  expect(await evaluate(code, { body: declared })).toEqual(['inside', null]);
  expect((await render(html(declared))).html).toContain(declared);
});

test('XML keeps its case, namespaces and CDATA', async () => {
  const xml =
    '<?xml version="1.0"?><List xmlns="urn:a" xmlns:b="urn:b"><b:Item b:n="1"><![CDATA[<x>]]>&amp;</b:Item><E/></List>';
  const code = `const root = new DOMParser().parseFromString(${JSON.stringify(xml)}, 'text/xml').documentElement, item = root.firstChild;
    return [root.tagName, root.namespaceURI, item.localName, item.namespaceURI, item.getAttributeNS('urn:b', 'n'), item.textContent, root.childNodes.length];`;
  expect(await evaluate(code)).toEqual(['List', 'urn:a', 'Item', 'urn:b', '1', '<x>&', 2]);
});

test('XML that is not well-formed is refused', async () => {
  const bad = ['', 'words', '<a>', '<a><b></a>', '<a/><b/>', '<a b=c/>', '<a b="1" b="2"/>', '<x:a/>', '<a><b/>'];
  const code = `return ${JSON.stringify(bad)}.filter((xml) => !new DOMParser().parseFromString(xml, 'text/xml').querySelector('parsererror'));`;
  expect(await evaluate(code)).toEqual([]);
});
