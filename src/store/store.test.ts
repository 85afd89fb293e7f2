import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isOnPostgres, scratch } from '../../test/support/product.ts';
import { parseSeed } from '../core/seed.ts';
import { connectStore } from './open.ts';
import { pack, packText } from './packing.ts';
import { FORMAT_VERSION } from './sql/tables.ts';
import { Database } from './sqlite/database.ts';

const start = parseSeed('http://a.org/');

async function seeded() {
  const location = scratch().store;
  const store = await connectStore(location, { create: true });
  onTestFinished(() => store.close());
  await store.frontier.addSeeds([start]);
  return { store, location, task: (await store.frontier.next(start.host, [], Date.now(), 1))[0] };
}

function visitOf(task, found) {
  const response = { status: 200, headers: {}, contentType: 'text/html', fetchedAt: 1, elapsedMs: 1 };
  const packed = {
    text: packText({ text: 't', markdown: 'm', fullText: 'f' }),
    body: pack('served'),
    rendered: pack('built'),
  };
  const content = { title: "a\0b'); --", encoding: 'utf-8', renderer: 'light', warnings: [], links: [], packed };
  return { task, redirects: [], end: { ...task, outcome: 'stored', response, content }, found };
}

test('a page comes back whole, with both of its copies', async () => {
  const { store, task } = await seeded();
  await store.commit([visitOf(task, [])]);
  expect(await store.repository.recordByKey(start.key)).toMatchObject({
    title: "a\ufffdb'); --",
    text: 't',
    markdown: 'm',
  });
  expect(await store.repository.rawContentOf((await store.repository.recordByKey(start.key)).id)).toEqual({
    body: Buffer.from('served'),
    rendered: 'built',
    fetchedAt: 1,
  });
});

test('a page whose links cannot be written is not stored either', async () => {
  const { store, task } = await seeded();
  const links = [{ ...parseSeed('http://a.org/good'), anchor: '' }, { key: 'broken' }];
  await expect(store.commit([visitOf(task, links)])).rejects.toMatchObject({ code: 'store-failed' });
  expect(await store.repository.counts()).toMatchObject({ stored: 0, pending: 1 });
});

test('another connection may write while a crawler holds the store', async () => {
  const { store, location } = await seeded();
  await store.hold();
  const guest = await connectStore(location);
  await expect(guest.hold()).rejects.toMatchObject({ code: 'store-busy' });
  await guest.frontier.addSeeds([parseSeed('http://b.org/')]);
  await guest.close();
  expect(await store.frontier.waitingHosts(10)).toEqual(['a.org', 'b.org']);
});

test('URLs, notes and queries of any length and spelling are kept', async () => {
  const { store, task } = await seeded();
  const long = randomBytes(3000).toString('hex');
  const link = { ...parseSeed(`http://a.org/${long}`), anchor: 'half \ud83d of a pair, \0 and "{a,b}"' };
  await store.commit([visitOf(task, [link])], [{ kind: 'family', key: long, value: { text: '\0\ud83d' } }]);
  const failed = { ...link, outcome: 'failed', reason: 'timeout', detail: link.anchor };
  await store.commit([
    { task: (await store.frontier.next(start.host, [], 0, 1))[0], redirects: [], end: failed, found: [] },
  ]);
  await store.source.mark({ id: task.id, query: long, useful: true });

  const kept = 'half \ufffd of a pair, \ufffd and "{a,b}"';
  expect(await store.repository.recordByKey(link.key)).toMatchObject({ outcome: 'failed', anchor: kept, detail: kept });
  expect(await store.repository.recall('family', long)).toEqual({ text: '\0\ud83d' });
  expect(await store.source.marks(long)).toEqual([{ id: task.id, query: long, useful: true }]);
});

test('the journal names each page once, by its latest change', async () => {
  const { store, task } = await seeded();
  const link = { ...parseSeed('http://a.org/b'), anchor: '' };
  await store.commit([visitOf(task, [link])]);
  const [second] = await store.frontier.next(start.host, [], 0, 1);
  await store.commit([visitOf(second, [])]);
  const changed = async () => (await store.source.changesAfter(0, 10)).map(({ id }) => id);
  expect(await changed()).toEqual([task.id, second.id]);
  await store.frontier.requeue([task.id]);
  expect(await changed()).toEqual([second.id, task.id]);
  expect(await store.repository.counts()).toMatchObject({ stored: 1, pending: 1 });
});

test.skipIf(isOnPostgres).each([
  [`PRAGMA user_version = ${FORMAT_VERSION + 1}`, 'upgrade nephila'],
  ['PRAGMA application_id = 7', 'belongs to another program'],
])('a database with %s is refused', async (change, message) => {
  const { store } = await seeded();
  const db = new Database(join(store.location, 'crawl.sqlite'), 0);
  db.script(change);
  db.close();
  await expect(connectStore(store.location)).rejects.toThrow(message);
});

test.each([
  ['a higher score', { score: 5 }],
  ['a link that clears its doubt', { isDoubtful: false }],
])('%s for a pending address wakes its host', async (_, news) => {
  const { store, task } = await seeded();
  const link = { ...parseSeed('http://b.org/'), anchor: '', isDoubtful: true };
  const woken = async (found) => [...(await store.commit([visitOf(task, [found])])).wokenHosts];
  expect(await woken(link)).toEqual(['b.org']);
  expect(await woken(link)).toEqual([]);
  expect(await woken({ ...link, ...news })).toEqual(['b.org']);
});
