// Like panels are opened at once only where that finds as much as opening each.
import { describe, expect, test } from 'vitest';
import { get } from '../src/index.ts';
import { describeWithBrowser } from './support/browser.ts';
import { html, serveSite } from './support/site.ts';

const TREES = ['alder', 'birch', 'cedar', 'elm', 'fir', 'hazel', 'oak', 'yew'];
const BUTTON = (tree) => `<button aria-expanded=false onclick="toggle(this)">About ${tree}</button>`;
const BOX = () => '<label><input type=checkbox onchange="toggle(this)"> Show notes</label>';

/** `draw(panel, tree, isOpen)` may be replaced. A panel tells how many clicks its task had had. */
const panels = (control, code = '') =>
  html(`<main>${TREES.map((tree) => `<section id=${tree}><h2>${tree}</h2>${control(tree)}<div></div></section>`).join('')}
  <p id=shared></p></main><script>
    let inTask = 0;
    const controls = [...document.querySelectorAll('button, input')];
    const isOpen = (control) => control.checked ?? control.getAttribute('aria-expanded') === 'true';
    let draw = (panel, tree, isOpen) => { panel.textContent = isOpen ? 'All of ' + tree + '.' : '' };
    function set(control, open) {
      if (control.type === 'checkbox') control.checked = open;
      else control.setAttribute('aria-expanded', open);
      const section = control.closest('section');
      draw(section.lastChild, section.id, open);
      if (open) section.lastChild.append(' Pressed ' + inTask + '.');
    }
    function toggle(control) {
      if (inTask++ === 0) setTimeout(() => { inTask = 0 });
      choose(control, control.checked ?? !isOpen(control));
    }
    let choose = set;
    ${code}
  </script>`);

const closeAllBut = (count) => `const open = []; choose = (control, on) => {
  set(control, on);
  if (on && open.push(control) > ${count}) set(open.shift(), false);
}`;

const SINGLY = {
  'only one stays open': panels(BUTTON, closeAllBut(1)),
  'only three stay open': panels(BUTTON, closeAllBut(3)),
  'they share one panel': panels(BUTTON, `draw = (_, tree) => { shared.textContent = 'All of ' + tree + '.' }`),
  'the later ones share one panel': panels(
    BUTTON,
    `draw = (panel, tree, on) => { (tree > 'c' ? shared : panel).textContent = on ? 'All of ' + tree + '.' : '' }`,
  ),
  'of the clicks in one task, only the last counts': panels(
    BUTTON,
    'let timer; choose = (control, on) => { clearTimeout(timer); timer = setTimeout(set, 0, control, on) }',
  ),
  'the later ones have buttons inside': panels(
    BUTTON,
    `draw = (panel, tree, on) => {
      const button = '<b onclick="this.replaceWith(title)" title="All of ' + tree + '.">Details</b>';
      panel.innerHTML = on ? (tree > 'c' ? button : 'All of ' + tree + '.') : '';
    }`,
  ),
  'one box unticks the others': panels(
    BOX,
    'choose = (control, on) => { for (const each of controls) if (each !== control && each.checked) set(each, false); set(control, on) }',
  ),
};

function batchesIn(render) {
  async function explored(page, options = {}) {
    const { origin } = await serveSite({ '/': page });
    const { fullText, warnings } = await get(`${origin}/`, { render, ...options });
    return { fullText, warnings, found: TREES.filter((tree) => fullText.includes(`All of ${tree}.`)) };
  }

  test.each([
    ['buttons', BUTTON],
    ['checkboxes', BOX],
  ])('presses like %s at once', async (_name, control) => {
    const { fullText, found, warnings } = await explored(panels(control));
    expect([found, warnings]).toEqual([TREES, []]);
    expect(fullText).toContain('Pressed 6.');
    expect(fullText).toMatch(/About oak\s+All of oak|oak\s+Show notes\s+All of oak/);
  });

  test.each(Object.entries(SINGLY))('finds every panel though %s', async (_name, page) => {
    const { found, warnings } = await explored(page);
    expect([found, warnings]).toEqual([TREES, []]);
  });

  test('counts each of them towards --max-actions', async () => {
    const { found, warnings } = await explored(panels(BUTTON), { maxActions: 6 });
    expect([found, warnings.map(({ code }) => code)]).toEqual([TREES.slice(0, 6), ['explore-limit']]);
  });
}

describe('in the light engine, exploration', () => batchesIn('light'));
describeWithBrowser('in a browser, exploration', () => batchesIn('browser'));
