import { execFileSync } from 'node:child_process';
import { inScratchFolder } from './contest.mjs';
import { CLI } from './crawlers.mjs';
import { measureProgram } from './process-tree.mjs';

/** What it costs nephila to crawl all of a site, which is then closed. */
export const costOfCrawl = ({ url, size, close }, flags, onMemory) =>
  inScratchFolder(async (folder) => {
    console.error(`nephila is crawling ${size} pages…`);
    const store = ['--store', folder];
    const cost = await measureProgram(process.execPath, [CLI, 'crawl', url, ...store, ...flags], {}, onMemory);
    const { stored } = JSON.parse(execFileSync(process.execPath, [CLI, 'status', ...store, '--json'])).outcomes;
    if (stored !== size) throw new Error(`nephila stored ${stored} pages of ${size}, so its figures mean nothing`);
    return cost;
  }).finally(close);
