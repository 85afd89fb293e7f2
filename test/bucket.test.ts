import { randomBytes, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import AdmZip from 'adm-zip';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { ANYWHERE } from '../src/core/cluster.ts';
import { digestOf } from '../src/export/warc/record.ts';
import { join } from '../src/features/cluster/sql/member.ts';
import { crawl } from '../src/index.ts';
import { remove } from '../src/service/crawls/remove.ts';
import { copyStore } from '../src/service/store/copy.ts';
import { S3 } from '../src/store/bodies/s3.ts';
import { connectStore, withStore } from '../src/store/open.ts';
import { pack } from '../src/store/packing.ts';
import { writeValue } from '../src/store/sql/state.ts';
import { kilnSite } from './support/archived-site.ts';
import { startBucket, weed } from './support/bucket.ts';
import { exported } from './support/exports.ts';
import { command, crawled, everythingIn, isOnPostgres, scratch, startCommand, until } from './support/product.ts';
import { html, serveSite, treeOf } from './support/site.ts';
import { newUser } from './support/users.ts';

test.each(['https://host/bucket', 's3://', 's3://id:hush@bucket/a', 's3://bucket/../a'])('%s is no bucket', (bodies) =>
  expect(crawl('http://127.0.0.1:1', { bodies }).done).rejects.toThrow(/^(?!.*hush).*expected s3:\/\/BUCKET\/PREFIX/),
);

const filmOf = (size) => Buffer.concat([Buffer.from('\0\0\0\x18ftypisom\0\0\x02\0isomiso2'), randomBytes(size)]);

async function expectExportsOf(store, film) {
  const { out, files } = await exported(store, 'mirror', { format: 'files' });
  expect(film.equals(readFileSync(`${out}/${files().find((path) => path.endsWith('.mp4'))}`))).toBe(true);
  const zip = new AdmZip((await exported(store, 'a.wacz')).bytes());
  const { offset, length } = JSON.parse(zip.readAsText('indexes/index.cdx').replace(/^[^{]+/, ''));
  const member = zip.readFile('archive/data.warc.gz').subarray(Number(offset), Number(offset) + Number(length));
  const record = gunzipSync(member);
  const start = record.indexOf('\r\n\r\n') + 4;
  const block = record.subarray(start, -4);
  expect(record.toString('latin1', 0, start)).toMatch(
    new RegExp(`${digestOf(film)}.*${digestOf(block)}\r\nContent-Length: ${block.length}\r`, 's'),
  );
  expect(film.equals(block.subarray(-film.length))).toBe(true);
}

test('without a bucket, a large body is kept in pieces, which go with their page', async () => {
  const body = filmOf(9e6);
  const site = await serveSite({ '/film.mp4': { type: 'video/mp4', body } });
  const { store } = await crawled(`${site.origin}/film.mp4`, { types: 'video', deferIndex: true });
  const pieces = () => withStore(store, {}, ({ db }) => db.all('SELECT place FROM pieces'));
  expect(await pieces()).toHaveLength(5);
  await expectExportsOf(store, body);
  await remove(store, { match: '*/film.mp4' });
  expect(await pieces()).toEqual([]);
});

describe.skipIf(!weed)('bodies in a bucket', () => {
  let bucket;
  let prefix;
  const options = (more = {}) => ({ bodies: `s3://crawls/${prefix}`, deferIndex: true, thirdParty: false, ...more });
  const objects = () => bucket.keysUnder(`${prefix}/`);
  const mirrorOf = async (store) => {
    const { files, text } = await exported(store, 'mirror', { format: 'files' });
    return files().map((path) => [path, text(path)]);
  };
  const bytesIn = (store) =>
    withStore(store, {}, async ({ db }) => {
      const rows = await db.all('SELECT length(body) AS size FROM copies UNION ALL SELECT length(body) FROM bodies');
      return Math.max(...rows.map(({ size }) => size ?? 0));
    });

  beforeAll(async () => {
    bucket = await startBucket();
    for (const [name, value] of Object.entries(bucket.env)) vi.stubEnv(name, value);
  });
  afterAll(() => bucket?.close());
  beforeEach(() => {
    prefix = randomUUID();
    bucket.isAway = false;
  });

  test('are moved in, across and out by copy, and each crawl has its own', async () => {
    const site = await serveSite(kilnSite());
    const { store: plain } = await crawled(site.origin, options({ bodies: 'none', archive: true }));
    const whole = await mirrorOf(plain);
    const [first, second, back] = [scratch().store, scratch().store, scratch().store];
    await copyStore(plain, first, options());
    const { length } = await objects();
    await copyStore(first, second);
    expect(await objects()).toHaveLength(2 * length);
    expect(await bytesIn(second)).toBeLessThan(5);
    await remove(first, { all: true });
    expect(await objects()).toHaveLength(length);
    expect(await mirrorOf(second)).toEqual(whole);
    await copyStore(second, back, { bodies: 'none' });
    bucket.isAway = true;
    await crawled([], { store: back, refresh: true });
    expect((await mirrorOf(back)).map(([path]) => path)).toEqual(whole.map(([path]) => path));
  });

  test('are deleted once unused, with what a killed crawl left, and nothing else is', async () => {
    const routes = treeOf(3);
    const site = await serveSite(routes);
    const { store } = await crawled(site.origin, options());
    const before = await objects();
    expect([before.length, await bytesIn(store)]).toEqual([3, 1]);
    const folder = before[0].replace(/[^/]*$/, '');
    await bucket.put(`${folder}${'0'.repeat(64)}-1`, 'left by a killed crawl');
    await bucket.put(`${folder}notes.txt`, "the user's own");
    routes['/1'] = html('<p>This is /1 and now it says a little more</p>');
    await crawled([], { store, refresh: true });
    const after = await objects();
    expect([after.length, after.filter((key) => before.includes(key)).length]).toEqual([4, 2]);
    expect((await mirrorOf(store)).join()).toContain('a little more');
    await remove(store, { match: '*/2' });
    expect(await objects()).toHaveLength(3);
  });

  test('go with their named crawl, whose store and output never have the credentials', async () => {
    const site = await serveSite(treeOf(2));
    const { store } = scratch();
    const env = { AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: undefined };
    const named = ['--store', store, '--name', 'tree'];
    const { code, stderr } = await command(['crawl', site.origin, ...named, '--bodies', options().bodies], { env });
    expect([code, (await objects()).length]).toEqual([0, 2]);
    expect(stderr + (isOnPostgres ? '' : everythingIn(`${store}/named-crawls/tree`))).not.toMatch(/hush|Warning/);
    const refused = await command(['export', ...named, '--format', 'warc'], {
      env: { AWS_SECRET_ACCESS_KEY: 'hush-2' },
    });
    expect(refused.stderr).toMatch(/^(?!.*hush).*cannot use the bucket crawls: 403/s);
    await remove(store, { name: 'tree', all: true });
    expect(await objects()).toEqual([]);
  });

  test('a bucket that is away pauses the crawl, which may also be stopped then, and loses nothing', async () => {
    const site = await serveSite(treeOf(15));
    const { store } = scratch();
    const first = crawl(site.origin, options({ store, concurrency: 2 }));
    first.once('page', () => (bucket.isAway = true)).on('notice', () => first.stop());
    const { stored, failed, pending } = await first.done;
    expect([stored < 15, failed, pending > 0]).toEqual([true, 0, true]);
    expect(await mirrorOf(store).catch(({ message }) => message)).toMatch(/^cannot use the bucket crawls: E/);

    const notices = [];
    const second = crawl([], { store }).on('notice', (notice) => {
      notices.push(notice);
      bucket.isAway = false;
    });
    expect(await second.done).toMatchObject({ stored: 15, failed: 0 });
    expect(notices).toEqual(['The bucket crawls is out of reach; waiting for it.', 'The bucket crawls is back.']);
    expect([(await mirrorOf(store)).length, (await objects()).length]).toEqual([16, 15]);
  });

  async function film(size) {
    const body = filmOf(size);
    const site = await serveSite({ '/film.mp4': { type: 'video/mp4', body } });
    return { body, ...(await crawled(`${site.origin}/film.mp4`, options({ types: 'video' }))) };
  }

  test('go from bucket to bucket without passing through the process, whatever their prefix', async () => {
    prefix += '/a b+é%41';
    const { store, body, at } = await film(2e6);
    const copy = scratch().store;
    bucket.bytes = 0;
    await copyStore(store, copy);
    expect(bucket.bytes).toBeLessThan(1e5);
    await remove(store, { all: true });
    const kept = await withStore(copy, {}, ({ repository }) => repository.rawContentOf(at('/film.mp4').id));
    expect(body.equals(kept.body)).toBe(true);
  });

  test('a large one is streamed out of the bucket, into it and into exports, and never asked for whole', async () => {
    const { store, body } = await film(9e6);
    const [local, back] = [scratch().store, scratch().store];
    const whole = [vi.spyOn(S3.prototype, 'get'), vi.spyOn(S3.prototype, 'put')];
    onTestFinished(() => whole.map((spy) => spy.mockRestore()));
    await copyStore(store, local, { bodies: 'none' });
    await copyStore(local, back, options());
    for (const each of [local, back]) await expectExportsOf(each, body);
    expect(whole.flatMap((spy) => spy.mock.calls)).toEqual([]);
    // A piece that is not the body's must not become an object.
    await withStore(local, {}, ({ db }) => db.run('UPDATE pieces SET piece = ? WHERE place = 1', randomBytes(2e6)));
    await expect(copyStore(local, scratch().store, options())).rejects.toThrow('is not the body');
    expect(await objects()).toHaveLength(2);
  });

  test.each(['files', 'warc', 'wacz', 'markdown'])(
    'an export of %s outlasts a broken connection, and leaves no short file if the bucket stays away',
    async (format) => {
      const { store } = await film(3e6);
      const { path } = scratch();
      const run = (name) => command(['export', '--store', store, '--format', format, '--out', `${path}/${name}`]);
      const sizesOf = (name) =>
        readdirSync(path, { recursive: true })
          .filter((own) => own.startsWith(name) || own.endsWith('.part'))
          .map((own) => statSync(`${path}/${own}`).size);
      bucket.cut = { at: bucket.bytes + 1e6, staysAway: true };
      expect(await run('failed')).toMatchObject({ code: 1, stderr: expect.stringContaining('cannot use the bucket') });
      expect(Math.max(0, ...sizesOf('failed'))).toBeLessThan(1e4);
      Object.assign(bucket, { isAway: false, cut: { at: bucket.bytes + 1e6, staysAway: false } });
      expect([(await run('whole')).code, bucket.cut]).toEqual([0, undefined]);
      expect(Math.max(...sizesOf('whole'))).toBeGreaterThan(3e6);
    },
  );

  test('are streamed to a download, which breaks off if the object is not the body', async () => {
    const { store, body, at } = await film(2e6);
    const server = startCommand(['serve', '--store', store, '--port', '0', '--json']);
    await until(() => server.output.stdout.includes('}'));
    const download = () => fetch(`${JSON.parse(server.output.stdout).url}/api/pages/${at('/film.mp4').id}/body`);
    expect(body.equals(Buffer.from(await (await download()).arrayBuffer()))).toBe(true);
    await bucket.put((await objects())[0], pack(randomBytes(2e6)));
    const begun = await download();
    expect(begun.status).toBe(200);
    await expect(begun.arrayBuffer()).rejects.toThrow();
    expect((await download()).status).toBe(200);
  });

  test('one that the bucket has lost is named by an export, and written again by a refresh', async () => {
    const { store } = await crawled((await serveSite(treeOf(3))).origin, options());
    const [whole, [key]] = [await mirrorOf(store), await objects()];
    await bucket.delete(key);
    await expect(mirrorOf(store)).rejects.toThrow(`s3://crawls/${key}, which its bucket does not have`);
    await expect(copyStore(store, scratch().store)).rejects.toThrow(key);
    const { code, stderr } = await command(['refresh', '--all', '--store', store]);
    expect([code, stderr]).toEqual([0, expect.stringContaining('The bucket has lost bodies')]);
    expect(await mirrorOf(store)).toEqual(whole);
  });

  test('are deleted only under a URL that the user gave, now or earlier', async () => {
    const routes = treeOf(3);
    const { store } = await crawled((await serveSite(routes)).origin, options());
    const before = await objects();
    routes['/1'] = html('<p>This is /1 and now it says a little more</p>');
    const removal = ['remove', '*/2', '--yes', '--store', store];
    expect(await newUser()('refresh', '--all', '--store', store, '--bodies', 'none')).toMatchObject({ code: 0 });
    expect(await newUser()(...removal)).toMatchObject({ code: 2, stderr: expect.stringContaining('NEPHILA_BODIES') });
    expect(await objects()).toEqual(before);
    await crawled([], { store, refresh: true });
    expect(await objects()).toHaveLength(2);
    expect(await newUser({ NEPHILA_BODIES: options().bodies })(...removal)).toMatchObject({ code: 0 });
    expect(await objects()).toHaveLength(1);
    expect(await newUser({ NEPHILA_BODIES: 'none' })('remove', '--all', '--yes', '--store', store)).toMatchObject({
      code: 0,
    });
    expect(await objects()).toHaveLength(1);
  });

  test('are erased with their pages or not at all, whatever the clocks say, and then the bucket is forgotten', async () => {
    const site = await serveSite(treeOf(3));
    const { store } = await crawled(site.origin, options());
    const [first] = await objects();
    await bucket.put(first.replace(/\d+$/, Date.now() + 3_600_000), 'written by a machine whose clock is ahead');
    bucket.isAway = true;
    await expect(remove(store, { match: '*/2' })).rejects.toThrow('cannot use the bucket');
    bucket.isAway = false;
    expect(await remove(store, { match: '*/2' })).toMatchObject({ pages: 1 });
    await remove(store, { all: true });
    expect(await objects()).toEqual([]);
    bucket.isAway = true;
    await crawled(site.origin, options({ store, bodies: 'none' }));
    expect(await remove(store, { all: true })).toMatchObject({ pages: 3 });
  });

  test.runIf(isOnPostgres)("a crawl that finds an erasure unfinished spares another worker's new body", async () => {
    const { store } = await crawled((await serveSite(treeOf(1))).origin, options());
    const other = await connectStore(store);
    const member = await join(other.cluster, ANYWHERE);
    try {
      await writeValue(other.db, 'purge', 'pages');
      other.bodies.useBucket(options().bodies);
      const [digest] = await other.bodies.put([pack('for a commit to come')]);
      await crawl([], { store, detach: true }).done;
      expect(await other.bodies.get(digest)).toBeDefined();
    } finally {
      await member.leave();
      await other.close();
    }
  });

  test('a bucket that does not exist ends the crawl with its pages pending', async () => {
    const site = await serveSite(treeOf(3));
    const { store } = scratch();
    await expect(crawl(site.origin, options({ store, bodies: 's3://mistyped' })).done).rejects.toThrow(
      'cannot use the bucket mistyped: 404 NoSuchBucket',
    );
    expect((await crawled([], options({ store }))).stored).toHaveLength(3);
  });
});
