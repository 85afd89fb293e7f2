import { execFileSync } from 'node:child_process';
import { createHash, generateKeyPairSync } from 'node:crypto';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { expect, test } from 'vitest';
import { describeConsole, openTab, PHONE, violationsIn } from '../support/console.ts';
import { listen } from '../support/fetcher.ts';
import { crawled, scratch } from '../support/product.ts';
import { served } from '../support/server.ts';
import { describeWith } from '../support/servers.ts';
import { html, serveSite } from '../support/site.ts';

const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const KEY = privateKey.export({ type: 'pkcs8', format: 'pem' });
/** Chromium caches nothing that came with a certificate error, so it is told to trust this key. */
const TRUST = `--ignore-certificate-errors-spki-list=${createHash('sha256')
  .update(publicKey.export({ type: 'spki', format: 'der' }))
  .digest('base64')}`;

/** Ends TLS, and passes on what lies under `/search/`. It notes the status of each answer for the box's script. */
async function proxyTo(origin) {
  const cert = execFileSync('openssl', ['req', '-x509', '-subj', '/CN=localhost', '-key', scratch().write('key', KEY)]);
  const statuses = [];
  const proxy = createServer({ key: KEY, cert }, (incoming, response) => {
    const { url, method, headers } = incoming;
    if (!url.startsWith('/search/')) return response.writeHead(404).end();
    const passed = request(origin + url.slice('/search'.length), { method, headers, agent: false }, (answer) => {
      if (url.endsWith('embed.js')) statuses.push(answer.statusCode);
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    incoming.pipe(passed.on('error', () => response.destroy()));
  });
  return { origin: `https://127.0.0.1:${await listen(proxy)}`, statuses };
}

const GUIDE = html(
  `<h1>Guide</h1><p>How to keep a tree for many years.</p><h2 id="water">Watering</h2><p>Give it rain water in the evening.</p>
   <h2 id="prune">Pruning</h2><p>Cut the branches with secateurs &lt;img src=x&gt; in winter.</p>`,
  '<title>Guide</title>',
);

describeWith('openssl')('behind an HTTPS proxy with a prefix', () =>
  describeConsole('the search box on another site', () => {
    test('shows at every page view and wherever its tag stands, and finds sections as one types', async () => {
      const routes = { '/guide': GUIDE };
      const site = await serveSite(routes);
      const { store } = await crawled(`${site.origin}/guide`, { render: 'never' });
      const proxy = await proxyTo((await served({ store, searchOnly: true })).origin);
      const tag = (attributes = '') => `<script src="${proxy.origin}/search/embed.js" ${attributes}></script>`;
      Object.assign(routes, {
        '/body': html(`<p>Before</p>${tag('async')}`),
        '/head': html('<p>Words</p>', tag()),
        '/module': html(`<p>Before</p>${tag('type="module"')}`),
        '/dark': `<!doctype html><html lang="en"><title>Dark</title>${tag('defer')}
          <body style="background: rgb(20, 30, 40); color: #eee"><header style="overflow: hidden" data-nephila-search></header>`,
      });
      const { tab, named, sees, texts } = await openTab([site.origin, proxy.origin], { usesCache: true, ...PHONE });
      for (const path of ['/body', '/body', '/head', '/module', '/dark']) {
        await tab.goto(site.origin + path);
        await named('combobox', 'Search').fill('secat');
        await texts('[role=option]').toEqual([expect.stringMatching(/^Guide › Pruning\s.*secateurs <img src=x>/s)]);
      }
      expect(proxy.statuses.slice(0, 2)).toEqual([200, 304]);
      expect(await tab.locator('header .panel').evaluate((panel) => getComputedStyle(panel).backgroundImage)).toContain(
        'rgb(20, 30, 40)',
      );
      const { x, width } = await tab.locator('.panel').boundingBox();
      expect(x + width).toBeLessThanOrEqual(PHONE.viewport.width);
      expect(await violationsIn(tab)).toEqual([]);

      await tab.keyboard.press('Escape');
      await named('listbox', 'Results').waitFor({ state: 'hidden' });
      await tab.keyboard.press('ArrowDown');
      await named('listbox', 'Results').waitFor();
      for (const key of ['ArrowDown', 'Enter']) await tab.keyboard.press(key);
      await tab.waitForURL(`${site.origin}/guide#prune`);

      await tab.goto(`${site.origin}/body`);
      await named('combobox', 'Search').fill('rain');
      await tab.keyboard.press('Enter');
      await sees('1 page');
      expect(tab.url()).toBe(`${proxy.origin}/search/?q=rain`);
    });
  }, [TRUST]),
);
