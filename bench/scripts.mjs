// `npm run bench -- scripts [PAGES]`: nephila and Playwright crawl the same script-built site on loopback, one after the other.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { measureProgram } from './process-tree.mjs';
import { isWhole, serveCatalogue } from './site/catalogue.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const CLI = here('../dist/cli.js');
const BROWSERS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge'];

function stop(message) {
  console.error(message);
  process.exit(2);
}

const size = Number(process.argv[2] ?? 600);
if (!Number.isInteger(size) || size < 2) stop('usage: npm run bench -- scripts [PAGES]');
const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));
const browser = process.env.CHROMIUM ?? BROWSERS.flatMap(onPath).find((path) => existsSync(path));
if (!browser) stop('The Playwright side needs a browser: install Chromium or Chrome, or put its path in CHROMIUM.');
if (!existsSync(here('node_modules'))) execSync('npm ci --ignore-scripts', { cwd: here('.'), stdio: ['ignore', 2, 2] });

const CRAWLERS = {
  async nephila(url, folder, out) {
    const store = ['--store', join(folder, 'store')];
    const cost = await measureProgram(process.execPath, [
      CLI,
      'crawl',
      url,
      ...store,
      '--render',
      'light',
      '--no-explore',
      '--defer-index',
    ]);
    execFileSync(process.execPath, [CLI, 'export', ...store, '--out', out], { stdio: 'ignore' });
    return cost;
  },
  Playwright: (url, _folder, out) =>
    measureProgram(process.execPath, [here('playwright-crawl.mjs'), browser, url, out]),
};

const site = await serveCatalogue(size);
const folder = mkdtempSync(join(tmpdir(), 'nephila-bench-'));
try {
  const results = {};
  for (const [name, crawl] of Object.entries(CRAWLERS)) {
    console.error(`${name} is crawling ${size} pages…`);
    const out = join(folder, `${name}.jsonl`);
    results[name] = await crawl(site.url, folder, out);
    const pages = readFileSync(out, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const whole = pages.filter(isWhole).length;
    if (whole !== size) throw new Error(`${name} got ${whole} whole pages of ${size}, so its figures mean nothing`);
  }

  console.log(`${size} pages; Node ${process.versions.node}; ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
  console.log('| | Pages a second | CPU ms a page | Peak MB |\n| --- | --- | --- | --- |');
  for (const [name, { seconds, cpuSeconds, peakMegabytes }] of Object.entries(results)) {
    const figures = [(size / seconds).toFixed(1), ((cpuSeconds * 1000) / size).toFixed(1), peakMegabytes.toFixed(0)];
    console.log(`| ${name} | ${figures.join(' | ')} |`);
  }
  const times = (figure) => (results.Playwright[figure] / results.nephila[figure]).toFixed(1);
  console.log(
    `\nPlaywright takes ${times('cpuSeconds')}x the CPU, ${times('seconds')}x the time and ${times('peakMegabytes')}x the memory.`,
  );
} finally {
  site.close();
  rmSync(folder, { recursive: true, force: true });
}
