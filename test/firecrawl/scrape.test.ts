import { readFileSync } from 'node:fs';
import { imageSize } from 'image-size';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/base/package.ts';
import { describeWithBrowser } from '../support/browser.ts';
import { article, firecrawl } from '../support/firecrawl.ts';
import { html, javascript, jsonReply, redirectTo, serveSite, textReply } from '../support/site.ts';

test('each format is given if it is asked for, after scripts and redirects', async () => {
  const more = `<p class="advert">Buy a kettle</p><img src="/a.png" alt="A"><a id="n" href="/next">Next</a>
    <script>fetch('/data').then((r) => r.json()).then((d) => document.querySelector('p').append(d.text))</script>`;
  const { origin } = await serveSite({
    '/old': redirectTo('/a'),
    '/a': article('silk', more),
    '/data': jsonReply({ text: 'Drawn.' }),
  });
  const { api } = await firecrawl();
  const attributes = { type: 'attributes', selectors: [{ selector: '#n', attribute: 'id' }] };
  const page = await api.scrape(`${origin}/old`, {
    formats: ['markdown', 'html', 'rawHtml', 'links', 'images', attributes],
    excludeTags: ['.advert'],
  });
  for (const form of [page.markdown, page.html, page.rawHtml]) expect(form).toContain('Drawn.');
  for (const form of [page.markdown, page.html]) expect(form).not.toMatch(/Menu of|kettle|fetch\(/);
  expect(page.html).toContain(`href="${origin}/next"`);
  expect(page).toMatchObject({
    links: [`${origin}/`, `${origin}/next`],
    images: [`${origin}/a.png`],
    attributes: [{ values: ['n'] }],
    metadata: {
      sourceURL: `${origin}/old`,
      url: `${origin}/a`,
      statusCode: 200,
      title: 'Note silk',
      ogSiteName: 'Notes',
    },
  });
  expect(Object.keys(await api.scrape(`${origin}/a`))).toEqual(['markdown', 'metadata']);
  expect((await api.scrape(`${origin}/a`, { onlyMainContent: false })).markdown).toContain('Menu of the site');
  expect((await api.scrape(`${origin}/a`, { includeTags: ['.advert'] })).markdown).toBe('Buy a kettle');
  expect((await api.scrape(`${origin}/a`, { includeTags: ['.none'] })).markdown).toBe('');
});

test("an error's status comes with its page, a PDF as text or bytes, and a slow page as 408", async () => {
  const pdf = readFileSync(packageFile('test/fixtures/files/report.pdf'));
  const { origin } = await serveSite({
    '/lost': { status: 404, body: html('<p>It is not here.</p>') },
    '/r.pdf': { type: 'application/pdf', body: pdf },
    '/slow': () => {},
  });
  const { api } = await firecrawl();
  expect(await api.scrape(`${origin}/lost`)).toMatchObject({
    markdown: 'It is not here.',
    metadata: { statusCode: 404, error: expect.stringMatching(/404/) },
  });
  expect((await api.scrape(`${origin}/r.pdf`)).metadata.numPages).toBeGreaterThan(0);
  expect((await api.scrape(`${origin}/r.pdf`, { parsers: [] })).markdown).toBe(pdf.toString('base64'));
  await expect(api.scrape(`${origin}/slow`, { timeout: 200 })).rejects.toMatchObject({
    status: 408,
    code: 'SCRAPE_TIMEOUT',
  });
});

test('what cannot be honoured is refused by name, and the defaults of clients pass', async () => {
  const site = await serveSite({ '/': article('silk') });
  const { api, ask } = await firecrawl();
  const refusals = {
    summary: { formats: ['summary'] },
    json: { formats: [{ type: 'json', prompt: 'x' }] },
    branding: { formats: ['branding'] },
    poem: { formats: ['poem'] },
    modes: { formats: ['markdown', { type: 'changeTracking', modes: ['json'] }] },
    mobile: { mobile: true },
    proxy: { proxy: 'stealth' },
    country: { location: { country: 'DE' } },
    blockAds: { blockAds: false },
    redactPII: { redactPII: true },
    profile: { profile: { name: 'a' } },
    maxPages: { parsers: [{ type: 'pdf', maxPages: 1 }] },
    browser: { browser: '/bin/sh' },
    selector: { includeTags: ['a >'] },
  };
  for (const [name, options] of Object.entries(refusals)) {
    const { status, json } = await ask('/v2/scrape', { body: { url: site.origin, ...options } });
    expect([status, json.success, json.error], name).toEqual([400, false, expect.stringContaining(name)]);
  }
  await expect(api.startCrawl(site.origin, { prompt: 'blogs' })).rejects.toThrow(/prompt.*language model/);
  await expect(api.startCrawl(site.origin, { scrapeOptions: { formats: ['summary'] } })).rejects.toThrow(/summary/);
  await expect(api.search('a', { sources: ['news'] })).rejects.toThrow(/news/);
  await expect(api.startExtract({ urls: [site.origin], prompt: 'x' })).rejects.toThrow(/extract.*language model/);
  expect(site.requests).toEqual([]);

  const usual = {
    mobile: false,
    skipTlsVerification: true,
    removeBase64Images: true,
    fastMode: false,
    blockAds: true,
    proxy: 'auto',
    headers: null,
  };
  expect((await ask('/v2/scrape', { body: { url: site.origin, ...usual } })).status).toBe(200);
});

test('a copy is used only within maxAge, and changes are tracked across restarts', async () => {
  let price = 18;
  const site = await serveSite({ '/': () => article('lamps', `<p>It costs ${price}.</p>`) });
  const url = `${site.origin}/`;
  const first = await firecrawl();
  const formats = ['markdown', { type: 'changeTracking', modes: ['git-diff'] }];
  await expect(first.api.scrape(url, { lockdown: true })).rejects.toMatchObject({ status: 404 });
  await first.api.scrape(url, { storeInCache: false });
  expect((await first.api.scrape(url, { maxAge: 60_000 })).metadata.cacheState).toBe('miss');
  expect((await first.api.scrape(url, { maxAge: 60_000, formats: ['html'] })).metadata.cacheState).toBe('hit');
  expect(site.timesAsked('/')).toBe(2);
  expect((await first.api.scrape(url, { formats })).changeTracking).toMatchObject({
    changeStatus: 'new',
    previousScrapeAt: null,
  });
  expect((await first.api.scrape(url, { formats })).changeTracking.changeStatus).toBe('same');
  await first.close();

  price = 20;
  const { api } = await firecrawl({ store: first.store });
  const { changeTracking } = await api.scrape(url, { formats });
  expect(changeTracking).toMatchObject({
    changeStatus: 'changed',
    diff: { text: expect.stringContaining('-It costs 18.\n+It costs 20.') },
  });
  const tagged = ['markdown', { type: 'changeTracking', modes: [], tag: 'other' }];
  expect((await api.scrape(url, { formats: tagged })).changeTracking.changeStatus).toBe('new');
});

test("calls share robots.txt and cacheable scripts, and neither cookies nor one another's headers", async () => {
  let edition = 1;
  const echo = ({ headers }) => html(`<p>Sent: ${headers.cookie} ${headers['x-key']}</p>`);
  const other = await serveSite({ '/': echo });
  const site = await serveSite({
    '/enter': redirectTo('/echo', 302, { 'set-cookie': 'session=abc' }),
    '/echo': echo,
    '/away': redirectTo(`${other.origin}/`),
    '/app': html('<p id="p"></p><script src="/lasting.js"></script><script src="/changing.js"></script>'),
    '/lasting.js': javascript('', { 'cache-control': 'max-age=600' }),
    '/changing.js': () => javascript(`p.textContent = 'Edition ${edition++}'`),
  });
  const { api } = await firecrawl();
  const read = async (path, options) => (await api.scrape(site.origin + path, { maxAge: 60_000, ...options })).markdown;
  expect(await read('/enter')).toBe('Sent: session=abc undefined');
  expect([await read('/app'), await read('/app', { maxAge: 0 })]).toEqual(['Edition 1', 'Edition 2']);
  expect([site.timesAsked('/robots.txt'), site.timesAsked('/lasting.js')]).toEqual([1, 1]);
  expect(await read('/echo', { headers: { 'X-Key': 'k' } })).toBe('Sent: undefined k');
  expect(await read('/echo')).toBe('Sent: undefined undefined');
  expect(await read('/away', { headers: { 'X-Key': 'k' } })).toBe('Sent: undefined undefined');
});

test.each(['/account?PHPSESSID=0123456789abcdef0123456789abcdef', '/enter'])(
  'what %s opened reaches no other caller through the cache or a comparison',
  async (path) => {
    const site = await serveSite({
      '/enter': redirectTo('/account', 302, { 'set-cookie': 'session=abc' }),
      '/account': ({ url, headers }) =>
        html(`<p>${headers.cookie || url.includes('?') ? 'Balance 42' : 'Welcome'}</p>`),
    });
    const { api } = await firecrawl();
    const formats = ['markdown', { type: 'changeTracking', modes: ['git-diff'] }];
    expect((await api.scrape(site.origin + path, { formats })).markdown).toBe('Balance 42');
    expect((await api.scrape(`${site.origin}/account`, { maxAge: 60_000 })).markdown).toBe('Welcome');
    expect((await api.scrape(`${site.origin}/account`, { formats })).changeTracking.changeStatus).toBe('new');
  },
);

const SHOP = {
  '/': html(`<button id="more" onclick="setTimeout(() => out.textContent = 'Shown by a click', 300)">More</button><p id="out"></p>
    <form action="/find"><input name="q"></form><form method="post" action="/order"><button id="buy">Buy</button></form>`),
  '/find': ({ url }) => html(`<p>Results for ${url}</p><a id="first" href="/first">First</a>`),
  '/first': html('<p>The first result</p>'),
};

async function expectActions(api, origin, last = []) {
  const clicks = [
    { type: 'click', selector: '#more' },
    { type: 'executeJavascript', script: 'out.textContent.length' },
    { type: 'executeJavascript', script: 'return await Promise.resolve({ a: 1 })' },
    { type: 'scroll', direction: 'down' },
  ];
  const clicked = await api.scrape(origin, { onlyMainContent: false, actions: [...clicks, ...last] });
  expect(clicked.markdown).toContain('Shown by a click');
  expect(clicked.actions.javascriptReturns).toEqual([
    { type: 'number', value: 16 },
    { type: 'object', value: { a: 1 } },
  ]);

  const typing = [
    { type: 'click', selector: '[name=q]' },
    { type: 'write', text: 'golden silk' },
    { type: 'press', key: 'Enter' },
    { type: 'wait', selector: '#first' },
    { type: 'scrape' },
    { type: 'click', selector: '#first' },
  ];
  const typed = await api.scrape(origin, { actions: [...typing, ...last] });
  expect(typed).toMatchObject({ markdown: 'The first result', metadata: { url: `${origin}/first` } });
  expect(typed.actions.scrapes[0].html).toContain('Results for /find?q=golden+silk');
  return typed;
}

test('actions click, type, run scripts and go on to the next page, with no browser', async () => {
  const site = await serveSite(SHOP);
  const { api } = await firecrawl();
  await expectActions(api, site.origin);
  await expect(api.scrape(site.origin, { actions: [{ type: 'click', selector: '#buy' }] })).rejects.toThrow(
    /action 1 \(click\).*post a form/,
  );
  await expect(api.scrape(site.origin, { actions: [{ type: 'write', text: 'a' }] })).rejects.toThrow(
    /no field has the focus/,
  );
  expect(site.paths()).not.toContain('/order');
});

test('after a click on a route, the URL is that of the route', async () => {
  const { origin } = await serveSite({
    '/': html(
      `<p id="p">Home</p><button onclick="history.pushState(0, '', '/silk'); p.textContent = 'Silk'">Go</button>`,
    ),
  });
  const { api } = await firecrawl();
  const { markdown, metadata } = await api.scrape(origin, { actions: [{ type: 'click', selector: 'button' }] });
  expect([markdown, metadata.sourceURL, metadata.url]).toEqual([
    expect.stringContaining('Silk'),
    origin,
    `${origin}/silk`,
  ]);
});

describeWithBrowser('in a browser', () => {
  test('the same actions hold, and a page can be printed', async () => {
    const { api } = await firecrawl();
    const { actions } = await expectActions(api, (await serveSite(SHOP)).origin, [{ type: 'pdf' }]);
    expect(actions.pdfs[0]).toMatch(/^data:application\/pdf;base64,JVBER/);
  });

  test("a script that one caller's cookie opened is not run for the next", async () => {
    const site = await serveSite({
      '/enter': redirectTo('/', 302, { 'set-cookie': 'name=Ada' }),
      '/': html('<p id="p"></p><script src="/me.js"></script>'),
      '/me.js': ({ headers }) =>
        javascript(`p.textContent = 'For ${headers.cookie ?? 'anyone'}'`, { 'cache-control': 'private, max-age=600' }),
    });
    const { api } = await firecrawl();
    const read = async (path) => (await api.scrape(site.origin + path, { actions: [{ type: 'pdf' }] })).markdown;
    expect([await read('/enter'), await read('/')]).toEqual(['For name=Ada', 'For anyone']);
  });

  test('a screenshot has its size and its pictures, which obey robots.txt', async () => {
    const picture = {
      type: 'image/svg+xml',
      body: '<svg xmlns="http://www.w3.org/2000/svg" width="10" height="3000"/>',
    };
    const site = await serveSite({
      '/robots.txt': textReply('User-agent: *\nDisallow: /closed'),
      '/': html('<img src="/tall.svg"><img src="/closed.svg">'),
      '*': picture,
    });
    const { api } = await firecrawl();
    async function sizeOf(format) {
      const { screenshot } = await api.scrape(site.origin, { formats: [format] });
      return imageSize(Buffer.from(screenshot.split(',')[1], 'base64'));
    }
    expect(await sizeOf({ type: 'screenshot', quality: 50, viewport: { width: 400, height: 300 } })).toMatchObject({
      type: 'jpg',
      width: 400,
      height: 300,
    });
    expect(await sizeOf('screenshot')).toMatchObject({ type: 'png', width: 1280, height: 800 });
    expect((await sizeOf({ type: 'screenshot', fullPage: true })).height).toBeGreaterThan(3000);
    expect(site.paths()).not.toContain('/closed.svg');
  });
});
