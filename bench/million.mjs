// `npm run bench -- million [PAGES [SCRIPT_BUILT_PAGES]]`: two long crawls, with their cost and memory in each fifth.
import { execFileSync } from 'node:child_process';
import { inScratchFolder, printTable, sizeArgument } from './contest.mjs';
import { CLI, installPeers } from './crawlers.mjs';
import { measureProgram } from './process-tree.mjs';
import { serveCatalogue } from './site/catalogue.mjs';
import { serveNotes } from './site/notes.mjs';

const PARTS = 5;
const USAGE = 'million [PAGES [SCRIPT_BUILT_PAGES]]';

async function inParts(kind, { url, size, served, close }, flags) {
  const parts = Array.from({ length: PARTS }, () => ({ megabytes: 0, cpuSeconds: 0, served: 0 }));
  function onMemory({ megabytes, cpuSeconds }) {
    const part = parts[Math.min(Math.floor((PARTS * served()) / size), PARTS - 1)];
    Object.assign(part, { megabytes: Math.max(part.megabytes, megabytes), cpuSeconds, served: served() });
  }

  await inScratchFolder(async (folder) => {
    console.error(`nephila is crawling ${size} pages…`);
    const store = ['--store', folder];
    await measureProgram(process.execPath, [CLI, 'crawl', url, ...store, '--defer-index', ...flags], {}, onMemory);
    const { stored } = JSON.parse(execFileSync(process.execPath, [CLI, 'status', ...store, '--json'])).outcomes;
    if (stored !== size) throw new Error(`nephila stored ${stored} pages of ${size}, so its figures mean nothing`);
  }).finally(close);

  const rows = parts.map((part, at) => {
    const before = parts[at - 1] ?? { cpuSeconds: 0, served: 0 };
    const cpuMs = (1000 * (part.cpuSeconds - before.cpuSeconds)) / (part.served - before.served);
    return [((at + 1) * size) / PARTS, cpuMs.toFixed(2), part.megabytes.toFixed(0)];
  });
  printTable(`${size} ${kind} pages`, ['Up to page', 'CPU ms a page', 'Peak MB'], rows);
}

const [small, scripted] = [sizeArgument(0, 1_000_000, USAGE), sizeArgument(1, 5000, USAGE)];
installPeers();
await inParts('small', await serveNotes(small), []);
await inParts('script-built', await serveCatalogue(scripted), ['--render', 'light', '--no-explore']);
