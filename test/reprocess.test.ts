import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { expect, test } from 'vitest';
import { reprocess } from '../src/index.ts';
import { download, fixture } from './support/files.ts';
import { command, crawled, recordsIn, scratch } from './support/product.ts';
import { html, jsonReply, linksTo, ownPage, serveSite, treeOf } from './support/site.ts';

const SHOP = {
  '/': html(
    `<nav>${linksTo('/lamp', '/list', '/report.docx')}</nav><h1>Shop</h1><p class="ad">Buy now</p><img src="/web.png" alt="Web">`,
  ),
  '/lamp': html(
    `<h1></h1><script>fetch('/api').then((r) => r.json()).then((d) => { document.querySelector('h1').textContent = d.name; })</script>`,
  ),
  '/api': jsonReply({ name: 'Lamp', stock: 7 }),
  '/list': html(
    `<ul id="list"></ul><a href="javascript:go(2)">2</a><script>function go(n) { list.innerHTML = '<li>Item ' + n + '</li>'; } go(1)</script>`,
  ),
  '/report.docx': download(fixture('report.docx')),
  '/web.png': download(fixture('web.png')),
};

async function shop(options = {}) {
  const site = await serveSite(SHOP);
  const crawl = await crawled(site.origin, { render: 'light', ...options });
  const now = async (path) => (await recordsIn(crawl.store)).find(({ url }) => url === site.origin + path);
  return { ...crawl, site, now, asked: site.requests.length };
}

test('with the same rules, nothing changes', async () => {
  const { store, records } = await shop({ field: 'name=css:h1' });
  expect(await reprocess(store)).toEqual({ pages: 4, dropped: 0, failed: 0, unmatched: { name: 1 }, pending: 0 });
  expect(await recordsIn(store)).toEqual(records);
});

test('new rules read the page after its scripts, its states and its data, and nothing is fetched', async () => {
  const { store, site, now, asked, at } = await shop();
  const fields = ['--field', 'name=css:h1', '--field', 'stock=json:stock'];
  const { code, stderr } = await command(['reprocess', '--store', store, ...fields, '--remove', 'h1']);
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/^Read 4 pages again\.\n.*"stock" finds nothing on 2 pages/s),
  ]);
  expect(await now('/lamp')).toMatchObject({ fields: { name: 'Lamp', stock: 7 }, changedAt: at('/lamp').changedAt });
  expect([at('/').text.includes('Shop'), (await now('/')).text.includes('Shop')]).toEqual([true, false]);

  await reprocess(store, { rows: 'li', field: [] });
  expect((await now('/list')).rows).toEqual([{ text: 'Item 1' }, { text: 'Item 2' }]);
  expect((await now('/')).text).not.toContain('Shop');
  expect(site.requests.length).toBe(asked);
});

const failsOn = (ending) => ({
  name: 'picky',
  page: ({ url }) => (url.endsWith(ending) ? Promise.reject(new Error('boom')) : true),
});
const KEPT_AS_IT_WAS = [{ code: 'unread', detail: expect.stringMatching(/earlier text.*boom/) }];

test('a page that fails under new rules keeps its text, and the fields whose rules are the same', async () => {
  const { store, now, at } = await shop({ field: ['name=css:h1', 'stock=json:stock'] });
  const field = ['title=css:h1', 'stock=json:stock'];
  const summary = await reprocess(store, { field, plugins: [failsOn('/lamp')] });
  expect(summary).toMatchObject({ pages: 3, dropped: 0, failed: 1 });
  expect(await now('/lamp')).toEqual({ ...at('/lamp'), fields: { stock: 7 }, warnings: KEPT_AS_IT_WAS });
  await reprocess(store, { plugin: 'none' });
  expect(await now('/lamp')).toMatchObject({ fields: { title: 'Lamp', stock: 7 }, warnings: [] });
});

test('a page that fails keeps its rows, until their rules change', async () => {
  const { store, now, at } = await shop({ rows: 'li' });
  const plugins = [failsOn('/list')];
  await reprocess(store, { remove: '.ad', plugins });
  expect((await now('/list')).rows).toHaveLength(2);
  await reprocess(store, { rows: 'tr', plugins });
  expect(await now('/list')).toEqual({ ...at('/list'), rows: [], warnings: KEPT_AS_IT_WAS });
});

test('a document that cannot be read again keeps what it had, unless --keep leaves it out', async () => {
  const { store, now, at } = await shop();
  const plugins = [{ name: 'picky', read: () => Promise.reject(new Error('boom')) }];
  expect(await reprocess(store, { field: 'name=css:h1', plugins })).toMatchObject({ failed: 1 });
  expect(await now('/report.docx')).toEqual({ ...at('/report.docx'), warnings: KEPT_AS_IT_WAS });
  await reprocess(store, { keep: '*/lamp', plugins });
  expect(await now('/report.docx')).toMatchObject({ reason: 'not-kept', text: '' });
  await reprocess(store, { keep: [], plugin: 'none' });
  expect(await now('/report.docx')).toMatchObject({ text: at('/report.docx').text, warnings: [] });
});

test('a page that a plug-in drops can be brought back, and one that it fails on stays as it was', async () => {
  const { store, now, at, records } = await shop();
  const page = ({ url }) => (url.endsWith('/lamp') ? Promise.reject(new Error('boom')) : !url.endsWith('/list'));
  const plugins = [{ name: 'picky', page, read: () => ({ text: 'My own reading' }) }];
  expect(await reprocess(store, { plugins })).toMatchObject({ pages: 3, dropped: 1, failed: 1 });
  expect(await now('/list')).toMatchObject({ outcome: 'skipped', reason: 'page-dropped', text: '' });
  expect(await now('/lamp')).toEqual(at('/lamp'));
  expect((await now('/report.docx')).text).toBe('My own reading');

  await expect(reprocess(store)).rejects.toThrow('began with the plug-in "picky"');
  await reprocess(store, { plugin: 'none' });
  expect(await recordsIn(store)).toEqual(records);
});

test('URLs that new rules admit wait for the next crawl, which keeps those rules', async () => {
  const { store, site, asked } = await shop({ follow: 'css:h1' });
  expect(await reprocess(store, { follow: 'css:nav', types: 'html,image', field: 'name=css:h1' })).toMatchObject({
    pending: 3,
  });
  expect(site.requests.length).toBe(asked);
  const { stored, at } = await crawled([], { store });
  expect([stored, at('/lamp').fields]).toEqual([['/', '/lamp', '/list', '/web.png'], { name: 'Lamp' }]);
});

test('a store that a crawl holds is refused', async () => {
  let result;
  const site = await serveSite({ '*': ownPage });
  const { store } = await crawled(site.origin, { maxPages: 1 });
  const page = async () => {
    result = await command(['reprocess', '--store', store]);
  };
  await crawled(`${site.origin}/b`, { store, add: true, maxPages: 2, plugins: [{ name: 'meanwhile', page }] });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('another crawl holds') });
});

test('many hooks may wait at once, with no warning from Node', async () => {
  const { store } = await crawled((await serveSite(treeOf(16))).origin);
  const plugin = scratch().write(
    'slow.mjs',
    `export default { name: 'slow', page: () => new Promise((done) => setTimeout(done, 500)) };`,
  );
  const { code, stderr } = await command(['reprocess', '--store', store, '--plugin', plugin]);
  expect([code, stderr]).toEqual([0, 'Read 16 pages again.\n']);
});

test('no sandbox is started, though the crawl ran scripts', async () => {
  const site = await serveSite({ '/': SHOP['/list'] });
  const { store } = await crawled(site.origin, { render: 'light' });
  const started = [];
  const note = (child) => started.push(child);
  subscribe('child_process', note);
  const { pages } = await reprocess(store).finally(() => unsubscribe('child_process', note));
  expect([pages, started.length]).toEqual([1, 0]);
});
