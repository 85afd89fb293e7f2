// Databases as people have them set up: with TLS, other defaults, a pooler, or a role that only reads.
import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { TLSSocket } from 'node:tls';
import { expect, test } from 'vitest';
import { freePort } from '../../scripts/postgres.mjs';
import { copyStore } from '../../src/service/store/copy.ts';
import { withStore } from '../../src/store/open.ts';
import { query, slowSite } from '../support/cluster.ts';
import { listen } from '../support/fetcher.ts';
import { command, crawled, scratch, startCommand, startProgram, until } from '../support/product.ts';
import { html, linksTo, ownPage, redirectTo, serveSite, treeOf } from '../support/site.ts';

const SSL_REQUEST = 80877103;
const changed = (store, parts) => Object.assign(new URL(store), parts).href;

/** Stands before the database. It counts the sessions with TLS and without, and can go silent, also at a statement. */
async function relayTo(store, tls) {
  const relay = { plain: 0, secure: 0, isFrozen: false, freezesAt: undefined };
  const forward = (near, kind) =>
    near
      .on('error', () => {})
      .once('data', (first) => {
        if (first.readUInt32BE(4) === SSL_REQUEST && !relay.isFrozen) {
          near.write(tls ? 'S' : 'N');
          return forward(tls ? new TLSSocket(near, { isServer: true, ...tls }) : near, tls ? 'secure' : kind);
        }
        relay[kind]++;
        const far = connect(new URL(store).port, '127.0.0.1').on('error', () => {});
        near.on('data', (bytes) => (relay.isFrozen ||= relay.freezesAt?.test(bytes)));
        for (const [from, to] of [
          [near, far],
          [far, near],
        ])
          from.on('data', (bytes) => relay.isFrozen || to.write(bytes)).on('close', () => to.destroy());
        if (!relay.isFrozen) far.write(first);
      });
  const port = await listen(createServer((near) => forward(near, 'plain')));
  return Object.assign(relay, { store: changed(store, { port }) });
}

test('sslmode means what it means to psql', async () => {
  const { store, path } = scratch();
  const site = await serveSite(treeOf(3));
  for (const name of ['own', 'other'])
    execFileSync(
      'openssl',
      `req -x509 -newkey rsa:2048 -nodes -keyout ${name}.key -out ${name} -subj /CN=db`.split(' '),
      { cwd: path, stdio: 'pipe' },
    );
  const [own, other] = [join(path, 'own'), join(path, 'other')];
  const offering = await relayTo(store, { key: readFileSync(`${own}.key`), cert: readFileSync(own) });
  const lacking = await relayTo(store);
  await crawled(site.origin, { store: offering.store });
  expect(offering.plain).toBe(0);

  const opens = (relay, search) => withStore(changed(relay.store, { search }), {}, async () => 'yes').catch(String);
  expect(await opens(offering, 'sslmode=require')).toBe('yes');
  expect(await opens(offering, `sslmode=verify-ca&sslrootcert=${own}`)).toBe('yes');
  expect(await opens(offering, `sslmode=require&sslrootcert=${other}`)).toMatch(/self.signed/);
  expect(await opens(offering, `sslmode=verify-full&sslrootcert=${own}`)).toMatch(/does not match/);
  expect(await opens(offering, 'sslmode=verify-full')).toMatch(/self.signed/);
  expect(await opens(offering, 'sslmode=requier')).toMatch(/must be one of/);
  expect(offering.plain).toBe(0);
  for (const mode of ['disable', 'allow']) expect(await opens(offering, `sslmode=${mode}`)).toBe('yes');
  expect(offering.plain).toBeGreaterThan(0);
  expect(await opens(lacking, 'sslmode=prefer')).toBe('yes');
  expect(await opens(lacking, 'sslmode=require')).toMatch(/does not support SSL/);
});

test('a host that no name could have is no URL, in a link, a redirect or a sitemap', async () => {
  const url = `http://${randomBytes(2000).toString('hex')}.invalid/`;
  const site = await serveSite({
    '/': html(linksTo(url, '/away', '/a')),
    '/away': redirectTo(url),
    '/sitemap.xml': { type: 'text/xml', body: `<urlset><url><loc>${url}</loc></url></urlset>` },
    '/a': ownPage,
  });
  const { stored, at } = await crawled(site.origin);
  expect([stored, at('/away').reason]).toEqual([['/', '/a'], 'bad-redirect']);
});

test('a body that is read in pieces comes back whole, also from a copy', async () => {
  const body = Buffer.concat([Buffer.from('\0\0\0\x18ftypisom\0\0\x02\0isomiso2'), randomBytes(65e6)]);
  const site = await serveSite({ '/film.mp4': { type: 'video/mp4', body } });
  const { store, at } = await crawled(`${site.origin}/film.mp4`, { types: 'video', maxSize: '100MB' });
  const folder = join(scratch().path, 'copy');
  await copyStore(store, folder);
  for (const location of [store, folder]) {
    const kept = await withStore(location, {}, ({ repository }) => repository.rawContentOf(at('/film.mp4').id));
    expect(body.equals(kept.body)).toBe(true);
  }
});

test('two workers share a crawl in a database whose default is serializable', async () => {
  const [site, { store }] = [await slowSite(80), scratch()];
  await query(
    store,
    `ALTER DATABASE "${new URL(store).pathname.slice(1)}" SET default_transaction_isolation = serializable`,
  );
  const worker = startCommand(['worker', '--store', store]);
  await until(() => worker.output.stderr.includes('Waiting'));
  expect((await crawled(site.origin, { store })).stored).toHaveLength(80);
  expect(await worker.done).toMatchObject({ code: 0 });
});

test.each([false, true])('a role that may only read can search; the index is deferred: %s', async (deferIndex) => {
  const { store } = await crawled((await serveSite(treeOf(3))).origin, { deferIndex });
  const username = `reader_${randomBytes(4).toString('hex')}`;
  await query(store, `CREATE ROLE ${username} LOGIN PASSWORD 'x' IN ROLE pg_read_all_data`);
  const { stdout } = await command([
    'search',
    '--json',
    'this',
    '--store',
    changed(store, { username, password: 'x' }),
  ]);
  expect(JSON.parse(stdout).total).toBe(3);
});

const PGBOUNCER = ['pgbouncer', '/usr/sbin/pgbouncer'].find((name) => spawnSync(name, ['-V']).status === 0);
if (!PGBOUNCER && process.env.CI) throw new Error('The tests need PgBouncer');
if (!PGBOUNCER) console.warn('SKIPPING the tests of a pooler, which need PgBouncer');

test.runIf(PGBOUNCER).each([
  ['session', 0, { code: 0 }],
  ['transaction', 0, { code: 2, stderr: expect.stringContaining('pooler in transaction mode') }],
  ['transaction', 1, { code: 2, stderr: expect.stringContaining('pooler in transaction mode') }],
])('PgBouncer in %s mode, with round robin %i', async (mode, roundRobin, expected) => {
  const [{ store, path, write }, port] = [scratch(), await freePort()];
  const { username, password, port: own } = new URL(store);
  chmodSync(path, 0o755);
  const settings = `[databases]\n* = host=127.0.0.1 port=${own} user=${username} ${password && `password=${password}`}
[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any
pool_mode = ${mode}\nserver_round_robin = ${roundRobin}\nmin_pool_size = 3\n`;
  const { output } = startProgram(PGBOUNCER, [
    ...(process.getuid() === 0 ? ['-u', 'nobody'] : []),
    write('pooler.ini', settings),
  ]);
  await until(() => output.stderr.includes('process up'));
  const site = await serveSite(treeOf(5));
  expect(await command(['crawl', site.origin, '--store', changed(store, { port })])).toMatchObject(expected);
});

test('a frozen database gives a 503 and a notice, and a worker still stops', async () => {
  const [site, { store }] = [await slowSite(2000, { ms: 200 }), scratch()];
  await command(['crawl', site.origin, '--store', store, '--detach']);
  const relay = await relayTo(store);
  const server = startCommand(['serve', '--store', relay.store, '--port', '0', '--json']);
  const worker = startCommand(['worker', '--store', relay.store]);
  await Promise.all([site.reached(10), until(() => server.output.stdout.includes('}'))]);
  relay.isFrozen = true;
  const statusOf = async (path) => (await fetch(JSON.parse(server.output.stdout).url + path)).status;
  expect(await Promise.all(['/healthz', '/api/search?q=this'].map(statusOf))).toEqual([503, 503]);
  await until(() => worker.output.stderr.includes('The database is out of reach'));
  worker.signal('SIGTERM');
  expect((await worker.done).code).not.toBe(0);
});

test('a worker also stops if the database froze as its index was being opened', async () => {
  const [site, { store }] = [await slowSite(2000, { ms: 200 }), scratch()];
  await command(['crawl', site.origin, '--store', store, '--detach']);
  const relay = Object.assign(await relayTo(store), { freezesAt: /has_table_privilege/ });
  const worker = startCommand(['worker', '--store', relay.store]);
  await until(() => relay.isFrozen);
  worker.signal('SIGTERM');
  expect((await worker.done).code).toBe(143);
});
