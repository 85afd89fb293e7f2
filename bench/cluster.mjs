// `npm run bench -- cluster [PAGES]`: how the rate grows with the workers, and what a page costs a cluster.
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { crawl, openStore } from '../dist/index.js';
import { hasPostgres, newDatabase, startPostgres } from '../scripts/postgres.mjs';
import { watchDatabase } from './database-cost.mjs';
import { measureProgram } from './process-tree.mjs';
import { serveLibrary } from './site/library.mjs';
import { serveSlowHosts } from './site/slow-hosts.mjs';

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const SLOW = { hosts: 200, answerMs: 500, concurrency: 12 };

const pagesEach = Math.ceil(Number(process.argv[2] ?? 3000) / SLOW.hosts);
if (!(pagesEach >= 1) || !hasPostgres) {
  console.error("usage: npm run bench -- cluster [PAGES]; it needs PostgreSQL's server programs, such as initdb");
  process.exit(2);
}
const pages = pagesEach * SLOW.hosts;

async function seeded(server, starts, options) {
  const store = newDatabase(server.address);
  await crawl(starts, { store, detach: true, deferIndex: true, sitemaps: false, ...options }).done;
  return store;
}

const runWorker = (store) => measureProgram(process.execPath, [CLI, 'worker', '--store', store]);

async function expectAllStored(location, size) {
  const store = await openStore(location);
  const { stored } = (await store.status()).outcomes;
  await store.close();
  if (stored !== size) throw new Error(`the crawl stored ${stored} pages of ${size}, so its figures mean nothing`);
}

/** The clock runs from the first request to the last answer. */
async function scaling(server) {
  const web = await serveSlowHosts({ ...SLOW, pagesEach });
  const rates = [];
  for (const workers of [1, 2, 4]) {
    console.error(`Crawling ${SLOW.hosts} slow hosts with ${workers} worker${workers > 1 ? 's' : ''}…`);
    const store = await seeded(server, web.starts, { concurrency: SLOW.concurrency });
    await Promise.all(Array.from({ length: workers }, () => runWorker(store)));
    await expectAllStored(store, pages);
    const log = web.takeLog();
    const seconds = (log.at(-1).askedAt + SLOW.answerMs - log[0].askedAt) / 1000;
    rates.push({ workers, rate: pages / seconds, twice: log.filter(({ isPage }) => isPage).length - pages });
  }
  web.close();
  return [
    '| Workers | Pages a second | Against one | Pages fetched twice |\n| --- | --- | --- | --- |',
    ...rates.map(
      ({ workers, rate, twice }) =>
        `| ${workers} | ${rate.toFixed(1)} | ${(rate / rates[0].rate).toFixed(2)} | ${twice} |`,
    ),
  ];
}

async function costs(server) {
  const size = 3 * pages;
  const site = await serveLibrary(size);
  const store = await seeded(server, site.url, { render: 'never', perHost: 64, concurrency: 64 });
  const steps = {
    Crawling: () => runWorker(store),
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
    `| For each of ${size} pages | Worker CPU ms | Database CPU ms | Write lock ms | Rows written | Log kB | Stored kB |`,
    '| --- | --- | --- | --- | --- | --- | --- |',
    ...rows,
  ];
}

const server = await startPostgres({ durable: true });
try {
  const tables = [await scaling(server), await costs(server)].map((lines) => lines.join('\n'));
  console.log(`Node ${process.versions.node}; ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
  console.log(tables.join('\n\n'));
} finally {
  await server.remove();
}
