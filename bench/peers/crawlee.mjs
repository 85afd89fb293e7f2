// A peer: `node crawlee.mjs URL OUT [BROWSER PROOF]`, with Playwright if a browser is named and with Cheerio if not.
// It keeps its queue on disk, as it does by default, in CRAWLEE_STORAGE_DIR.
import { createWriteStream } from 'node:fs';
import { readOnceBuilt } from './in-page.mjs';

const AT_ONCE = 4;

const [start, outPath, executablePath, proof] = process.argv.slice(2);
const out = createWriteStream(outPath);
const keep = ({ loadedUrl }, fullText) => out.write(`${JSON.stringify({ url: loadedUrl, fullText })}\n`);
// Left to itself, it starts with one page at a time and takes a minute to speed up.
const pace = { minConcurrency: AT_ONCE, maxConcurrency: AT_ONCE };

async function withCheerio() {
  const { CheerioCrawler } = await import('@crawlee/cheerio');
  return new CheerioCrawler({
    ...pace,
    async requestHandler({ $, request, enqueueLinks }) {
      keep(request, $('body').text());
      await enqueueLinks();
    },
  });
}

async function withPlaywright() {
  const { PlaywrightCrawler } = await import('@crawlee/playwright');
  return new PlaywrightCrawler({
    ...pace,
    launchContext: { launchOptions: { executablePath } },
    browserPoolOptions: { useFingerprints: false },
    async requestHandler({ page, request, enqueueLinks }) {
      keep(request, (await page.evaluate(readOnceBuilt, JSON.parse(proof))).fullText);
      await enqueueLinks({ exclude: [/\.json$/] });
    },
  });
}

const crawler = await (executablePath ? withPlaywright() : withCheerio());
await crawler.run([start]);
out.end(() => process.exit(0));
