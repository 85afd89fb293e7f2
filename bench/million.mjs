// `npm run bench -- million [PAGES [SCRIPT_BUILT_PAGES]]`: two long crawls, with their cost and memory in each fifth.
import { printTable, sizeArgument } from './contest.mjs';
import { installPeers } from './crawlers.mjs';
import { serveCatalogue } from './site/catalogue.mjs';
import { serveNotes } from './site/notes.mjs';
import { costOfCrawl } from './whole-crawl.mjs';

const PARTS = 5;
const USAGE = 'million [PAGES [SCRIPT_BUILT_PAGES]]';

async function inParts(kind, site, flags) {
  const { size, served } = site;
  const parts = Array.from({ length: PARTS }, () => ({ megabytes: 0, cpuSeconds: 0, served: 0 }));
  function onMemory({ megabytes, cpuSeconds }) {
    const part = parts[Math.min(Math.floor((PARTS * served()) / size), PARTS - 1)];
    Object.assign(part, { megabytes: Math.max(part.megabytes, megabytes), cpuSeconds, served: served() });
  }

  await costOfCrawl(site, ['--defer-index', ...flags], onMemory);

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
