import { expect, onTestFinished, test } from 'vitest';
import { ANYWHERE } from '../../src/core/cluster.ts';
import { join } from '../../src/features/cluster/sql/member.ts';
import { crawl, openStore } from '../../src/index.ts';
import { connectStore } from '../../src/store/open.ts';
import {
  detached,
  endsOf,
  expectEachStoredOnce,
  leftForTwo,
  query,
  slowSite,
  startWorker,
  withTwoWorkers,
  workersOf,
} from '../support/cluster.ts';
import { command, latch, recordsIn, scratch, until } from '../support/product.ts';
import { html, linksTo, ownPage, redirectTo, serveSite, textReply } from '../support/site.ts';

const gaps = (requests) => requests.slice(1).map(({ at }, before) => at - requests[before].at);
const numbered = (count) => Array.from({ length: count }, (_, n) => `/${n + 1}`);
const storedIn = async (store) => (await recordsIn(store, { all: false })).length;

test('workers share one site within --per-host, and ask for each page once', async () => {
  const site = await slowSite(300, { ms: 40, wrap: leftForTwo });
  const { store, ended } = await withTwoWorkers(site.origin, { perHost: 3 });
  expect(await ended()).toMatchObject([{ ending: 'finished' }, { ending: 'finished' }]);
  expect(await expectEachStoredOnce(store, 300)).toEqual({ rewritten: 0 });
  expect(site.pages()).toHaveLength(300);
  expect(workersOf(site.pages())).toEqual(['a', 'b']);
  expect(site.gauge.most).toBe(3);
  expect((await crawl([], { store }).done).alreadyFinished).toBe(true);
});

test('robots.txt is read once, and its rules and delay bind every worker', async () => {
  const robots = textReply('User-agent: *\nDisallow: /7\nCrawl-delay: 0.15');
  const site = await serveSite({
    '/robots.txt': robots,
    '/': html(linksTo(...numbered(40))),
    '*': leftForTwo(ownPage),
  });
  // With one request at a time the delay runs from an answer, so a process that is held up can only widen a gap.
  const { store, ended } = await withTwoWorkers(site.origin, { sitemaps: false, perHost: 1 });
  await ended();
  const pages = site.requests.filter(({ url }) => /^\/\d*$/.test(url));
  expect([site.timesAsked('/robots.txt'), site.timesAsked('/7'), await storedIn(store)]).toEqual([1, 0, 40]);
  expect(workersOf(pages)).toEqual(['a', 'b']);
  expect(Math.min(...gaps(pages))).toBeGreaterThanOrEqual(149);
});

test('a worker that only has robots.txt from another keeps its delay at a named host', async () => {
  const site = await serveSite({
    '/robots.txt': textReply('User-agent: *\nCrawl-delay: 0.15'),
    '/': html(linksTo(...numbered(30))),
    '*': ownPage,
  });
  const store = await detached(site.origin.replace('127.0.0.1', 'localhost'), { sitemaps: false, perHost: 1 });
  const first = startWorker(store, 'a');
  await until(() => site.requests.length > 3);
  const second = startWorker(store, 'b');
  await until(() => workersOf(site.requests).includes('b') || site.requests.length > 12);
  first.signal('SIGINT');
  await first.done;
  await endsOf([second]);
  const pages = site.requests.filter(({ headers }) => headers['x-worker'] === 'b');
  expect([site.timesAsked('/robots.txt'), await storedIn(store)]).toEqual([1, 31]);
  expect(pages.length).toBeGreaterThan(5);
  expect(Math.min(...gaps(pages))).toBeGreaterThanOrEqual(149);
});

test("one worker's Retry-After holds the other back", async () => {
  const busy = (request, _, times) =>
    times === 1 ? { status: 429, headers: { 'retry-after': '2' } } : ownPage(request);
  const site = await slowSite(100, { routes: { '/60': busy }, wrap: leftForTwo });
  await (await withTwoWorkers(site.origin, { perHost: 1 })).ended();
  expect(workersOf(site.pages())).toEqual(['a', 'b']);
  expect(gaps(site.requests)[site.paths().indexOf('/60')]).toBeGreaterThanOrEqual(1990);
});

test.each([
  [{ maxPages: 77 }, 'max-pages', ({ stored }) => stored],
  [{ maxPagesPerHost: 77 }, 'finished', ({ stored }) => stored],
  [{ maxRequests: 77 }, 'max-requests', ({ requests }) => requests],
])('%o is exact across workers', async (limit, ending, figure) => {
  const site = await slowSite(400);
  const { store, ended } = await withTwoWorkers(site.origin, { ...limit, sitemaps: false });
  expect((await ended()).map((summary) => summary.ending)).toContain(ending);
  expect(figure({ stored: await storedIn(store), requests: site.requests.length })).toBe(77);
});

test('a tied worker takes its own hosts, and the others leave them to it', async () => {
  const [near, far] = [await slowSite(30, { host: '127.0.1.5' }), await slowSite(30, { host: '127.0.2.5' })];
  const fetcher = latch();
  const hub = await serveSite({ '/': () => fetcher.opened.then(() => html(linksTo(near.origin, far.origin))) });
  const options = { scope: 'any', allowPrivate: true, keepDuplicates: true, authHost: ['127.0.1.5', '127.0.2.5'] };
  const { store, workers, ended } = await withTwoWorkers(hub.origin, options, [
    { args: ['--networks', '127.0.1.0/24'] },
  ]);
  await until(() => workers.every(({ output }) => output.stderr.includes('Joined')));

  const status = await command(['status', '--store', store]);
  expect(status.stdout).toMatch(/being crawled by 2 workers.*Workers.*for 127\.0\.1\.0\/24/s);
  // A worker learns of the others with its next report.
  const reported = 'SELECT FROM workers WHERE seen_at > (SELECT max(started_at) + 2500 FROM workers)';
  await until(async () => (await query(store, reported)).length === 2);
  fetcher.open();
  await ended();
  expect([workersOf(near.pages()), workersOf(far.pages()), await storedIn(store)]).toEqual([['a'], ['b'], 61]);
});

async function cookieSite() {
  const start = { headers: { 'set-cookie': 'visitor=tell-no-one' }, body: html(linksTo(...numbered(120))) };
  const site = await slowSite(121, { ms: 40, routes: { '/': start }, wrap: leftForTwo });
  const cookiesSent = () =>
    new Set(
      site
        .pages()
        .slice(1)
        .map(({ headers }) => headers.cookie),
    );
  return { ...site, cookiesSent };
}

test('with a key, workers share cookies, and the store holds them sealed', async () => {
  const site = await cookieSite();
  const keyed = { env: { NEPHILA_COOKIE_KEY: 'open sesame' } };
  const { store, ended } = await withTwoWorkers(site.origin, { perHost: 2 }, [keyed, keyed]);
  await ended();
  expect(workersOf(site.pages())).toEqual(['a', 'b']);
  expect([...site.cookiesSent()]).toEqual(['visitor=tell-no-one']);
  const jar = await query(store, `SELECT id || encode(sealed, 'escape') AS kept FROM jar`);
  expect(jar).toEqual([{ kept: expect.not.stringMatching(/tell-no-one|visitor/) }]);

  const stranger = await startWorker(store, 'c', { env: { NEPHILA_COOKIE_KEY: 'another' } }).done;
  expect(stranger).toMatchObject({ code: 2, stderr: expect.stringContaining('NEPHILA_COOKIE_KEY is not the key') });
});

test('without a key, each worker keeps its own cookies', async () => {
  const site = await cookieSite();
  const { store, ended } = await withTwoWorkers(site.origin, { perHost: 2 });
  await ended();
  expect(site.cookiesSent()).toEqual(new Set(['visitor=tell-no-one', undefined]));
  expect(await query(store, 'SELECT FROM jar')).toEqual([]);
});

test("a worker of another user takes no file, lifted guard or seed on the store's word", async () => {
  const [own, theirs] = [await slowSite(3), await slowSite(3, { host: '127.0.0.2' })];
  const plugin = scratch().write('plugin.mjs', "export default { name: 'p' }");
  const store = await detached([own.origin, theirs.origin], { plugin, insecure: true, webhook: own.origin });
  const env = { XDG_STATE_HOME: scratch().path };
  const work = (...args) => startWorker(store, 'a', { args, env }).done;
  expect((await work()).stderr).toContain('go on with --plugin none --no-insecure\n');
  expect((await work('--plugin', plugin, '--insecure')).stderr).toContain('sent --header with --auth-host');
  expect([...own.requests, ...theirs.requests]).toEqual([]);
  expect(await work('--plugin', plugin, '--insecure', '--auth-host', '127.0.0.1')).toMatchObject({ code: 0 });
  expect([workersOf(own.pages()), workersOf(theirs.pages())]).toEqual([['a'], [undefined]]);
});

test('a worker needs the secrets that the store does not keep', async () => {
  const site = await slowSite(3);
  const store = await detached(site.origin, { header: 'Authorization: Bearer tell-no-one' });
  expect(JSON.stringify(await query(store, 'SELECT * FROM state'))).not.toContain('tell-no-one');
  const without = await command(['worker', '--store', store]);
  expect(without).toMatchObject({ code: 2, stderr: expect.stringContaining('NEPHILA_HEADER') });
  expect(site.requests).toEqual([]);

  await endsOf([startWorker(store, 'a', { env: { NEPHILA_HEADER: 'Authorization: Bearer tell-no-one' } })]);
  expect(site.pages().map(({ headers }) => headers.authorization)).toEqual(Array(3).fill('Bearer tell-no-one'));
});

test('a worker that is stopped leaves nothing held, and `crawl` finishes the rest', async () => {
  const site = await slowSite(200);
  const store = await detached(site.origin);
  const worker = startWorker(store, 'a');
  await site.reached(50);
  worker.signal('SIGINT');
  expect((await worker.done).code).toBe(130);
  const held = 'SELECT FROM workers UNION ALL SELECT FROM queued';
  expect(await query(store, held)).toEqual([]);
  expect(await crawl([], { store }).done).toMatchObject({ ending: 'finished', stored: 200 });
});

test('a worker that stays takes up new options and added URLs, and keeps the index in step', async () => {
  const [site, other] = [await slowSite(15), await serveSite({ '/': html('<p>An afterthought</p>') })];
  const store = await detached(site.origin, { depth: 1, deferIndex: false });
  startWorker(store, 'a', { args: ['--stay'] });
  const opened = await openStore(store);
  const finishedWith = (pages) =>
    until(async () => {
      const { finishedAt, outcomes, workers } = await opened.status();
      return finishedAt && workers.length === 0 && outcomes.stored === pages;
    });
  await finishedWith(3);
  await detached([], { store, depth: 5, deferIndex: false });
  await finishedWith(15);
  await opened.add(other.origin);
  await finishedWith(16);
  await until(async () => (await query(store, 'SELECT FROM nephila_index.details')).length === 16);
  expect((await opened.search('afterthought')).total).toBe(1);
  await opened.close();
});

test('workers share a refresh of a full store, and visit each page once', async () => {
  const site = await slowSite(200, { ms: 40, wrap: leftForTwo });
  const store = await detached(site.origin, { maxPages: 150, perHost: 3, sitemaps: false });
  await crawl([], { store, perHost: 16 }).done;
  site.requests.length = 0;
  await detached([], { store, refresh: true, perHost: 2 });
  const ends = await endsOf(['a', 'b'].map((name) => startWorker(store, name)));
  expect(ends.map(({ refresh }) => refresh)).toMatchObject(Array(2).fill({ unchanged: 150, waiting: 0 }));
  expect([site.pages().length, workersOf(site.pages()), await storedIn(store)]).toEqual([150, ['a', 'b'], 150]);
});

test('a command that needs the store to itself is refused while workers run', async () => {
  const fetcher = latch();
  const site = await serveSite({ '/': (request) => fetcher.opened.then(() => ownPage(request)) });
  const store = await detached(site.origin);
  const worker = startWorker(store, 'a');
  await until(() => site.timesAsked('/') > 0);
  const refused = await command(['copy', '--store', store, '--to', `${scratch().path}/copy`]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(`process ${worker.pid}`) });
  fetcher.open();
  await endsOf([worker]);
});

test("a redirect's target is not fetched again from the same batch", async () => {
  const site = await serveSite({ '/': html(linksTo('/old', '/new')), '/old': redirectTo('/new'), '/new': ownPage });
  await crawl(site.origin, { store: scratch().store, concurrency: 1, deferIndex: true }).done;
  expect(site.timesAsked('/new')).toBe(1);
});

test('a page that two workers reach by redirects at once is visited once', async () => {
  const [late, store] = [latch(), scratch().store];
  const site = await serveSite({
    '/': html(linksTo('/first')),
    '/first': redirectTo('/target'),
    '/second': redirectTo('/target'),
    '/target': (request) => late.opened.then(() => ownPage(request)),
  });
  const runs = [crawl(site.origin, { store, concurrency: 1, deferIndex: true })];
  await until(() => site.timesAsked('/target') === 1);
  runs.push(crawl(`${site.origin}/second`, { store, add: true }));
  // The first worker may take the new address in hand, and gives it back in time.
  await until(async () => (await recordsIn(store)).some(({ outcome }) => outcome === 'redirect'));
  late.open();
  await Promise.all(runs.map(({ done }) => done));
  expect(site.timesAsked('/target')).toBe(1);
  const outcomes = (await recordsIn(store)).map(({ url, outcome }) => [new URL(url).pathname, outcome]);
  expect(Object.fromEntries(outcomes)).toEqual({
    '/': 'stored',
    '/first': 'redirect',
    '/second': 'redirect',
    '/target': 'stored',
  });
});

test('a worker waits while a command has the store to itself', async () => {
  const store = await detached((await slowSite(3)).origin);
  const holder = await connectStore(store);
  await holder.hold();
  const worker = startWorker(store, 'a');
  await until(() => worker.output.stderr !== '');
  await holder.close();
  expect(await endsOf([worker])).toMatchObject([{ ending: 'finished', stored: 3 }]);
});

/** Two workers' places in one store, without their loops. */
async function twoMembers(location) {
  const store = await connectStore(location, { create: true });
  const members = [await join(store.cluster, ANYWHERE), await join(store.cluster, ANYWHERE)];
  onTestFinished(() => Promise.all(members.map(({ leave }) => leave())).then(store.close));
  return members.map(({ slots: turns }) => turns);
}

test('a worker that always has another request ready does not keep a host to itself', async () => {
  const location = scratch().store;
  const [a, b] = await twoMembers(location);
  const terms = { slots: 1, gapMs: 0 };
  const isGranted = async (turns, ticket) => (await turns.take('host', ticket, terms, Infinity)) === 0;
  await a.take('host', 0, { ...terms, gapMs: 60_000 }, Infinity);
  await a.end('host', 0, { restMs: 0, backoffMs: 0 });
  expect([await isGranted(a, 1), await isGranted(b, 0), await isGranted(a, 1)]).toEqual([false, false, false]);
  await query(location, 'UPDATE hosts SET next_at = 0');
  expect([await isGranted(a, 1), await isGranted(b, 0)]).toEqual([false, true]);
});

test("one worker's good answers ease the pause that another's refusals set", async () => {
  const location = scratch().store;
  const [a, b] = await twoMembers(location);
  await a.take('host', 0, { slots: 1, gapMs: 0 }, Infinity);
  await a.end('host', 0, { restMs: 0, backoffMs: 1000 });
  await b.end('host', 0, { restMs: 0, backoffMs: 250 });
  await b.end('host', 1, { restMs: 0, backoffMs: 0 });
  expect(await query(location, 'SELECT strain::int FROM hosts')).toEqual([{ strain: 850 }]);
});

test('a page that is to be tried again waits in a delayed job, and takes no room meanwhile', async () => {
  const busy = await serveSite({ '/': { status: 503, headers: { 'retry-after': '100' } } }, '127.0.0.2');
  const go = latch();
  const site = await slowSite(20, { wrap: (route) => (request) => go.opened.then(() => route(request)) });
  const { store } = scratch();
  const run = crawl([busy.origin, site.origin], {
    store,
    maxPages: 10,
    maxPause: '10m',
    sitemaps: false,
    deferIndex: true,
  });
  await until(() => busy.timesAsked('/') > 0);
  await until(
    async () =>
      (await query(store, `SELECT FROM nephila_queue.job WHERE state = 'delayed' AND delay_ms > 60000`)).length === 1,
  );
  go.open();
  expect(await run.done).toMatchObject({ ending: 'max-pages', stored: 10 });
  expect(busy.timesAsked('/')).toBe(1);
});

test('URLs whose job the queue has lost go back to the frontier', async () => {
  const site = await slowSite(3);
  const store = await detached(site.origin);
  const territory = JSON.stringify(ANYWHERE);
  await query(
    store,
    `INSERT INTO queued SELECT key_digest(key), id, true, host, 'lost', '${territory}', 0 FROM addresses`,
  );
  expect(await crawl([], { store }).done).toMatchObject({ ending: 'finished', stored: 3 });
});

test('of two duplicates that two workers commit at once, one is stored', async () => {
  const essay = html(`<p>${'The wheel turns while the clay stays still. '.repeat(9)}</p>`);
  const [site, { store }, both] = [await serveSite({ '*': () => both.opened.then(() => essay) }), scratch(), latch()];
  const options = { store, concurrency: 1, sitemaps: false, deferIndex: true };
  const runs = [crawl(`${site.origin}/a`, options)];
  await until(() => site.timesAsked('/a') > 0);
  runs.push(crawl(`${site.origin}/b`, { ...options, add: true }));
  await until(() => site.timesAsked('/b') > 0);
  // Both commits have to wait, after each has looked for duplicates.
  const [opened, waiting] = [
    await connectStore(store),
    `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`,
  ];
  onTestFinished(opened.close);
  await opened.db.transaction(async () => {
    both.open();
    await until(async () => (await query(store, waiting)).length === 2);
  });
  await Promise.all(runs.map(({ done }) => done));
  expect((await recordsIn(store)).map(({ outcome }) => outcome).sort()).toEqual(['duplicate', 'stored']);
});
