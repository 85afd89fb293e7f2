// `npm run bench -- loops [ELEMENTS]`: loops that pages often run over long lists, which must not take quadratic time.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { inScratchFolder, printTable, sizeArgument } from './contest.mjs';
import { nephila } from './crawlers.mjs';

const size = sizeArgument(0, 10_000, 'loops [ELEMENTS]');

const PROOF = 'The loop ended';
const BODY = `<div id="list">${'<p class="item">Text'.repeat(size)}</div>
  <table id="grid"></table><select id="menu"></select><form id="order"></form><div id="feed"></div>`;

const eachRow = (code) => `[...list.children].forEach((row, i) => { ${code} })`;
const withStyle = (text) => `document.head.appendChild(document.createElement('style')).textContent = '${text}';`;
const withSlot = (host) => `${host}.attachShadow({ mode: 'open' }).innerHTML = '<slot></slot>';`;
const queries = (...texts) => `for (const text of ${JSON.stringify(texts)}) document.evaluate(text, document)`;

const LOOPS = {
  'No loop': '',
  'Edit each of `getElementsByTagName`': `const all = document.getElementsByTagName('p');
    for (let i = 0; i < all.length; i++) all[i].innerHTML = '<b>Text</b>'`,
  'Drain `getElementsByClassName`': `const all = document.getElementsByClassName('item');
    while (all.length > 0) all[0].className = 'done'`,
  'Remove `childNodes[0]`': 'while (list.childNodes.length > 0) list.removeChild(list.childNodes[0])',
  '`insertRow`': `for (let i = 0; i < ${size}; i++) grid.insertRow().insertCell()`,
  '`select.add`, then each `selected`': `for (let i = 0; i < ${size}; i++) menu.add(new Option(i));
    for (const option of menu.options) option.selected`,
  '`:nth-last-child`, `:last-of-type`': `document.querySelectorAll(':nth-last-child(2n), :last-of-type')`,
  '`indexOf` on `children`': 'for (const item of [...list.children]) Array.prototype.indexOf.call(list.children, item)',
  '`form.elements` after each control': `for (let i = 0; i < ${size}; i++) {
    order.append(document.createElement('input')); order.elements[i].name = 'field' + i }`,
  '`form.elements` by name, for controls outside the form': `for (let i = 0; i < ${size}; i++) {
    feed.insertAdjacentHTML('beforeend', '<input form=order name=field' + i + '>'); order.elements['field' + i].value = i }`,
  'A computed style after each `<style>`': `for (let i = 0; i < ${size}; i++) {
    document.head.appendChild(document.createElement('style')).textContent = '.c' + i + '{ top: 1px }';
    feed.className = 'c' + i; getComputedStyle(feed).top }`,
  "A list's height after each child": `for (let i = 0; i < ${size}; i++) {
    feed.appendChild(document.createElement('p')).textContent = 'Text'; feed.offsetHeight }`,
  "A list's height after each row put first": eachRow('feed.prepend(row); feed.offsetHeight'),
  "A list's height after each row removed": eachRow('row.remove(); list.scrollHeight'),
  "The body's height after each row edited": eachRow(`row.style.height = '20px'; document.body.offsetHeight`),
  "A list's height after each row hidden": eachRow('row.hidden = true; list.getBoundingClientRect()'),
  "A text's height after each word": eachRow(`feed.append('word '); feed.scrollHeight`),
  "Each row's height, under `:nth-child` and `:has()`":
    withStyle('p:nth-child(odd), body:has([aria-busy]) p { padding: 1px }') +
    eachRow(`row.className = 'done'; row.offsetHeight`),
  'Move rows between two `childNodes`': eachRow('feed.insertBefore(list.childNodes[0], feed.childNodes[0] ?? null)'),
  'Wrap each row with a `Range`': eachRow(
    `const range = new Range(); range.selectNode(row); range.surroundContents(document.createElement('div'))`,
  ),
  '`select.value` after each option': eachRow('menu.add(new Option(i)); menu.options[i].selected = true; menu.value'),
  'Each of a group of checkboxes, by its name': `order.innerHTML = '<input type=checkbox name=pick>'.repeat(${size});
    for (let i = 0; i < order.pick.length; i++) order.pick[i].checked = true`,
  'Validate each control of a `<fieldset>`': `order.innerHTML = '<fieldset>' + '<input type=radio name=pick required>'.repeat(${size});
    for (const control of order.elements) control.checkValidity()`,
  '`getElementById` of a repeated id': `feed.innerHTML = '<p id=twin><p id=twin>';
    ${eachRow(`document.getElementById('twin').append('Text')`)}`,
  '`children` by name': `${eachRow(`row.id = 'row' + i`)}; ${eachRow(`list.children['row' + i]`)}`,
  'A custom element defined for each row': eachRow(
    `row.append(document.createElement('x-' + i)); customElements.define('x-' + i, class extends HTMLElement {})`,
  ),
  'Pause a `MutationObserver` for each row': `const observer = new MutationObserver(() => {});
    ${eachRow('observer.observe(list, { childList: true, subtree: true }); row.remove(); observer.disconnect()')}`,
  'XPath: each row, its parent, the last, a union and a count': queries(
    '//p',
    '//p/..',
    '//p[last()]',
    '//div | //p',
    'count(//p)',
  ),
  "XPath: each row's neighbours": queries(
    '//p/following-sibling::p[1]',
    '//p/preceding-sibling::*[1]',
    '//p/following-sibling::p',
  ),
  "XPath: attributes' names, as htmx asks": queries('//*[@*[starts-with(name(), "hx-on")]]'),
  'Fill a shadow host, a microtask for each row': `${withSlot('feed')}
    for (const row of [...list.children]) await feed.append(row)`,
  'Empty a shadow host likewise': `${withSlot('list')} for (const row of [...list.children]) await row.remove()`,
  'A named slot for each row': `const shadow = list.attachShadow({ mode: 'open' }); let i = 0;
    for (const row of [...list.children]) await (shadow.appendChild(document.createElement('slot')).name = row.slot = 'row' + i++)`,
  '`assignedNodes` of each of them': `const shadow = list.attachShadow({ mode: 'open' });
    ${eachRow(`const slot = shadow.appendChild(document.createElement('slot')); slot.name = row.slot = 'row' + i; slot.assignedNodes()`)}`,
};

const server = createServer(({ url }, response) => {
  const loop = Object.values(LOOPS)[url.slice(1)];
  const script = `(async () => { ${loop}; document.body.textContent = '${PROOF}' })()`;
  response.writeHead(loop === undefined ? 404 : 200, { 'content-type': 'text/html' });
  response.end(`<!doctype html>${BODY}<script>${script}</script>`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const { crawl } = nephila('--render', 'light', '--no-explore', '--script-timeout', '5m');
const rows = [];
for (const [at, name] of Object.keys(LOOPS).entries()) {
  await inScratchFolder(async (folder) => {
    const out = join(folder, 'page.jsonl');
    const { cpuSeconds } = await crawl({ url: `http://127.0.0.1:${server.address().port}/${at}`, folder, out });
    if (JSON.parse(readFileSync(out, 'utf8')).fullText !== PROOF) throw new Error(`${name} did not run to its end`);
    rows.push([name, cpuSeconds.toFixed(1)]);
  });
}
server.close();
printTable(`One page of ${size} elements`, ['Loop', 'CPU seconds'], rows);
