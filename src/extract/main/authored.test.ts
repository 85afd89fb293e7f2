import { expect, test } from 'vitest';
import { extractPage } from '../page.ts';

const extract = (html, rules = {}, url = 'http://a.org/page') =>
  extractPage({ html, url, encoding: 'utf-8', scripted: false, types: [] }, rules);
const prose = (topic) =>
  `<p>The ${topic} was looked into at length, and those who did so came away with much to say about it, as they always do.</p>`;
const BODY = prose('kiln') + prose('clay') + prose('glaze');
const times = (count, write) => Array.from({ length: count }, (_, n) => write(n)).join('');
const article = (inside, after = '') =>
  `<title>Kilns</title><main><article><h1>Kilns</h1><div class="entry-content">${BODY}${inside}${prose('firing')}</div>${after}</article></main>`;
const TABLE = `<table><tr><th>Town<th>Sum${times(4, (n) => `<tr><td>Wanted ${n}<td>${n}`)}</table>`;
const CITATION = '<p>So it is said.<sup><a href="#n1">1</a></sup></p>';

test.each([
  ['a caption', '<figure><img src=a.png><figcaption>Wanted</figcaption></figure>'],
  [
    'a picture in a box named for its caption',
    '<div class="wp-caption"><img src=a.png><p class="wp-caption-text">Wanted</p></div>',
  ],
  ['a short aside', '<aside><h4>Tip</h4><p>Wanted</p></aside>'],
  ['links under a heading', '<h2>Partners</h2><ul><li><a href="/1">Wanted</a><li><a href="/2">Bolt</a></ul>'],
  ['a file on offer', '<p><a href="/times.pdf">Wanted</a></p>'],
  ['a callout', '<aside class="callout"><b>Wanted</b></aside>'],
  ['the source of a quotation', '<blockquote><p>Fire it.</p><footer>Wanted</footer></blockquote>'],
  [
    'links that the text introduces',
    `<p>It comes in these forms:</p><ul>${times(3, (n) => `<li><a href="/${n}">Wanted ${n}</a>`)}</ul>`,
  ],
  ['a footnote after the text', CITATION, '<footer><ol><li id="n1">Wanted <a href="#r1">↩</a></ol></footer>'],
  [
    'references',
    CITATION,
    '<h2>Notes</h2><div class="reflist"><p id="n1"><a class="author" href="/w">Wanted</a></p></div>',
  ],
])('%s is in the Markdown and the asides, and not in the text', (_, inside, after) => {
  const { markdown, asides, text } = extract(article(inside, after));
  expect([markdown, asides, text].map((form) => form.includes('Wanted'))).toEqual([true, true, false]);
});

test.each([
  ['a table in a wrapper with an unlucky name', `<div class="has-footer table-footer">${TABLE}</div>`],
  ['a table after the text', '', `<div>${TABLE}</div>`],
  [
    'a table without heads in such a wrapper',
    `<div class="pagination-on"><table>${times(3, (n) => `<tr><td>Wanted<td>${n}`)}</table></div>`,
  ],
  [
    'a cell whose class names its column',
    '<table><tr><th>Day<th>By<tr><td class="date">Wanted<td>Ann<tr><td>2<td>Bo</table>',
  ],
  [
    'a column whose head is a button',
    '<table><tr><th><button>Wanted</button><th>By<tr><td>1<td>Ann<tr><td>2<td>Bo</table>',
  ],
  ['a price in parts', '', '<p class="price"><span>£</span><b>4</b> Wanted</p>'],
  ['a closed tab', '<div role=tabpanel>One</div><div role=tabpanel hidden>Wanted</div>'],
  ['a question', '<h3><button aria-expanded=false aria-controls=a>Wanted</button></h3><div id=a hidden>Yes</div>'],
  [
    'an answer',
    '<button aria-expanded=false aria-controls=a>Shipping</button><div id=a style="display:none">Wanted</div>',
  ],
  ['a term that is a button', '<p>It was opened by the <button>Wanted</button> one at dawn.</p>'],
  ['the rest behind "read more"', `<div class="read-more-content" hidden>${prose('Wanted')}${prose('rest')}</div>`],
  [
    'product cards',
    '',
    `<div>${times(3, (n) => `<div><h3><a href="/${n}">Wanted kettle ${n}</a></h3><p>$4${n}</p></div>`)}</div>`,
  ],
])('%s is main text', (_, inside, after) => expect(extract(article(inside, after)).text).toContain('Wanted'));

test.each([
  ['related stories', '<div class="related"><figure><img src=a.png><figcaption>Unwanted</figcaption></figure></div>'],
  ['links that the site introduces', '<p>Read more:</p><ul><li><a href="/1">Unwanted story</a></ul>'],
  ['a link that skips', '<a href="#menu">Skip to Unwanted</a>'],
])('%s stay out', (_, inside) => expect(extract(article(inside)).markdown).not.toContain('Unwanted'));

test('each tab is read under its own label', () => {
  const tabs =
    '<div role=tablist><a role=tab>Linux</a><a role=tab>Windows</a></div><p role=tabpanel>Unpack.</p><p role=tabpanel hidden>Install.</p>';
  expect(extract(article(tabs)).markdown).toContain('**Linux**\n\nUnpack.\n\n**Windows**\n\nInstall.');
});

test('a label is not repeated where its panel has it as a title', () => {
  const tabs = '<div role=tablist><a role=tab>npm</a><a role=tab>yarn</a></div>';
  const panels = '<div role=tabpanel><div>npm</div><p>Add it.</p></div><div role=tabpanel><pre>yarn</pre></div>';
  expect(extract(article(tabs + panels)).text).toContain('always do.\nnpm\nAdd it.\nyarn\nyarn\n');
});

const radio = (n) => `<input type=radio name=os id=os${n}>`;
const label = (n) => `<label for=os${n}>${['Linux', 'Windows'][n]}</label>`;
const sample = (n) => `<div class=tabbed-block><pre>${['tar xf kiln', 'kiln.exe'][n]}</pre></div>`;

test.each([
  ['in a row', `${times(2, radio)}<div class=tabbed-labels>${times(2, label)}</div><div>${times(2, sample)}</div>`],
  ['each before its panel', times(2, (n) => radio(n) + label(n) + sample(n))],
])('the labels of radio tabs that stand %s are in the text too', (_, tabs) => {
  for (const generator of ['', '<meta name=generator content=mkdocs>']) {
    const { text, markdown } = extract(generator + article(`<div class=tabbed-set>${tabs}</div>`));
    expect(text).toContain('always do.\nLinux\ntar xf kiln\nWindows\nkiln.exe\n');
    expect(markdown).toContain('**Windows**\n\n```\nkiln.exe');
  }
});

test.each([
  ['<h1><span></span> results matching ""</h1><ul></ul><div><h1>No results</h1></div>', '', 'always do.'],
  ['<h2>Results</h2><p>One kiln.</p>', '', '## Results\n\nOne kiln.'],
  ['<h2><a href="/k">Kiln</a></h2>', '', '## [Kiln](http://a.org/k)'],
  ['<h2>Results</h2>', '<p>One kiln.</p>', '## Results\n\nOne kiln.'],
])('the headings of search results stay only if there are results: %s%s', (inside, after, end) => {
  const page = `<main><section class=markdown-section>${BODY}</section><div class=search-results>${inside}</div>${after}</main>`;
  expect(extract(page).markdown.slice(-end.length)).toBe(end);
});

const COMMENTS = `<div id="comments"><ol>${times(2, (n) => `<li class="comment"><b class="author">Reader ${n}</b><p>A remark of mine, number ${n}.</p><a class="comment-reply-link" href="#r">Reply</a>`)}</ol>
  <div id="respond"><h3>Leave a reply</h3><form><p>Your address is safe.</p><textarea></textarea></form></div></div>`;

test.each([BODY, '<p>Closed today.</p>'])('comments are kept on request, and their form never', (body) => {
  const html = `<title>Kilns</title><main><article><h1>Kilns</h1>${body}</article>${COMMENTS}</main>`;
  expect(extract(html).markdown).not.toMatch(/remark|reply|address/i);
  const { text } = extract(html, { comments: true });
  expect(text).toMatch(/Reader 0\nA remark of mine, number 0\.\nReader 1\nA remark of mine, number 1\.$/);
});

const teaser = (n) => `<article><h2><a href="/post/${n}">Story ${n}</a></h2>${prose(n)}${prose('plot')}</article>`;

test.each([
  ['article', article('')],
  ['article', '<main><h1>Closed</h1><p>We are closed on Friday.</p></main>'],
  ['article', article(''), 'http://a.org/topics/kilns'],
  ['manual', `<meta name=generator content="mkdocs-1.4">${article('')}`],
  [
    'article',
    '<main><p>We close on Friday.</p><a href="/a">The opening hours of the shop</a> <a href="/b">All news</a></main>',
  ],
  ['list', `<main>${times(4, teaser)}</main>`],
  ['list', `<main><h1>Clay</h1>${teaser(1)}</main>`, 'http://a.org/tag/clay/'],
  ['list', `<body class="archive date"><main>${teaser(1)}</main>`],
  ['list', `<ul>${times(9, (n) => `<li><a href="/${n}">Section ${n}</a>`)}</ul>`],
  [
    'thread',
    `<h1>Which clay?</h1>${times(3, (n) => `<div class="post"><a href="/u/${n}">ann</a><div class="txt">${prose(n)}</div></div>`)}`,
  ],
])('a page of the kind %s (%#)', (kind, html, url) => expect(extract(html, {}, url).kind).toBe(kind));

test.each([
  [
    '<span class="meta-prep-author">Posted on</span> <span class="author vcard"><a href="/i">Ines Calder</a></span>',
    'Ines Calder',
  ],
  ['<p class="byline">Posted on March 4, 2021 by Ines Calder</p>', 'Ines Calder'],
  ['<p class="byline">Written by Ines Calder on 4 March 2021 | News</p>', 'Ines Calder'],
  ['<p class="byline">Published on March 4</p>', undefined],
  [
    '<script type="application/ld+json">{"@type":"Article","author":{"givenName":"明","familyName":"李"}}</script>',
    '李明',
  ],
])('the author in %s', (byline, author) => expect(extract(article(byline)).meta.author).toBe(author));

test('an article has the tags that it links to', () => {
  expect(
    extract(article('', '<footer><a rel="category tag" href="/c">Craft</a> <a rel=tag href="/t">#clay</a></footer>'))
      .meta.tags,
  ).toEqual(['Craft', 'clay']);
});

test.each([
  '<a accesskey="n" href="/b">Weiter</a>',
  '<a rel="prev" href="/b"><img src="back.png"></a>',
  '<a href="/b">Next »</a>',
])("a manual's bar with %s is no table of data", (link) => {
  const bar = `<table><tr><th colspan=3>Kilns</th><tr><td><a href="/">Up</a><th>Unwanted part, whose title is long enough to be taken for a sentence of the page's own prose<td>${link}</table>`;
  const { markdown } = extract(`<meta name="generator" content="DocBook"><div class="navheader">${bar}</div>${BODY}`);
  expect([markdown.includes('Unwanted'), markdown.includes('glaze')]).toEqual([false, true]);
});
