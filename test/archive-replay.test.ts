// Archived crawls in a real browser, with their site shut down.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium as playwright } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { KILN_LOOK, kilnSite, LOOK, picture, styleSheet } from './support/archived-site.ts';
import { chromium, describeWithBrowser } from './support/browser.ts';
import { exported } from './support/exports.ts';
import { crawled } from './support/product.ts';
import { served } from './support/server.ts';
import { html, javascript, linksTo, serveSite } from './support/site.ts';
import { findTool } from './support/tools.ts';

const player = findTool('ReplayWeb.page', 'replaywebpage/sw.js');

async function archived(options = {}) {
  const site = await serveSite(kilnSite());
  const crawl = await crawled(site.origin, { archive: true, thirdParty: false, deferIndex: true, ...options });
  site.close();
  return { ...crawl, origin: site.origin };
}

async function openTab() {
  const args = ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const browser = await playwright.launch({ executablePath: chromium, args });
  onTestFinished(() => browser.close());
  const tab = await browser.newPage();
  const [asked, failed] = [[], []];
  tab
    .on('request', (request) => asked.push(request.url()))
    .on('requestfailed', (request) => failed.push(request.url()));
  return { tab, asked, failed };
}

/** A player reads an archive in ranges. */
const inRanges = (bytes) => (request) => {
  const [, from, to] = /bytes=(\d+)-(\d*)/.exec(request.headers.range ?? '') ?? [];
  const [start, end] = [Number(from ?? 0), Math.min(Number(to || Infinity), bytes.length - 1)];
  const headers = { 'accept-ranges': 'bytes', 'content-length': end - start + 1 };
  if (from) headers['content-range'] = `bytes ${start}-${end}/${bytes.length}`;
  return { status: from ? 206 : 200, type: 'application/wacz', headers, body: bytes.subarray(start, end + 1) };
};

const patience = { timeout: 60_000 };

async function replayed(store, url) {
  const host = await serveSite({
    '/': html(`<script src=/ui.js></script>
      <replay-web-page source=/site.wacz url=${url} embed=replayonly style="display:block;height:90vh"></replay-web-page>`),
    '/ui.js': javascript(readFileSync(join(dirname(player), 'ui.js'))),
    '/replay/sw.js': javascript(readFileSync(player)),
    '/site.wacz': inRanges((await exported(store, 'site.wacz')).bytes()),
  });
  const { tab } = await openTab();
  await tab.goto(host.origin);
  const frame = () => tab.frames().find((each) => each.url().includes(`_/${new URL(url).origin}/`));
  return { frame, text: () => frame()?.locator('body').innerText() };
}

describeWithBrowser('an archived crawl', () => {
  test.each(['light', 'browser'])('by the %s engine looks like its site from a disk', async (render) => {
    const { store } = await archived({ render });
    const { out, files, remarks } = await exported(store, 'mirror', { format: 'files' });
    const { tab, asked, failed } = await openTab();
    const start = files().find((path) => path.endsWith('/index.html'));
    await tab.goto(pathToFileURL(join(out, start)).href);
    expect(await tab.evaluate(LOOK)).toEqual(KILN_LOOK);
    expect([...failed, ...asked.filter((url) => !/^(file|data):/.test(url))]).toEqual([]);
    expect(asked.join()).toMatch(/paper\.png.*inserted\.png|inserted\.png.*paper\.png/);
    expect(files().filter((path) => /active|\.js/.test(path))).toEqual([]);
    expect(remarks).toEqual({});
  });

  test('shows embedded drawings, the pictures of inline frames and those in custom properties', async () => {
    const far = 'https://elsewhere.invalid';
    const site = await serveSite({
      '/': html(
        `<p style="--paper: url(/paper.png)">Plans</p><object data=a.svg>No plug-in</object><embed src=b.svg><iframe src=c.svg></iframe>
        <iframe srcdoc="<img src=framed.png><link rel=preconnect href=${far}><input type=hidden value=hush>"></iframe>`,
        `<link rel=stylesheet href=/css/site.css><link rel="alternate dns-prefetch" href=${far}>`,
      ),
      '/css/site.css': styleSheet('p { background: var(--paper) }'),
      '/paper.png': picture(),
      '/framed.png': picture(),
      '*': {
        type: 'image/svg+xml',
        body: `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="${far}/a.png"/></svg>`,
      },
    });
    const { store } = await crawled(site.origin, { archive: true, thirdParty: false, deferIndex: true });
    const { out, files, text } = await exported(store, 'mirror', { format: 'files' });
    const start = files().find((path) => path.endsWith('/index.html'));
    const { tab, asked, failed } = await openTab();
    await tab.goto(pathToFileURL(join(out, start)).href);
    const widths = tab.frames().map((frame) => frame.evaluate('[...document.images].map((each) => each.naturalWidth)'));
    expect(await Promise.all(widths)).toEqual([[9, 9, 9], [1]]);
    expect(await tab.evaluate(`getComputedStyle(document.querySelector('p')).backgroundImage`)).toContain('image/png');
    expect([...failed, ...asked.filter((url) => !/^(file|data):/.test(url))]).toEqual([]);
    expect(text(start)).not.toMatch(/preconnect|prefetch|hush/);
  });

  test('lets no misnested markup lead the mirror to the web', async () => {
    const refresh = '<meta http-equiv=refresh content=0;url=https://elsewhere.invalid/>';
    const site = await serveSite({
      '/': html(`<p>Odd</p><form><math><mtext></form><form><mglyph><style></math>${refresh}</style>`),
    });
    const { store } = await crawled(site.origin, { archive: true, thirdParty: false, deferIndex: true });
    const { files, text } = await exported(store, 'mirror', { format: 'files' });
    const { tab } = await openTab();
    const markup = text(files().find((path) => path.endsWith('/index.html')));
    const refreshes = (page) =>
      new DOMParser().parseFromString(page, 'text/html').querySelectorAll('[http-equiv=refresh]').length;
    expect(markup).toContain('Odd');
    expect(await tab.evaluate(refreshes, markup)).toBe(0);
  });

  test('has the same look in the console, in one request', async () => {
    const crawl = await archived();
    const { origin } = await served(crawl);
    const { tab, asked } = await openTab();
    await tab.goto(`${origin}/api/pages/${crawl.at('/').id}/copy`);
    expect(await tab.evaluate(LOOK)).toEqual(KILN_LOOK);
    expect(asked.filter((url) => !url.startsWith('data:'))).toHaveLength(1);
  });

  test.skipIf(!player)('replays in ReplayWeb.page, with its scripts, its posts and its redirects', async () => {
    const { store, origin } = await archived();
    const { frame, text } = await replayed(store, `${origin}/`);
    await expect.poll(text, patience).toMatch(/Drawn by a script.*Bisque firing/s);
    // The picture that no script loads stays lazy here.
    await expect.poll(() => frame().evaluate(LOOK), patience).toEqual({ ...KILN_LOOK, pictures: 5 });
    await frame().click('#next');
    await expect.poll(text, patience).toMatch(/Bisque firing.*Salt glaze/s);
    await frame().click('text=to /old');
    await expect.poll(text, patience).toContain('Ash, feldspar');
  });

  test.skipIf(!player)('replays a duplicate whose own bytes were not kept as its original', async () => {
    const essay = (note) => html(`<!-- ${note} --><p>${'The wheel turns while the clay stays still. '.repeat(9)}</p>`);
    const site = await serveSite({
      '/': html(linksTo('/essay', '/again')),
      '/essay': essay('a'),
      '/again': essay('another'),
    });
    const { store, paths } = await crawled(site.origin, { deferIndex: true, concurrency: 1 });
    site.close();
    expect(paths('duplicate')).toEqual(['/again']);
    const { text } = await replayed(store, `${site.origin}/again`);
    await expect.poll(text, patience).toContain('The wheel turns');
  });
});
