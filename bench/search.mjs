// `npm run bench -- search [PAGES [FOLDER]]`: what the index costs, and how fast it answers. FOLDER keeps the stores.
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openStore } from '../dist/index.js';
import { measureProgram } from './process-tree.mjs';
import { timeQueries } from './search-queries.mjs';
import { serveLibrary } from './site/library.mjs';

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
/** Indexing during a crawl is measured on a pair of smaller crawls. */
const PAIRED_PAGES = 5000;

const size = Number(process.argv[2] ?? 100_000);
if (!Number.isInteger(size) || size < 100) {
  console.error('usage: npm run bench -- search [PAGES [FOLDER]], with at least 100 pages');
  process.exit(2);
}
const kept = process.argv[3];
const folder = kept ?? mkdtempSync(join(tmpdir(), 'nephila-bench-'));

async function cpuOf(what, args) {
  console.error(`${what}…`);
  const { cpuSeconds, peakMegabytes } = await measureProgram(process.execPath, [CLI, ...args]);
  console.error(`  ${cpuSeconds.toFixed(1)} s of CPU, ${peakMegabytes.toFixed(0)} MB at most`);
  return cpuSeconds;
}

async function crawlCpu(pages, name, ...flags) {
  const site = await serveLibrary(pages);
  const args = ['crawl', site.url, '--store', join(folder, name), '--delay', '0', ...flags];
  return cpuOf(`Crawling ${pages} pages ${flags}`.trim(), args).finally(site.close);
}

async function textBytes(location) {
  const store = await openStore(location);
  let [pages, bytes] = [0, 0];
  for await (const { title, text } of store.pages())
    [pages, bytes] = [pages + 1, bytes + Buffer.byteLength(title + text)];
  await store.close();
  if (pages !== size) throw new Error(`the crawl stored ${pages} pages of ${size}, so its figures mean nothing`);
  return bytes;
}

const costRow = (name, pages, without, withIndex) =>
  `| ${name} | ${pages} | ${[without, withIndex].map((seconds) => ((seconds * 1000) / pages).toFixed(2)).join(' | ')} | ${(withIndex / without).toFixed(2)} |`;

try {
  const large = join(folder, 'large');
  const crawling = await crawlCpu(size, 'large', '--defer-index');
  const indexing = await cpuOf('Indexing them', ['search', '--store', large, 'the']);
  const [text, index] = [await textBytes(large), statSync(join(large, 'index.sqlite')).size];
  const queries = await timeQueries(large, size);
  const paired = Math.min(size, PAIRED_PAGES);
  const [plain, live] = [await crawlCpu(paired, 'plain', '--defer-index'), await crawlCpu(paired, 'live')];

  const lines = [
    `${size} pages; Node ${process.versions.node}; ${availableParallelism()} cores of ${cpus()[0]?.model}\n`,
    '| Query | Median matches | Median ms | 95th percentile ms | The same in CPU ms |\n| --- | --- | --- | --- | --- |',
    ...queries,
    '\n| Indexing | Pages | CPU ms a page, crawl alone | With the index | Ratio |\n| --- | --- | --- | --- | --- |',
    costRow('At the first search', size, crawling, crawling + indexing),
    costRow('During the crawl', paired, plain, live),
    `\nThe index takes ${(index / 1e6).toFixed(0)} MB, and the text ${(text / 1e6).toFixed(0)} MB.`,
  ];
  console.log(lines.join('\n'));
} finally {
  if (!kept) rmSync(folder, { recursive: true, force: true });
}
