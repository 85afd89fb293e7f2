import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { expect } from 'vitest';
import { crawl } from '../../src/index.ts';
import { latch, recordsIn, scratch, startCommand, until } from './product.ts';
import { serveSite, treeOf } from './site.ts';

export async function query(store, text) {
  const client = new pg.Client({ connectionString: store, options: '-c search_path=nephila' });
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** Makes a route slow for a worker that has it to itself, so that there is work left for one that comes late. */
export function leftForTwo(route) {
  const [workers, both] = [new Set(), latch()];
  let asked = 0;
  return async (request, ...rest) => {
    const worker = request.headers['x-worker'];
    if (worker && workers.add(worker).size > 1) both.open();
    // Slower still, and the pace would drop for the rest of the test.
    if (worker && ++asked > 12) await Promise.race([both.opened, sleep(400)]);
    return route(request, ...rest);
  };
}

/** A tree of pages that take `ms` each, behind `wrap`. `gauge.most` is the most requests that were open at once. */
export async function slowSite(size, { ms = 20, host = '127.0.0.1', routes = {}, wrap = (route) => route } = {}) {
  const tree = treeOf(size);
  const gauge = { open: 0, most: 0 };
  const answer = async ({ url }) => {
    gauge.most = Math.max(gauge.most, ++gauge.open);
    await sleep(ms);
    gauge.open--;
    return tree[url];
  };
  const site = await serveSite({ '*': wrap(answer), ...routes }, host);
  const pages = () => site.requests.filter(({ url }) => url in tree);
  return { ...site, gauge, pages, reached: (count) => until(() => pages().length >= count) };
}

/** Sets a crawl up for workers, and gives its store. */
export async function detached(addresses, options = {}) {
  const store = options.store ?? scratch().store;
  await crawl(addresses, { deferIndex: true, ...options, store, detach: true }).done;
  return store;
}

/** Its requests carry its name. */
export const startWorker = (store, name, { args = [], env = {} } = {}) =>
  startCommand(['worker', '--store', store, '--json', ...args], {
    env: { NEPHILA_HEADER: `X-Worker: ${name}`, ...env },
  });

export const workersOf = (requests) => [...new Set(requests.map(({ headers }) => headers['x-worker']))].sort();

/** Two workers that are waiting when the crawl is set up. If both must get pages, the site needs `leftForTwo`. */
export async function withTwoWorkers(addresses, options = {}, [first, second] = []) {
  const { store } = scratch();
  const workers = [startWorker(store, 'a', first), startWorker(store, 'b', second)];
  await until(() => workers.every(({ output }) => output.stderr.includes('Waiting')));
  await detached(addresses, { ...options, store });
  return { store, workers, ended: () => endsOf(workers) };
}

export async function endsOf(workers) {
  const results = await Promise.all(workers.map(({ done }) => done));
  for (const { code, stderr } of results) expect(code, stderr).toBe(0);
  return results.map(({ stdout }) => JSON.parse(stdout));
}

export async function expectEachStoredOnce(store, size) {
  const records = await recordsIn(store);
  expect(records.map(({ outcome }) => outcome)).toEqual(Array(size).fill('stored'));
  expect(new Set(records.map(({ url }) => url)).size).toBe(size);
  // A page that is stored a second time leaves a gap in the sequence, as a commit that is cut off also may.
  const [{ count, last }] = await query(store, 'SELECT count(*)::int, max(sequence)::int AS last FROM pages');
  expect(count).toBe(size);
  return { rewritten: last - size };
}
