import { expect, onTestFinished, test } from 'vitest';
import { newDatabase, startPostgres } from '../../scripts/postgres.mjs';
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
import { recordsIn, scratch, startCommand, until } from '../support/product.ts';

const bothAtWork = (site) => until(() => workersOf(site.pages()).length === 2);

test("a killed worker's batches are taken over", async () => {
  const site = await slowSite(400, { ms: 60, wrap: leftForTwo });
  const { store, workers } = await withTwoWorkers(site.origin);
  await bothAtWork(site);
  workers[0].signal('SIGKILL');
  await endsOf([workers[1]]);
  await expectEachStoredOnce(store, 400);
  expect(site.gauge.most).toBeLessThanOrEqual(8);
});

test('a frozen worker is fenced off: what it fetched is not written when it wakes', async () => {
  let sleeper;
  const freeze = (_request, _response, times) => {
    if (times === 1) sleeper.signal('SIGSTOP');
    return `<title>${times === 1 ? 'stale' : 'fresh'}</title><p>The page in question</p>`;
  };
  const site = await slowSite(40, { routes: { '/30': freeze } });
  const store = await detached(site.origin);
  sleeper = startWorker(store, 'a');
  await until(() => site.timesAsked('/30') > 0);
  await endsOf([startWorker(store, 'b')]);
  const before = await recordsIn(store);

  sleeper.signal('SIGCONT');
  await endsOf([sleeper]);
  expect(await recordsIn(store)).toEqual(before);
  expect(before.find(({ url }) => url.endsWith('/30')).title).toBe('fresh');
  await expectEachStoredOnce(store, 40);
});

test('a page that kills every worker fails alone', async () => {
  const site = await slowSite(40);
  const killer = `export default { name: 'killer', page({ url }) { if (url.endsWith('/25')) process.kill(process.pid, 'SIGKILL'); } };`;
  const store = await detached(site.origin, { plugin: scratch().write('killer.mjs', killer) });
  let deaths = 0;
  while ((await startWorker(store, 'a').done).code !== 0) {
    expect(++deaths).toBeLessThan(8);
    // As if the lease had run out.
    await query(store, 'UPDATE workers SET seen_at = 0; UPDATE nephila_queue.job SET locked_until_ms = 0');
  }
  const unstored = (await recordsIn(store)).filter(({ outcome }) => outcome !== 'stored');
  expect(unstored).toMatchObject([{ url: `${site.origin}/25`, outcome: 'failed', reason: 'crashed' }]);
  expect(await recordsIn(store, { all: false })).toHaveLength(39);
});

test('workers ride out a restart of the database, and a crash of it', { timeout: 240_000 }, async () => {
  const server = await startPostgres();
  onTestFinished(server.remove);
  // Pages are rationed, so that the crawl cannot end before the second outage.
  let ration = 250;
  const rationed = (route) => async (request) => {
    await until(() => ration > 0 && ration--);
    return route(request);
  };
  const site = await slowSite(900, { ms: 40, wrap: (route) => leftForTwo(rationed(route)) });
  const store = await detached(site.origin, { store: newDatabase(server.address) });
  const workers = [startWorker(store, 'a'), startWorker(store, 'b')];
  await bothAtWork(site);
  for (const mode of ['fast', 'immediate']) {
    const notices = workers.map(({ output }) => output.stderr.length);
    ration = 250;
    await site.reached(site.pages().length + 100);
    await server.stop(mode);
    await until(() => workers.every(({ output }, at) => output.stderr.includes('out of reach', notices[at])));
    await server.start();
    // A worker that slept through the database's return would see one outage, not two.
    await until(() => workers.every(({ output }, at) => output.stderr.includes('is back', notices[at])));
  }
  ration = Infinity;
  await endsOf(workers);
  await expectEachStoredOnce(store, 900);
  expect(workers.map(({ output }) => output.stderr + output.stdout).join()).not.toContain(server.password);
});

test('while the database is down, Ctrl-C ends a crawl and a worker, and the server answers 503', async () => {
  const server = await startPostgres();
  onTestFinished(server.remove);
  const [site, store] = [await slowSite(2000, { ms: 200 }), newDatabase(server.address)];
  const crawlers = [startCommand(['crawl', site.origin, '--store', store]), startWorker(store, 'a')];
  const api = startCommand(['serve', '--store', store, '--port', '0', '--json']);
  await until(() => api.output.stdout.includes('\n') && crawlers[1].output.stderr.includes('Joined'));
  const statusOf = async (path) => (await fetch(JSON.parse(api.output.stdout).url + path)).status;
  await until(async () => (await query(store, 'SELECT FROM nephila_index.details')).length > 0);

  await server.stop();
  expect(await Promise.all(['/healthz', '/api/search?q=this', '/api/pages'].map(statusOf))).toEqual([503, 503, 503]);
  for (const { signal } of crawlers) signal('SIGINT');
  for (const { done } of crawlers) expect(await done).toMatchObject({ code: 130 });

  await server.start();
  expect(await Promise.all(['/healthz', '/api/search?q=this'].map(statusOf))).toEqual([200, 200]);
});
