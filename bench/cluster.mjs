// `npm run bench -- cluster [workers|alone|costs]`: how the rate grows with the workers and falls with the distance
// to the database, and what a page costs. NEPHILA_CLI names the `cli.js` of another build to measure.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import pg from 'pg';
import { openStore } from '../dist/index.js';
import { hasPostgres, newDatabase, startPostgres } from '../scripts/postgres.mjs';
import { startRelay } from '../scripts/relay.mjs';
import { watchDatabase } from './database-cost.mjs';
import { measureProgram } from './process-tree.mjs';
import { serveLibrary } from './site/library.mjs';
import { serveSlowHosts } from './site/slow-hosts.mjs';

const CLI = process.env.NEPHILA_CLI ?? fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const DISTANCES_MS = (process.env.DISTANCES_MS ?? '0,2,20').split(',').map(Number);
const SITES = { hosts: 32, pagesEach: 10_000 };
const WARM_UP_MS = 5000;
const TIMED_MS = 10_000;
const COSTED_PAGES = 3000;

async function seeded(server, starts, flags) {
  const store = newDatabase(server.address);
  const args = [CLI, 'crawl', ...starts, '--store', store, '--detach', '--defer-index', '--no-sitemaps', ...flags];
  await promisify(execFile)(process.execPath, args);
  return store;
}

async function expectAllStored(location, size) {
  const store = await openStore(location);
  const { stored } = (await store.status()).outcomes;
  await store.close();
  if (stored !== size) throw new Error(`the crawl stored ${stored} pages of ${size}, so its figures mean nothing`);
}

async function startWorker(store) {
  const child = spawn(process.execPath, [CLI, 'worker', '--store', store], { stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(child, 'exit');
  let said = '';
  await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      said += chunk;
      if (said.includes('Joined')) resolve();
    });
    ended.then(() => reject(new Error(`a worker ended: ${said}`)));
  });
  return async () => {
    if (child.exitCode !== null) throw new Error(`a worker ended: ${said}`);
    child.kill('SIGKILL');
    await ended;
  };
}

/** Pages stored in a second, by the database's own count, once every worker is under way. */
async function rateOf(server, { workers, distanceMs, answerMs, flags }) {
  console.error(`${workers} × a worker, ${distanceMs} ms from the database, on sites that take ${answerMs} ms…`);
  const web = await serveSlowHosts({ ...SITES, answerMs });
  const store = await seeded(server, web.starts, flags);
  const [relay, client] = [await startRelay(store, distanceMs), new pg.Client({ connectionString: store })];
  await client.connect();
  const stops = await Promise.all(Array.from({ length: workers }, () => startWorker(relay.address)));
  async function storedAfter(ms) {
    await sleep(ms);
    const { rows } = await client.query(`SELECT count::int FROM nephila.totals WHERE outcome = 'stored'`);
    return { pages: rows[0]?.count ?? 0, at: performance.now() };
  }
  const [first, last] = [await storedAfter(WARM_UP_MS), await storedAfter(TIMED_MS)];
  await Promise.all([...stops.map((stop) => stop()), client.end()]);
  relay.close();
  web.close();
  return (1000 * (last.pages - first.pages)) / (last.at - first.at);
}

async function rates(server, title, counts, terms) {
  const lines = [`| ${title} | ${DISTANCES_MS.map((ms) => `${ms} ms`).join(' | ')} |`];
  lines.push(`| --- |${' --- |'.repeat(DISTANCES_MS.length)}`);
  for (const workers of counts) {
    const row = [];
    for (const distanceMs of DISTANCES_MS) row.push(await rateOf(server, { workers, distanceMs, ...terms }));
    lines.push(`| ${workers} | ${row.map((rate) => rate.toFixed(1)).join(' | ')} |`);
  }
  return lines;
}

async function costs(server) {
  const size = COSTED_PAGES;
  const site = await serveLibrary(size);
  const store = await seeded(server, [site.url], ['--render', 'never', '--per-host', '64', '--concurrency', '64']);
  const steps = {
    Crawling: () => measureProgram(process.execPath, [CLI, 'worker', '--store', store]),
    Indexing: () => measureProgram(process.execPath, [CLI, 'search', '--store', store, 'the']),
  };
  const rows = [];
  for (const [name, step] of Object.entries(steps)) {
    console.error(`${name} ${size} pages…`);
    const watch = await watchDatabase(store, server.pid());
    const { cpuSeconds } = await step();
    const used = await watch.end();
    const times = [cpuSeconds, used.cpuSeconds, used.lockSeconds].map((seconds) => (1000 * seconds) / size);
    const figures = [...times, used.rows / size, used.logBytes / size / 1000, used.bytes / size / 1000];
    rows.push(`| ${name} | ${figures.map((figure) => figure.toFixed(1)).join(' | ')} |`);
  }
  site.close();
  await expectAllStored(store, size);
  return [
    `| For each of ${size} pages | Worker CPU ms | Database CPU ms | Sole lock ms | Rows written | Log kB | Stored kB |`,
    '| --- | --- | --- | --- | --- | --- | --- |',
    ...rows,
  ];
}

const PARTS = {
  workers: (server) =>
    rates(server, 'Workers on slow sites', [1, 2, 4], { answerMs: 200, flags: ['--concurrency', '8'] }),
  alone: (server) => rates(server, 'Workers on quick sites', [1], { answerMs: 0, flags: [] }),
  costs,
};
const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!hasPostgres || asked.some((name) => !PARTS[name])) {
  console.error(
    "usage: npm run bench -- cluster [workers|alone|costs]; it needs PostgreSQL's server programs, such as initdb",
  );
  process.exit(2);
}

const server = await startPostgres({ durable: true });
try {
  for (const name of asked) console.log(`${(await PARTS[name](server)).join('\n')}\n`);
  console.log(
    `Node ${process.versions.node}; ${availableParallelism()} cores of ${cpus()[0]?.model}; load ${loadavg()[0].toFixed(1)}`,
  );
} finally {
  await server.remove();
}
