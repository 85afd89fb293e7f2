import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withOpener } from '../../core/states.ts';
import { extractRawContent } from '../raw-content.ts';

const url = 'http://example.org/';
const page = (body) => `<!doctype html><title>t</title><body>${body}<footer>foot</footer>`;

function merged([loaded, ...later], served = '') {
  const states = later.map((state) => (state.opener ? withOpener(page(state.body), state.opener) : page(state)));
  const artefacts = { url, states, coversLoad: false, data: [] };
  const body = Buffer.from(page(served));
  return extractRawContent({ url, headers: {}, types: ['html'], body, rendered: page(loaded), artefacts });
}
const wordsOf = (...given) => merged(...given).fullText.replace(/\s+/g, ' ');
const table = (...rows) =>
  `<table><thead><tr><th>Name<th>State<tbody>${rows.map((row) => `<tr>${row.replace(/\S+/g, '<td><div>$&</div></td>')}`).join('')}</table>`;
const list = (...items) => `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;
const cards = (...items) =>
  `<div>${items.map((item) => `<div class=card>${item.replace(/\S+/g, '<p>$&</p>')}</div>`).join('')}</div>`;
const faq = (...answers) =>
  answers.map((answer, n) => `<section><h3>q${n}</h3><div>${answer}</div></section>`).join('');
const gridRow = (n, from, ...cells) =>
  `<div role=row aria-rowindex=${n}>${cells.map((cell, at) => `<div aria-colindex=${from + at}>${cell}</div>`).join('')}</div>`;
const treeRows = (rows, level = (n) => `aria-level=${n + 1}`) =>
  `<div>${rows.replace(/\S+/g, (name) => `<div role=row ${level(name.length - 1)}><div>${name}</div></div>`)}</div>`;
const pane = (name, size, more = '') =>
  `<div><h2>${name}</h2><section class=size><h3>Size</h3><p>${size}</p></section>
  <section class=care><h3>Care</h3><p>${name}-care</p>${more.replace(/\S+/g, '<div>$&</div>')}</section></div>`;
const SELECT = '<select><option>x<option>y</select>';
const long = (name) => `${name} `.repeat(100).trim();

test.each([
  [
    'rows keep the cells that others had',
    [table('mill open', 'quay shut'), table('mill shut', 'kiln open')],
    'Name State mill open quay shut mill shut kiln open',
  ],
  [
    'so do cards',
    [cards('open mill', 'shut quay'), cards('shut abbey', 'open kiln')],
    'open mill shut quay shut abbey open kiln',
  ],
  [
    'an answer follows its question',
    [faq('', '', ''), faq('', 'b', ''), faq('a', '', ''), faq('', '', 'a')],
    'q0 a q1 b q2 a',
  ],
  [
    'also with no element around the two',
    ['<h3>q0</h3><h3>q1</h3>', '<h3>q0</h3><h3>q1</h3><p>b</p>', '<h3>q0</h3><p>a</p><h3>q1</h3>'],
    'q0 a q1 b',
  ],
  [
    'a heading stays with its list',
    [`<h2>ash</h2>${list('a', 'b')}`, `<h2>elm</h2>${list('c', 'd')}`, `<h2>elm</h2>${list('e', 'f')}`],
    'ash a b elm c d e f',
  ],
  [
    'a pane of details is kept whole',
    ['ash 5 open', 'elm 7 shut', 'fir 5 open'].map((text) =>
      text.replace(/(.+) (.+) (.+)/, '<div><h2>$1</h2><p>Price</p><b>$2</b><div>$3</div></div>'),
    ),
    'ash Price 5 open elm Price 7 shut fir Price 5 open',
  ],
  [
    'also if it has sections, whose headings stay',
    ['ash 5', 'elm 7', 'fir 9'].map((text) => pane(...text.split(' '))),
    'ash Size 5 Care ash-care elm Size 7 Care elm-care fir Size 9 Care fir-care',
  ],
  [
    'what opens in such a pane stays in it, though another had the same',
    [pane('ash', 5), pane('ash', 5, 'a b c'), pane('elm', 7), pane('elm', 7, 'a b d'), pane('ash', 5, 'a b c e')],
    'ash Size 5 Care ash-care a b c e elm Size 7 Care elm-care d',
  ],
  [
    'a section beside it, of the same rank, is its own',
    ['ash 5', 'elm 7'].map((text) => text.replace(/(.+) (.+)/, '<h2>$1</h2><section><h2>Size</h2><p>$2</p></section>')),
    'ash elm Size 5 7',
  ],
  [
    'a pop-up that comes and goes with a list is no part of it',
    [
      '<main><h1>h</h1><p>a</p></main><div role=listbox>x</div>',
      '<main><h1>h</h1><p>b</p></main><div role=menu>y</div>',
    ],
    'h a b x y',
  ],
  ['windows on one list overlap', [list('a', 'b', 'c'), list('b', 'c', 'd'), list('d', 'e', 'f')], 'a b c d e f'],
  ['older items go before newer ones', [list('c', 'd'), list('a', 'b', 'c')], 'a b c d'],
  [
    'rows that are reused go by their offsets',
    [
      [0, 1, 2],
      [3, 1, 2],
      [3, 4, 2],
    ].map((rows) => `<div>${rows.map((n) => `<div style="top: ${40 * n}px">r${n}</div>`).join('')}</div>`),
    'r0 r1 r2 r3 r4',
  ],
  [
    'columns join their rows',
    [gridRow(1, 1, 'a', '5') + gridRow(2, 1, 'b', '5'), gridRow(1, 2, '5', '5', 'x') + gridRow(2, 2, '5', '6', 'y')],
    'a 5 5 x b 5 6 y',
  ],
  [
    'a pager is told once',
    [1, 2, 3].map((n) => `${list(`a${n}`, `b${n}`)}<div>Showing ${n}1 to ${n}9 of 95</div>`),
    'a1 b1 a2 b2 a3 b3 Showing 11 to 19 of 95',
  ],
  [
    'a text that unfolds is told once',
    [
      '<p>The river rises in the hills above the old to…</p>',
      '<p>The river rises in the hills above the old town hall.</p>',
    ],
    'The river rises in the hills above the old town hall.',
  ],
  [
    'a child row follows its parent, though it ends a page',
    ['a b c', 'd e f', 'a b b1', 'd d1 d11', 'a a1 a2'].map((rows) => treeRows(rows)),
    'a a1 a2 b b1 c d d1 d11 e f',
  ],
  [
    'or begins one',
    ['a b', 'c d', 'a b b1', 'b2 b3'].map((rows) => treeRows(rows, (n) => `class="row tree-level-${n}"`)),
    'a b b1 b2 b3 c d',
  ],
  [
    'also after a jump to the last page',
    ['a a1 b', 'e f', 'c d', 'd e', 'd1 e'].map((rows) => treeRows(rows)),
    'a a1 b c d d1 e f',
  ],
  ['a parent may head each page', ['a a1 a2', 'a a3 a4', 'a a5 b'].map((rows) => treeRows(rows)), 'a a1 a2 a3 a4 a5 b'],
  [
    'what two controls switch is kept apart',
    ['t1 s1', 't1 s2', 't2 s2', 't3 s1'].map((text) => text.replace(/(.+) (.+)/, '<h2>$1</h2><p>$2</p>')),
    't1 t2 t3 s1 s2',
  ],
  [
    'also where each switches several things',
    ['11', '12', '22', '31'].map(([t, s]) => `<h2>t${t}</h2><p>u${t}</p>${SELECT}<h3>r${s}</h3><p>s${s}</p>`),
    't1 u1 t2 u2 t3 u3 x y r1 s1 r2 s2',
  ],
  [
    'a summary that moves into its panel is told once',
    [
      '<button><div>200</div><p>Found</p></button>',
      '<button><div>200</div></button><div><p>Found</p><p>id</p></div>',
      '<button><div>200</div></button><div><p>Found</p><p>id</p><p>key</p></div>',
    ].map((item) => list(item, '404')),
    '200 Found id key 404',
  ],
  [
    'so is a field that drops its preview as it opens',
    ['<div><b>owner</b> <i>preview</i></div><p>Who</p>', '<div><b>owner</b></div><p>Who</p><div><p>nick</p></div>'].map(
      (item) => list(item, 'id'),
    ),
    'owner preview Who nick id',
  ],
  [
    'and sections that one choice changes together',
    ['curl', 'ruby'].map((tool) =>
      ['cats', 'dogs']
        .map((name) => `<section><h2>${name}</h2><p>${long(name)}</p><pre>${tool} ${name}</pre></section>`)
        .join(''),
    ),
    ['cats', 'dogs'].map((name) => `${name} ${long(name)} curl ${name} ruby ${name}`).join(' '),
  ],
  [
    'but not the pages of a list whose records have the same headings',
    ['one', 'two'].map((round) =>
      ['gold', 'silver'].map((name) => `<section><h2>${name}</h2><p>${long(name + round)}</p></section>`).join(''),
    ),
    ['one', 'two'].flatMap((round) => ['gold', 'silver'].map((name) => `${name} ${long(name + round)}`)).join(' '),
  ],
  ['texts in one place do not run together', ['<div>ash<p>x</p></div>', '<div>elm<p>x</p></div>'], 'ash elm x'],
  ['a panel that was hidden is shown in its place', ['<p hidden>a</p><p>b</p>', '<p>a</p><p hidden>b</p>'], 'a b'],
])('%s', (_name, states, expected) => expect(wordsOf(states)).toBe(`${expected} foot`));

test('a dialog follows the row that opened it, in the Markdown too', () => {
  const rows = `<main><h1>Fairs</h1>${list('Leeds fair <button>Details</button>', 'Graz fair <button>Details</button>')}</main>`;
  const opened = (record, text) => ({
    opener: { label: 'Details', record },
    body: `${rows}<div role=dialog class=modal><p class=modal-body>${text}</p></div>`,
  });
  const { fullText, markdown } = merged([rows, opened('Graz fair', 'In June.'), opened('Leeds fair', 'In May.')]);
  for (const text of [fullText, markdown]) expect(text).toMatch(/Leeds fair[^J]*In May[^J]*Graz fair[^M]*In June/);
});

test('rows that a script has paged are put back, and a placeholder that it has replaced is not', () => {
  const rows = ['ash open', 'elm shut', 'fir open', 'oak open', 'yew shut'];
  expect(wordsOf([table('elm shut', 'fir open'), table('oak open', 'yew shut')], table(...rows))).toBe(
    `Name State ${rows.join(' ')} foot`,
  );
  const items = list('ash', 'elm', 'fir', 'oak');
  expect(wordsOf([items.replace(/<li>(?!ash)/g, '<li hidden>')], items)).toBe('ash elm fir oak foot');
  expect(wordsOf([list('ash', 'elm')], list('wait a', 'wait b', 'wait c', 'wait d'))).toBe('ash elm foot');
});

test('a link that took an action says so', () => {
  const { links } = merged([list('<a href=/a>a</a>'), list('<a href=/b>b</a>')]);
  expect(links.map(({ url, byAction = false }) => [new URL(url).pathname, byAction])).toEqual([
    ['/a', false],
    ['/b', true],
  ]);
});

test('no word of any state is lost, whatever the trees', () => {
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { depthSize: 'small', maxDepth: 4 },
      fc.nat(30).map((n) => ` w${n}x `),
      fc
        .tuple(
          fc.constantFrom('div', 'div class=a', 'p', 'ul', 'li', 'span', 'section', 'div role=row'),
          fc.array(tie('node'), { maxLength: 4 }),
        )
        .map(([tag, inner]) => `<${tag}>${inner.join('')}</${tag.split(' ')[0]}>`),
    ),
  }));
  const states = fc.array(
    fc.array(node, { maxLength: 4 }).map((nodes) => nodes.join('')),
    { minLength: 2, maxLength: 5 },
  );
  const keepsAll = (bodies) => {
    const { fullText } = merged(bodies);
    expect((bodies.join().match(/w\d+x/g) ?? []).filter((word) => !fullText.includes(word))).toEqual([]);
  };
  fc.assert(fc.property(states, keepsAll), { seed: 20, numRuns: 150 });
});

test('annotations that open in code add no lines to it', () => {
  const mark = (words) => `<span><aside>${words && `<div role=tooltip><p>${words}</div>`}<a></a></aside></span>`;
  const code = (...notes) =>
    `<pre><code>${notes.map((words, n) => `<span>k${n}</span><span>: v${n}</span>${mark(words)}\n`).join('')}</code></pre>`;
  const { fullText } = merged([code('', '', ''), code('One.', '', ''), code('', 'Two.', ''), code('', '', 'Three.')]);
  expect(fullText).toBe('k0: v0\nk1: v1\nk2: v2\nOne.\nTwo.\nThree.\nfoot');
});
