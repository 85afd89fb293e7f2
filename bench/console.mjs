// `npm run bench -- console [PAGES [STORE]]`: how fast the console's lists answer. STORE may be an empty database.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DatabaseSync } from '@photostructure/sqlite';
import pg from 'pg';
import { crawl } from '../dist/index.js';

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const LINKS_ON_A_PAGE = 20;
const ROUNDS = 7;

const size = Number(process.argv[2] ?? 100_000);
if (!Number.isInteger(size) || size < 1000) {
  console.error('usage: npm run bench -- console [PAGES [STORE]], with at least 1000 pages');
  process.exit(2);
}
const folder = mkdtempSync(join(tmpdir(), 'nephila-bench-'));
const store = process.argv[3] ?? join(folder, 'store');
const isDatabase = /^postgres/.test(store);

/** A page of about 400 words, whose rows all the others copy. */
async function crawlOnePage() {
  const words = Array.from({ length: 400 }, (_, n) => ((n * 2654435761) % 1e7).toString(36));
  const site = createServer((_, reply) => reply.writeHead(200, { 'content-type': 'text/html' }).end(words.join(' ')));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const options = { store, render: 'never', sitemaps: false, ignoreTraps: true };
  await crawl(`http://127.0.0.1:${site.address().port}/`, options).done.finally(() => site.close());
}

async function openDatabase() {
  if (!isDatabase) {
    const db = new DatabaseSync(join(store, 'crawl.sqlite'));
    return { rows: (text) => db.prepare(text).all(), close: () => db.close() };
  }
  const client = new pg.Client({ connectionString: store, options: '-c search_path=nephila' });
  await client.connect();
  return { rows: async (text) => (await client.query(text)).rows, close: () => client.end() };
}

/** A tree in which each page has ten children. One address in a thousand has failed. */
async function multiply() {
  const { rows, close } = await openDatabase();
  const numbers = `WITH RECURSIVE numbers (n) AS (SELECT CAST(2 AS bigint) UNION ALL SELECT n + 1 FROM numbers WHERE n < ${size})`;
  async function copy(table, changes) {
    const [first] = await rows(`SELECT * FROM ${table}`);
    const columns = Object.keys(first);
    const values = columns.map((name) => changes[name] ?? name);
    await rows(`${numbers} INSERT INTO ${table} (${columns}) SELECT ${values} FROM numbers, ${table}`);
  }
  const url = `url || 'shelf/' || (n * 7919 % 1000) || '/book-' || n || '.html'`;
  const ifFailed = (value) => `CASE WHEN n % 1000 = 0 THEN '${value}' END`;
  await copy('addresses', {
    id: 'n',
    key: url,
    url,
    given: '0',
    depth: `length('' || n)`,
    parent_id: '(n + 8) / 10',
    outcome: `coalesce(${ifFailed('failed')}, outcome)`,
    reason: ifFailed('http-status'),
    detail: ifFailed('HTTP 404'),
  });
  await copy('responses', { address_id: 'n', fetched_at: 'fetched_at - n * 7919 % 1000000' });
  await copy('pages', { sequence: 'n', address_id: 'n', title: `'Book ' || n || ' of the library'` });
  await rows(`${numbers} INSERT INTO links SELECT a.n, 1 + (a.n * 31 + b.n * 47) % ${size}
    FROM numbers a, (SELECT n FROM numbers LIMIT ${LINKS_ON_A_PAGE}) b`);
  await rows('INSERT INTO links SELECT parent_id, id FROM addresses WHERE id > 1 ON CONFLICT DO NOTHING');
  // Search has a benchmark of its own.
  await rows('DELETE FROM journal WHERE address_id > 1');
  if (isDatabase) await rows('VACUUM ANALYZE');
  await close();
}

const listing = (query) => `pages?except=skipped&${query}`;
const ASKED = {
  'The first page': listing(''),
  'The last page': listing(`offset=${size - 50}`),
  'By address': listing('sort=url'),
  'By address, the middle page': listing(`sort=url&offset=${size >> 1}`),
  'By address, the last page': listing(`sort=url&offset=${size - 50}`),
  'By layer': listing('sort=depth&descending=true'),
  'By time': listing('sort=fetchedAt&descending=true'),
  'By relevance': listing('sort=relevance&descending=true'),
  'A rare outcome': 'pages?outcome=failed',
  'A reason': listing('reason=http-status'),
  'A layer': listing('depth=3'),
  'A renderer': listing('renderer=none'),
  'A warning': listing('warning=script-error'),
  'Rare text': listing('q=book+777'),
  'Common text': listing('q=library'),
  'A branch of the outline': listing('parent=5'),
  'Links in': 'pages/500/links-in',
  'Broken links': 'broken-links',
  'The map': 'map',
};

async function timesOf(url) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const began = performance.now();
    const reply = await fetch(url);
    if (!reply.ok) throw new Error(`${url}: ${await reply.text()}`);
    await reply.arrayBuffer();
    times.push(Math.round(performance.now() - began));
  }
  return times.sort((a, b) => a - b);
}

async function cpuMsOf(origin) {
  const metrics = await (await fetch(`${origin}/metrics`)).text();
  return 1000 * /^process_cpu_seconds_total (.*)/m.exec(metrics)[1];
}

let server;
try {
  await crawlOnePage();
  await multiply();
  const args = [CLI, 'serve', '--store', store, '--port', '0', '--json'];
  server = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const { url } = JSON.parse((await once(server.stdout, 'data'))[0]);
  const { total } = await (await fetch(`${url}/api/pages`)).json();
  if (total !== size) throw new Error(`the store has ${total} addresses of ${size}, so its figures mean nothing`);
  console.log(`${size} pages; Node ${process.versions.node}; ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
  console.log("| Request | Median ms | The server's CPU ms |\n| --- | --- | --- |");
  for (const [name, path] of Object.entries(ASKED)) {
    const before = await cpuMsOf(url);
    const times = await timesOf(`${url}/api/${path}`);
    console.log(`| ${name} | ${times[ROUNDS >> 1]} | ${Math.round(((await cpuMsOf(url)) - before) / ROUNDS)} |`);
  }
} finally {
  server?.kill();
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
