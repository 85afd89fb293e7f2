import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { crawlLocation } from '../src/core/store-location.ts';
import { startServer } from '../src/http/index.ts';
import { crawl, listCrawls, openStore } from '../src/index.ts';
import { OpenCrawls, withCrawls } from '../src/service/crawls/open.ts';
import { remove } from '../src/service/crawls/remove.ts';
import { withStore } from '../src/store/open.ts';
import { command, isOnPostgres, latch, scratch, until } from './support/product.ts';
import { served } from './support/server.ts';
import { html, linksTo, serveSite, treeOf } from './support/site.ts';

const shopOf = (metal) =>
  serveSite({
    '/': html(`<h1>Shop</h1><p>All things of ${metal}.</p>${linksTo('/lamp', '/old/pot')}`),
    '/lamp': html(`<h1>${metal}</h1><p>A lantern of ${metal}.</p>`),
    '/old/pot': html(`<p>A pot of ${metal}, sold long ago.</p>`),
  });

async function twoCrawls() {
  const { store } = scratch();
  const [copper, brass] = [await shopOf('copper'), await shopOf('brass')];
  await Promise.all([
    crawl(copper.origin, { store }).done,
    crawl(brass.origin, { store, name: 'Brass-2', exclude: '/old/*', field: { metal: 'css:h1' } }).done,
  ]);
  return { store, copper, brass };
}

async function searched(location, query, options) {
  const store = await openStore(location);
  return store.search(query, options).finally(() => store.close());
}

test('two crawls run at once, and each keeps its pages and options', async () => {
  const { store, copper, brass } = await twoCrawls();
  expect(await listCrawls(store)).toMatchObject([
    { name: 'default', urls: [`${copper.origin}/`], state: 'finished', stored: 3 },
    { name: 'Brass-2', urls: [`${brass.origin}/`], state: 'finished', stored: 2, skipped: 1 },
  ]);
  const [usual, named] = [await openStore(store), await openStore(store, { name: 'Brass-2' })];
  expect((await usual.page(`${copper.origin}/lamp`)).fields).toEqual({});
  expect(await usual.page(`${brass.origin}/lamp`)).toBeUndefined();
  expect((await named.page(`${brass.origin}/lamp`)).fields).toEqual({ metal: 'brass' });
  expect(await named.refresh({ all: true })).toMatchObject({ unchanged: 2 });
  await Promise.all([usual.close(), named.close()]);
  await expect(openStore(store, { name: 'tin' })).rejects.toThrow('has no crawl named "tin"; it has default, Brass-2');
});

test('a search spans the crawls with the scores that one crawl of them all gives', async () => {
  const { store, copper, brass } = await twoCrawls();
  const whole = scratch().store;
  await crawl([copper.origin, brass.origin], { store: whole, exclude: `${brass.origin}/old/*` }).done;
  const worded = ({ hits }) => Object.fromEntries(hits.map(({ url, parts }) => [url, parts.text]));
  const across = await searched(store, 'lantern OR pot', { explain: true });
  expect(across.hits.find(({ url }) => url === `${brass.origin}/lamp`)).toMatchObject({
    crawl: 'Brass-2',
    snippet: expect.stringContaining('lantern of brass'),
  });
  expect(Object.values(worded(across)).filter(Boolean).length).toBeGreaterThan(2);
  expect(worded(across)).toEqual(worded(await searched(whole, 'lantern OR pot', { explain: true })));
  expect((await searched(store, 'lantern', { name: 'default' })).hits).toMatchObject([{ crawl: 'default' }]);

  const open = await openStore(store);
  expect(await open.complete('bra')).toEqual(['brass']);
  for (const site of [brass, copper]) {
    await open.mark(`${site.origin}/lamp`, { useful: site === brass, query: 'lantern' });
    expect((await open.search('lantern')).hits[0].crawl).toBe('Brass-2');
  }
  expect((await open.search('', { like: `${brass.origin}/lamp` })).hits[0].url).toMatch(/^http/);
  await open.close();
});

test("commands fall back to a store's only crawl, and ask where there are several", async () => {
  const { store, path } = scratch();
  const site = await shopOf('tin');
  const run = (...args) => command([...args, '--store', store]);
  expect((await run('crawl', site.origin, '--name', 'one')).stderr).toContain('--name one');
  expect(JSON.parse((await run('status', '--json')).stdout).outcomes.stored).toBe(3);
  await crawl(site.origin, { store, name: 'two', depth: 0 }).done;
  expect(await run('export')).toMatchObject({ code: 2, stderr: expect.stringContaining('--name: one, two') });
  await expect(crawl(site.origin, { store, name: '../out' }).done).rejects.toThrow("a crawl's name has");
  if (!isOnPostgres) await expect(crawl(site.origin, { store, name: 'One' }).done).rejects.toThrow('more than case');
  expect(readdirSync(path)).toEqual(isOnPostgres ? [] : ['store']);

  const to = join(path, 'copy');
  await run('copy', '--name', 'two', '--to', to);
  expect(await listCrawls(to)).toMatchObject([{ name: 'two', stored: 1 }]);
  expect(existsSync(join(to, 'crawl.sqlite'))).toBe(false);
});

test('crawls of one host in one process take turns at its pace', async () => {
  const site = await serveSite(treeOf(8));
  const { store } = scratch();
  const start = (name) => crawl(site.origin, { store, name, delay: '60ms', userAgent: name, deferIndex: true });
  await Promise.all([start('a').done, start('b').done]);
  const agents = site.requests.filter(({ url }) => /^\/\d/.test(url)).map(({ headers }) => headers['user-agent']);
  const turns = agents.join('');
  expect(turns).toHaveLength(14);
  // From when both have begun, until one has ended.
  expect(turns.replace(/^(.)\1*/, '').replace(/(.)\1*$/, '')).toMatch(/^(?!.*(aaa|bbb)).{4,}$/);
});

test('the API runs, lists, searches and removes crawls by name', async () => {
  const [copper, brass] = [await shopOf('copper'), await shopOf('brass')];
  const { get, post } = await served();
  const finished = (name) => until(async () => (await get('crawl', { name })).state === 'finished');
  await Promise.all([post('crawl', { urls: copper.origin }), post('crawl', { urls: brass.origin, name: 'shop' })]);
  await Promise.all([finished('default'), finished('shop')]);
  expect((await get('crawls')).crawls.map(({ name }) => name)).toEqual(['default', 'shop']);
  expect((await get('pages', { name: 'shop' })).rows[0].url).toBe(`${brass.origin}/`);
  expect((await get('pages')).rows[0].url).toBe(`${copper.origin}/`);
  const found = async (q) => (await get('search', { q })).hits.map((hit) => hit.crawl).sort();
  expect(await found('lantern')).toEqual(['default', 'shop']);

  expect((await post('remove', { match: '/lamp' })).json).toMatchObject({ name: 'default', pages: 1 });
  expect(await found('lantern')).toEqual(['shop']);
  await post('remove', { name: 'shop', all: true });
  expect((await get('status', { name: 'shop' })).error).toContain('no crawl named "shop"');
  await post('crawl', { urls: copper.origin, name: 'shop' });
  await finished('shop');
  expect(await found('lantern copper')).toEqual(['shop']);
});

test('a search of all crawls answers though one is removed meanwhile', async () => {
  const { store } = await twoCrawls();
  const found = await withCrawls(store, {}, async (crawls) => {
    const { source } = (await crawls.get('Brass-2')).store;
    const { somePages } = source;
    vi.spyOn(source, 'somePages').mockImplementationOnce(async (ids) => {
      await remove(store, { name: 'Brass-2', all: true });
      // As any other request to a server does.
      await crawls.names();
      return somePages.call(source, ids);
    });
    return crawls.engine.search('lantern');
  });
  expect(found).toMatchObject({ total: 1, hits: [{ crawl: expect.not.stringContaining('Brass') }] });
});

/** Removes the crawl as soon as someone has been handed it, after `spared` times. */
function removeOnceOpened(store, name, spared = 0) {
  const { get } = OpenCrawls.prototype;
  const spy = vi.spyOn(OpenCrawls.prototype, 'get').mockImplementation(async function (...given) {
    const crawl = await get.apply(this, given);
    if (crawl.name !== name || spared-- > 0) return crawl;
    spy.mockRestore();
    await remove(store, { name, all: true });
    // As any other request to a server does.
    await this.names();
    return crawl;
  });
  onTestFinished(() => spy.mockRestore());
}

test('a request for a crawl that is removed meanwhile is told that there is no such crawl', async () => {
  const { store, ask, post } = await served();
  const addShop = () => withStore(crawlLocation(store, 'shop'), { create: true }, async () => {});
  const reads = ['crawl', 'status', 'pages', 'changes', 'export', 'events'].map(
    (path) => () => ask(`/api/${path}?name=shop`),
  );
  for (const request of [...reads, () => post('crawl/addresses', { name: 'shop', urls: 'http://127.0.0.1:1/' })]) {
    await addShop();
    removeOnceOpened(store, 'shop');
    expect(await request()).toMatchObject({ status: 400, json: { code: 'no-such-crawl' } });
  }
  await addShop();
  removeOnceOpened(store, 'shop', 2);
  expect((await ask('/api/events?name=shop')).text.match(/^event: progress/gm)).toHaveLength(1);

  await addShop();
  const reader = await openStore(store, { name: 'shop' });
  onTestFinished(() => reader.close());
  removeOnceOpened(store, 'shop');
  await expect(reader.status()).rejects.toThrow('no crawl named "shop"');
});

test('a start that has been stopped is not made again because another crawl was removed', async () => {
  const [asked, answer] = [latch(), latch()];
  const site = await serveSite({
    async '/'() {
      asked.open();
      await answer.opened;
      return html('<p>A kiln</p>');
    },
  });
  const { store, post } = await served({ allowPrivate: true });
  await withStore(crawlLocation(store, 'junk'), { create: true }, async () => {});
  await crawl((await shopOf('copper')).origin, { store, name: 'shop' }).done;
  const starting = post('crawl', { name: 'shop', urls: [site.origin], fresh: true });
  await asked.opened;
  await post('remove', { name: 'junk', all: true });
  await post('crawl/stop', { name: 'shop' });
  answer.open();
  expect([(await starting).status, site.timesAsked('/')]).toEqual([400, 1]);
});

test('a job that is removed while it is polled is no such job', async () => {
  const site = await shopOf('copper');
  const { store, ask } = await served({ allowPrivate: true });
  for (const path of ['', '/errors']) {
    const { id } = (await ask('/v2/crawl', { body: { url: site.origin, limit: 1 } })).json;
    await until(async () => (await ask(`/v2/crawl/${id}`)).json.status === 'completed');
    await until(async () => (await ask(`/api/crawl?name=${id}`)).json.state === 'finished');
    removeOnceOpened(store, id);
    expect((await ask(`/v2/crawl/${id}${path}`)).status).toBe(404);
  }
});

test('a server refreshes the crawls for which this user gave --every, unless it only searches', async () => {
  const { store } = scratch();
  const [own, foreign, plain] = [await shopOf('copper'), await shopOf('brass'), await shopOf('tin')];
  await crawl(own.origin, { store, name: 'own', every: '1s', depth: 0 }).done;
  await crawl(foreign.origin, { store, every: '1s', depth: 0 }).done;
  await crawl(plain.origin, { store, name: 'plain', depth: 0 }).done;
  await withStore(store, {}, (theirs) => theirs.writeSignatures([]));
  const published = scratch().store;
  await crawl(plain.origin, { store: published, every: '1s', depth: 0 }).done;

  await served({ store: published, searchOnly: true });
  await served({ store });
  await until(() => own.timesAsked('/') >= 3);
  expect([foreign.timesAsked('/'), plain.timesAsked('/')]).toEqual([1, 2]);
});

test('after a restart a server resumes what it was running, and not what was stopped', async () => {
  const gate = latch();
  const slow = () => gate.opened.then(() => html('<p>At last.</p>'));
  const site = await serveSite({ '/': html(linksTo('/slow')), '/slow': slow });
  const { store } = scratch();
  const first = await startServer({ store, port: 0 }, { onError: expect.unreachable });
  const post = (path, body) =>
    fetch(`${first.origin}/api/${path}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
  for (const name of ['running', 'stopped']) await post('crawl', { name, urls: site.origin });
  await until(() => site.timesAsked('/slow') === 2);
  await post('crawl/stop', { name: 'stopped' });
  await first.close();
  gate.open();

  const { get } = await served({ store });
  await until(async () => (await get('crawl', { name: 'running' })).state === 'finished');
  expect((await get('crawls')).crawls).toMatchObject([{ stored: 2 }, { state: 'stopped', pending: 1 }]);
});

test('--exit-code tells a script of changes and of broken links', async () => {
  const { store } = scratch();
  const site = await serveSite({
    '/': (_, __, times) =>
      html(
        times === 1 ? '<p>Open on Mondays.</p>' : `<p>Open on Mondays.</p>${linksTo('/missing')}<p>And on Fridays.</p>`,
      ),
  });
  const codes = () =>
    Promise.all(
      ['changes', 'status'].map(async (name) => (await command([name, '--store', store, '--exit-code'])).code),
    );
  await crawl(site.origin, { store }).done;
  expect(await codes()).toEqual([0, 0]);
  await crawl([], { store, refresh: true }).done;
  expect(await codes()).toEqual([3, 3]);
});

test.skipIf(isOnPostgres)("neither an export nor a published search gives a store's other crawls away", async () => {
  const { store } = await twoCrawls();
  const out = join(store, 'crawl.sqlite');
  expect((await command(['export', '--store', store, '--name', 'Brass-2', '--out', out])).stderr).toContain(
    'part of the store',
  );
  const { get } = await served({ store, searchOnly: true });
  expect(await get('search', { q: 'pot', name: 'tin' })).toEqual({
    error: 'there is no crawl named "tin"',
    code: 'no-such-crawl',
    values: { name: 'tin' },
  });
});

test.skipIf(isOnPostgres)("a crawl's note answers as its index does, and loses the words that are erased", async () => {
  const { store } = await twoCrawls();
  const queries = ['lantern', 'lant*', 'lantren', '"a lantern"', 'sold OR pot', 'none'];
  async function answers() {
    const reader = await openStore(store);
    const all = [await reader.complete('la'), ...(await Promise.all(queries.map((query) => reader.search(query))))];
    await reader.close();
    return all;
  }
  const fromIndex = await answers();
  onTestFinished(() => vi.useRealTimers());
  vi.setSystemTime(Date.now() + 10_000);
  await answers();
  const note = join(store, 'named-crawls/Brass-2/at-rest.json');
  expect(readFileSync(note, 'utf8')).toContain('/lamp');
  expect(await answers()).toEqual(fromIndex);
  await command(['remove', '/lamp', '--store', store, '--name', 'Brass-2']);
  expect(existsSync(note)).toBe(false);
});

test.skipIf(isOnPostgres)('a search sees what changes in a crawl that had lain untouched', async () => {
  const { store, brass } = await twoCrawls();
  const later = () => vi.setSystemTime(Date.now() + 10_000);
  onTestFinished(() => vi.useRealTimers());
  later();
  await searched(store, 'lantern');
  expect(existsSync(join(store, 'named-crawls/Brass-2/at-rest.json'))).toBe(true);

  const reader = await openStore(store);
  onTestFinished(() => reader.close());
  expect((await reader.search('sold')).total).toBe(1);
  vi.useRealTimers();
  await crawl(brass.origin, { store, name: 'Brass-2', exclude: [], deferIndex: true }).done;
  later();
  expect((await reader.search('sold')).total).toBe(2);

  await searched(store, 'lantern');
  const writer = await openStore(store, { name: 'Brass-2' });
  await writer.mark(`${brass.origin}/lamp`, { useful: true, query: 'lantern' });
  await writer.close();
  expect((await searched(store, 'lantern')).hits[0]).toMatchObject({ crawl: 'Brass-2', mark: { useful: true } });
});
