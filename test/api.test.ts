import { Validator } from '@seriousme/openapi-schema-validator';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { FORMATS } from '../src/config/export-request.ts';
import { LISTING_ORDERS } from '../src/store/listings.ts';
import { crawled, everythingIn, isOnPostgres, latch, scratch, startCommand, until } from './support/product.ts';
import { page } from './support/search.ts';
import { served } from './support/server.ts';
import { freePort } from './support/servers.ts';
import { html, linksTo, ownPage, serveSite } from './support/site.ts';

const SITE = {
  '/': page(
    'Home',
    `Welcome to the orchard ${linksTo('/walnut', '/%E6%A0%B8%E6%A1%83', '/lost', 'http://localhost:1/')}`,
  ),
  '/walnut': page('Walnut 100%', `A walnut tree is slow ${linksTo('/deep', '/')}`),
  '/%E6%A0%B8%E6%A1%83': page('Second', `核桃树长得很慢 ${linksTo('/deep')}`),
  '/deep': html(
    `<p>Served words</p><p id="more"></p><script>more.innerHTML = 'Built words <a href="/walnut#b">on</a>'</script>`,
  ),
};

async function orchard() {
  const site = await serveSite(SITE);
  const { store } = await crawled(site.origin, { render: 'light', explore: false });
  return { site, ...(await served({ store })) };
}

/** A site whose page `/held` does not answer until it is let go. */
async function heldSite() {
  const held = latch();
  const site = await serveSite({
    '/': page('Home', `Start here ${linksTo('/held')}`),
    '/held': () => held.opened.then(() => page('Held', 'At last')),
  });
  return { ...site, open: held.open, isHeld: () => until(() => site.timesAsked('/held') > 0) };
}

test('a crawl is paused and resumed with its secret, which is neither stored nor sent back', async () => {
  const [site, { get, post, reaches, store }] = [await heldSite(), await served()];
  expect(await get('crawl')).toMatchObject({ state: 'empty' });
  const options = { header: ['X-Key: opensesame'], depth: 3, delay: '10ms' };
  expect((await post('crawl', { urls: [site.origin], options })).json).toMatchObject({
    state: 'running',
    isOurs: true,
  });
  await site.isHeld();
  expect((await post('crawl', { urls: [site.origin] })).status).toBe(409);
  expect((await post('crawl/pause')).json).toMatchObject({ state: 'paused', outcomes: { stored: 1, pending: 1 } });

  site.open();
  await post('crawl/resume');
  await reaches('finished');
  expect(site.requests.findLast(({ url }) => url === '/held').headers['x-key']).toBe('opensesame');
  const { options: fields } = await get('options');
  const remembered = fields.filter((field) => field.remembered !== null).map((field) => [field.name, field.remembered]);
  expect(Object.fromEntries(remembered)).toEqual({ depth: '3', delay: '10ms' });
  expect(JSON.stringify([await get('status'), await get('page', { url: site.origin })])).not.toContain('opensesame');
  if (!isOnPostgres) expect(everythingIn(store)).not.toContain('opensesame');
});

test('a stop forgets the secret, and no other host can be added to be sent it', async () => {
  const [site, other, { post }] = [await heldSite(), await serveSite({ '*': ownPage }), await served()];
  await post('crawl', { urls: [site.origin], options: { auth: 'ada:secret' } });
  await site.isHeld();
  expect((await post('crawl/addresses', { urls: [other.origin] })).json.error).toMatch(/would be sent/);
  await post('crawl/pause');
  expect((await post('crawl', { urls: [other.origin], add: true })).json.error).toMatch(/would be sent/);
  expect((await post('crawl/stop')).json.state).toBe('stopped');
  expect(await post('crawl/resume')).toMatchObject({ status: 400, json: { error: expect.stringContaining('--auth') } });
  expect(other.requests).toEqual([]);
});

test("no host can be added to a crawl that has a browser's cookies", async () => {
  const [site, { store, write }] = [await serveSite({ '*': ownPage }), scratch()];
  const cookies = write(
    'cookies.txt',
    ['127.0.0.1', '127.0.0.2'].map((host) => `${host}\tFALSE\t/\tFALSE\t0\tid\t1\n`).join(''),
  );
  await crawled(site.origin, { store, cookies });
  const [other, { post }] = [await serveSite({ '*': ownPage }, '127.0.0.2'), await served({ store })];
  expect((await post('crawl', { urls: [other.origin], add: true })).json.error).toMatch(/would be sent/);
});

test("another process's crawl is streamed as it goes, takes more seeds, and is not ours to stop", async () => {
  const [site, other, { origin, store, get, post }] = [
    await heldSite(),
    await serveSite({ '/': ownPage }),
    await served(),
  ];
  const events = (await fetch(`${origin}/api/events`)).body.pipeThrough(new TextDecoderStream()).getReader();
  let heard = '';
  const hears = async (pattern) => {
    while (!pattern.test(heard)) heard += (await events.read()).value;
  };
  await hears(/^event: progress\ndata: \{"state":"empty"/);
  const { done, pid } = startCommand(['crawl', site.origin, '--store', store]);
  await hears(/"state":"running","isOurs":false,"outcomes":\{"stored":1,/);
  await until(async () => (await get('status')).crawler?.includes(`${pid}`));
  expect((await post('crawl/stop')).status).toBe(409);
  expect((await post('crawl/addresses', { urls: [other.origin] })).json.added).toEqual([`${other.origin}/`]);
  await until(() => other.timesAsked('/') > 0);
  site.open();
  expect((await done).code).toBe(0);
  await hears(/"state":"finished","isOurs":false,"outcomes":\{"stored":3,/);
  await events.cancel();
  const { points, step } = await get('rate');
  expect(points.reduce((sum, { perSecond }) => sum + perSecond * step, 0)).toBe(3);
});

test('each search during a crawl finds the pages so far, and so does one after it', async () => {
  const gates = [latch(), latch(), latch()];
  const step = (n) => () =>
    gates[n].opened.then(() => page(`Step ${n}`, `A quince${n} ripens ${linksTo(`/${n + 1}`)}`));
  const site = await serveSite({ '/': step(0), '/1': step(1), '/2': step(2) });
  const { store, get } = await served();
  const { done } = startCommand(['crawl', site.origin, '--store', store, '--defer-index']);
  for (const [n, gate] of gates.entries()) {
    gate.open();
    await (n < 2 ? until(async () => (await get('crawl')).outcomes?.stored === n + 1) : done);
    await until(async () => !(await get('search', { q: 'ripens' })).isIndexing);
    expect((await get('search', { q: 'ripens' })).total).toBe(n + 1);
  }
});

test('a crawl that fails says why, and a corrected URL then takes its place', async () => {
  const [site, { get, post, reaches }] = [await serveSite({ '/right': ownPage }), await served()];
  await post('crawl', { urls: [`${site.origin}/wrong`] });
  await reaches('stopped');
  expect((await get('crawl')).error).toMatch(/could not fetch .*404/);
  await post('crawl', { urls: [`${site.origin}/right`] });
  await reaches('finished');
  expect(await get('crawl')).toMatchObject({ error: null, outcomes: { stored: 1, failed: 0 } });
});

test('URLs are filtered, sorted and paged', async () => {
  const { get } = await orchard();
  const paths = async (query) => (await get('pages', query)).rows.map(({ url }) => decodeURI(new URL(url).pathname));
  expect(await paths({ outcome: 'stored', sort: 'url', descending: true })).toEqual(['/walnut', '/deep', '/核桃', '/']);
  expect(await paths({ q: 'WALN' })).toEqual(['/walnut']);
  expect(await paths({ q: '核' })).toEqual(['/核桃']);
  expect(await paths({ q: '0%', outcome: 'stored', depth: 1 })).toContain('/walnut');
  expect(await paths({ q: 'w_lnut' })).toEqual([]);
  expect(await paths({ reason: 'http-status' })).toEqual(['/lost']);
  expect(await paths({ renderer: 'light', depth: 2 })).toEqual(['/deep']);
  expect(await get('pages', { parent: 0 })).toMatchObject({ total: 1, rows: [{ children: 4, skippedChildren: 1 }] });
  expect(await get('pages', { except: 'skipped', limit: 2, offset: 2 })).toMatchObject({
    total: 5,
    rows: { length: 2 },
  });
  expect(await get('pages', { offset: 50 })).toEqual({ total: 6, rows: [] });
});

test('every order gives the same list a page at a time as at once, with the same total', async () => {
  const { get } = await orchard();
  for (const sort of LISTING_ORDERS) {
    for (const query of [{ sort }, { sort, descending: true }, { sort, except: 'failed' }, { sort, depth: 1 }]) {
      const { total, rows } = await get('pages', query);
      expect(rows.length).toBeGreaterThan(3);
      for (let offset = 0; offset < total; offset++) {
        expect(await get('pages', { ...query, limit: 2, offset })).toEqual({
          total,
          rows: rows.slice(offset, offset + 2),
        });
      }
    }
  }
});

test('broken links come a page at a time, each with the pages that hold it', async () => {
  const site = await serveSite({ '/': page('Home', `Start here ${linksTo('/a', '/b', '/c')}`) });
  const { get } = await served({ store: (await crawled(site.origin, { render: 'never' })).store });
  expect(await get('broken-links', { limit: 1, offset: 2 })).toEqual({
    total: 3,
    links: [
      {
        id: 4,
        url: `${site.origin}/c`,
        reason: 'http-status',
        status: 404,
        detail: expect.stringContaining('404'),
        foundOn: [`${site.origin}/`],
        foundOnCount: 1,
      },
    ],
  });
});

test("a page's details have its path, its links in, its mark and what its scripts added", async () => {
  const { site, get, post, ask } = await orchard();
  const url = `${site.origin}/deep`;
  await post('marks', { url, useful: false });
  const { record, path, useful } = await get('page', { url });
  expect([path.length, path[0].title, useful]).toEqual([2, 'Home', false]);
  const linking = await get(`pages/${record.id}/links-in`);
  expect(linking.rows.map(({ title }) => title).sort()).toEqual(['Second', 'Walnut 100%']);
  expect(await get(`pages/${record.id}/scripts`)).toMatchObject({
    text: 'Built words on',
    links: [{ url: `${site.origin}/walnut#b` }],
  });

  const [shown, first] = [
    await ask(`/api/pages/${record.id}/copy`),
    await ask(`/api/pages/${record.id}/copy?served=1`),
  ];
  expect(shown.headers['content-security-policy']).toMatch(/^sandbox; default-src 'none'/);
  expect([/Built words/.test(shown.text), /Built words/.test(first.text)]).toEqual([true, false]);
  expect(await ask(`/api/pages/${record.id}/body`)).toMatchObject({
    text: SITE['/deep'],
    headers: { 'content-type': 'application/octet-stream' },
  });
  expect((await ask('/api/pages/999/copy')).status).toBe(404);

  const { nodes, links } = await get('map');
  expect(nodes.map(({ depth }) => depth)).toEqual([0, 1, 1, 1, 2]);
  expect(links).toContainEqual([linking.rows[0].id, record.id]);
});

test('a refresh is counted, and its changes are listed, filtered and fed', async () => {
  const routes = { ...SITE };
  const site = await serveSite({ '*': ({ url }) => routes[url] ?? { status: 404 } });
  const { get, post, ask, reaches } = await served({ store: (await crawled(site.origin, { render: 'never' })).store });
  expect(await get('changes')).toEqual({ total: 0, changes: [] });
  routes['/walnut'] = page('Walnut 100%', `A walnut tree is tall ${linksTo('/deep', '/')}`);
  routes['/deep'] = { status: 410 };
  expect((await post('refresh', { all: true })).status).toBe(200);
  await reaches('finished');
  expect((await get('crawl')).refresh).toMatchObject({ changed: 1, gone: 1, unchanged: 2, waiting: 0 });

  expect(await get('changes', { since: '1d', limit: 1 })).toMatchObject({ total: 2, changes: { length: 1 } });
  expect((await get('changes', { kind: 'gone' })).changes).toMatchObject([{ url: `${site.origin}/deep` }]);
  expect((await get('changes', { url: `${site.origin}/walnut` })).changes).toMatchObject([
    { kind: 'changed', text: [{ removed: expect.stringContaining('slow'), added: expect.stringContaining('tall') }] },
  ]);
  const feed = await ask('/api/changes.atom?kind=changed');
  expect(feed.headers['content-type']).toMatch(/^application\/atom\+xml/);
  expect(feed.text.match(/<title>.*</g)).toEqual([
    `<title>Changes in ${site.origin}/<`,
    '<title>Changed: Walnut 100%<',
  ]);
  expect((await ask('/api/changes?since=soon')).json.error).toMatch(/^since: /);
});

test('a paused refresh goes on where it was', async () => {
  let held;
  const site = await serveSite({
    '/': page('Home', `Start here ${linksTo('/held')}`),
    '/held': async () => (await held?.opened) ?? page('Held', 'At last'),
  });
  const { store } = await crawled(site.origin, { render: 'never', concurrency: 1 });
  const { get, post, reaches } = await served({ store });
  held = latch();
  await post('refresh', { all: true });
  await until(() => site.timesAsked('/held') > 1);
  expect((await post('crawl/pause')).json.state).toBe('paused');
  held.open();
  await post('crawl/resume');
  await reaches('finished');
  expect([site.timesAsked('/'), site.timesAsked('/held')]).toEqual([2, 3]);
  expect((await get('crawl')).refresh).toMatchObject({ waiting: 0 });
});

test('each export downloads, a folder as a zip file', async () => {
  const { origin, ask } = await orchard();
  const files = {};
  for (const format of FORMATS) {
    const response = await fetch(`${origin}/api/export?format=${format}`);
    files[/filename="(.+)"/.exec(response.headers.get('content-disposition'))[1]] = new Uint8Array(
      await response.arrayBuffer(),
    );
  }
  expect(Object.keys(files)).toHaveLength(FORMATS.length);
  expect(strFromU8(files['pages.jsonl']).trim().split('\n')).toHaveLength(4);
  expect(strFromU8(files['sitemap.xml'])).toContain('/walnut</loc>');
  const texts = Object.entries(unzipSync(files['markdown.zip']));
  expect(texts).toHaveLength(4);
  expect(strFromU8(texts.find(([name]) => name.endsWith('核桃.md'))[1])).toContain('核桃树');
  expect(Object.keys(unzipSync(files['mirror.zip']))).toContain('mirror/index.html');
  expect((await ask('/api/export?format=warc&rows=true')).status).toBe(400);
});

test('a download takes the filters of an export', async () => {
  const { ask, origin } = await orchard();
  const lines = async (query) => (await (await fetch(`${origin}/api/export?${query}`)).text()).match(/.+/g) ?? [];
  expect(await lines('match=/walnut')).toHaveLength(1);
  expect(await lines('since=1h')).toHaveLength(4);
  for (const query of ['since=2999-01-01', 'pageKind=thread']) expect(await lines(query), query).toEqual([]);
  expect(await lines('format=chunks&chunkSize=100&match=/walnut')).not.toEqual([]);
  for (const query of ['since=soon', 'pageKind=poem', 'format=chunks&chunkSize=5'])
    expect((await ask(`/api/export?${query}`)).status, query).toBe(400);
});

test('the description is valid OpenAPI, and has the options that the API takes', async () => {
  const description = await (await served()).get('openapi.json');
  expect(await new Validator().validate(description)).toEqual({ valid: true });
  const { properties } = description.components.schemas.Options;
  expect(properties).toMatchObject({
    scope: { enum: ['prefix', 'host', 'domain', 'any'] },
    explore: { type: 'boolean' },
  });
  expect(properties).not.toHaveProperty('plugin');
});

test('health and metrics tell of the store and of requests', async () => {
  const { ask } = await orchard();
  await ask('/api/search?limit=many');
  expect((await ask('/healthz')).json).toEqual({ ok: true });
  const lines = (await ask('/metrics')).text.split('\n');
  expect(lines).toContain('nephila_addresses{outcome="stored"} 4');
  expect(lines).toContain('nephila_http_requests_total{route="search",status="400"} 1');
});

test('demo --serve ends in the console, with the blog still up', async () => {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const demo = startCommand(['demo', '--serve', '--store', scratch().store, '--port', `${port}`]);
  await until(() => fetch(`${origin}/healthz`).catch(() => false));
  const { hits } = await (await fetch(`${origin}/api/search?q=golden`)).json();
  expect((await fetch(hits[0].url)).status).toBe(200);
  demo.signal('SIGINT');
  expect(await demo.done).toMatchObject({ code: 130, stderr: expect.stringContaining(`${origin}/`) });
});
