import { expect, test } from 'vitest';
import { extractPage } from '../page.ts';

const extract = (body, title = 'Shop') =>
  extractPage({
    html: `<title>${title}</title>${body}`,
    url: 'http://a.org/page',
    encoding: 'utf-8',
    scripted: true,
    types: [],
  });
const SENTENCE = 'The leaves are picked by hand in spring, withered overnight and rolled twice before they dry.';
const PROSE = `<p>${SENTENCE}</p>`.repeat(4);
const amid = (part) => `<div>${PROSE}${part}${PROSE}</div>`;
const LINKS = `<div>${'<a href="/other">Another department</a> '.repeat(8)}</div>`;
const TABS = `<div><div role=tabpanel>${PROSE}</div><div role=tabpanel>Altitude</div></div>`;

test('what stands around the tabs that outweigh it is kept, up to the links of the site', () => {
  const { text } = extract(
    `${LINKS}<div><h4>Sencha</h4><div>$19</div>${TABS}<h5>Storage</h5><div>In a tin</div></div>`,
  );
  expect(text).toMatch(/^Sencha\s+\$19\s+The leaves.*Altitude\s+Storage\s+In a tin$/s);
  expect(extract(`${LINKS}<div><div>Sencha</div>${TABS}</div>`).text).toMatch(/^Sencha/);
});

test('a listing in a tab is not the whole page, and keeps its lines in a box named for its toolbar', () => {
  const code = `<span>// ${SENTENCE}</span>\n`.repeat(4);
  const { markdown } = extract(`<div><div class=tab-pane><h3>Methods</h3><p>Finds a card.</p></div>
    <div class=tab-pane><div class=code-toolbar><pre><code>${code}</code></pre><div class=toolbar>Copy</div></div></div></div>`);
  expect(markdown).toContain('Finds a card.');
  expect(markdown).toContain(`\`\`\`\n// ${SENTENCE}\n// `);
  expect(markdown).not.toContain('Copy');
});

test('a diff is code, and comes with its message', () => {
  const lines = `<div>+    # ${SENTENCE}</div>`.repeat(9);
  const { markdown } = extract(
    `<div><div>Add a note</div><table><tr><td><div>@@ -0,0 +1,9 @@</div>${lines}</table></div>`,
  );
  expect(markdown).toMatch(/^Add a note\s+```\n@@ -0,0 \+1,9 @@\n\+ {4}# The leaves/);
});

test.each([
  ['a tag that is no link', '<div><span class=x-tag><span class=x-tag-label>Wanted</span></span></div>'],
  ['a box that an anchor skips', '<div class=anchor--skip>Wanted</div>'],
  ['a banner that is an alert', '<div class=x-banner role=alert><div class=x-banner__content>Wanted</div></div>'],
  ['a caption of no picture', '<div class=label--caption>Wanted</div>'],
  ['a box with a UUID', '<div id=f_98c584f0-8961-42ad-af3b-f483563052ee>Wanted</div>'],
  ['a box with a hash', '<div class=css-1ad3kq>Wanted</div>'],
])('%s is text', (_, part) => expect(extract(amid(part)).text).toContain('Wanted'));

test.each([
  ['a tag that is a link', '<div class=tag><a href=/tag/tea>Unwanted</a></div>'],
  ['a banner', '<div class=x-banner>Unwanted</div>'],
  ['a caption of a picture', '<img src=a.png><div class=caption>Unwanted</div>'],
  ['an advert with its size', '<div id=ad300x250>Unwanted</div>'],
])('%s is not', (_, part) => expect(extract(amid(part)).text).not.toContain('Unwanted'));

test('the name of an icon is not text, but a word beside one is', () => {
  const { fullText } =
    extract(`<p><i class=font-icons>home</i>Up <i class=x-icon aria-hidden=true><b>arrow_upward</b></i>
    <span class=with-icons>away</span>`);
  expect(fullText).toBe('Up away');
});

test('a table with a column of authors is no thread', () => {
  const row = (name) => `<tr><td class=column-author>${name}<td class=column-body>${name} says: ${SENTENCE}`;
  const page = extract(`<table><thead><tr><th>Author<th>Body<tbody>${row('Ann')}${row('Bob')}</table>`);
  expect(page.kind).toBe('article');
  expect(page.markdown).toContain('| Ann | Ann says');
});

test("a cell keeps its column, though it has a name such as a byline's", () => {
  const row = (name) => `<tr><td class=author>${name}<td>Sencha<td class=comments>3`;
  const { markdown } = extract(
    amid(`<table><thead><tr><th>By<th>Tea<th>Notes<tbody>${row('Ann')}${row('Bob')}</table>`),
  );
  expect(markdown).toContain('| Bob | Sencha | 3 |');
});

test('a headline above a main with no article keeps its lede, and all of the main', () => {
  const text = `<main>${amid('<pre>run()</pre>'.repeat(3))}<ul><li>One limit<li>Another</ul></main>`;
  expect(extract(`<div><div><h1>Shop</h1><p>In short. ${SENTENCE}</p></div>${text}</div>`).text).toMatch(
    /In short.*One limit/s,
  );
});

test('a text with no reply is a thread only in a forum', () => {
  expect(extract(`<body class=page-Topic_Groups>${amid('')}`, 'Topic Groups').kind).toBe('article');
  expect(extract(amid(''), 'Groups - Tea Forum').kind).toBe('thread');
});

test('a post whose headings link to themselves is no manual', () => {
  const page = extract(
    `${amid('<h2 id=a><a class=headerlink href=#a></a>Use</h2>')}<div class=card-widget>Follow Me</div>`,
  );
  expect(page.kind).toBe('article');
  expect(page.text).not.toContain('Follow Me');
});

test('a post about code does not reach its sidebar by way of a headline above both', () => {
  const post = `<article>${amid('<pre>run()</pre>'.repeat(3))}</article>`;
  const { text } = extract(`<div><h1>Shop</h1><main>${post}<div><a href=/me>Follow Me</a> 36</div></main></div>`);
  expect(text).toContain('run()');
  expect(text).not.toContain('36');
});

test('the bar over a table of code is left out', () => {
  const { text } = extract(
    amid(`<figure class="highlight python"><div class=highlight-tools><div>python</div></div>
      <table><tr><td class=gutter><pre>1</pre><td class=code><pre>run()</pre></table></figure>`),
  );
  expect(text).toContain('run()');
  expect(text).not.toContain('python');
});

test('a count stands apart from the figure before it', () => {
  expect(extract('<div><span>2024<span class=year-count>36</span></span></div>').fullText).toBe('2024 36');
});
