// Loops over long lists take shortcuts, which must give what the long way does.
import { expect, test } from 'vitest';
import { evaluate } from '../../../test/support/light.ts';

const rows = Array.from({ length: 600 }, (_, n) => `<p class="row r${n}" data-n=${n}>Row</p>`).join('');
const body = `<div id=list>${rows}</div><div id=out></div>`;

test('searches that are repeated follow every change to the tree', async () => {
  const code = `const found = (selector, root = document) => [...root.querySelectorAll(selector)].map((p) => p.dataset.n).join();
    for (let n = 0; n < 50; n++) found('.r' + n);
    const [a, b, c] = [5, 6, 7].map((n) => list.children[n]);
    a.className = 'R6 r7';
    b.dataset.n = 'six';
    out.append(c);
    list.prepend(c.cloneNode());
    list.children[20].remove();
    return ['.r5', '.r6', '.r7', '[data-n="6"]', '[data-n=six]', '.r20', '#out > p', '#out ~ p'].map((each) => found(each)).concat(found('.r7', out))`;
  expect(await evaluate(code, { body })).toEqual(['', 'six', '7,5,7', '', 'six', '', '7', '', '7']);
});

test('sibling combinators and :has() see a change between two queries', async () => {
  const code = `const counts = () => ['hr ~ p', 'p:has(~ hr)', 'div:has(hr) p'].map((each) => document.querySelectorAll(each).length);
    const before = counts();
    list.children[100].before(document.createElement('hr'));
    return [before, counts()]`;
  expect(await evaluate(code, { body })).toEqual([
    [0, 0, 0],
    [500, 100, 600],
  ]);
});

test('innerHTML += joins text, and replaces nodes that a script holds', async () => {
  const code = `for (const piece of ['a', 'b', '<i>c', 'd &amp', '<b>e</b>', 'f']) out.innerHTML += piece;
    const [markup, nodes, held] = [out.innerHTML, out.childNodes.length, out.querySelector('b')];
    out.innerHTML += 'g';
    return [markup, nodes, held.isConnected]`;
  expect(await evaluate(code, { body })).toEqual(['ab<i>c</i>d &amp;<b>e</b>f', 5, false]);
});

test('the height of a long list follows rows that are added, changed and taken out', async () => {
  const code = `const start = list.offsetHeight, heights = [];
    const add = (height) => list.insertAdjacentHTML('beforeend', '<p style="height:' + height + 'px">');
    for (const change of [() => add(30), () => add(40), () => list.children[600].style.height = '5px', () => list.lastChild.remove()]) {
      change();
      heights.push(list.offsetHeight - start);
    }
    return heights`;
  expect(await evaluate(code, { body })).toEqual([30, 70, 45, 5]);
});

test('rules that are inserted one by one take their place in the cascade', async () => {
  const code = `const { sheet } = document.head.appendChild(document.createElement('style'));
    const displays = () => [0, 1].map((n) => getComputedStyle(out.children[n]).display).join();
    out.innerHTML = '<p class=same></p><p class=same></p>';
    return [['.same{display:flex}', 0], ['.same{display:grid}', 1], ['.same{display:none}', 0], ['p+.same{display:table}', 3]]
      .map((rule) => (sheet.insertRule(...rule), displays()))`;
  expect(await evaluate(code, { body })).toEqual(['flex,flex', 'grid,grid', 'grid,grid', 'grid,table']);
});
