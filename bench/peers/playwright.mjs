// A peer: `node playwright.mjs BROWSER URL OUT PROOF`. It is as cheap as we know how to make it: one context with a
// shared cache, tabs that are reused, no images, and no wait for the network to go quiet.
import { createWriteStream } from 'node:fs';
import { chromium } from 'playwright';
import { readOnceBuilt } from './in-page.mjs';

const TABS = 4;

const [executablePath, start, outPath, proof] = process.argv.slice(2);
const { origin } = new URL(start);
const browser = await chromium.launch({
  executablePath,
  args: ['--disable-gpu', '--blink-settings=imagesEnabled=false'],
});
const context = await browser.newContext();
const out = createWriteStream(outPath);

async function visit(tab, url) {
  await tab.goto(url, { waitUntil: 'domcontentloaded' });
  const { fullText, links } = await tab.evaluate(readOnceBuilt, JSON.parse(proof));
  out.write(`${JSON.stringify({ url, fullText })}\n`);
  // The apps also link to their own sections, their documents and their makers.
  return links.filter((link) => link.startsWith(origin) && /^[\w/-]*$/.test(link.slice(origin.length)));
}

const idleTabs = await Promise.all(Array.from({ length: TABS }, () => context.newPage()));
const known = new Set([start]);
const queue = [start];
const running = new Set();
while (queue.length + running.size > 0) {
  while (queue.length > 0 && idleTabs.length > 0) {
    const tab = idleTabs.pop();
    const job = visit(tab, queue.shift()).then((links) => {
      queue.push(...links.filter((link) => !known.has(link) && known.add(link)));
      idleTabs.push(tab);
      running.delete(job);
    });
    running.add(job);
  }
  await Promise.race(running);
}
out.end();
await browser.close();
