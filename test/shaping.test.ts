import { expect, test } from 'vitest';
import { crawl, get, openStore } from '../src/index.ts';
import { withStore } from '../src/store/open.ts';
import { command, crawled, recordsIn, scratch, startCommand, until } from './support/product.ts';
import { html, jsonReply, linksTo, serveSite, treeOf } from './support/site.ts';

const listOf = (stock, more = '') =>
  html(
    `<h1>Kettles</h1><table><tr><th>Code<th>Stock${Object.entries(stock)
      .map(([code, count]) => `<tr><td><a href="/item/${code}">${code}</a><td>${count}`)
      .join('')}</table>${more}`,
  );
const item = ({ url }) => html(`<h1>Kettle ${url.slice(6)}</h1><p class="price">Now $1,249.50</p>`);

async function exported(store, ...flags) {
  const { stdout, stderr, code } = await command(['export', '--store', store, ...flags]);
  expect([code, stderr]).toEqual([0, '']);
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

async function changesIn(store) {
  const open = await openStore(store);
  return (await open.changes().finally(() => open.close())).changes;
}

test('--keep stores only what matches, and a refresh finds more through the rest', async () => {
  const site = await serveSite({ '/': (_, __, times) => listOf(times === 1 ? { A: 1 } : { A: 1, B: 2 }), '*': item });
  const { store, stored, at } = await crawled(site.origin, { keep: '/item/*' });
  expect([stored, at('/').reason]).toEqual([['/item/A'], 'not-kept']);
  expect((await crawled([], { store, refresh: true })).stored).toEqual(['/item/A', '/item/B']);
  expect((await crawled([], { store, keep: '' })).stored).toEqual(['/', '/item/A', '/item/B']);
});

test('rules hold where they match, and refuse what belongs to a host', async () => {
  const site = await serveSite({ '/': listOf({ A: 1 }), '*': item });
  const { at } = await crawled(site.origin, { rules: [{ match: '/item/*', field: { price: 'css:.price | number' } }] });
  expect([at('/').fields, at('/item/A').fields]).toEqual([{}, { price: 1249.5 }]);
  await expect(crawl(site.origin, { rules: [{ depth: 1 }] }).done).rejects.toThrow('needs a "match"');
  await expect(crawl(site.origin, { rules: [{ match: '*', auth: 'a:b' }] }).done).rejects.toThrow('under "sites"');
});

test.each([
  ['en', 'css:p | number', '1,249', 1249],
  ['de', 'css:p | number', '1.249 €', 1249],
  ['en', 'css:p|number', 'ab 1.249,50 €', 1249.5],
  ['fr', 'css:p | number', '12\u202f000,5', 12000.5],
  ['en', 'css:p | number', 'Change: −0.125%', -0.125],
  ['en', 'css:p | number', 'SKU-12', 12],
  ['zh', 'css:p | number', '价格１２８元', 128],
  ['en', 'css:p | number', 'Sold out', null],
  ['en', 'css:p | date', 'Posted on 5 March 2024', '2024-03-05'],
  ['en', String.raw`css:p | regex:(\d+) (?:left|remain) | number`, '2 sold, 14 remain', 14],
  ['en', 'css:html[lang|=en] p | regex:b+', 'abbc', 'bb'],
])('in %s, %s reads %j as %j', async (lang, value, text, expected) => {
  const site = await serveSite({ '/': `<html lang="${lang}"><p>${text}</p>` });
  expect((await get(site.origin, { field: { value } })).fields).toEqual({ value: expected });
});

test('a conversion that is unknown or broken is refused', async () => {
  await expect(get('127.0.0.1', { field: 'a=css:p | numbr' })).rejects.toThrow('"numbr" is no conversion');
  await expect(get('127.0.0.1', { field: 'a=css:p | regex:(' })).rejects.toThrow('Invalid regular expression');
});

test("a table's rows have their columns, through spans and rows of headings", async () => {
  const site = await serveSite({
    '/': html(`<table><thead><tr><th rowspan=2>Town<th colspan=2>Rain<tr><th>May<th>June</thead>
      <tr><th rowspan=2>Bath<td>4<td>5<tr><td colspan=2>dry</table>`),
  });
  expect((await get(site.origin, { rows: 'tr' })).rows).toMatchObject([
    { Town: 'Bath', 'Rain May': '4', 'Rain June': '5' },
    { Town: 'Bath', 'Rain May': 'dry', 'Rain June': 'dry' },
  ]);
});

test("an empty heading amid others leaves no gap in a column's name", async () => {
  const site = await serveSite({ '/': html('<table><thead><tr><th>Rain<tr><th><tr><th>May</thead><tr><td>4</table>') });
  expect((await get(site.origin, { rows: 'tr' })).rows).toMatchObject([{ 'Rain May': '4' }]);
});

test('a column keeps its name whichever way the table is sorted', async () => {
  const table = '<table><tr><th><a>id&nbsp;▼</a><th>⬆️ name<th>a ↑ b<th>↓<tr><td>1<td>awl<td>2<td>3</table>';
  const site = await serveSite({ '/': html(table) });
  const { rows } = await get(site.origin, { rows: 'tr' });
  expect(rows).toMatchObject([{ id: '1', name: 'awl', 'a ↑ b': '2', '↓': '3' }]);
});

const asJson = (body) => ({ body, headers: { 'content-type': 'application/json' } });

test('an integer that a number would round keeps its digits, as text', async () => {
  const site = await serveSite({
    '/api': asJson(`[{"id":1234567890123456781,"n":9007199254740991,"x":0.12345678901234567891},
      {"id":-1234567890123456782,"n":"\\" 1234567890123456783","x":12345678901234567891e-19}]`),
  });
  expect((await get(`${site.origin}/api`, { rows: 'json:[*]' })).rows).toEqual([
    { id: '1234567890123456781', n: 9007199254740991, x: expect.closeTo(0.1234567) },
    { id: '-1234567890123456782', n: '" 1234567890123456783', x: expect.closeTo(1.234567) },
  ]);
});

test('the escaped letters of JSON are read as letters, and its text stays the same JSON', async () => {
  const body = String.raw`["\u9f99\u4e95 caf\u00E9 \ud83c\udf75", "\\u9f99 \u0022 \u001b \u009b \ud83c"]`;
  const site = await serveSite({ '/api': asJson(body) });
  const { text } = await get(`${site.origin}/api`);
  expect(text).toContain('龙井 café 🍵');
  expect(JSON.parse(text)).toEqual(JSON.parse(body));
});

test('a JSON API is paged, and gives its objects or their fields as rows', async () => {
  const site = await serveSite({
    '/api': jsonReply({ items: [{ name: 'awl', price: { eur: '2.50' } }], next: '?page=2' }),
    '/api?page=2': jsonReply({ items: [{ name: 'adze' }], next: null }),
  });
  const { store, records } = await crawled(`${site.origin}/api`, { rows: 'json:items[*]', follow: 'json:next' });
  expect(records.flatMap(({ rows }) => rows)).toEqual([{ name: 'awl', price: { eur: '2.50' } }, { name: 'adze' }]);
  const again = await crawled([], { store, rows: 'json:items', field: { eur: 'json:price.eur | number' } });
  expect(again.records.flatMap(({ rows }) => rows)).toEqual([{ eur: 2.5 }]);
});

test('an API is paged by its Link header, and a refresh finds a page that follows an unchanged one', async () => {
  let last = 3;
  function list({ url, headers }) {
    const page = Number(/\d+$/.exec(url)?.[0] ?? 1);
    const next = page < last ? `, </lists/7?of=a,b&page=${page + 1}>; title="<on>; rel=up"; rel="next last"` : '';
    const own = { etag: `"${page}"`, link: `</never>; rel=next-archive${next}` };
    if (headers['if-none-match'] === own.etag) return { status: 304, headers: own };
    return { ...jsonReply([{ page }]), headers: own };
  }
  const site = await serveSite({ '/api/list': list, '/lists/7': list });
  const pagesOf = ({ records }) => records.flatMap(({ rows }) => rows).map(({ page }) => page);
  const first = await crawled(`${site.origin}/api/list`, { rows: 'json:[*]' });
  expect(pagesOf(first)).toEqual([1, 2, 3]);
  last = 5;
  expect(pagesOf(await crawled([], { store: first.store, refresh: true }))).toEqual([1, 2, 3, 4, 5]);
  expect((await changesIn(first.store)).map(({ kind }) => kind)).toEqual(['added', 'added']);
});

test("a Link header does not lead a crawl out of its scope to another host's API", async () => {
  const other = await serveSite({ '*': jsonReply([{ page: 2 }]) });
  const link = `<${other.origin}/api>; rel=next`;
  const site = await serveSite({ '/api': { ...jsonReply([{ page: 1 }]), headers: { link } } });
  const { records } = await crawled(`${site.origin}/api`, { rows: 'json:[*]' });
  expect([records.map(({ reason }) => reason), other.requests]).toEqual([[null, 'scope'], []]);
});

test.each([
  ['--rows', {}, { rows: 'json:items' }, 'header'],
  ['--follow', { rows: 'json:items' }, { follow: 'json:next' }, 'relative'],
  ['--follow', { rows: 'json:items' }, { follow: 'json:next' }, 'absolute'],
])('an API is paged to its end if %s comes later: %j, %j, %s', async (_, first, later, how) => {
  function list({ url }) {
    const page = Number(/\d+$/.exec(url)?.[0] ?? 1);
    const next = page < 6 ? `${how === 'absolute' ? `${site.origin}/api` : ''}?page=${page + 1}` : undefined;
    if (how !== 'header') return jsonReply({ items: [{ page }], next });
    return { ...jsonReply({ items: [{ page }] }), headers: next ? { link: `<${next}>; rel=next` } : {} };
  }
  const site = await serveSite({ '/api': list });
  const { store } = await crawled(`${site.origin}/api`, { ...first, deferIndex: true });
  const { records } = await crawled([], { store, ...later });
  expect(records.flatMap(({ rows }) => rows).map(({ page }) => page)).toEqual([1, 2, 3, 4, 5, 6]);
});

test('another --follow takes the links of its region from the stored pages', async () => {
  const site = await serveSite({ '/': listOf({ A: 1 }, '<nav><a href=/item/B>B</a></nav>'), '*': item });
  const { store } = await crawled(site.origin, { follow: 'css:table' });
  expect((await crawled([], { store, follow: 'css:nav' })).stored).toEqual(['/', '/item/A', '/item/B']);
  expect(site.timesAsked('/')).toBe(1);
});

test('keyed rows are exported once, joined with their pages, and tracked from page to page', async () => {
  let lists = [
    { A: 1, B: 2 },
    { B: 2, C: 3, D: 4 },
  ];
  const site = await serveSite({ '/': () => listOf(lists[0], linksTo('/2')), '/2': () => listOf(lists[1]), '*': item });
  const rules = [{ match: '/item/*', rows: 'none', field: { name: 'css:h1' } }];
  const { store } = await crawled(site.origin, { rows: 'table tr', rowKey: 'Code', rules, ignoreWalls: true });
  const rows = await exported(store, '--rows', '--join', 'Code');
  expect(rows.map(({ Code, name }) => `${Code} ${name}`)).toEqual([...'ABCD'].map((code) => `${code} Kettle ${code}`));

  lists = [{ E: 5, B: 2, C: 3 }, { D: 9 }];
  await crawl([], { store, refresh: true }).done;
  const told = (await changesIn(store)).flatMap(({ rows = [] }) => rows);
  expect(told.map(({ key, before, after }) => `${key} ${before?.Stock} ${after?.Stock}`).sort()).toEqual([
    'A 1 undefined',
    'D 4 9',
    'E undefined 5',
  ]);
  expect((await command(['changes', '--store', store])).stdout).toContain('row D changed: Stock: "4" → "9"');
});

test.each([
  ['rows with one text', '', ['<a href=/item/A>More</a>', '<a href=/item/B>More</a>'], ['A', 'B']],
  ["a pager's number", '<a href=/list>2</a>', ['<a href=/item/B>2</a>', '<a href=/item/B>2</a>'], ['B', 'B']],
  ['more than a link', '', ['<a href=/item/A>Tin pot</a>&nbsp;<em>2</em>', '<a href=/item/B>Tin</a>, new'], ['A', 'B']],
  ["a menu's word", '<a href=/item/A>Home</a>', ['Home delivery', 'Pickup'], [undefined, undefined]],
  ['no telling', '<a href=/item/A>Tin</a>', ['<a href=/item/B>Tin</a>'], [undefined]],
])('a row is joined by its own link and no other: %s', async (_, above, cells, expected) => {
  const site = await serveSite({
    '/': html(
      `${above}<table><tr><th>No<th>Link${cells.map((cell, at) => `<tr><td>${at}<td>${cell}`).join('')}</table>`,
    ),
    '/list': listOf({ Z: 1 }),
    '*': item,
  });
  const { store } = await crawled(site.origin, { rows: 'tr', deferIndex: true });
  const { stdout } = await command(['export', '--store', store, '--rows', '--join', 'Link']);
  const rows = stdout.trim().split('\n').slice(0, cells.length);
  expect(rows.map((row) => JSON.parse(row)['linked.url']?.split('/').at(-1))).toEqual(expected);
});

test('the page hook sees the response, the parent and the rows, and adds rows and addresses', async () => {
  const site = await serveSite({
    '/': { body: listOf({}), headers: { 'x-next': 'hidden' } },
    '/hidden': listOf({ A: 1 }),
  });
  function page({ status, headers, parent, rows, follow }) {
    rows.push({ status, parent, before: rows.length });
    if (headers['x-next']) follow(headers['x-next']);
  }
  const { at } = await crawled(site.origin, { rows: 'tr', plugins: [{ name: 'more', page }] });
  expect(at('/hidden').rows).toMatchObject([{ Code: 'A' }, { status: 200, parent: `${site.origin}/`, before: 1 }]);
});

test('new rules reach the stored pages with no request and no change, and can be emptied', async () => {
  const site = await serveSite({ '/': listOf({ A: 1 }), '*': item });
  const { store } = await crawled(site.origin, { waitFor: 'h1', delay: '1ms' });
  await crawl([], { store, refresh: true }).done;
  const asked = site.requests.length;
  expect((await crawled([], { store, field: { name: 'css:h1' } })).at('/item/A').fields).toEqual({ name: 'Kettle A' });
  expect(site.requests).toHaveLength(asked);
  await crawl([], { store, refresh: true, main: 'h1', field: { name: 'css:.price' } }).done;
  expect(await changesIn(store)).toEqual([]);

  await command(['crawl', '--store', store, '--field', 'none', '--main', '', '--wait-for', '', '--delay', '']);
  expect((await recordsIn(store)).map(({ fields }) => fields)).toEqual([{}, {}]);
  expect((await withStore(store, {}, (own) => own.readState())).options).toEqual({ field: {}, main: '' });
});

test('an empty list of types stands for the usual ones', async () => {
  const site = await serveSite({ '/': listOf({ A: 1 }), '*': item });
  const { store } = scratch();
  await command(['crawl', site.origin, '--store', store, '--types', '']);
  expect((await recordsIn(store)).map(({ outcome }) => outcome)).toEqual(['stored', 'stored']);
});

test('an export after a kill during a change of rules has the new ones throughout', async () => {
  const site = await serveSite(treeOf(50));
  const { store, write } = scratch();
  // It stalls at one page, in the process that is to be killed.
  const plugin = write(
    'stall.mjs',
    `export default { name: 'stall', page: ({ url }) => process.env.STALL && url.endsWith('/45') ? (console.error('stalled'), new Promise((end) => setTimeout(end, 20000))) : true };`,
  );
  await crawl(site.origin, { store, plugin, deferIndex: true }).done;
  const running = startCommand(['crawl', '--store', store, '--field', 'line=css:p'], { env: { STALL: '1' } });
  await until(() => running.output.stderr.includes('stalled'));
  expect(await command(['export', '--store', store])).toMatchObject({ code: 1, stdout: '' });
  running.signal('SIGKILL');
  await running.done;
  const having = (records) => records.filter(({ fields }) => fields.line).length;
  expect([16, 32, 48]).toContain(having(await recordsIn(store)));
  // A database takes a worker for lost only after a while.
  await withStore(store, {}, (own) => own.cluster?.db.run('DELETE FROM workers'));
  expect(having(await exported(store))).toBe(50);
});

test('a long list that is not kept is followed to its end', async () => {
  function list({ url }) {
    const page = Number(/\d+$/.exec(url)?.[0] ?? 1);
    return listOf({ [`K${page}`]: 1 }, page < 70 ? `<a href="/?page=${page + 1}">Next</a>` : '');
  }
  const site = await serveSite({ '/': list, '*': item });
  expect((await crawled(site.origin, { keep: '/item/*', deferIndex: true })).stored).toHaveLength(70);
});
