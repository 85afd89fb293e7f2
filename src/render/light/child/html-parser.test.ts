import { Parser } from 'parse5';
import { expect, test, vi } from 'vitest';
import { NAMESPACES } from '../../../realm/host.ts';
import { FRAGMENT_CACHE } from '../limits.ts';

async function freshModule() {
  vi.resetModules();
  return import('./html-parser.ts');
}

const feed = (parser, pieces: string[]) => pieces.map((piece, index) => parser(piece, index === pieces.length - 1));

const PAGES = [
  ['<table><script>1</script>', '<tr>stray<td>one', ''],
  ['<table><script>1</script>', '<tr>stray<td>one', ''],
  ['<table><script>1</script>', '<tr>stray<td>one', '<td>two'],
  ['<table><script>1</script>', `<caption>${'long '.repeat(1000)}`, '<tr>stray<td>one', ''],
  ['<p><script>1</script>', '<tr>stray<td>one', ''],
  ['<p>a &am'],
  ['<p>a &am', 'p;'],
  ['<noscript><p>either</p></noscript>', ''],
];

test('a page is parsed alike whatever pages came before it', async () => {
  const used = await freshModule();
  for (const scripting of [true, false]) {
    for (const pieces of PAGES) {
      const unused = await freshModule();
      expect(feed(used.openParser(scripting), pieces)).toEqual(feed(unused.openParser(scripting), pieces));
    }
  }
});

test('a parser that was interrupted teaches other pages nothing', async () => {
  const expected = feed((await freshModule()).openParser(true), ['<p>text']);
  const { openParser } = await freshModule();
  const interrupted = openParser(true);
  vi.spyOn(Parser.prototype, 'onEndTag').mockImplementationOnce(() => {
    throw new RangeError('Maximum call stack size exceeded');
  });
  expect(() => interrupted('<h1>planted</h1>', false)).toThrow(RangeError);
  interrupted('<p>text', true);
  expect(feed(openParser(true), ['<p>text'])).toEqual(expected);
});

test('a long fragment is parsed once for each context, and one too long to keep is parsed each time', async () => {
  const { parseFragment } = await freshModule();
  const [html = ''] = NAMESPACES;
  const started = vi.spyOn(Parser, 'getFragmentParser');
  const cells = '<td>cell'.repeat(1000);
  const [first, other, again] = ['tr', 'div', 'tr'].map((name) => parseFragment(cells, name, html, false));
  expect([again === first, other === first, started.mock.calls.length]).toEqual([true, false, 2]);
  const huge = 'a'.repeat(FRAGMENT_CACHE.maxSize / 2);
  for (const _ of [1, 2]) expect(parseFragment(huge, 'p', html, false).length).toBeGreaterThan(huge.length);
  expect(started).toHaveBeenCalledTimes(4);
});

test('a snippet is parsed by its context', async () => {
  const { parseFragment } = await freshModule();
  const [html = '', svg = ''] = NAMESPACES;
  expect(parseFragment('<p><table>', 'div', html, true)).not.toBe(parseFragment('<p><table>', 'div', html, false));
  expect(parseFragment('<a>', 'a', html, false)).not.toBe(parseFragment('<a>', 'a', svg, false));
  const within = (name: string) => parseFragment('<td>cell', name, html, false);
  expect(within('tr')).toContain('"td"');
  expect(within('div')).not.toContain('"td"');
  expect(within('tr')).toContain('"td"');
});
