import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { crawlLocation } from '../../src/core/store-location.ts';
import { article, firecrawl, pathsOf } from '../support/firecrawl.ts';
import { everythingIn, isOnPostgres, latch, until } from '../support/product.ts';
import { TOKEN } from '../support/server.ts';
import { html, linksTo, ownPage, redirectTo, serveSite, textReply, treeOf } from '../support/site.ts';

const sitemapOf =
  (...paths) =>
  ({ headers }) =>
    textReply(paths.map((path) => `http://${headers.host}${path}`).join('\n'));

test('a crawl obeys its paths, scope, depth and sitemaps, and lists what it could not have', async () => {
  const outside = await serveSite({ '/': html(`<p>Elsewhere</p>${linksTo('/deeper')}`) });
  const { origin } = await serveSite({
    '/robots.txt': textReply('User-agent: *\nDisallow: /docs/private'),
    '/sitemap.xml': sitemapOf('/docs/listed'),
    '/docs/': html(linksTo('a', 'b?x=1', 'b?x=2', 'private', 'lost', '/top', `${outside.origin}/`)),
    '/docs/a': html(`<p>The page a</p>${linksTo('deep')}`),
    '/docs/lost': { status: 404, body: 'lost' },
    '*': ownPage,
  });
  const { api, crawl } = await firecrawl();
  const paths = async (options) =>
    pathsOf(await crawl(`${origin}/docs/`, options))
      .join(' ')
      .replaceAll('/docs/', '+');
  const found = await Promise.all([
    paths({}),
    paths({ includePaths: ['^/docs/(a|deep)$'] }),
    paths({ excludePaths: ['x=\\d$', 'a$'], regexOnFullURL: true, sitemap: 'skip', crawlEntireDomain: true }),
    paths({ maxDiscoveryDepth: 1, ignoreQueryParameters: true }),
    paths({ sitemap: 'only' }),
    paths({ limit: 2, maxConcurrency: 1 }),
    paths({ allowExternalLinks: true, excludePaths: ['docs/.'] }),
  ]);
  expect(found).toEqual([
    '+ +a +b?x=1 +b?x=2 +deep +listed',
    '+a +deep',
    '+ /top',
    '+ +a +b?x=1',
    '+ +listed',
    '+ +a',
    '/ +',
  ]);
  expect(outside.paths()).not.toContain('/deeper');

  const { id, total, completed } = await crawl(`${origin}/docs/`);
  expect([total, completed]).toEqual([6, 6]);
  expect(await api.getCrawlErrors(id)).toMatchObject({
    errors: [{ url: `${origin}/docs/lost`, error: expect.stringMatching(/404/) }],
    robotsBlocked: [`${origin}/docs/private`],
  });
  expect((await crawl(`${origin}/docs/lost`)).status).toBe('failed');
});

test('a batch gives a page for each URL as it was written, pages its answer, and takes more', async () => {
  const site = await serveSite({
    '/a': article('a'),
    '/copy': article('a'),
    '/old': redirectTo('/b'),
    '/b': article('b'),
    '/c': article('c'),
  });
  const at = (...paths) => paths.map((path) => site.origin + path);
  const { api, ask, ended } = await firecrawl();
  const options = { formats: ['html'], actions: [{ type: 'executeJavascript', script: 'document.title' }] };
  const started = await api.startBatchScrape([...at('/a', '/copy', '/old', '/lost'), 'no address'], {
    options,
    idempotencyKey: 'k',
  });
  expect(started.invalidURLs).toEqual(['no address']);
  expect((await api.startBatchScrape(at('/a'), { idempotencyKey: 'k' })).id).toBe(started.id);
  const job = await ended(started);
  expect([job.status, pathsOf(job)]).toEqual(['completed', ['/a', '/copy', '/lost', '/old']]);
  expect(job.data.at(-1).metadata.statusCode).toBe(404);
  expect(job.data[0]).toMatchObject({
    html: expect.stringMatching(/<h1>/),
    actions: { javascriptReturns: [{ value: expect.stringMatching(/^Note/) }] },
  });

  const { json: part } = await ask(`/v2/batch/scrape/${job.id}?skip=1&limit=2`);
  expect([part.data, part.next]).toEqual([job.data.slice(1, 3), `${started.url}?skip=3&limit=2`]);

  await expect(api.startBatchScrape(at('/c'), { appendToId: job.id })).rejects.toThrow(/same options/);
  expect(pathsOf(await ended(await api.startBatchScrape(at('/c'), { appendToId: job.id, options })))).toHaveLength(5);
  expect((await ended(await api.startBatchScrape(at('/lost')))).status).toBe('completed');
  await expect(api.startBatchScrape(['no address', ...at('/a')], { ignoreInvalidURLs: false })).rejects.toMatchObject({
    status: 400,
  });
});

test('a job shows as a crawl, can be cancelled, and expires unless it is kept', async () => {
  const { origin } = await serveSite(treeOf(50));
  const { api, ask, get, crawl, close, store } = await firecrawl();
  const slow = await api.startCrawl(origin, { delay: 30 });
  expect((await api.getActiveCrawls()).crawls).toMatchObject([{ id: slow.id }]);
  expect((await get('crawls')).crawls).toMatchObject([{ name: slow.id, state: 'running' }]);
  expect(await api.cancelCrawl(slow.id)).toBe(true);
  expect((await api.getCrawlStatus(slow.id)).status).toBe('cancelled');
  const kept = await crawl(origin, { limit: 1 });
  expect(await api.cancelCrawl(kept.id)).toBe(false);
  await ask(`/v2/crawl/${kept.id}/keep`, { body: {} });
  await close();

  const later = await firecrawl({ store, keepJobs: '50ms' });
  await until(async () => (await later.get('crawls')).crawls?.length === 1);
  await expect(later.api.getCrawlStatus(slow.id)).rejects.toMatchObject({ status: 404 });
  expect((await later.api.getCrawlStatus(kept.id)).data).toHaveLength(1);
});

test('a job outlasts its server with its headers and its webhook, and the store shows neither', async () => {
  const events = [];
  const hook = await serveSite({
    async '/hook-secret'(request) {
      events.push({ ...(await json(request)), key: request.headers['x-hook'] });
      return 'ok';
    },
  });
  const gate = latch();
  const site = await serveSite({ ...treeOf(4), '/3': (request) => gate.opened.then(() => ownPage(request)) });
  const first = await firecrawl();
  const webhook = { url: `${hook.origin}/hook-secret`, headers: { 'X-Hook': 'h' }, metadata: { mine: '1' } };
  const { id } = await first.api.startCrawl(site.origin, {
    webhook,
    scrapeOptions: { headers: { 'X-Key': 'header-secret' } },
  });
  await until(() => events.length === 4);
  await first.close();
  if (!isOnPostgres) expect(everythingIn(crawlLocation(first.store, id))).not.toMatch(/header-secret|hook-secret/);

  gate.open();
  const { ended } = await firecrawl({ store: first.store });
  expect(pathsOf(await ended({ id }))).toEqual(['/1', '/2', '/3', ''].sort());
  expect(site.requests.at(-1).headers['x-key']).toBe('header-secret');
  await until(() => events.at(-1).type === 'crawl.completed');
  const distinct = [...new Map(events.map((event) => [event.webhookId, event])).values()];
  expect(distinct.map(({ type }) => type.slice(6))).toEqual(['started', 'page', 'page', 'page', 'page', 'completed']);
  expect(events[1]).toMatchObject({
    success: true,
    id,
    key: 'h',
    metadata: { mine: '1' },
    data: [{ markdown: expect.stringMatching(/This is/) }],
  });
  expect(hook.requests.filter(({ headers }) => headers['x-key'])).toEqual([]);
});

test("a job's pages come over a WebSocket, behind the token, and other offers to upgrade are passed over", async () => {
  const site = await serveSite(treeOf(3));
  const { api, ask } = await firecrawl({ token: TOKEN });
  const url = (await api.startCrawl(site.origin)).url.replace('http', 'ws');
  expect((await once(new WebSocket(url, 'wrong'), 'error'))[0].message).toContain('401');
  const types = [];
  await once(
    new WebSocket(url, TOKEN).on('message', (text) => types.push(JSON.parse(text).type)),
    'close',
  );
  expect(types).toEqual(['catchup', 'document', 'document', 'document', 'done']);
  const headers = { authorization: `Bearer ${TOKEN}`, connection: 'Upgrade', upgrade: 'h2c' };
  expect((await ask('/v2/scrape', { headers, body: { url: site.origin } })).status).toBe(200);
});

test('map lists sitemaps and links, and search finds what has been crawled', async () => {
  const site = await serveSite({
    '/sitemap.xml': sitemapOf('/listed'),
    '/': html(linksTo('/silk', '/lost', '/wool?a=1', '/wool?a=2')),
    '/silk': article('silk', linksTo('/deep')),
    '/wool': article('wool'),
    '/deep': article('depth'),
    '/listed': article('lists'),
  });
  const { origin } = site;
  const { api, crawl, get } = await firecrawl();
  const paths = async (options) => (await api.map(origin, options)).links.map(({ url }) => url.slice(origin.length));
  expect(await paths()).toEqual(['/', '/listed', '/silk', '/wool?a=1', '/deep']);
  expect(await paths({ sitemap: 'only' })).toEqual(['/listed']);
  expect(await paths({ sitemap: 'skip', limit: 2 })).toEqual(['/', '/silk']);
  expect(await paths({ search: 'Depth' })).toEqual(['/deep']);
  expect([site.timesAsked('/listed'), (await get('crawls')).crawls]).toEqual([0, []]);

  await crawl(origin);
  const asked = site.requests.length;
  expect((await api.search('silk', { limit: 1 })).web).toMatchObject([
    { url: `${origin}/silk`, title: 'Note silk', position: 1 },
  ]);
  expect((await api.search('silk', { scrapeOptions: { formats: ['markdown'] } })).web[0].markdown).toContain(
    '# About silk',
  );
  expect((await api.search('silk', { includeDomains: ['127.0.0.1', 'a.test'] })).web).not.toEqual([]);
  for (const filter of [{ includeDomains: ['a.test'] }, { excludeDomains: ['127.0.0.1'] }, { categories: ['pdf'] }])
    for (const query of ['silk', 'silk NOT', `silk ${'.'.repeat(1000)}`])
      expect((await api.search(query, filter)).web).toEqual([]);
  expect(site.requests).toHaveLength(asked);
});
