import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withOpener } from '../core/states.ts';
import { extractRawContent } from './raw-content.ts';
import { stateViews } from './state-views.ts';
import { find } from './tree.ts';

const url = 'http://example.org/';
const page = (body) => `<!DOCTYPE html><html><head><title>t</title></head><body><main>${body}</main></body></html>`;
const hiddenUnless = (isShown) => (isShown ? '' : ' hidden=""');
const three = (make) => [0, 1, 2].map(make).join('');
const prose = (words) =>
  `<p>Of <b>${words}</b>, <a href="/${words}">see more</a></p><div class="flex"><span>one</span><span>${words}</span></div>`;

/** Each draws the widget `n` in one of three positions. */
const WIDGETS = [
  (n) => `<section><h2>Part ${n}</h2>${prose(`still${n}`)}</section>`,
  (n, at) =>
    `<section><h3><button aria-expanded="${at > 0}" aria-controls="a${n}">Why ${n}</button></h3></section>
    <div><div id="a${n}"${hiddenUnless(at > 0)}>${at === 2 ? '' : prose(`answer${n}`)}</div></div>`,
  (n, at) =>
    `<div><div>${three((tab) => `<button role="tab">Tab ${n} ${tab}</button>`)}</div>
    ${three((tab) => `<div><div role="tabpanel"${hiddenUnless(tab === at)}>${tab === at ? prose(`tab${n}x${tab}`) : ''}</div></div>`)}</div>`,
  (n, at) => `<div>${three((pane) => `<div${hiddenUnless(pane === at)}>${prose(`pane${n}x${pane}`)}</div>`)}</div>`,
  (n, at) =>
    `<table><tbody>${three((row) => `<tr><td>row ${n} ${row + at}</td><td><i>open</i></td></tr>`)}</tbody></table>`,
  (n, at) => `<ul>${three((item) => `<li>item ${n} ${item}${item === at ? prose('detail') : ''}</li>`)}</ul>`,
  (n, at) => `<div><h2>Slide ${n} ${at}</h2><p><em>the same</em></p><p>Words ${at}</p></div>`,
  (n, at) => `<div class="highlight"><span class="lang">v${at}</span><div class="code"><pre>run ${n}</pre></div></div>`,
  (n, at) => (at === 1 ? `<div role="dialog"><h2>About ${n}</h2>${prose('dialog')}</div>` : ''),
  (n, at) =>
    `<x-card><template shadowrootmode="open"><div><slot></slot></div></template><div>${prose(`slot${n}x${at}`)}</div></x-card>`,
  (n, at) => `<div><svg viewBox="0"><g><text>${n}</text></g></svg>${at === 2 ? '<b><p>misnested</b></p>' : ''}</div>`,
];

const states = fc
  .tuple(
    fc.array(fc.constantFrom(...WIDGETS), { minLength: 1, maxLength: 8 }),
    fc.array(fc.tuple(fc.nat(7), fc.nat(2)), { minLength: 1, maxLength: 8 }),
  )
  .map(([widgets, actions]) => {
    const positions = widgets.map(() => 0);
    const draw = () => page(widgets.map((widget, n) => widget(n, positions[n])).join(''));
    const loaded = draw();
    const later = actions.map(([n, at]) => {
      positions[n % widgets.length] = at;
      return draw().includes('"dialog"') ? withOpener(draw(), { label: 'Part', record: '' }) : draw();
    });
    return [loaded, ...later];
  });

test('states that share what is unchanged give the page that they give when each is read whole', () => {
  fc.assert(
    fc.property(states, ([rendered, ...later]) => {
      const artefacts = { url, states: later, coversLoad: false, data: [] };
      const raw = { url, headers: {}, types: ['html'], body: Buffer.from(page('')), rendered, artefacts };
      const read = (rules) => {
        const { fullText, text, markdown, links, mainBlock } = extractRawContent(raw, rules);
        return { fullText, text, markdown, links, mainBlock };
      };
      // A rule needs each state's own tree.
      expect(read({})).toEqual(read({ follow: ['css:none'] }));
    }),
  );
});

test('of a long page, only what a state has changed is read again', () => {
  const sections = (open) =>
    page(
      Array.from({ length: 50 }, (_, n) => `<section id="s${n}">${prose(n === open ? 'open' : n)}</section>`).join(''),
    );
  const all = [sections(-1), sections(10), sections(40)];
  const next = stateViews({ html: all[0], url, encoding: 'utf-8', scripted: true }, all);
  const [first, , last] = all.map((html) => next(html));
  const childrenOf = ({ root }) =>
    find(root, ({ tagName }) => tagName === 'main').childNodes.map((one) => one.childNodes);
  const reread = childrenOf(last).flatMap((children, n) => (children === childrenOf(first)[n] ? [] : n));
  expect(reread).toEqual([10, 40]);
});
