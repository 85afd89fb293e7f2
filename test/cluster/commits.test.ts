// Commits that overlap, each held at a chosen point.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { canonicalize } from '../../src/core/url.ts';
import { connectStore } from '../../src/store/open.ts';
import { commitVisits } from '../../src/store/sql/commit.ts';
import { query } from '../support/cluster.ts';
import { latch, scratch } from '../support/product.ts';

const at = (path) => canonicalize(new URL(path, 'http://site.test'));

function visitOf(path, ...links) {
  const response = { status: 200, contentType: 'text/html', fetchedAt: 1, elapsedMs: 1, headers: {} };
  const content = { renderer: 'none', warnings: [], title: path, links: [] };
  const end = { ...at(path), outcome: 'stored', response, content };
  return { task: { ...at(path), depth: 0 }, redirects: [], end, found: links.map((to) => ({ ...at(to), anchor: '' })) };
}

async function seeded() {
  const location = scratch().store;
  const store = await connectStore(location, { create: true });
  onTestFinished(store.close);
  await store.frontier.addSeeds(['/a', '/b'].map((path) => ({ ...at(path), schemeGuessed: false })));
  const commit = (visit, steps = []) => store.db.concurrently((sql) => commitVisits(sql, [visit], steps));

  /** Begins a commit that stops at `point`, and gives what lets it end. */
  async function held(visit, point) {
    const [reached, released] = [latch(), latch()];
    const pause = async (sql) => ({
      async [point]() {
        await sql.get('SELECT 1');
        reached.open();
        await released.opened;
      },
    });
    const done = commit(visit, [pause]);
    await reached.opened;
    return () => {
      released.open();
      return done;
    };
  }
  return { location, store, commit, held };
}

test('a commit waits for no other on its host, and the counts add up', async () => {
  const { store, commit, held } = await seeded();
  const finish = await held(visitOf('/a', '/c'), 'afterPages');
  await commit(visitOf('/b', '/d', '/e'));
  expect(await store.repository.counts()).toMatchObject({ stored: 1, pending: 3 });
  await finish();
  expect(await store.repository.counts()).toMatchObject({ stored: 2, pending: 3 });
  expect(await store.frontier.storedOn('site.test')).toBe(2);
  await store.clear();
  expect(await store.frontier.storedOn('site.test')).toBe(0);
});

test('a URL that two commits find at once is entered once, with both links', async () => {
  const { location, commit, held } = await seeded();
  const finish = await held(visitOf('/a', '/c'), 'beforeUrls');
  await commit(visitOf('/b', '/c'));
  await finish();
  const linked = await query(location, `SELECT count(*)::int FROM links JOIN addresses ON id = target_id GROUP BY id`);
  expect(linked).toEqual([{ count: 2 }]);
});

test('the links of a page that moves up while it is committed move up too', async () => {
  const { location, commit, held } = await seeded();
  await commit(visitOf('/a', '/c'));
  await commit(visitOf('/c', '/deep'));
  const finish = await held(visitOf('/deep', '/deeper'), 'beforeUrls');
  await commit(visitOf('/b', '/deep'));
  await finish();
  expect(await query(location, `SELECT depth::int FROM addresses WHERE url LIKE '%/deeper'`)).toEqual([{ depth: 2 }]);
});

test('readers that keep a cursor miss nothing when commits land out of order', async () => {
  const { store, commit, held } = await seeded();
  const finish = await held(visitOf('/a'), 'afterPages');
  await commit(visitOf('/b'));
  const read = Promise.all([store.source.changesAfter(0, 10), store.repository.storedAfter(0, 10)]);
  await sleep(200);
  await finish();
  const [changes, pages] = await read;
  expect([changes.map(({ id }) => id), pages.map(({ record }) => record.id)]).toEqual([
    [1, 2],
    [1, 2],
  ]);
});

test('a write that fails undoes its commit, and is the error that is told', async () => {
  const { store, commit } = await seeded();
  const broken = async (sql) => ({ afterPages: () => sql.run('SELECT 1 / 0') });
  await expect(commit(visitOf('/a'), [broken])).rejects.toThrow('division by zero');
  expect(await store.repository.counts()).toMatchObject({ stored: 0, pending: 2 });
});
