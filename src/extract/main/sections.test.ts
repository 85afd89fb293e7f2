import { expect, test } from 'vitest';
import { extractPage } from '../page.ts';

const extract = (html) =>
  extractPage({ html, url: 'http://a.org/page', encoding: 'utf-8', scripted: false, types: [] });
const times = (count, write) => Array.from({ length: count }, (_, n) => write(n)).join('');
const prose = (topic, count = 3) =>
  times(count, () => `<p>The ${topic} was looked into at length, and those who did so came away with much to say.</p>`);
const MENU = `<ul class="menu">${times(6, (n) => `<li><a href="/${n}">Department ${n}</a>`)}</ul>`;
const LINKS = `<ul>${times(5, (n) => `<li><a href="/${n}">Wanted guide number ${n}</a>`)}</ul>`;
const LONG_TABLE = `<div><table><tr><th>Name<th>Use${times(40, (n) => `<tr><td>Op${n}<td>${prose('kiln')}`)}</table></div>`;
const FACTS = `<table>${times(6, (n) => `<tr><th>Setting ${n}<td>Wanted value number ${n}`)}</table>`;
const INTRO = `<div id="intro"><h1>Kilns</h1>${prose('kiln', 12)}</div>`;

test.each([
  ['chapters before a table', `<div><h1>Kilns</h1><h2>Use</h2>${prose('Wanted')}</div>${LONG_TABLE}`],
  [
    'headings and their boxes of text before a long part',
    `<div>${times(4, (n) => `<h3>Step ${n}</h3><div class=note>${prose('Wanted', 1)}</div>`)}<div class=rest>${prose('kiln', 30)}</div></div>`,
  ],
  [
    'sections that are grouped by tag',
    `<div><div class=section-tag>${prose('kiln', 6)}</div><div class=section-tag>${prose('Wanted')}</div></div>`,
  ],
  ['paragraphs after a table', `<h1>Kilns</h1>${LONG_TABLE}${prose('Wanted')}`],
  [
    'a long table after its introduction',
    `${INTRO}<div><table>${times(90, (n) => `<tr><td><a href="/${n}"><b>Option <i>${n}</i></b></a><td>Wanted for its use`)}</table></div>`,
  ],
  ['a section with a table', `${INTRO}<div class="entry"><h2>Timer</h2>${FACTS}</div>`],
  ['a section with code', `${INTRO}<div class="entry"><h2>Timer</h2><pre>Wanted on</pre></div>`],
  [
    'a section that is linked to',
    `${INTRO}<nav><a href="#g">Guides</a></nav><div><h2 id="g">Guides</h2>${LINKS}</div>`,
  ],
  [
    'a short section after a long one',
    `<h1>Kilns</h1><div class="part"><h2>A</h2><div>${prose('kiln')}</div></div><div class="part"><h2>B</h2><ul><li>Wanted</ul></div>`,
  ],
  [
    'a list under a warning',
    `<div><h1>Kilns</h1><div class="warning">${prose('kiln', 4)}</div><ul>${times(5, (n) => `<li>Wanted topic: see <a href="/${n}">the guide</a>`)}</ul></div>`,
  ],
  [
    'sections with no elements of their own',
    `<div><a href="#g">Guides</a><h1>Kilns</h1><div>${prose('kiln', 9)}</div><h2 id="g">Guides</h2><div>${LINKS}</div></div>`,
  ],
  [
    'an introduction to one long section',
    `<div><h1>Kilns</h1>${prose('Wanted', 2)}</div>${MENU}<div><h2 id="t">Terms <a href="#t">¶</a></h2>${prose('kiln', 20)}</div>`,
  ],
])('%s: both are kept', (_, html) => {
  const { markdown } = extract(`<title>Kilns</title>${MENU}${html}<div>Unwanted line</div><footer>${MENU}</footer>`);
  expect(markdown).toContain('Wanted');
  expect(markdown).toContain('The kiln');
  expect(markdown).not.toContain('Department');
});

test.each([
  `<div class="column"><h2>About us</h2>${prose('Unwanted', 1)}</div>`,
  `<div><h2 id="r">Related stories</h2><a href="#r">Unwanted</a></div>`,
])('a box beside the text is no section of it (%#)', (box) =>
  expect(extract(`<title>Kilns</title>${INTRO}${box}`).markdown).not.toContain('Unwanted'),
);

test.each(['ui-widget-content', 'elementor-widget-container', 'k-widget', 'panel widget widget_editor'])(
  'a page that is built of "%s" keeps its text, and not its sidebar',
  (name) => {
    const { text } =
      extract(`<div>${times(3, (n) => `<h3>Part ${n}</h3><div class="${name}">${prose(`kiln ${n}`)}</div>`)}
      ${prose('end')}</div><div class="sidebar"><div class="widget">${prose('Unwanted')}</div></div>`);
    expect(text).toMatch(/Part 0\nThe kiln 0.*Part 2\nThe kiln 2/s);
    expect(text).not.toContain('Unwanted');
  },
);

test('a widget in an article stays out', () =>
  expect(extract(`<div>${prose('kiln', 6)}<div class="widget">${prose('Unwanted', 1)}</div></div>`).text).not.toContain(
    'Unwanted',
  ));

test.each([
  (words) => `<h2><span class="accordion__section-button">${words}</span></h2>`,
  (words) => `<h2><a class="btn btn-link" href="#answer">${words}</a></h2>`,
  (words) => `<h2><button><span>${words}</span> <span><i></i><span>Show</span> <span>Hide</span></span></button></h2>`,
  (words) => `<h2 role="tab">${words}</h2>`,
])("an accordion's headings are headings (%#)", (heading) => {
  const { markdown } = extract(
    `<main>${times(2, (n) => `${heading(`Closed kilns ${n}`)}<div role="tabpanel">${prose('kiln')}</div>`)}</main>`,
  );
  expect(markdown.match(/^.*Closed.*$/gm)).toEqual(['## Closed kilns 0', '## Closed kilns 1']);
});

test.each([
  ['a disclosure widget', '<div id="headlessui-disclosure-panel-7"><p>Wanted at most.</p></div>'],
  [
    'a panel with a rail',
    '<button aria-expanded="true" aria-controls="a">200</button><div id="a" class="rail-panel"><p>Wanted</p></div>',
  ],
  ['a grid', `<div role="complementary" class="grid">${FACTS}<p>Page 1</p></div>`],
  ['a summary with nothing to open', '<button disabled><b>404</b><p>Wanted pet is gone</p></button>'],
  ['a summary that says nothing of its panel', '<div><button><b>200</b><p>Wanted list</p></button></div>'],
  [
    "a row's name that unfolds it",
    '<table><tr><td>id<td>The key of a kiln<tr><td><button>Wanted</button><td>Who fires it<tr><td>size<td>In litres</table>',
  ],
  ['a folder of a tree', '<ul><li><button aria-expanded="true">Wanted</button><ul><li>A leaf</ul></ul>'],
  ["a component's heading", '<x-heading role="heading"><button aria-expanded="false">Wanted</button></x-heading>'],
  [
    "a component's header",
    '<div aria-controls="content"><slot><x-item><button aria-expanded="false">Wanted</button></x-item></slot></div>',
  ],
  ['a type', '<div><span class="property-type-signature">Wanted</span></div>'],
  ['a closed summary', '<ul><li><button aria-expanded="false"><div>200</div><p>Wanted list</p></button></li></ul>'],
])('%s is part of a reference', (_, part) => {
  expect(extract(`<main><h1>Kilns</h1>${prose('kiln')}${part}${prose('glaze')}</main>`).text).toContain('Wanted');
});

test.each([
  '<div class="affiliate-disclosure"><p>Unwanted commission.</p></div>',
  '<button aria-expanded="false" aria-haspopup="menu"><p>Unwanted menu</p></button>',
  `<div role="complementary" class="sidebar">${FACTS.replaceAll('Wanted', 'Unwanted')}</div>`,
  '<button><p>Unwanted offer</p></button>',
  '<ul><li><button aria-expanded="false" aria-haspopup="menu">Unwanted options</button></ul>',
  `<table>${['Gas', 'Wood', 'Coal'].map((fuel) => `<tr><td><button>Unwanted</button><td>${fuel}<td>A fuel for kilns`).join('')}</table>`,
  '<h2>Firing</h2><span>\u200b</span>',
])('an article is read without %s', (part) => {
  const { markdown } = extract(`<main><h1>Kilns</h1>${prose('kiln')}${part}${prose('glaze')}</main>`);
  expect(markdown).toContain('The glaze');
  expect(markdown).not.toMatch(/Unwanted|\u200b/);
});

test.each(['<h1 class="logo"><a href="/wiki?id=start">Potters Wiki</a></h1>', '<h1><a href="/">Potters Wiki</a></h1>'])(
  "the site's name is no headline: %s",
  (name) => {
    const html = `<title>api [Potters Wiki]</title><header>${name}</header><main><h1>API</h1><div>${prose('kiln')}</div></main>`;
    expect(extract(html).markdown).toMatch(/^# API\n\nThe kiln/);
  },
);

test("the site's header goes where the text stands in the body itself", () => {
  const header = `<div><a href="/"><img src="/l.png" alt="Potters"></a><div>Hot. Slow.</div>${MENU}</div>`;
  expect(extract(`<title>Kilns</title>${header}<h1>Kilns</h1>${prose('kiln')}`).markdown).toMatch(
    /^# Kilns\n\nThe kiln/,
  );
});

test('samples in many languages keep the few words under the heading beside them', () => {
  const sample = (n) => `<pre>${`call(kiln, ${n}); // It fires the kiln, and waits for it to cool.\n`.repeat(6)}</pre>`;
  const about = '<div><h1>Fire</h1><div><p>Wanted, as it fires a kiln.</p></div></div>';
  const { text } = extract(`<title>Shop</title>${MENU}<div>${about}<div><div>${times(9, sample)}</div></div></div>`);
  expect(text).toContain('Wanted');
  expect(text).not.toContain('Department');
});
