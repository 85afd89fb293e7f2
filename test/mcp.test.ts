import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../src/base/package.ts';
import { crawl } from '../src/index.ts';
import { article } from './support/firecrawl.ts';
import { scratch, startCommand, startProgram, until } from './support/product.ts';
import { served, TOKEN } from './support/server.ts';
import { html, linksTo, serveSite } from './support/site.ts';

const TRANSPORTS = {
  stdio: ({ store = scratch().store, allowPrivate = true }) =>
    new StdioClientTransport({
      command: process.execPath,
      args: [packageFile('dist', 'cli.js'), 'mcp', '--store', store, ...(allowPrivate ? ['--allow-private'] : [])],
      env: process.env,
    }),
  async http(options) {
    const { origin } = await served({ allowPrivate: true, token: TOKEN, ...options });
    return new StreamableHTTPClientTransport(new URL('/mcp', origin), {
      requestInit: { headers: { authorization: `Bearer ${TOKEN}` } },
    });
  },
};

async function connect(transport, options = {}) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(await TRANSPORTS[transport](options));
  onTestFinished(() => client.close());
  // From now on the client checks each answer against its tool's schema.
  const { tools } = await client.listTools();
  async function call(name, input, how) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: input }, undefined, how);
    return { ...structuredContent, isError, text: content[0].text };
  }
  return { tools, call };
}

describe.each(Object.keys(TRANSPORTS))('over %s', (transport) => {
  test('a page is read with progress, and a call that is cancelled lets go of its request', async () => {
    let isDropped = false;
    const site = await serveSite({
      '/': html('<p id="p"></p><script>p.textContent = "Drawn by a script"</script>'),
      '/slow': (_, response) => void response.on('close', () => (isDropped = true)),
    });
    const { tools, call } = await connect(transport);
    expect(tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name)).toEqual([
      'crawl_site',
    ]);

    const stop = new AbortController();
    const slow = call('get_page', { url: `${site.origin}/slow` }, { signal: stop.signal });
    await until(() => site.timesAsked('/slow') > 0);
    stop.abort();
    await expect(slow).rejects.toThrow();
    await until(() => isDropped);

    const progress = [];
    const page = await call('get_page', { url: site.origin }, { onprogress: (one) => progress.push(one) });
    expect(page.text).toMatch(/^URL: http.*\n.*untrusted.*\n<(untrusted-\w+)>\n.*\n\nDrawn by a script\n<\/\1>$/);
    expect([page.nextOffset, progress.length > 0]).toEqual([null, true]);
    expect(await call('get_page', { url: `${site.origin}/lost` })).toMatchObject({
      isError: true,
      text: expect.stringContaining('404'),
    });
  });

  test('private addresses are closed', async () => {
    const site = await serveSite({ '/': article('silk') });
    const { call } = await connect(transport, { allowPrivate: false });
    for (const tool of ['get_page', 'map_site', 'crawl_site'])
      expect(await call(tool, { url: site.origin })).toMatchObject({
        isError: true,
        text: expect.stringContaining('private'),
      });
    expect((await call('get_page', { url: site.origin, allowPrivate: true })).text).toContain('allowPrivate');
    expect(site.requests).toEqual([]);
  });
});

test('the parts of a long page are bounded, fit together, and come from one request', async () => {
  const paragraphs = Array.from(
    { length: 900 },
    (_, n) => `Paragraph ${n} tells of spiders 🕷 and of the silk that they spin, day after day, in the garden.`,
  );
  const site = await serveSite({ '/': html(`<main>${paragraphs.map((text) => `<p>${text}</p>`).join('')}</main>`) });
  const { call } = await connect('http');
  let whole = '';
  for (let offset = 0; offset !== null; ) {
    const { text, markdown, nextOffset } = await call('get_page', { url: site.origin, offset });
    expect(text.length).toBeLessThanOrEqual(40_000);
    whole += /^<untrusted-\w+>\n(.*)\n<\//ms.exec(markdown)[1];
    offset = nextOffset;
  }
  expect([whole, site.timesAsked('/')]).toEqual([`Title: Test\n\n${paragraphs.join('\n\n')}`, 1]);
});

test('a site is mapped, crawled, searched by section, and crawled again for its changes', async () => {
  let price = 18;
  const { origin } = await serveSite({
    '/': html(linksTo('/silk', '/wool')),
    '/silk': () =>
      article(
        'silk',
        `<h2 id="care">Care</h2><p>Wash it in lukewarm water.</p><h2>Price</h2><p>It costs ${price} pounds.</p>`,
      ),
    '/wool': article('wool'),
  });
  const { call } = await connect('http');
  expect(await call('map_site', { url: origin, search: 'wool' })).toMatchObject({
    urls: [`${origin}/wool`],
    isComplete: true,
  });
  expect(await call('map_site', { url: origin, limit: 1 })).toMatchObject({ urls: [`${origin}/`], isComplete: false });
  async function crawlToTheEnd() {
    const { name } = await call('crawl_site', { url: origin, name: 'notes' });
    expect(await call('crawl_status', { name, waitSeconds: 50 })).toMatchObject({ state: 'finished', stored: 3 });
  }
  await crawlToTheEnd();
  const { hits, text } = await call('search', { query: 'lukewarm' });
  expect(hits).toMatchObject([
    { crawl: 'notes', section: { url: `${origin}/silk#care` }, text: '## Care\n\nWash it in lukewarm water.' },
  ]);
  expect(text).toContain(`URL: ${origin}/silk#care`);

  price = 20;
  await crawlToTheEnd();
  expect((await call('changes', { name: 'notes', since: '1h' })).changes).toMatchObject([
    { kind: 'changed', url: `${origin}/silk`, difference: expect.stringContaining('[-18-]{+20+}') },
  ]);
});

test("crawl_site leaves the user's own crawls alone", async () => {
  const site = await serveSite({ '/': article('silk') });
  const { store } = scratch();
  await crawl(site.origin, { store, name: 'mine', deferIndex: true }).done;
  const asked = site.requests.length;
  const { call } = await connect('http', { store });
  expect(await call('crawl_site', { url: site.origin, name: 'mine' })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/new name/),
  });
  expect((await call('crawl_site', { url: site.origin, name: '../out' })).isError).toBe(true);
  expect(site.requests).toHaveLength(asked);
});

test('mcp ends with its input, and a server does not load the SDK until it is called', async () => {
  const [{ store }, env] = [scratch(), { NODE_DEBUG: 'esm' }];
  const line = `"${process.execPath}" "${packageFile('dist', 'cli.js')}" mcp --store '${store}' < /dev/null`;
  const { code, stdout, stderr } = await startProgram('sh', ['-c', line], { env }).done;
  expect([code, stdout, stderr.includes('@modelcontextprotocol')]).toEqual([0, '', true]);
  const { output } = startCommand(['serve', '--store', store, '--port', '0'], { env });
  await until(() => output.stderr.includes('Ctrl-C'));
  expect(output.stderr.includes('@modelcontextprotocol')).toBe(false);
});

test('among several crawls, a tool asks which is meant', async () => {
  const [{ origin }, { store }] = [await serveSite({ '/': article('silk') }), scratch()];
  await crawl(origin, { store }).done;
  const { call } = await connect('http', { store });
  expect(await call('crawl_status', {})).toMatchObject({ state: 'finished' });
  await call('crawl_site', { url: origin, name: 'notes' });
  for (const tool of ['crawl_status', 'changes'])
    expect(await call(tool, {})).toMatchObject({ isError: true, text: expect.stringContaining('default, notes') });
});
