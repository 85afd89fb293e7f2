import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freePort } from '../../scripts/postgres.mjs';
import { crawl } from '../../src/index.ts';
import { copyStore } from '../../src/service/store/copy.ts';
import { query, slowSite } from '../support/cluster.ts';
import { command, crawled, recordsIn, scratch } from '../support/product.ts';
import { page, searcher } from '../support/search.ts';
import { linksTo, serveSite } from '../support/site.ts';

const folder = () => join(scratch().path, 'store');
const copy = async (from, to) =>
  expect(await command(['copy', '--store', from, '--to', to])).toMatchObject({ code: 0 });

test('a crawl goes from a folder to PostgreSQL and back, and is resumed in each', async () => {
  const site = await slowSite(60, { ms: 0 });
  const [first, second, third] = [folder(), scratch().store, folder()];
  await crawl(site.origin, { store: first, maxPages: 20, field: 'text=css:p' }).done;
  await copy(first, second);
  expect(await recordsIn(second)).toEqual(await recordsIn(first));

  await crawl([], { store: second, maxPages: 40 }).done;
  await copy(second, third);
  expect(await recordsIn(third)).toEqual(await recordsIn(second));

  const { records } = await crawled([], { store: third, maxPages: 'none' });
  expect(records.map(({ fields }) => fields.text)).toEqual(Array(60).fill(expect.stringContaining('This is')));
  expect(site.pages()).toHaveLength(60);
  const again = await command(['copy', '--store', first, '--to', second]);
  expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining('copy into a new or empty store') });
});

test('both stores give a search the same hits, scores and snippets', async () => {
  const site = await serveSite({
    '/': page('Spiders 蜘蛛', `A golden orb weaver spins its web. ${linksTo('/silk', '/zh', '/code')}`),
    '/silk': page('Golden silk', `The web of the orb weaver is golden, and the silk is strong. ${linksTo('/zh')}`),
    '/zh': page('网络蜘蛛', '网络蜘蛛沿着链接抓取网页，搜索引擎再建立索引。'),
    '/code': page('C++ and node.js', 'A weaver of threads, for the web, in C++ 20.'),
  });
  const { store } = await crawled(site.origin, { store: folder() });
  const database = scratch().store;
  await copy(store, database);
  const [ours, theirs] = [await searcher(store), await searcher(database)];
  const queries = [
    'golden web',
    '"orb weaver"',
    'weaver NEAR/3 web',
    'title:golden',
    'spi*',
    '蜘蛛',
    '"抓取网页"',
    'C++',
    'web -silk',
  ];
  for (const text of queries) {
    const found = await ours.search(text, { explain: true });
    expect(found.total, text).toBeGreaterThan(0);
    expect(await theirs.search(text, { explain: true }), text).toEqual(found);
  }
});

test("the URL's password is never printed", async () => {
  const site = await slowSite(3);
  const { store } = scratch();
  const { password } = new URL(store);
  const inQuery = `${store.replace(`:${password}`, '')}?password=${password}`;
  const calls = [
    [2, 'status', '--store', store],
    [0, 'crawl', site.origin, '--detach', '--store', store],
    [0, 'crawl', '--store', inQuery, '--json'],
    [2, 'crawl', 'http://127.0.0.1:1/', '--store', store],
    [0, 'status', '--store', store],
    [1, 'status', 'http://127.0.0.1:1/', '--store', store],
    [0, 'search', 'nothing', '--store', store],
    [0, 'reprocess', '--store', store],
    [0, 'changes', '--format', 'atom', '--store', store],
    [2, 'demo', '--store', store],
    [1, 'status', '--store', `${store}_missing`],
    [1, 'status', '--store', store.replace(password, `${password}x`)],
    [2, 'status', '--store', store.replace(password, `${password}/#`)],
    [1, 'worker', '--store', store.replace(/:\d+\//, `:${await freePort()}/`)],
    [2, 'status', '--store', store.replace('postgres', 'mysql')],
    [2, `--store=${store}`, 'status'],
    [2, 'crawl', site.origin, '--store', `jdbc:${inQuery}`],
    [2, 'crawl', site.origin, '--store', `host=127.0.0.1 password=${password}`],
  ];
  for (const [code, ...args] of calls) {
    const result = await command(args);
    expect(result.code, `${args}: ${result.stderr}`).toBe(code);
    expect(result.stdout + result.stderr).not.toContain(password);
    // The demo first says what it is about to do.
    if (code !== 0) expect(result.stderr.trim().split('\n'), `${args}`).toHaveLength(args[0] === 'demo' ? 2 : 1);
  }
});

test('a newer schema is refused', async () => {
  const { store } = await crawled((await slowSite(1)).origin);
  await query(store, 'UPDATE format SET version = version + 1');
  await expect(crawl([], { store }).done).rejects.toThrow('upgrade nephila');
});

test('a copy that is stopped says so, and leaves its target empty', async () => {
  const [{ store }, target] = [await crawled((await slowSite(3)).origin, { store: folder() }), scratch().store];
  await expect(copyStore(store, target, { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: 'AbortError' });
  expect(await recordsIn(target)).toEqual([]);
});

test('a role that only owns its database can crawl, and another is told that it may not', async () => {
  const [site, { store }] = [await slowSite(3), scratch()];
  const name = new URL(store).pathname.slice(1);
  const as = (role) => Object.assign(new URL(store), { username: `${role}_${name}`, password: 'word' }).href;
  await query(
    store,
    `CREATE ROLE owner_${name} LOGIN PASSWORD 'word'; CREATE ROLE other_${name} LOGIN PASSWORD 'word';
     ALTER DATABASE ${name} OWNER TO owner_${name}`,
  );
  await expect(crawl(site.origin, { store: as('other') }).done).rejects.toThrow('the role that owns the database');
  expect((await crawled(site.origin, { store: as('owner') })).stored).toHaveLength(3);
  await expect(recordsIn(as('other'))).rejects.toThrow('this role may not use');
});
