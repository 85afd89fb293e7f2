// `npm run bench -- scrape [CALLS [LONG_RUN]]`: Firecrawl's `scrape` on script-built pages, beside a minimal server on Playwright.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { inScratchFolder, printTable, sizeArgument } from './contest.mjs';
import { CLI, findBrowser, installPeers } from './crawlers.mjs';
import { watchTree } from './process-tree.mjs';
import { serveCatalogue } from './site/catalogue.mjs';

const USAGE = 'scrape [CALLS [LONG_RUN]]';
const CALLERS = [1, 20];
const WARM_UP = 40;
const STRETCHES = 5;
const PEER = fileURLToPath(new URL('peers/playwright-server.mjs', import.meta.url));

const [calls, longRun] = [sizeArgument(0, 300, USAGE), sizeArgument(1, 10_000, USAGE)];
installPeers();
const site = await serveCatalogue(WARM_UP + CALLERS.length * calls + longRun);

/** Gives `work` the function that makes calls and tells their cost. No page is asked for twice. */
async function withServer(args, work) {
  const server = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const [line] = await once(createInterface({ input: server.stdout }), 'line');
  const endpoint = `${JSON.parse(line).url}/v2/scrape`;
  let asked = 0;

  async function scrape() {
    const url = asked++ === 0 ? site.url : `${site.url}book/${asked - 1}`;
    const headers = { 'content-type': 'application/json' };
    const answer = await (await fetch(endpoint, { method: 'POST', headers, body: JSON.stringify({ url }) })).json();
    if (!site.isWhole({ url, fullText: answer.data?.markdown ?? '' }))
      throw new Error(`${url} is not whole: ${answer.error}`);
  }

  async function measure(count, callers) {
    const [stop, began, times] = [watchTree(server.pid), performance.now(), []];
    let left = count;
    async function call() {
      while (left-- > 0) {
        const start = performance.now();
        await scrape();
        times.push(performance.now() - start);
      }
    }
    await Promise.all(Array.from({ length: callers }, call));
    const seconds = (performance.now() - began) / 1000;
    const { cpuSeconds, peakMegabytes } = stop();
    const median = times.sort((a, b) => a - b)[Math.floor(count / 2)];
    return [
      (count / seconds).toFixed(1),
      median.toFixed(0),
      ((cpuSeconds * 1000) / count).toFixed(1),
      peakMegabytes.toFixed(0),
    ];
  }

  try {
    await measure(WARM_UP, 4);
    await work(measure);
  } finally {
    server.kill();
    await once(server, 'close');
  }
}

const [rows, stretches] = [[], []];
async function compare(name, measure) {
  console.error(`${name} is answering…`);
  for (const callers of CALLERS) rows.push([name, callers, ...(await measure(calls, callers))]);
}

try {
  await inScratchFolder((folder) =>
    withServer(
      [CLI, 'serve', '--store', join(folder, 'store'), '--port', '0', '--allow-private', '--json'],
      async (measure) => {
        await compare('nephila', measure);
        const each = Math.floor(longRun / STRETCHES);
        for (let done = each; done <= longRun; done += each)
          stretches.push([done, ...(await measure(each, CALLERS.at(-1)))]);
      },
    ),
  );
  const browser = findBrowser();
  const peers = { contexts: 'Playwright, a context for each call', tabs: 'Playwright, reused tabs' };
  if (!browser)
    console.error(
      '\nSKIPPED Playwright, which needs a browser: install Chromium or Chrome, or put its path in CHROMIUM.',
    );
  else
    for (const [mode, name] of Object.entries(peers))
      await withServer([PEER, browser, mode], (measure) => compare(name, measure));
} finally {
  site.close();
}

const COSTS = ['Calls a second', 'Median ms', 'CPU ms a call', 'Peak MB'];
printTable(`${calls} calls of scrape on script-built pages`, ['', 'Callers', ...COSTS], rows);
printTable(`nephila over ${longRun} more, from ${CALLERS.at(-1)} callers`, ['Calls', ...COSTS], stretches);
