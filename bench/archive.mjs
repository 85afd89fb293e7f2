// `npm run bench -- archive [PAGES]`: what a mirror costs, beside wget's and beside a crawl without `--archive`.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { costCells, inScratchFolder, LATENCIES, printTable, sizeArgument } from './contest.mjs';
import { CLI } from './crawlers.mjs';
import { measureProgram } from './process-tree.mjs';
import { pageAt } from './site/manual.mjs';
import { serve } from './site/server.mjs';

const size = sizeArgument(0, 300, 'archive [PAGES]');
const ICONS = 10;

const PNG = Buffer.from('89504e470d0a1a0a', 'hex');
const icons = Array.from({ length: ICONS }, (_, at) => `.icon-${at} { background: url(icon-${at}.png) }`);
const FILES = new Map([
  ['/site.css', ['text/css', `@import "theme.css"; ${icons.join('\n')}`]],
  [
    '/theme.css',
    ['text/css', `@font-face { font-family: Own; src: url(own.woff2) } ${'p { margin: 1em }\n'.repeat(3000)}`],
  ],
  ['/own.woff2', ['font/woff2', randomBytes(40_000)]],
  ['/menu.js', ['text/javascript', 'document.documentElement.className = "js"']],
]);

/** The manual with a shared look, and a picture of its own on each page. */
const serveStyled = (script) =>
  serve((path) => {
    if (path.endsWith('.png'))
      return ['image/png', Buffer.concat([PNG, randomBytes(path.includes('icon') ? 1000 : 30_000)])];
    const page = pageAt(path, size)
      ?.replace('</head>', `<link rel="stylesheet" href="/site.css">${script}</head>`)
      .replace('</h1>', `</h1><img src="/figure${path}.png">`.replace('/figure/', '/figure-'));
    return page ? ['text/html', page] : FILES.get(path);
  });

const run = (...args) => measureProgram(process.execPath, [CLI, ...args]);

const PROGRAMS = {
  async 'nephila, `--archive` and the export'(url, folder) {
    const store = ['--store', join(folder, 'store')];
    const crawl = await run('crawl', url, ...store, '--archive', '--defer-index');
    const mirror = await run('export', ...store, '--format', 'files', '--out', join(folder, 'mirror'));
    return {
      seconds: crawl.seconds + mirror.seconds,
      cpuSeconds: crawl.cpuSeconds + mirror.cpuSeconds,
      peakMegabytes: Math.max(crawl.peakMegabytes, mirror.peakMegabytes),
    };
  },
  wget: (url, folder) =>
    measureProgram('wget', [
      '--mirror',
      '--page-requisites',
      '--convert-links',
      '--no-proxy',
      '-q',
      '-P',
      join(folder, 'mirror'),
      url,
    ]),
};
if (spawnSync('wget', ['--version']).error) {
  console.error('SKIPPED wget, which is not installed.');
  delete PROGRAMS.wget;
}

function checkMirror(name, folder) {
  const files = readdirSync(join(folder, 'mirror'), { recursive: true });
  const pictures = files.filter((file) => file.endsWith('.png')).length;
  if (pictures !== size + ICONS || !files.some((file) => file.endsWith('.woff2')))
    throw new Error(`the mirror of ${name} has ${pictures} pictures, so its figures mean nothing`);
}

const SITES = [
  ['no script', '', LATENCIES],
  ['a script', '<script src="/menu.js"></script>', [0]],
];
for (const [kind, script, latencies] of SITES) {
  const site = await serveStyled(script);
  const url = `${site.origin}/`;
  const rowOf = (name, work) =>
    inScratchFolder(async (folder) => {
      const before = site.requests;
      const cost = await work(folder);
      return [name, ...costCells(cost, size), ((site.requests - before) / size).toFixed(1)];
    });
  for (const latency of latencies) {
    site.latency = latency;
    const rows = [
      await rowOf('nephila, a plain crawl', (folder) => run('crawl', url, '--store', folder, '--defer-index')),
    ];
    for (const [name, mirror] of Object.entries(PROGRAMS)) {
      const checked = async (folder) => {
        const cost = await mirror(url, folder);
        checkMirror(name, folder);
        return cost;
      };
      rows.push(await rowOf(name, checked));
    }
    const head = ['', 'Pages a second', 'CPU ms a page', 'Peak MB', 'Requests a page'];
    printTable(`${size} pages with ${kind}, and ${latency} ms of latency`, head, rows);
  }
  site.close();
}
