// A peer: `node playwright-server.mjs BROWSER contexts|tabs`, a minimal server for `scrape`. It gives a page's plain text as
// soon as the page has a link. With `contexts` each call has cookies of its own, as in nephila; `tabs` share theirs.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { chromium } from 'playwright';

const AT_ONCE = 4;

const [executablePath, mode] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath,
  args: ['--disable-gpu', '--blink-settings=imagesEnabled=false'],
});
const shared = mode === 'tabs' ? await browser.newContext() : undefined;
const idle = await Promise.all(Array.from({ length: AT_ONCE }, () => shared?.newPage()));
const waiting = [];

function readOnceBuilt() {
  return new Promise((resolve) => {
    const check = () => document.links.length > 0 && resolve(document.body.textContent);
    new MutationObserver(check).observe(document, { childList: true, subtree: true });
    check();
  });
}

async function read(url) {
  const kept = idle.length > 0 ? idle.pop() : await new Promise((resolve) => waiting.push(resolve));
  const tab = kept ?? (await browser.newPage());
  await tab.goto(url, { waitUntil: 'domcontentloaded' });
  const text = await tab.evaluate(readOnceBuilt);
  if (!kept) await tab.close();
  if (waiting.length > 0) waiting.shift()(kept);
  else idle.push(kept);
  return text;
}

const server = createServer(async (request, response) => {
  const markdown = await read((await json(request)).url);
  response
    .writeHead(200, { 'content-type': 'application/json' })
    .end(JSON.stringify({ success: true, data: { markdown } }));
});
server.listen(0, '127.0.0.1', () => console.log(JSON.stringify({ url: `http://127.0.0.1:${server.address().port}` })));
process.on('SIGTERM', () => browser.close().then(() => process.exit()));
