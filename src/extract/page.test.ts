import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractPage } from './page.ts';
import { parsePage } from './parse/index.ts';
import { hasScripts } from './scripts.ts';

const extract = (html, rest = {}) =>
  extractPage({ html, url: 'http://a.org/dir/page', encoding: 'utf-8', scripted: false, types: ['html'], ...rest });
const hrefs = (links) => links.map((link) => link.url);

test('text is what a reader sees', () => {
  const html = `<title> A\n title </title><p>un<b>broken</b>  word</p><table><tr><td>left<td>right</table>one<br>two
    <p hidden>unseen</p><script>code</script><style>p{}</style><template>inert</template><pre>a\n  b</pre>\x1b[2J`;
  expect(extract(html)).toMatchObject({
    title: 'A title',
    fullText: 'unbroken word\nleft right\none\ntwo\na\n  b\n[2J',
  });
});

test('noscript shows only where no script ran', () => {
  const html = '<p>always</p><noscript><p>fallback</p></noscript>';
  expect([false, true].map((scripted) => extract(html, { scripted }).fullText)).toEqual(['always\nfallback', 'always']);
});

test('shadow trees are read with their slots filled', () => {
  const html = `<x-card><template shadowrootmode="closed"><h2><slot name="t">untitled</slot></h2><p>inside <slot></slot></p>
    <x-in><template shadowrootmode="open"><a href="/deep">deep</a></template></x-in></template><b slot="t">Title</b>child</x-card>`;
  expect(extract(html).fullText).toBe('Title\ninside child\ndeep');
  expect(hrefs(extract(html).links)).toEqual(['http://a.org/deep']);
});

test('links are absolute, in order, and described', () => {
  const { links } = extract(`<base href="/v2/"><a href="a#top">One\n link</a><a href="javascript:go()">no</a>
    <a href="//me:secret@b.org"><img alt="Logo"></a><iframe src="f" title="Frame"></iframe><a href="mailto:a@b.org">mail</a>`);
  expect(links.map(({ url, text }) => [url, text])).toEqual([
    ['http://a.org/v2/a#top', 'One link'],
    ['http://b.org/', 'Logo'],
    ['http://a.org/v2/f', 'Frame'],
    ['mailto:a@b.org', 'mail'],
  ]);
});

test.each(['0;url=/next', "0 ; URL = '/next' junk", '1.5, /next'])('a refresh of "%s" forwards', (content) => {
  expect(extract(`<meta http-equiv=REFRESH content="${content}">`).refreshTo?.href).toBe('http://a.org/next');
});

test('embedded media are found only when they are wanted', () => {
  const html = '<img src="a.png"><video><source src="b.mp4"></video>';
  expect(extract(html).media).toEqual([]);
  expect(hrefs(extract(html, { types: ['video'] }).media)).toEqual(['http://a.org/dir/b.mp4']);
});

test.each([
  ['<script>1</script>', true],
  ['<body onload="go()">', true],
  ['<a href=" JavaScript:go()">', true],
  ['<script type="application/ld+json">{}</script>', false],
])('%s counts as scripts: %s', (html, expected) =>
  expect(hasScripts(parsePage(html, { scripted: false }))).toBe(expected),
);

test('Markdown keeps the structure, and a page cannot write markup into it', () => {
  const { markdown } =
    extract(`<nav>menu</nav><main><h2>Head <i>line</i></h2><p>1. a <b>bold </b><a href="x(1)">link</a>
    &lt;script&gt; *star* snake_case</p><ul><li>one<ol><li>two</ol><li><code>a\`b</code></ul>
    <pre><code class="language-js">if (a &lt; b)\n  go()</code></pre><blockquote><p>q1<p>q2</blockquote>
    <table><tr><th>k<th>v<tr><td>a|b<td>2</table></main>`);
  expect(markdown.split('\n\n')).toEqual([
    '## Head *line*',
    '1\\. a **bold** [link](http://a.org/dir/x%281%29) \\<script> \\*star\\* snake_case',
    '- one\n  1. two\n- `` a`b ``',
    '```js\nif (a < b)\n  go()\n```',
    '> q1\n> \n> q2',
    '| k | v |\n| --- | --- |\n| a\\|b | 2 |',
  ]);
});

test.each(['<div>', '<b>', '<ul><li>', '<table><td>', '<svg><a>', '<p><template shadowrootmode=open>'])(
  'endless nesting of %s keeps its text',
  (tags) => {
    const page = extract(`${tags.repeat(20_000)}words <a href="/deep">link</a>`);
    expect(page.fullText).toContain('words');
  },
);

test('any soup of tags is read, and gives text that is safe to print', () => {
  const tags = 'a b p li ul table tr td pre svg select slot title noscript frameset'.split(' ');
  const unit = fc.oneof(
    fc.constantFrom(
      ...tags.flatMap((tag) => [`<${tag} href=x>`, `</${tag}>`]),
      '<template shadowrootmode=open>',
      '\x1b',
    ),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 60 }), (html) => {
      const { title, text, markdown, fullText } = extract(html);
      expect(title + text + markdown + fullText).not.toContain('\x1b');
    }),
  );
});

test('the attributes of <body> count though content before it has opened the body', () => {
  const { mainBlock } = extract('<br><body role="main"><p>Outside</p><main>Inside</main>');
  expect(mainBlock.text).toMatch(/Outside\s+Inside/);
});
