// Loops over long lists take shortcuts, which must give what the long way does.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import '../../../test/support/seed.ts';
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

test('they find what was changed while it was out of the page, however much else was', async () => {
  const code = `const count = (selector) => document.querySelectorAll(selector).length;
    return [10, 3000, 9000].map((changes, at) => {
      for (let n = 0; n < 50; n++) count('.r' + n);
      const [holder, row] = [document.createElement('div'), list.children[0]];
      holder.append(row);
      for (let n = 0; n < changes; n++) holder.title = n;
      row.className = 'away' + at;
      const before = count('.away' + at);
      out.append(holder);
      return [before, count('.away' + at)];
    })`;
  expect(await evaluate(code, { body })).toEqual(Array(3).fill([0, 1]));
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

/** A page's lists get runs only once it has asked often. */
const ASK_OFTEN = `for (let n = 0; n < 40; n++) list.append(''), list.offsetHeight;`;

const ROWS = [
  'Words ',
  '<!---->',
  '<p>Row</p>',
  '<p hidden>Row</p>',
  '<b>Bold</b>',
  '<img>',
  '<p style="height:33.3px">Row</p>',
  '<p style="margin-top:-70.1px; width:1400.7px">Row</p>',
  '<p style="position:absolute; top:2500.1px; left:1500px">Row</p>',
  '<p style="transform:translateY(900.7px)">Row</p>',
  '<p style="display:inline-block"><b style="height:1px; width:0.1em"></b></p>',
  '<td><p style="height:3000px"></p></td>',
  '<td><p style="position:relative; top:700px">Row</p></td>',
];

/** Makes each edit to a list that starts with 100 rows, and gives what `check` does after it. */
const afterEdits = (check: string) => async (edits: number[][]) => {
  const code = `const list = document.getElementById('list'), template = document.createElement('template');
    const make = (n) => (template.innerHTML = ${JSON.stringify(ROWS)}[n % ${ROWS.length}], template.content.firstChild);
    const walk = () => { const all = []; for (let at = list.firstChild; at; at = at.nextSibling) all.push(at); return all };
    const EDITS = [(row, n) => list.prepend(make(n)), (row, n) => list.append(make(n)), (row, n) => row.replaceWith(make(n)),
      (row, n) => { for (let i = 0; i < n % 90; i++) row.before(make(n + i * i)) }, (row) => row.remove(),
      (row, n) => { for (let i = 0; i < n % 70; i++) row.nextSibling?.remove() }, (row) => list.prepend(row),
      (row, n) => row.textContent = 'long '.repeat(n % 99), (row) => row.firstChild?.appendData?.('long '.repeat(50)),
      (row) => row.hidden = !row.hidden, (row, n) => row.style?.setProperty('height', n / 7 + 'px')];
    list.append(...Array.from({ length: 100 }, (_, n) => make(n * 7)));
    return ${JSON.stringify(edits)}.map(([edit, place, n]) => {
      const all = walk();
      EDITS[edit % EDITS.length](all[place % all.length] ?? list.appendChild(make(n)), n);
      ${check}
    })`;
  const pairs = await evaluate(code, { body: '<div id=list style="overflow:auto"></div>' });
  for (const [kept, fresh] of pairs) expect(kept).toEqual(fresh);
};

const edits = fc.array(fc.tuple(fc.nat(999), fc.nat(999), fc.nat(999)), { minLength: 30, maxLength: 60 });
const numRuns = Math.ceil((fc.readConfigureGlobal().numRuns ?? 0) / 25);

test('a list that is edited at random measures what a copy of it does', async () => {
  const check = `const sizes = (box) => [box.getBoundingClientRect().height, box.scrollHeight, box.scrollWidth];
    const copy = document.body.appendChild(list.cloneNode(true)), pair = [sizes(list), sizes(copy)];
    copy.remove();
    return pair`;
  await fc.assert(fc.asyncProperty(edits, afterEdits(check)), { numRuns });
});

test('a list that is edited at random knows the place of each child', async () => {
  const check = `const now = walk(), range = new Range(), middle = now[now.length >> 1];
    const places = (node, at) => (range.selectNode(node),
      [list.childNodes[at] === node, range.startOffset, middle.compareDocumentPosition(node)]);
    return [[list.childNodes.length, now.length in list.childNodes, now.map(places).join()],
      [now.length, false, now.map((_, at) => [true, at, [2, 0, 4][Math.sign(at - (now.length >> 1)) + 1]]).join()]]`;
  await fc.assert(fc.asyncProperty(edits, afterEdits(check)), { numRuns });
});

test('cells, placed rows and negative margins add up in a long list as they do in a short one', async () => {
  const code = `const template = document.createElement('template');
    ${ASK_OFTEN}
    return [0, 1, 2, 5, 11].map((gap) => {
      out.replaceChildren();
      out.style.overflow = 'auto';
      for (let n = 0; n < 60; n++) {
        template.innerHTML = ${JSON.stringify(ROWS)}[(n * 5) % ${ROWS.length}] + '<!---->'.repeat(gap);
        out.append(template.content);
      }
      return [out.getBoundingClientRect().height, out.scrollHeight, out.scrollWidth];
    })`;
  const [short, ...long] = await evaluate(code, { body });
  expect(long).toEqual(long.map(() => short));
});

test('an edit to a long list has only a few rows read again', async () => {
  // The engine trims each text that it measures.
  const code = `const { trim } = String.prototype;
    let read = 0;
    ${ASK_OFTEN}
    out.append(...Array.from({ length: 2000 }, () => 'Word'));
    out.append(...[...list.children].slice(0, 50));
    const row = out.childNodes[1000];
    document.body.offsetHeight;
    String.prototype.trim = function () { read += this == 'Word'; return trim.call(this) };
    return [() => row.data = 'Other', () => row.before('Word'), () => row.remove(), () => out.prepend('Word')]
      .map((edit) => (read = 0, edit(), out.offsetHeight, read))`;
  for (const read of await evaluate(code, { body })) expect(read).toSatisfy((count) => count > 0 && count < 30);
});

test('indexOf gives the same after a page has used it on a live list over and over', async () => {
  const code = `const at = (...values) => Array.prototype.indexOf.call(...values);
    const all = [...list.children].every((row, n) => at(list.children, row) === n);
    const row = list.children[9];
    list.firstChild.remove();
    return [all, at(list.childNodes, row), at(list.children, row, 9), at(list.children, out), at(list.children, 'x'),
      at(row.classList, 'r9'), [1, 2, 1].indexOf(1, 1), at('abc', 'c'), [].indexOf.length, /native/.test([].indexOf)]`;
  expect(await evaluate(code, { body })).toEqual([true, 8, -1, -1, -1, 1, 2, 2, 1, true]);
});

test("a form's elements follow controls that come, go, change their type or name another form", async () => {
  const code = `const form = out.appendChild(document.createElement('form')), { elements } = form;
    const input = (name) => Object.assign(document.createElement('input'), { name });
    const names = () => [...elements].map((each) => each.getAttribute('name')).join('');
    const outside = input('e');
    class Field extends HTMLElement { static formAssociated = true }
    const found = [() => form.append(input('a')), () => form.append(input('b')), () => form.prepend(input('c')),
      () => elements.a.type = 'image', () => list.append(elements.b), () => form.insertAdjacentHTML('beforeend', '<x-f name=d></x-f>'),
      () => customElements.define('x-f', Field), () => form.remove(), () => form.append(input('f')), () => out.append(form),
      () => (outside.setAttribute('form', 'late'), list.append(outside)), () => form.setAttribute('id', 'late')]
      .map((change) => (change(), names()));
    const before = typeof form.action;
    elements.c.name = 'action';
    return [found.join(' '), before, form.action.localName]`;
  expect(await evaluate(code, { body })).toEqual(['a ab cab cb c c cd cd cdf cdf cdf ecdf', 'string', 'input']);
});

test('a long form finds its controls by name as they and its claim to them change', async () => {
  const code = `out.innerHTML = '<input form=big name=twin><form id=big>' + [...list.children].map((_, n) => '<input name=f' + n + '>').join('') + '</form>';
    const form = out.lastChild, rival = Object.assign(document.createElement('p'), { id: 'big' });
    const all = [...list.children].every((_, n) => form.elements['f' + n] === form.children[n]);
    const count = (name) => form.elements[name]?.length ?? Number(name in form.elements);
    return [all, [() => {}, () => form.children[5].id = 'twin', () => out.prepend(rival), () => rival.remove(),
      () => form.children[6].name = 'TWIN', () => form.children[7].name = 'twin', () => list.append(form.children[7]), () => form.id = 'other']
      .map((change) => (change(), count('twin') + '/' + (form.length - 600))).join(' ')]`;
  expect(await evaluate(code, { body })).toEqual([true, '1/1 2/1 1/0 2/1 2/1 3/1 2/0 1/-1']);
});

test('a form between the rows of a table wins and loses controls as other forms there move', async () => {
  const row = (n) => `<tr><td><input name=c${n}></td></tr>`;
  const table = `${body}<table><form id=one>${row(1)}</form><form id=two>${row(2)}${row(3)}</form></table>`;
  const code = `const [first, second] = document.forms, last = document.querySelector('tr:last-of-type');
    return [() => {}, () => second.remove(), () => last.before(second), () => last.after(last.cloneNode(true))]
      .map((change) => (change(), first.length + '+' + second.length))`;
  expect(await evaluate(code, { body: table })).toEqual(['1+2', '3+0', '2+1', '2+2']);
});

test('style elements take their place in the cascade as they come, move, change and go', async () => {
  const code = `const style = (text) => Object.assign(document.createElement('style'), { textContent: text });
    const top = (n) => style('#out { top: ' + n + 'px }');
    const [a, b, c] = [1, 2, 3].map(top), { head } = document;
    const many = () => { for (let n = 0; n < 1100; n++) head.append(style('.c' + n + '{}')) };
    return [() => head.append(a), many, () => head.append(b), () => head.prepend(c), () => b.remove(), () => head.append(c),
      () => c.media = 'print', () => a.textContent = '#out { top: 4px }', () => c.media = '', () => c.sheet.disabled = true,
      () => a.sheet.deleteRule(0), () => a.sheet.insertRule('[ID] { top: 5px }'), () => head.append(style('* { top: 6px }')),
      () => head.append(style(':is(body > *):where([id=out])[id] { top: 7px }'))]
      .map((change) => (change(), parseInt(getComputedStyle(out).top) || 0)).join('')`;
  expect(await evaluate(code, { body })).toBe('11221314340557');
});

test.each(['', ASK_OFTEN])('a long list with few rows shown is as high as those alone (%#)', async (start) => {
  const code = `const rows = [...list.children];
    ${start}
    for (const row of rows) row.hidden = true;
    const same = () => (out.innerHTML = list.innerHTML.replace(/<p[^>]*hidden[^>]*>Row<.p>/g, ''), [list.offsetHeight, out.offsetHeight]);
    return [() => rows[7].hidden = false, () => rows[400].hidden = false, () => rows[300].before('w'.repeat(120)),
      () => rows[350].before('w'.repeat(120)), () => rows[7].remove()].map((change) => (change(), same()))`;
  const heights = await evaluate(code, { body, head: '<style>p { padding: 5px }</style>' });
  expect(heights).toEqual([28, 56, 74, 92, 64].map((height) => [height, height]));
});

test('live lists of a few elements in a long page stay in order', async () => {
  const code = `const live = list.getElementsByTagName('b'), found = () => [...live].map((b) => b.parentNode.dataset.n).join();
    const add = (n) => list.children[n].append(document.createElement('b'));
    const steps = [300, 500, 100, 400, 0, 599, 200].map((n) => (add(n), found()));
    list.prepend(list.children[400]);
    const moved = found();
    list.insertAdjacentHTML('beforeend', '<i data-n=end><b></b></i>'.repeat(50));
    const grown = found();
    list.insertAdjacentHTML('afterbegin', '<i data-n=top><b></b></i>'.repeat(50));
    return [steps.at(-1), moved, grown === moved + ',end'.repeat(50), found() === 'top,'.repeat(50) + grown]`;
  expect(await evaluate(code, { body })).toEqual([
    '0,100,200,300,400,500,599',
    '400,0,100,200,300,500,599',
    true,
    true,
  ]);
});

test('a repeated id gives its first holder as they come and go', async () => {
  const code = `const row = (n) => list.querySelector('.r' + n), a = row(50), b = row(20), c = row(90);
    const inShadow = () => row(1).attachShadow({ mode: 'open' }).innerHTML = '<p id=twin>';
    return [() => a.id = c.id = 'twin', () => b.id = 'twin', inShadow, () => list.prepend(c), () => c.remove(), () => b.id = '',
      () => out.append(c), () => a.remove(), () => c.remove()]
      .map((change) => (change(), document.getElementById('twin')?.dataset.n ?? 'none')).join()`;
  expect(await evaluate(code, { body })).toBe('50,20,20,90,20,50,50,90,none');
});

test('a collection that is often asked by name sees names change', async () => {
  const code = `const { children } = list, ask = (name) => Array.from({ length: 20 }, () => children[name]?.dataset.n).at(-1) ?? 'none';
    return [() => {}, () => children[9].id = 'x', () => children[4].setAttribute('name', 'x'), () => children[4].remove()]
      .map((change) => (change(), ask('x')))`;
  expect(await evaluate(code, { body })).toEqual(['none', '9', '4', '9']);
});

test("a long select's choice follows scripts, attributes and a reset", async () => {
  const code = `out.innerHTML = '<form><select>' + '<option>a'.repeat(300) + '</select></form>';
    const form = out.firstChild, select = form.firstChild, { options } = select;
    return [() => {}, () => options[200].selected = true, () => options[100].selected = true, () => options[100].selected = false,
      () => options[250].defaultSelected = true, () => select.selectedIndex = 5, () => form.reset(), () => select.multiple = true,
      () => options[20].selected = true, () => options[0].remove(), () => select.selectedIndex = -1]
      .map((change) => (change(), [...select.selectedOptions].map((each) => each.index).join('+'))).join()`;
  expect(await evaluate(code, { body })).toBe('0,200,100,0,250,5,250,250,20+250,19+249,');
});

test('a large radio group is found by its name, and is valid once one is checked', async () => {
  const code = `out.innerHTML = '<form>' + '<input type=radio name=pick required>'.repeat(100) + '</form>';
    const form = out.firstChild;
    return [() => {}, () => form.pick[70].checked = true, () => form.pick[70].name = 'other', () => form.pick[0].remove(),
      () => form.pick[0].click(), () => form.replaceChildren(form.firstChild)]
      .map((change) => (change(), (form.pick.length ?? 'one') + ' ' + form.checkValidity()))`;
  expect(await evaluate(code, { body })).toEqual([
    '100 false',
    '100 true',
    '99 false',
    '98 false',
    '98 true',
    'one true',
  ]);
});

test('a definition upgrades the elements that are in the page, in shadow-including order', async () => {
  const code = `const order = [], make = (id) => Object.assign(document.createElement('x-late'), { id });
    const [a, b, c, d, e, gone] = [...'abcde', 'gone'].map(make);
    out.append(e, gone);
    for (let n = 0; n < 10; n++) customElements.define('x-' + n, class extends HTMLElement {});
    list.children[5].append(a);
    a.append(d);
    a.attachShadow({ mode: 'open' }).append(c);
    a.shadowRoot.prepend(b);
    gone.remove();
    customElements.define('x-late', class extends HTMLElement { constructor() { super(); order.push(this.id) } });
    return order.join('')`;
  expect(await evaluate(code, { body })).toBe('abcde');
});

test('selectors that are matched over and over see attributes and places change', async () => {
  const code = `const row = list.children[301];
    const ask = () => Array.from({ length: 30 }, () => ['body:has([aria-busy]) p', 'div:has(.open) > p', 'div:has(#it) p', ':nth-child(even)']
      .map((each) => Number(row.matches(each))).join('') + document.querySelectorAll('[ARIA-busy]').length).at(-1);
    return [() => {}, () => out.setAttribute('aria-busy', ''), () => list.lastChild.className = 'open', () => list.lastChild.id = 'it',
      () => list.firstChild.remove(), () => out.append(list.lastChild), () => out.removeAttribute('aria-busy')].map((change) => (change(), ask()))`;
  expect(await evaluate(code, { body })).toEqual(['00010', '10011', '11011', '11111', '11101', '10001', '00000']);
});

test('XPath finds each of many siblings once, and in order', async () => {
  const code = `return ['//p', '//p/..', '//p[last()]', '//p/following-sibling::p[1]', '//p/preceding-sibling::*[1]',
    '//p/following-sibling::p', '//p/preceding::p', '//p[following-sibling::p]', '//p[@data-n > 299] | //p[@data-n < 400]'].map((query) => {
      const result = document.evaluate(query, document, null, 7);
      const places = Array.from({ length: result.snapshotLength }, (_, at) => Number(result.snapshotItem(at).dataset.n ?? -1));
      return places.every((place, at) => place === places[0] + at) ? places[0] + ' to ' + places.at(-1) : places;
    })`;
  expect(await evaluate(code, { body })).toEqual([
    '0 to 599',
    '-1 to -1',
    '599 to 599',
    '1 to 599',
    '0 to 598',
    '1 to 599',
    '0 to 598',
    '0 to 598',
    '0 to 599',
  ]);
});

test('a host that changes in many microtasks tells the slot of each child, and no other', async () => {
  const code = `const shadow = out.attachShadow({ mode: 'open' }), told = { '': 0, third: 0, unused: 0 }, rows = [...list.children];
    shadow.innerHTML = '<slot></slot><slot name=third></slot><slot name=unused></slot>';
    shadow.addEventListener('slotchange', ({ target }) => told[target.name]++);
    for (const row of rows) await out.append(Object.assign(row, { slot: row.dataset.n % 3 ? '' : 'third' }));
    for (const row of rows.slice(0, 30)) await row.remove();
    return [told, [...shadow.children].map((slot) => slot.assignedNodes().length)]`;
  expect(await evaluate(code, { body })).toEqual([{ '': 420, third: 210, unused: 0 }, [380, 190, 0]]);
});

test("a slot's nodes stay in the host's order as they are moved and renamed", async () => {
  const code = `const shadow = list.attachShadow({ mode: 'open' }), rows = [...list.children];
    shadow.innerHTML = '<slot></slot><slot name=few></slot>';
    const few = () => shadow.lastChild.assignedNodes().map((row) => row.dataset.n).join();
    return [() => { for (const n of [500, 7, 300]) rows[n].slot = 'few' }, () => list.prepend(rows[300]), () => rows[7].slot = '',
      () => out.append(rows[500]), () => list.append(rows[500]), () => list.replaceChildren(rows[500], rows[300])].map((change) => (change(), few()))`;
  expect(await evaluate(code, { body })).toEqual(['7,300,500', '300,7,500', '300,500', '300', '300,500', '500,300']);
});
