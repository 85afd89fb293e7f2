// `npm run bench -- growth [PAGES [SCRIPT_BUILT_PAGES]]`: whether a page costs more, or memory grows, in a crawl ten
// times as large. The search index is built as it goes.
import { execFileSync } from 'node:child_process';
import { costCells, inScratchFolder, printTable, sizeArgument } from './contest.mjs';
import { CLI, installPeers } from './crawlers.mjs';
import { measureProgram } from './process-tree.mjs';
import { serveCatalogue } from './site/catalogue.mjs';
import { serveManual } from './site/manual.mjs';

const USAGE = 'growth [PAGES [SCRIPT_BUILT_PAGES]]';

const costOf = ({ url, size, close }, flags) =>
  inScratchFolder(async (folder) => {
    console.error(`nephila is crawling ${size} pages…`);
    const cost = await measureProgram(process.execPath, [CLI, 'crawl', url, '--store', folder, ...flags]);
    const { stored } = JSON.parse(
      execFileSync(process.execPath, [CLI, 'status', '--store', folder, '--json']),
    ).outcomes;
    if (stored !== size) throw new Error(`nephila stored ${stored} pages of ${size}, so its figures mean nothing`);
    return cost;
  }).finally(close);

async function compare(title, size, serve, flags) {
  const tenth = Math.ceil(size / 10);
  const [small, large] = [await costOf(await serve(tenth), flags), await costOf(await serve(size), flags)];
  const cpu = large.cpuSeconds / size / (small.cpuSeconds / tenth);
  printTable(
    title,
    ['Pages', 'Pages a second', 'CPU ms a page', 'Peak MB'],
    [
      [tenth, ...costCells(small, tenth)],
      [size, ...costCells(large, size)],
      ['Ratio', '', cpu.toFixed(2), (large.peakMegabytes / small.peakMegabytes).toFixed(2)],
    ],
  );
}

const [plain, scripted] = [sizeArgument(0, 100_000, USAGE), sizeArgument(1, 5000, USAGE)];
installPeers();
await compare('Static pages', plain, (size) => serveManual(size, 1), []);
await compare('Script-built pages', scripted, serveCatalogue, ['--render', 'light', '--no-explore']);
