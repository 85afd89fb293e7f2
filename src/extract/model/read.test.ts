import { expect, test } from 'vitest';
import { withoutBoilerplate } from '../../core/boilerplate.ts';
import { textLines } from '../../core/lines.ts';
import { sectionsOf } from '../../core/sections.ts';
import { extractPage } from '../page.ts';

const extract = (html, rules = { main: 'main' }, scripted = false) =>
  extractPage({ html, url: 'http://a.org/', encoding: 'utf-8', scripted, types: [] }, rules);
const read = (html, head = '') => extract(`${head}<main>${html}</main>`);
const CODE = 'if a:\n\n  b()';

test.each([
  [
    'numbers in its lines',
    '<pre><span class="linenos">1</span>if a:\n<span class="linenos">2</span>\n<span class="linenos">3</span>  b()</pre>',
    '',
  ],
  [
    'unselectable numbers',
    '<pre><code data-lang="py"><span style="display:flex"><span style="user-select:none">1</span><span>if a:\n</span></span><span style="display:flex"><span style="user-select:none">2</span><span>\n</span></span><span style="display:flex"><span style="user-select:none">3</span><span>  b()\n</span></span></code></pre>',
    'py',
  ],
  [
    'a column of numbers',
    `<div class="highlight-py"><table><tr><td><pre>1\n2\n3</pre><td><pre>${CODE}</pre></table></div>`,
    'py',
  ],
  [
    'a row for each line',
    '<table><tr><td class="blob-num" data-line-number="1"><td class="blob-code">if a:<tr><td class="blob-num"><td class="blob-code">\n<tr><td class="blob-num"><td class="blob-code">  b()</table>',
    '',
  ],
  [
    'lines that end in breaks',
    '<pre class="prism-code language-py"><code><span class="token-line">if a:<br></span><span class="token-line"><span>\n</span><br></span><span class="token-line">  b()<br></span></code></pre>',
    'py',
  ],
  [
    'lines between line feeds',
    '<pre><code><span class="line">if a:</span>\n<span class="line"></span>\n<span class="line">  b()</span></code></pre>',
    '',
  ],
  [
    'lines that a style breaks',
    '<style>code > .row { display: block }</style><pre><code><i class="row">if a:</i><i class="row"></i><i class="row">&nbsp;&nbsp;b()</i></code></pre>',
    '',
  ],
  ['blocks for lines', '<pre data-language="py"><div>if a:</div><div><br></div><div>  b()</div></pre>', 'py'],
  [
    'a title bar',
    `<pre><div><span>py</span><button>Copy</button></div><div><code class="hljs py">${CODE}</code></div></pre>`,
    'py',
  ],
  [
    'controls beside it',
    `<div class="language-py"><button>Copy</button><span class="lang">py</span><pre>${CODE}</pre><div class="line-numbers-wrapper">1<br>2<br>3</div></div>`,
    'py',
  ],
  [
    'a title bar before it',
    `<div class="code-block"><div class="head"><b>py</b><i>Copy</i></div><pre>${CODE}</pre></div>`,
    'py',
  ],
  [
    'a table in it',
    '<pre><table><tr><td class="hljs-ln-line hljs-ln-numbers"><div></div><td class="hljs-ln-line">if a:<tr><td class="hljs-ln-line hljs-ln-numbers"><td><tr><td class="hljs-ln-line hljs-ln-numbers"><td>  b()</table></pre>',
    '',
  ],
  ['a brush', `<pre class="brush: python; gutter: true">${CODE}</pre>`, 'python'],
])('code with %s', (_, html, language) => {
  expect(read(html)).toMatchObject({ markdown: `\`\`\`${language}\n${CODE}\n\`\`\``, text: CODE, fullText: CODE });
});

test.each(['<tr><th colspan=2>a.py', '<thead><tr><th colspan=2>a.py<tbody>'])('numbered code under %s', (title) => {
  const html = `<table>${title}<tr><td class=linenos><pre>1\n2\n3</pre><td><pre>${CODE}</pre></table>`;
  expect(read(html)).toMatchObject({ markdown: `a.py\n\n\`\`\`\n${CODE}\n\`\`\``, text: `a.py\n${CODE}` });
});

test('the tooltip of an annotation in prose is kept, and that of a control is not', () => {
  const prose = '<p>This is how the tide is read, and the marks in the text say why each step is there.'.repeat(4);
  const tip = (words) => `<div class=tooltip role=tooltip>${words}</div>`;
  const html = `<article>${prose}<aside>${tip('Only at low water.')}</aside>${prose}${tip('Print it')}</article>`;
  const { markdown } = extract(html, {});
  expect(markdown).toContain('Only at low water.');
  expect(markdown).not.toContain('Print it');
});

test('annotations follow their code, and break none of its lines', () => {
  const lead = 'This is how the tide is read, and the marks in the code say why each line is there.';
  const opened = '<aside><div class=tooltip role=tooltip><p>Only at <b>low</b> water.</div><a href=#n1></a></aside>';
  const html = `<article><p>${lead}<pre><code>if a:<span>${opened}</span>\n\n  b()<aside></aside></code></pre></article>`;
  const text = `${lead}\n${CODE}\nOnly at low water.`;
  expect(extract(html, {})).toMatchObject({
    markdown: `${lead}\n\n\`\`\`\n${CODE}\n\`\`\`\n\n> Only at **low** water.`,
    text,
    fullText: text,
  });
});

test.each([
  [
    '<table><tr><th rowspan=2>Quay<th colspan=2>Water<tr><th>low<th>high<tr><td rowspan=2>East<td>1<td>5<tr><td colspan=2>dry</table>',
    '| Quay | Water<br>low | Water<br>high |\n| --- | --- | --- |\n| East | 1 | 5 |\n| East | dry |  |',
  ],
  [
    '<table><tr><th>Born<td>1900<tr><th>Died<td><p>One of:<ul><li>a<li>b|c</ul></table>',
    '|  |  |\n| --- | --- |\n| Born | 1900 |\n| Died | One of:<br>• a<br>• b\\|c |',
  ],
  [
    '<div role=grid><div role=row><b role=columnheader>A</b><b role=columnheader>B</b></div><div role=row><span role=gridcell>1</span><span role=gridcell>2</span></div></div>',
    '| **A** | **B** |\n| --- | --- |\n| 1 | 2 |',
  ],
  [
    '<div><table><tr><th>A<th>B</table></div><div><table><tr><td>1<td>2</table></div>',
    '| A | B |\n| --- | --- |\n| 1 | 2 |',
  ],
  [
    '<table><tr><th>A<th>B<tr><td><pre>x\n\n&lt;y></pre><td><table><tr><td>1<td>2<tr><td>3<td>4</table></table>',
    '<table>\n<tr><th>A</th><th>B</th></tr>\n<tr><td><pre><code>x&#10;&#10;&lt;y&gt;</code></pre></td><td><table><tr><th>1</th><th>2</th></tr><tr><td>3</td><td>4</td></tr></table></td></tr>\n</table>',
  ],
  ['<table><tr><td><h2>Menu</h2><td>Story<tr><td>a<td>b</table>', '## Menu\n\nStory\n\na\n\nb'],
])('the table %s', (html, markdown) => expect(read(html).markdown).toBe(markdown));

test('spans cannot make a table much larger than its markup', () => {
  const html = `<table><tr><th>a<th>b<tr><td rowspan=999 colspan=99>${'x'.repeat(50_000)}${'<tr><td>y'.repeat(998)}</table>`;
  expect(read(html).markdown.length).toBeLessThan(2 * html.length);
});

const HALF = '<mfrac><mi>h</mi><mn>2</mn></mfrac>';
const glyph = (name, code) => `<g data-mml-node="${name}"><use data-c="${code}"></use></g>`;

test.each([
  `<math>${HALF}</math>`,
  `<span class="katex"><span class="katex-mathml"><math><semantics>${HALF}<annotation encoding="application/x-tex">\\frac{h}{2}</annotation></semantics></math></span><span class="katex-html">2h</span></span>`,
  '<span class="katex"><span class="mfrac"><span class="vlist"><span>2</span><span></span><span>h</span></span></span></span>',
  `<span class="MathJax_Preview">h/2</span><span class="MathJax"><math>${HALF}</math></span><script type="math/tex">\\frac{h}{2}</script>`,
  `<mjx-container class="MathJax"><svg><g data-mml-node="math"><g data-mml-node="mfrac">${glyph('mi', '210E')}${glyph('mn', '32')}</g></g></svg></mjx-container>`,
  `<span class="mwe-math-element"><span style="display:none"><math alttext="{\\displaystyle \\frac{h}{2}}">${HALF}</math></span><img src="h.svg" alt="h/2"></span>`,
  '<img class="latex" src="latex.php" alt="\\frac{h}{2}">',
  '<span class="math inline">\\(\\frac{h}{2}\\)</span>',
  '$\\frac{h}{2}$',
])('the formula %s comes once, as TeX', (html) => {
  const line = 'It is $\\frac{h}{2}$ now.';
  expect(read(`<p>It is ${html} now.</p>`)).toMatchObject({ markdown: line, text: line, fullText: line });
});

test.each([
  ['10<sup>6</sup> l of H<sub>2</sub>O on the 1<sup>st</sup>', '10⁶ l of H₂O on the 1st'],
  ['x<sub>max</sub> and 2<sup>n+1</sup>', 'x_max and 2^(n+1)', 'x<sub>max</sub> and 2<sup>n+1</sup>'],
  ['10<span style="vertical-align: super">3</span>', '10³'],
  ['in 1990<sup><a href="#n">2</a></sup>', 'in 1990[2]', 'in 1990[\\[2\\]](http://a.org/#n)'],
  ['<del>£40</del> <span class="was">£30</span> £25', '~~£40~~ ~~£30~~ £25', '~~£40~~ ~~£30~~ £25'],
  ['<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp>字<rt>じ</rt></ruby>を', '漢字を'],
  ['<span class="card"><span>$36</span><span>1 left</span></span>', '$36 1 left'],
  ['<span class="flex"><span>$36</span><span>1 left</span></span>', '$36 1 left'],
  ['<span class="chip">red</span><span class="chip">blue</span>, un<span>broken</span>', 'red blue, unbroken'],
  ['<span class="chip">T</span>he end', 'The end'],
  ['from $5 to $10_000', 'from $5 to $10_000'],
  ['<b>注意：</b>旧册', '注意：旧册', '<strong>注意：</strong>旧册'],
])('%s reads as %s', (html, text, markdown = text) => {
  const styles =
    '<style>p .was { text-decoration: line-through } .card{display:grid} .chip{display:inline-block}</style>';
  expect(read(`<p>${html}</p>`, styles)).toMatchObject({ text, fullText: text, markdown });
});

test.each([
  ['<img alt=A src="data:image/gif;base64,R0" data-src="a.jpg">', '![A](http://a.org/a.jpg)'],
  ['<img alt=A src="blank.gif" data-srcset="s.jpg 100w, w_1,h_2/a.jpg 800w">', '![A](http://a.org/w_1,h_2/a.jpg)'],
  ['<picture><source srcset="a.webp"><img alt=A></picture>', '![A](http://a.org/a.webp)'],
  ['<img alt=A><noscript><img alt=A src="a.jpg"></noscript>', '![A](http://a.org/a.jpg)'],
  ['<img alt=A data-src="a.jpg"><noscript><img alt=A src="a.jpg"></noscript>', '![A](http://a.org/a.jpg)'],
  ['<video><source src="a.mp4">No video here</video>', '[Video](http://a.org/a.mp4)'],
  [
    '<iframe title=Film src="/embed/1"></iframe><iframe src="/slot"></iframe><img src=t.gif width=1 height=1>',
    '[Film](http://a.org/embed/1)',
  ],
])('%s shows %s', (html, markdown) => {
  for (const scripted of [false, true])
    expect(extract(`<article><p>Words</p>${html}</article>`, {}, scripted).markdown).toBe(`Words\n\n${markdown}`);
});

test('sections are found again from what a store keeps, also without the boilerplate', () => {
  const page = extract(
    `<meta name=generator content=Sphinx><main><h2 id=news>Subscribe</h2><p>By mail</p><h1 id=top>Guide</h1><p>Opening.</p>
    <section id=care><span id=index-0></span><h2>Care <a href="#care">¶</a></h2><pre># no heading</pre>
    <h3><a name=scale></a>Scale</h3><dl><dt id="k.boil"><code>boil</code>(n)<dd>Boils.</dl></section>
    <h2>Sizes</h2><table><tr><th>Size<th>Litres<tr id=big><td>Big<td>2</table></main>`,
    {},
  );
  const own = withoutBoilerplate(page, new Set(textLines('Subscribe\nBy mail').map(({ key }) => key)));
  const sections = sectionsOf(own);
  expect(
    sections.map(({ anchor, headings, start }) => [anchor, headings.join('/'), own.text.slice(start, start + 4)]),
  ).toEqual([
    ['top', 'Guide', 'Guid'],
    ['care', 'Guide/Care', 'Care'],
    ['scale', 'Guide/Care/Scale', 'Scal'],
    ['k.boil', 'Guide/Care/Scale', 'boil'],
    [undefined, 'Guide/Sizes', 'Size'],
    ['big', 'Guide/Sizes', 'Big '],
  ]);
  expect(sections[1].markdown).toBe('## Care\n\n```\n# no heading\n```');
});

// A pattern that backtracks would take minutes on these.
test.each([
  ['comments that never close', `<style>${'/*a'.repeat(300_000)}</style><b>one</b><b>two</b>`],
  [
    'a declaration that never ends',
    `<style>b{display:${'text-decoration:'.repeat(60_000)}}</style><b>one</b><b>two</b>`,
  ],
  ['raised spaces', `a<sup>${'\u3000'.repeat(20_000)}x y</sup>`],
  ['spaces in a Copy button', `<pre><span class="copy">${' '.repeat(500_000)}${'x'.repeat(20)}</span></pre>`],
  ['a long address of a picture', `<img src="${'_lazy'.repeat(100_000)}">`],
  ['sets of no pictures', `<img srcset="${','.repeat(10_000)}">`.repeat(500)],
])('a page with %s is read', (_, html) => {
  expect(read(`<p>Kept</p>${html}`).text).toContain('Kept');
});

test('a heading is found in the text, though it is long or a later line begins as it does', () => {
  const long = 'A long heading '.repeat(20).trim();
  const page = read(`<p>Top</p><h2>Use</h2><p>One</p><h2>${long}</h2><p>Use it well.</p>`);
  const sections = sectionsOf({ ...page, markdown: `- Use\n\n${page.markdown}` });
  expect(sections.map(({ start }) => page.text.slice(start, start + 6))).toEqual(['Top\nUs', 'Use\nOn', 'A long']);
});

test('very many headings that the text lacks are passed over', () => {
  const page = { markdown: '# a\n'.repeat(50_000), text: 'ab\n'.repeat(200_000) };
  expect(sectionsOf(page)).toHaveLength(50_000);
});

test('typed TeX begins at the last sign that opens it, and may hold a break with a height', () => {
  expect(read(String.raw`<p>\[ \[a^2 \\[2mm] b\]</p>`).markdown).toContain(String.raw`$$a^2 \\[2mm] b$$`);
});

test("a heading has its own anchor, though XHTML's `<a/>` before it is never closed", () => {
  const section = (name) =>
    `<div><div><h2><a id="${name}"/>${name}</h2></div>\n<p>Dry the <a id="in-${name}"/>${name}.</p></div>\n`;
  const names = ['kettle', 'teapot', 'ladle'];
  expect(sectionsOf(read(names.map(section).join(''))).map(({ anchor }) => anchor)).toEqual(names);
});
