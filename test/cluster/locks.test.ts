// The locks that outlast a transaction, when their connections are dropped or their rivals only seem to be gone.
import { expect, onTestFinished, test } from 'vitest';
import { ANYWHERE } from '../../src/core/cluster.ts';
import { join } from '../../src/features/cluster/sql/member.ts';
import { remove } from '../../src/service/crawls/remove.ts';
import { connectStore } from '../../src/store/open.ts';
import { detached, query, slowSite } from '../support/cluster.ts';
import { crawled, scratch, until } from '../support/product.ts';

async function opened(location) {
  const store = await connectStore(location, { create: true });
  onTestFinished(store.close);
  return store;
}

const LOCKS = `FROM pg_locks JOIN pg_database d ON d.oid = database WHERE locktype = 'advisory' AND datname = current_database()`;

async function dropLockHolders(location) {
  await query(location, `SELECT pg_terminate_backend(pid) ${LOCKS}`);
  await until(async () => (await query(location, `SELECT ${LOCKS}`)).length === 0);
}

test('an indexer whose connection is dropped gives way to the next, and can take over again', async () => {
  const { store } = scratch();
  const both = [await opened(store), await opened(store)];
  const [first, second] = both.map(({ cluster }) => cluster.claimIndexing);
  expect([await first(), await second(), await first()]).toEqual([true, false, true]);
  await dropLockHolders(store);
  expect([await second(), await first()]).toEqual([true, false]);
  await dropLockHolders(store);
  expect([await first(), await second()]).toEqual([true, false]);
});

test('a command that holds the store takes it again, or fails if another has come between', async () => {
  const { store } = scratch();
  const [first, second] = [await opened(store), await opened(store)];
  await first.hold();
  await dropLockHolders(store);
  await first.writeState({ ending: 'finished' });
  await expect(second.hold()).rejects.toMatchObject({ code: 'store-busy' });
  await dropLockHolders(store);
  await second.hold();
  await expect(first.writeState({})).rejects.toMatchObject({ code: 'store-busy' });
  expect(await second.readState()).toEqual({ ending: 'finished' });
});

test('a worker that wakes while a command holds the store has lost its URLs, and stops', async () => {
  const site = await slowSite(1);
  const store = await detached(site.origin);
  const member = await join((await opened(store)).cluster, ANYWHERE);
  try {
    await member.frontier.cut('job', new URL(site.origin).host, 1, [Infinity, Infinity], false);
    expect(await query(store, 'SELECT FROM queued')).toHaveLength(1);
    await query(store, 'UPDATE workers SET seen_at = 0');
    await (await opened(store)).hold();
    expect(await query(store, 'SELECT FROM queued')).toEqual([]);
    await expect(member.report({ stored: 0, rate: 0 })).rejects.toMatchObject({ code: 'store-busy' });
  } finally {
    await member.leave();
  }
});

test('a crawl that is erased leaves neither its hosts nor their robots.txt', async () => {
  const { store } = await crawled((await slowSite(2)).origin, { deferIndex: true });
  const left = () => query(store, 'SELECT host FROM hosts UNION ALL SELECT value FROM robots');
  expect(await left()).toHaveLength(2);
  await remove(store, { all: true });
  expect(await left()).toEqual([]);
});
