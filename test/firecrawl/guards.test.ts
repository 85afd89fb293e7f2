import { expect, test } from 'vitest';
import { crawl } from '../../src/index.ts';
import { article, firecrawl } from '../support/firecrawl.ts';
import { latch, scratch, until } from '../support/product.ts';
import { served, TOKEN } from '../support/server.ts';
import { ownPage, serveSite, textReply } from '../support/site.ts';

test('no door reaches a private address, however it is written', async () => {
  const site = await serveSite({ '*': ownPage });
  const { port } = new URL(site.origin);
  const { api, ask } = await firecrawl({ allowPrivate: false });
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]']) {
    const url = `http://${host}:${port}/`;
    for (const call of [
      () => api.scrape(url),
      () => api.map(url),
      () => api.startCrawl(url),
      () => api.startBatchScrape([url]),
    ])
      await expect(call()).rejects.toMatchObject({ status: 403, message: expect.stringContaining('private') });
    expect((await ask(`/api/markdown?url=${url}`)).status).toBe(403);
  }
  await expect(api.scrape(`file://${scratch().write('a.html', 'mine')}`)).rejects.toMatchObject({ status: 400 });
  expect(site.requests).toEqual([]);
});

test("the fetcher itself holds a job's seeds to public addresses, after DNS", async () => {
  const site = await serveSite({ '*': ownPage });
  const run = crawl(site.origin.replace('127.0.0.1', 'localhost'), { publicOnly: true });
  await expect(run.done).rejects.toThrow(/private address/);
  expect(site.requests).toEqual([]);
});

test('a job and its webhook reach nothing private once their server may not', async () => {
  const [site, hook] = [await serveSite({ '/': () => {} }), await serveSite({ '*': 'ok' })];
  const first = await firecrawl();
  const { id } = await first.api.startCrawl(site.origin, {
    webhook: { url: hook.origin, events: ['failed', 'completed'] },
  });
  await until(() => site.timesAsked('/') === 1);
  await first.close();
  const asked = site.requests.length;
  const { ended, close } = await firecrawl({ store: first.store, allowPrivate: false });
  expect((await ended({ id })).status).toBe('failed');
  await new Promise((resolve) => setTimeout(resolve, 600));
  await close();
  expect([site.requests.length, hook.requests]).toEqual([asked, []]);
});

test('the token, Host and Origin guard every door, and a published search has none', async () => {
  const { ask, store } = await firecrawl({ token: TOKEN });
  const authorization = `Bearer ${TOKEN}`;
  const visitors = await served({ store, searchOnly: true });
  for (const path of ['/v2/scrape', '/v2/crawl', '/v2/search', '/mcp']) {
    const statusWith = async (headers, body = {}) => (await ask(path, { body, headers })).status;
    expect(await statusWith({})).toBe(401);
    expect(await statusWith({ authorization, host: 'rebound.test' })).toBe(403);
    expect(await statusWith({ authorization, origin: 'https://other.test' })).toBe(403);
    expect(await statusWith({ authorization, 'content-type': 'text/plain' })).toBe(415);
    expect(await statusWith({ authorization }, '{')).toBe(400);
    expect(await statusWith({ authorization }, { url: 'x'.repeat(300_000) })).toBe(413);
    expect((await visitors.ask(path, { body: {} })).status).toBe(404);
  }
});

test("a caller gets no variable of the server's, no change on a site, and no way round robots.txt", async () => {
  const site = await serveSite({ '/robots.txt': textReply('User-agent: *\nDisallow: /closed'), '*': ownPage });
  const { api, ask } = await firecrawl();
  const headers = { 'X-Key': `$\{HOME}` };
  await expect(api.scrape(site.origin, { headers })).rejects.toThrow(/environment/);
  await expect(api.startCrawl(site.origin, { scrapeOptions: { headers } })).rejects.toThrow(/environment/);
  await expect(api.startCrawl(site.origin, { webhook: { url: site.origin, headers } })).rejects.toThrow(/environment/);
  await expect(api.scrape(`${site.origin}/post.php?action=delete&id=4`)).rejects.toThrow(/might change/);
  await expect(api.scrape(`${site.origin}/closed`)).rejects.toMatchObject({
    status: 403,
    message: expect.stringMatching(/robots/),
  });
  expect((await ask('/v2/crawl', { body: { url: site.origin, ignoreRobotsTxt: true } })).json.error).toContain(
    'ignoreRobotsTxt',
  );
  expect(site.paths()).toEqual(['/robots.txt']);
});

test("a host's Crawl-delay holds across scrapes and jobs, whatever delay they ask for", async () => {
  const site = await serveSite({ '/robots.txt': textReply('User-agent: *\nCrawl-delay: 0.2'), '*': ownPage });
  const { api, crawl } = await firecrawl();
  await api.scrape(`${site.origin}/first`);
  await Promise.all([
    api.scrape(`${site.origin}/a`),
    api.scrape(`${site.origin}/b`, { headers: { 'X-Key': '1' } }),
    crawl(`${site.origin}/c`, { delay: 0.001, sitemap: 'skip' }),
  ]);
  const gaps = site.requests.slice(2).map(({ at }, place) => at - site.requests[place + 1].at);
  expect(Math.min(...gaps)).toBeGreaterThan(150);
});

test('a pattern cannot stall the server', async () => {
  const site = await serveSite({ '/': `<a href="/${'a'.repeat(60)}!">Long</a>`, '*': ownPage });
  const { api, crawl } = await firecrawl();
  expect((await crawl(site.origin, { excludePaths: ['^/(a+)+$'] })).data).toHaveLength(2);
  for (const pattern of ['(', '(?=a)', '(a)\\1', 'a'.repeat(501), 'a{1000}'.repeat(6)])
    await expect(api.startCrawl(site.origin, { includePaths: [pattern] })).rejects.toMatchObject({
      status: 400,
      message: expect.stringMatching(/includePaths/),
    });
});

test('calls and jobs beyond the limits get 429 at once', async () => {
  const gate = latch();
  const site = await serveSite({ '*': () => gate.opened.then(() => article('silk')) });
  const { ask } = await firecrawl();
  const flood = async (path, count, refusals) => {
    const statuses = [];
    const all = Array.from({ length: count }, async () =>
      statuses.push((await ask(path, { body: { url: site.origin } })).status),
    );
    await until(() => statuses.filter((status) => status === 429).length === refusals);
    return { statuses, done: Promise.all(all) };
  };
  const [scrapes, jobs] = [await flood('/v2/scrape', 220, 4), await flood('/v2/crawl', 12, 2)];
  gate.open();
  await Promise.all([scrapes.done, jobs.done]);
  expect([scrapes, jobs].map(({ statuses }) => statuses.filter((status) => status === 200).length)).toEqual([216, 10]);
});
