import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractRawContent } from '../raw-content.ts';

const url = 'http://example.org/';
const INTRO = '<h1>Plans</h1><p>Each plan is paid for by the month, and can be given up at any time.</p>';

function merged(bodies) {
  const [rendered, ...states] = bodies.map((body) => `<!doctype html><title>t</title><main>${INTRO}${body}</main>`);
  const artefacts = { url, states, coversLoad: false, data: [] };
  const { markdown } = extractRawContent({
    url,
    headers: {},
    types: ['html'],
    body: Buffer.from(''),
    rendered,
    artefacts,
  });
  return markdown.slice(markdown.indexOf('time.') + 'time.'.length).trim();
}
const wordsOf = (bodies) => merged(bodies).replace(/\s+/g, ' ');

const NAMES = ['Solo', 'Team', 'Firm'];
const bar = (chosen, names = NAMES, attributes = (isOn) => `role=tab aria-selected=${isOn}`) =>
  `<div role=tablist>${names.map((name, at) => `<button ${attributes(at === chosen, at)}>${name}</button>`).join('')}</div>`;
const tabbed = (...panels) => panels.map((panel, at) => `${bar(at)}<div role=tabpanel>${panel}</div>`);
const PRICES = ['<p>5 euros</p>', '<p>20 euros</p>', '<p>90 euros</p>'];
const LABELLED = '**Solo** 5 euros **Team** 20 euros **Firm** 90 euros';

test.each([
  ['one panel for all tabs', tabbed(...PRICES)],
  ['bare text in the panel', tabbed('5 euros', '20 euros', '90 euros')],
  [
    'an icon in each tab',
    tabbed(...PRICES).map((state) => state.replace(/(?=Solo|Team|Firm)/g, '<i class="material-icons">star</i>')),
  ],
  ['no panel', PRICES.map((price, at) => bar(at) + price)],
  [
    'a class for the chosen tab',
    PRICES.map(
      (price, at) => `${bar(at, NAMES, (isOn) => `class="tab tab--${isOn ? '' : 'in'}active"`)}<div>${price}</div>`,
    ),
  ],
  [
    'a panel for each, of which only one is drawn',
    PRICES.map(
      (price, at) =>
        `${bar(at, NAMES, (isOn, n) => `role=tab aria-selected=${isOn} aria-controls=p${n}`)}<div role=tabpanel id=p${at}>${price}</div>`,
    ),
  ],
  [
    'a panel for each, filled while it is chosen',
    PRICES.map(
      (price, chosen) =>
        bar(chosen, NAMES, (isOn, n) => `role=tab aria-selected=${isOn} aria-controls=p${n}`) +
        NAMES.map((_, at) => `<div role=tabpanel id=p${at} ${at === chosen ? `>${price}` : 'hidden>'}</div>`).join(''),
    ),
  ],
])("each tab's content follows its label, once: %s", (_, states) => {
  expect(wordsOf(states)).toBe(LABELLED);
});

test('a list or a table that tabs fill is given once for each, and its pages stay together', () => {
  const list = (...items) => `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;
  const states = [list('ash', 'elm'), list('fir', 'oak'), list('yew', 'box')];
  expect(wordsOf([0, 1, 1].map((chosen, at) => `${bar(chosen)}<div>${states[at]}</div>`))).toBe(
    '**Solo** - ash - elm **Team** - fir - oak - yew - box',
  );
  const table = (price, seats) =>
    `<table><thead><tr><th>What<th>Value<tbody><tr><td>Price<td>${price}<tr><td>Seats<td>${seats}</table>`;
  const written = (price, seats) => `| What | Value | | --- | --- | | Price | ${price} | | Seats | ${seats} |`;
  expect(wordsOf(tabbed(table(5, 1), table(20, 9), table(90, 50)))).toBe(
    `**Solo** ${written(5, 1)} **Team** ${written(20, 9)} **Firm** ${written(90, 50)}`,
  );
});

test('a panel with a title of its own gets no second one', () => {
  expect(wordsOf(tabbed('<h2>Solo plan</h2><p>5 euros</p>', '<h2>Team plan</h2><p>20 euros</p>'))).toBe(
    '## Solo plan 5 euros ## Team plan 20 euros',
  );
});

test("a pager's numbers are no labels, nor does a tab claim what opens further down", () => {
  expect(wordsOf(PRICES.map((price, at) => `${bar(at, ['1', '2', '3'])}<div>${price}</div>`))).not.toContain('**');
  const below = (chosen, answer) => `${bar(chosen)}<div>${PRICES[chosen]}</div><h2>Why?</h2><div>${answer}</div>`;
  expect(wordsOf([below(0, ''), below(1, ''), below(2, ''), below(0, '<p>Because.</p>')])).toBe(
    `${LABELLED} ## Why? Because.`,
  );
});

test('a list has no labels if more of one tab came after another', () => {
  const states = [0, 1, 0].map((chosen, at) => `${bar(chosen)}<ul><li>a${at}</li><li>b${at}</li></ul>`);
  expect(wordsOf(states)).toBe('- a0 - b0 - a1 - b1 - a2 - b2');
});

test('nor if its tabs share an item', () => {
  const states = ['ash elm', 'fir elm', 'oak yew'].map((names) => `<ul>${names.replace(/\w+/g, '<li>$&</li>')}</ul>`);
  expect(wordsOf(tabbed(...states))).not.toContain('**');
});

test('tabs inside a tab are labelled too', () => {
  const inner = (at) => `${bar(at, ['Month', 'Year'])}<div>${['<p>20 euros</p>', '<p>200 euros</p>'][at]}</div>`;
  const states = [0, 1, 1].map((chosen, at) => `${bar(chosen)}<div>${[PRICES[0], inner(0), inner(1)][at]}</div>`);
  expect(wordsOf(states)).toBe('**Solo** 5 euros **Team** **Month** 20 euros **Year** 200 euros');
});

test("nothing is lost, and no word stands under another tab's label", () => {
  const shapes = [
    (word) => `<p>${word}</p>`,
    (word) => `<h3>${word}</h3>`,
    (word) => `<ul><li>${word}</li><li>${word}b</li></ul>`,
    (word) => `<pre><code>${word}\n${word}b</code></pre>`,
    (word) => `<div class=box><b>Note</b><p>${word}</p></div>`,
    (word) => `<table><tr><th>Key<th>Value<tr><td>Size<td>${word}</table>`,
    () => '<p>The same in each.</p>',
  ];
  const panel = fc.array(fc.nat(shapes.length - 1), { minLength: 1, maxLength: 4 });
  const panels = fc.oneof(
    fc.tuple(panel, panel, panel),
    panel.map((same) => [same, same, same]),
  );
  fc.assert(
    fc.property(panels, (kinds) => {
      const states = tabbed(
        ...kinds.map((own, tab) => own.map((kind, at) => shapes[kind](`tab${tab}w${at}`)).join('')),
      );
      const markdown = merged(states);
      for (const word of states.join().match(/tab\dw\d/g) ?? []) expect(markdown).toContain(word);
      const [before, ...sections] = markdown.split(/\*\*(?=Solo|Team|Firm)/);
      if (sections.length > 0) expect(before).not.toMatch(/tab\d/);
      for (const section of sections)
        for (const [, tab] of section.matchAll(/tab(\d)/g)) expect(section.slice(0, 4)).toBe(NAMES[tab]);
    }),
    { seed: 22, numRuns: 300 },
  );
});
