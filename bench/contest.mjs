// Crawlers take turns at one site on loopback, and their costs are printed as a table.
import { createReadStream, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const MACHINE = `Node ${process.versions.node}; ${availableParallelism()} cores of ${cpus()[0]?.model}`;

/** In milliseconds: none, and that of a server some way off. */
export const LATENCIES = [0, 50];

/** A number of pages from the command line. */
export function sizeArgument(position, fallback, usage) {
  const size = Number(process.argv[2 + position] ?? fallback);
  if (Number.isInteger(size) && size >= 10) return size;
  console.error(`usage: npm run bench -- ${usage}, where each number is 10 or more`);
  process.exit(2);
}

export async function inScratchFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'nephila-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export const costCells = ({ seconds, cpuSeconds, peakMegabytes }, size) => [
  (size / seconds).toFixed(1),
  ((cpuSeconds * 1000) / size).toFixed(1),
  peakMegabytes.toFixed(0),
];

export function printTable(title, head, rows) {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n${title}; ${MACHINE}\n\n${lines.join('\n')}`);
}

async function wholePagesIn(file, isWhole) {
  const whole = new Set();
  for await (const line of createInterface({ input: createReadStream(file) })) {
    const page = JSON.parse(line);
    if (isWhole(page)) whole.add(page.url);
  }
  return whole.size;
}

/** A crawler may be held to a stricter `isWhole` than the site's. */
const costOf = ({ name, crawl, isWhole }, site) =>
  inScratchFolder(async (folder) => {
    const { url, size, requests: before } = site;
    console.error(`${name} is crawling ${size} pages…`);
    const out = join(folder, 'pages.jsonl');
    const cost = await crawl({ url, folder, out });
    const whole = await wholePagesIn(out, isWhole ?? site.isWhole);
    if (whole !== size) throw new Error(`${name} got ${whole} whole pages of ${size}, so its figures mean nothing`);
    return { ...cost, requests: site.requests - before };
  });

const HEAD = ['', 'Pages a second', 'CPU ms a page', 'Peak MB', 'Requests a page', "Times nephila's time, CPU, memory"];

/** The first crawler is the one that the others are compared with. The site is closed afterwards. */
export async function contest(title, site, crawlers, latencies = [0]) {
  try {
    for (const latency of latencies) {
      site.latency = latency;
      const rows = [];
      let own;
      for (const crawler of crawlers.filter(({ crawl }) => crawl)) {
        const cost = await costOf(crawler, site);
        own ??= cost;
        const times = ['seconds', 'cpuSeconds', 'peakMegabytes'].map((name) => (cost[name] / own[name]).toFixed(1));
        const requests = (cost.requests / site.size).toFixed(1);
        rows.push([crawler.name, ...costCells(cost, site.size), requests, cost === own ? '' : times.join(', ')]);
      }
      printTable(latency > 0 ? `${title}, with ${latency} ms of latency` : title, HEAD, rows);
    }
  } finally {
    site.close();
  }
  for (const { name, lacks } of crawlers) if (lacks) console.error(`\nSKIPPED ${name}, which needs ${lacks}.`);
}
