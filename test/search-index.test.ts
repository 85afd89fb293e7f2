import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { reprocess } from '../src/index.ts';
import { updateIndex } from '../src/search/indexing/update.ts';
import { connectStore } from '../src/store/open.ts';
import { command, crawled, latch, scratch, startCommand, until } from './support/product.ts';
import { page, searchable, searcher } from './support/search.ts';
import { freePort } from './support/servers.ts';
import { serveSite } from './support/site.ts';

const QUICK = { render: 'never', delay: 0 };

async function indexedCount(location) {
  const store = await connectStore(location);
  const { entries } = await (await store.index()).entriesSince(0);
  await store.close();
  return entries.length;
}

test('a crawl leaves its index built, unless that is deferred', async () => {
  const { origin } = await serveSite({ '/': page('Home', 'walnut') });
  expect(await indexedCount((await crawled(origin, QUICK)).store)).toBe(1);
  const { store } = await crawled(origin, { ...QUICK, deferIndex: true });
  expect(existsSync(join(store, 'index.sqlite'))).toBe(false);
  expect(await (await searcher(store)).paths('walnut')).toBe('/');
});

test('a running crawl is indexed, and a killed one loses and doubles nothing', async () => {
  const held = latch();
  const { origin } = await serveSite({
    '/': page('Home', 'walnut <a href="/late">on</a>'),
    '/late': () => held.opened.then(() => page('Late', 'A second walnut')),
  });
  const { store } = scratch();
  const run = startCommand(['crawl', origin, '--store', store, '--render', 'never']);
  await until(async () => existsSync(join(store, 'index.sqlite')) && (await indexedCount(store)) === 1);
  const { search } = await searcher(store);
  expect((await search('walnut')).total).toBe(1);
  run.signal('SIGKILL');
  await run.done;
  held.open();
  await crawled([], { store, deferIndex: true });
  expect((await search('walnut')).total).toBe(2);
});

/** A chain of twelve pages. `footerOf` gives each its last lines. */
async function chainOf(footerOf) {
  const routes = Array.from({ length: 12 }, (_, n) => {
    const own = `${`Subject${n} is what story${n} tells of, at length${n}. `.repeat(3)}<a href="/${(n + 1) % 12}">on</a>`;
    return [`/${n || ''}`, page(`Page ${n}`, [own, ...footerOf(n)].join('</p><p>'))];
  });
  return (await serveSite(Object.fromEntries(routes))).origin;
}

const FOOTER = 'This line about copyright and the publisher stands at the foot of every single page here.';

test('pages that were indexed before the boilerplate was known lose it', async () => {
  const origin = await chainOf(() => [FOOTER]);
  const { store } = await crawled(origin, { ...QUICK, maxPages: 3 });
  const { search } = await searcher(store);
  expect((await search('copyright')).total).toBe(3);
  await crawled([], { store, maxPages: 100 });
  expect([(await search('copyright')).total, (await search('story0 OR story11')).total]).toEqual([0, 2]);
});

/** Indexes a store, and lets `meanwhile` happen while the first batch is open. */
async function indexAround(location, meanwhile) {
  const store = await connectStore(location);
  onTestFinished(() => store.close());
  const index = await store.index();
  const [reads, writes] = [vi.spyOn(store.source, 'somePages'), vi.spyOn(index, 'writePages')];
  const awaitsMore = vi.fn(async () => false).mockImplementationOnce(() => meanwhile().then(() => true));
  const onOvertaken = vi.fn();
  await updateIndex(index, store.source, { isAtRest: async () => true, awaitsMore, onOvertaken });
  return {
    read: reads.mock.calls.map(([ids]) => ids.length),
    written: writes.mock.calls.map(([{ pages }]) => pages.length),
    isOvertaken: onOvertaken.mock.calls.length > 0,
  };
}

test('an open batch takes new pages, and only those that have a line of new boilerplate are read again', async () => {
  const notice = 'A notice about cookies, and the choices that a reader has, came to this site only later on.';
  const origin = await chainOf((n) => (n < 5 ? [FOOTER] : [notice, FOOTER]));
  const { store } = await crawled(origin, { ...QUICK, maxPages: 7, deferIndex: true });
  const { read, written } = await indexAround(store, () => crawled([], { store, maxPages: 100, deferIndex: true }));
  expect([read, written]).toEqual([
    [7, 5, 2],
    [12, 2],
  ]);
  const { search } = await searcher(store);
  expect([(await search('copyright OR cookies')).total, (await search('tells')).total]).toEqual([0, 12]);
});

test('a page that changes while its batch is open goes into the next', async () => {
  const { origin } = await serveSite({ '/': page('One', 'walnut <span class="ad">pecan</span>') });
  const { store } = await crawled(origin, { ...QUICK, deferIndex: true });
  const { written } = await indexAround(store, () => reprocess(store, { remove: ['.ad'], deferIndex: true }));
  const { paths } = await searcher(store);
  expect([written, await paths('walnut'), await paths('pecan')]).toEqual([[1, 1], '/', '']);
});

test('an open batch is dropped once a search has indexed its pages', async () => {
  const { store } = await crawled(await chainOf(() => []), { ...QUICK, deferIndex: true });
  const { search } = await searcher(store);
  expect((await indexAround(store, () => search('tells'))).isOvertaken).toBe(true);
  expect((await search('tells')).total).toBe(12);
});

test('the index follows pages that are read again, dropped or cleared', async () => {
  const { location, paths, complete } = await searchable({
    '/a': page('One', 'walnut <span class="ad">pecan</span>'),
    '/b': page('Two', 'A walnut and an almond'),
  });
  expect([await paths('pecan'), await complete('alm')]).toEqual(['/a', ['almond']]);
  const dropper = { name: 'dropper', page: ({ url }) => (String(url).endsWith('/b') ? false : undefined) };
  await reprocess(location, { remove: ['.ad'], plugins: [dropper] });
  expect([await paths('pecan'), await paths('walnut'), await complete('alm')]).toEqual(['', '/a', []]);
  const store = await connectStore(location);
  await store.clear();
  await store.close();
  expect(await paths('walnut')).toBe('');
});

test('two searchers may build one index at once', async () => {
  const routes = Array.from({ length: 60 }, (_, n) => [`/${n}`, page(`Page ${n}`, `walnut number${n}`)]);
  const first = await searchable(Object.fromEntries(routes));
  const second = await searcher(first.location);
  const [one, other] = await Promise.all([first.search('walnut'), second.search('walnut')]);
  expect([one.total, other]).toEqual([60, one]);
});

test('the commands search, explain and mark, and say what is wrong', async () => {
  const { location, origin } = await searchable({
    '/a': page('One', 'walnut \x1b[2J'),
    '/b': page('Two', 'A walnut tree grows'),
  });
  const run = (name, ...args) => command([name, '--store', location, ...args]);
  const { stdout } = await run('search', '--explain', 'walnut');
  expect(stdout).toMatch(/^1\. One\n.*\/a\n.*walnut.*\n +[\d.]+ = text /);
  expect(stdout).not.toContain('\x1b');
  expect((await run('mark', `${origin}/b`, '--useful', '--query', 'walnut')).code).toBe(0);
  expect(JSON.parse((await run('search', '--json', 'walnut')).stdout).hits[0].title).toBe('Two');
  expect(await run('mark', `${origin}/b`)).toMatchObject({ code: 2, stderr: expect.stringContaining('--not-useful') });
  expect(await run('search', 'x', '--words', 'none.txt')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no such file'),
  });

  for (const name of readdirSync(location)) if (name.startsWith('index')) rmSync(join(location, name));
  writeFileSync(join(location, 'index.sqlite'), 'rubbish'.repeat(100));
  expect(await run('search', 'walnut')).toMatchObject({ code: 1, stderr: expect.stringContaining('delete it') });
});

test('the server answers as the command does, and only to its own name', async () => {
  const { location, search } = await searchable({ '/a': page('One', 'walnut') });
  const probe = await serveSite({}, '127.0.0.1', await freePort());
  const { port } = new URL(probe.origin);
  const args = ['serve', '--store', location, '--port', port];
  expect(await command(args)).toMatchObject({ code: 1, stderr: expect.stringContaining('in use') });
  probe.close();
  startCommand(args);
  const ask = (path) => fetch(probe.origin + path);
  await until(() => ask('/').catch(() => false));
  expect(await (await ask('/api/search?q=walnut&offset=')).json()).toEqual(await search('walnut'));
  expect(await (await ask('/api/complete?q=wal')).json()).toEqual({ completions: ['walnut'] });
  expect((await ask('/api/search?q=walnut&limit=many')).status).toBe(400);
  const statusAs = (host) =>
    new Promise((resolve) =>
      get(`${probe.origin}/api/search`, { headers: { host } }, (reply) => resolve(reply.resume().statusCode)),
    );
  expect([await statusAs(`localhost:${port}`), await statusAs('localhost.example.org')]).toEqual([200, 403]);
});
