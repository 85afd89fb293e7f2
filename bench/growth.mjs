// `npm run bench -- growth [PAGES [SCRIPT_BUILT_PAGES]]`: whether a page costs more, or memory grows, in a crawl ten
// times as large. The search index is built as it goes.
import { costCells, printTable, sizeArgument } from './contest.mjs';
import { installPeers } from './crawlers.mjs';
import { serveCatalogue } from './site/catalogue.mjs';
import { serveManual } from './site/manual.mjs';
import { costOfCrawl } from './whole-crawl.mjs';

const USAGE = 'growth [PAGES [SCRIPT_BUILT_PAGES]]';

async function compare(title, size, serve, flags) {
  const tenth = Math.ceil(size / 10);
  const [small, large] = [await costOfCrawl(await serve(tenth), flags), await costOfCrawl(await serve(size), flags)];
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
