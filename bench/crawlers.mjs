// nephila and its peers behind one interface. Each crawls `url`, leaves `{url, fullText}` lines in `out`, and gives
// what that cost. A peer that cannot run here has `lacks` in place of `crawl`.
import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { measureProgram } from './process-tree.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const BROWSERS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge'];

export const CLI = here('../dist/cli.js');

export function installPeers() {
  const names = Object.keys(JSON.parse(readFileSync(here('package.json'), 'utf8')).dependencies);
  if (names.every((name) => existsSync(here(`node_modules/${name}`)))) return;
  execSync('npm ci --ignore-scripts', { cwd: here('.'), stdio: ['ignore', 2, 2] });
}

/** By default it also explores pages and builds a search index, which the peers do not. */
export const nephila = (...flags) => ({
  name: 'nephila',
  async crawl({ url, folder, out }) {
    const store = ['--store', join(folder, 'store')];
    const cost = await measureProgram(process.execPath, [CLI, 'crawl', url, ...store, ...flags]);
    execFileSync(process.execPath, [CLI, 'export', ...store, '--out', out], { stdio: 'ignore' });
    return cost;
  },
});

const crawlee = ({ url, folder, out }, ...browser) =>
  measureProgram(process.execPath, [here('peers/crawlee.mjs'), url, out, ...browser], {
    CRAWLEE_STORAGE_DIR: join(folder, 'storage'),
    CRAWLEE_LOG_LEVEL: 'ERROR',
  });

export function findBrowser() {
  const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  return process.env.CHROMIUM ?? BROWSERS.flatMap(onPath).find((path) => existsSync(path));
}

/** They read a page as soon as it has a link, and the `words` so many `times`. `peers/in-page.mjs` explains `steps`. */
export function browserPeers(words = '', times = 1, steps = []) {
  const proof = JSON.stringify({ words, times, steps });
  const browser = findBrowser();
  const peers = [
    {
      name: 'Playwright',
      crawl: ({ url, out }) =>
        measureProgram(process.execPath, [here('peers/playwright.mjs'), browser, url, out, proof]),
    },
    { name: 'Crawlee with Playwright', crawl: (job) => crawlee(job, browser, proof) },
  ];
  const lacks = 'a browser: install Chromium or Chrome, or put its path in CHROMIUM';
  return browser ? peers : peers.map(({ name }) => ({ name, lacks }));
}

export function staticPeers() {
  const candidates = process.env.PYTHON ? [process.env.PYTHON] : ['python3', 'python'];
  const python = candidates.find((path) => spawnSync(path, ['-c', 'import scrapy']).status === 0);
  const crawl = ({ url, folder, out }) =>
    measureProgram(python, [here('peers/spider.py'), url, out, join(folder, 'job')]);
  const lacks = 'a Python that has it: run `pip install scrapy`, or put the path of one in PYTHON';
  return [
    { name: 'Scrapy', ...(python ? { crawl } : { lacks }) },
    { name: 'Crawlee with Cheerio', crawl: crawlee },
  ];
}
