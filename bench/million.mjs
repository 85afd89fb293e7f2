// `npm run bench -- million [PAGES]`: one long crawl of small pages, with its cost and memory in each fifth.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { inScratchFolder, printTable, sizeArgument } from './contest.mjs';
import { CLI } from './crawlers.mjs';
import { measureProgram } from './process-tree.mjs';
import { ENGLISH, randomFrom, zipf } from './site/library.mjs';

const [PARTS, LINKS, WORDS] = [5, 6, 40];

const size = sizeArgument(0, 1_000_000, 'million [PAGES]');
let served = 0;
const server = createServer((request, response) => {
  const n = Number(request.url.slice(1));
  if (!(n < size)) return response.writeHead(404).end();
  served++;
  const random = randomFrom(n);
  const words = Array.from({ length: WORDS }, () => ENGLISH[zipf(random, ENGLISH.length)]);
  const links = Array.from({ length: LINKS }, (_, at) => `<a href="/${(n * LINKS + at + 1) % size || ''}">More</a>`);
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
  response.end(`<title>Page ${n}</title><p>${words.join(' ')}.</p>${links.join(' ')}`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const parts = Array.from({ length: PARTS }, () => ({ megabytes: 0, cpuSeconds: 0, served: 0 }));
function onMemory({ megabytes, cpuSeconds }) {
  const part = parts[Math.min(Math.floor((PARTS * served) / size), PARTS - 1)];
  Object.assign(part, { megabytes: Math.max(part.megabytes, megabytes), cpuSeconds, served });
}

await inScratchFolder(async (folder) => {
  console.error(`nephila is crawling ${size} pages…`);
  const start = `http://127.0.0.1:${server.address().port}/`;
  await measureProgram(process.execPath, [CLI, 'crawl', start, '--store', folder, '--defer-index'], {}, onMemory);
  const { stored } = JSON.parse(execFileSync(process.execPath, [CLI, 'status', '--store', folder, '--json'])).outcomes;
  if (stored !== size) throw new Error(`nephila stored ${stored} pages of ${size}, so its figures mean nothing`);
}).finally(() => server.close());

const rows = parts.map((part, at) => {
  const before = parts[at - 1] ?? { cpuSeconds: 0, served: 0 };
  const cpuMs = (1000 * (part.cpuSeconds - before.cpuSeconds)) / (part.served - before.served);
  return [((at + 1) * size) / PARTS, cpuMs.toFixed(2), part.megabytes.toFixed(0)];
});
printTable(`${size} small pages`, ['Up to page', 'CPU ms a page', 'Peak MB'], rows);
