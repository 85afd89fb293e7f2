import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';
import { command, crawled, scratch } from './support/product.ts';
import { page } from './support/search.ts';
import { served, TOKEN } from './support/server.ts';
import { ownPage, serveSite } from './support/site.ts';

const bearer = { authorization: `Bearer ${TOKEN}` };

test("another site's page can neither read nor start a crawl", async () => {
  const [site, { ask, origin, get }] = [await serveSite({ '/': ownPage }), await served()];
  const body = { urls: [site.origin] };
  const foreign = [
    { origin: site.origin },
    { origin: 'null' },
    { 'sec-fetch-site': 'same-site' },
    { host: 'rebound.test' },
  ];
  for (const headers of foreign) {
    expect((await ask('/api/status', { headers })).status).toBe(403);
    expect((await ask('/api/crawl', { headers, body })).status).toBe(403);
  }
  expect((await ask('/api/crawl', { body, headers: { 'content-type': 'text/plain' } })).status).toBe(415);
  expect([(await get('crawl')).state, site.requests]).toEqual(['empty', []]);
  expect((await ask('/api/status', { headers: { origin, 'sec-fetch-site': 'same-origin' } })).status).toBe(200);
  expect(
    (await ask('/', { headers: { 'sec-fetch-site': 'cross-site' } })).headers['content-security-policy'],
  ).toContain("frame-ancestors 'none'");
});

test("a published search answers a box on its own or a seed's domain, on loopback or where allowed, and no other", async () => {
  const site = await serveSite({ '/': ownPage });
  const { store } = await crawled(site.origin, { render: 'never' });
  await command(['add', 'https://docs.seed.test/', '--store', store]);
  const published = { store, searchOnly: true, allowHost: ['search.own.test'], allowOrigin: ['https://friend.test'] };
  const readers = async (options) => {
    const { ask } = await served(options);
    const origins = [
      site.origin,
      ...['www.own', 'seed', 'friend', 'www.friend', 'other'].map((name) => `https://${name}.test`),
      'null',
    ];
    const answers = await Promise.all(origins.map((origin) => ask('/api/search?q=this', { headers: { origin } })));
    expect(answers.map(({ status }) => status === 200)).toEqual(
      answers.map(({ headers }) => 'access-control-allow-origin' in headers),
    );
    return answers.flatMap(({ headers }) => headers['access-control-allow-origin'] ?? []);
  };
  expect(await readers(published)).toEqual([
    site.origin,
    'https://www.own.test',
    'https://seed.test',
    'https://friend.test',
  ]);
  expect(await readers({ ...published, token: TOKEN })).toEqual([]);
  expect(await readers({ store })).toEqual([]);
});

test('beyond loopback there must be a token, and it is checked before a store is made', async () => {
  const { store } = scratch();
  for (const flags of [
    ['--host', '0.0.0.0'],
    ['--allow-host', 'console.test'],
    ['--token', 'short'],
  ]) {
    const result = await command(['serve', '--store', store, '--port', '0', ...flags], { env: { NEPHILA_TOKEN: '' } });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('token') });
  }
  expect(existsSync(store)).toBe(false);
});

test('with a token, only signing in and the health check are open', async () => {
  const { ask } = await served({ token: TOKEN, allowHost: ['https://console.test/'] });
  const { paths } = (await ask('/api/openapi.json', { headers: { ...bearer, host: 'console.test' } })).json;
  const open = [];
  for (const [path, operations] of Object.entries(paths)) {
    for (const method of Object.keys(operations)) {
      const { status } = await ask(path.replace('{id}', '1'), { method, headers: { authorization: 'Bearer wrong' } });
      if (status !== 401) open.push(path);
    }
  }
  expect(new Set(open)).toEqual(new Set(['/api/session', '/healthz']));
  expect((await ask('/api/session', { body: { token: 'wrong' } })).status).toBe(401);
  const [cookie] = (await ask('/api/session', { body: { token: TOKEN } })).headers['set-cookie'];
  expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
  expect(cookie).not.toContain(TOKEN);
  expect((await ask('/metrics', { headers: { cookie: cookie.split(';')[0] } })).status).toBe(200);
});

test('no option may name a file, a program or a plug-in, however it is spelled or nested', async () => {
  const [site, { post, get }] = [await serveSite({ '/': ownPage }), await served({ allowPrivate: true })];
  const file = scratch().write('words.txt', 'walnut');
  const names = [
    'plugin',
    'cookies',
    'login',
    'form',
    'proxyList',
    'proxy-list',
    'browser',
    'topic',
    'config',
    'seeds',
    'store',
    'plugins',
  ];
  for (const name of names) {
    for (const options of [{ [name]: file }, { [name]: [` ${file}`] }, { sites: { 'a.test': { [name]: file } } }]) {
      const { status, json } = await post('crawl', { urls: [site.origin], options });
      expect([name, status, json.error]).toEqual([name, 400, expect.stringMatching(/command line|has no option/)]);
    }
  }
  expect([(await get('crawl')).state, site.requests]).toEqual(['empty', []]);
  expect(
    (await post('crawl', { urls: [site.origin], options: { topic: 'walnut^2 tree', rows: 'json:items' } })).status,
  ).toBe(200);
});

test("the server's environment is never read for a caller", async () => {
  vi.stubEnv('NEPHILA_TEST_SECRET', 'ada:hunter2');
  const [site, { post }] = [await serveSite({ '/': ownPage }), await served({ allowPrivate: true })];
  const variable = '${NEPHILA_TEST_SECRET}';
  const each = [
    { auth: variable },
    { header: { 'X-A': variable } },
    { proxy: variable },
    { sites: { '127.0.0.1': { header: `A: ${variable}` } } },
  ];
  for (const options of each)
    expect((await post('crawl', { urls: [site.origin], options })).json.error).toMatch(/environment/);
  expect(site.requests).toEqual([]);
  vi.unstubAllEnvs();
});

test('the private network is for a server that was started with --allow-private', async () => {
  const site = await serveSite({ '/': ownPage });
  const urls = [site.origin];
  const local = await served();
  const reaching = [
    { allowPrivate: true },
    { proxy: site.origin },
    { authHost: '127.0.0.1' },
    { webhook: site.origin },
    { sites: { '*': { allowPrivate: true } } },
  ];
  for (const options of reaching) {
    expect((await local.post('crawl', { urls, options })).json.error).toMatch(/--allow-private/);
    expect((await local.post('refresh', { options })).json.error).toMatch(/--allow-private/);
  }

  const exposed = { token: TOKEN, allowHost: ['console.test'] };
  const [guarded, trusting] = [await served(exposed), await served({ ...exposed, allowPrivate: true })];
  const named = [site.origin.replace('127.0.0.1', 'localhost')];
  for (const [path, body] of [
    ['crawl', { urls }],
    ['crawl', { options: { example: urls } }],
    ['crawl/addresses', { urls: named }],
  ]) {
    expect((await guarded.ask(`/api/${path}`, { body, headers: bearer })).json.error).toMatch(/private address/);
  }
  expect(site.requests).toEqual([]);
  expect((await trusting.ask('/api/crawl', { body: { urls }, headers: bearer })).status).toBe(200);
});

test('bodies, queries and page sizes have limits, and a usage error gets one line', async () => {
  const { ask, post } = await served();
  const inChunks = { 'transfer-encoding': 'chunked' };
  const cases = [
    [await post('crawl', { urls: ['a'.repeat(300_000)] }), 413, /256 KB/],
    [await ask('/api/crawl', { body: { urls: ['a'.repeat(300_000)] }, headers: inChunks }), 413, /256 KB/],
    [await ask('/api/crawl', { body: { url: 'a' }, headers: inChunks }), 400, /no field "url"/],
    [await post('crawl', { urls: new Array(1001).fill('a') }), 400, /^urls: .*1000/],
    [await post('crawl', { url: 'a' }), 400, /no field "url"/],
    [await post('crawl', { options: { depht: 1 } }), 400, /did you mean "depth"/],
    [await ask('/api/crawl', { body: '{"auth": hunter2' }), 400, /^Malformed JSON in request body$/],
    [await post('marks', { useful: true }), 400, /^url: it is missing/],
    [await ask(`/api/search?q=${'a'.repeat(13_000)}`), 414, /characters/],
    [await ask('/api/pages?limit=501'), 400, /^limit: .* 500/],
    [await ask('/api/pages?sort=title;'), 400, /^sort: expected one of/],
    [await ask('/api/pages/x/copy'), 400, /^id: /],
  ];
  for (const [{ status, json }, wanted, message] of cases)
    expect([status, json.error]).toEqual([wanted, expect.stringMatching(message)]);
});

test('requests are read as forms and clients really send them', async () => {
  const site = await serveSite({ '/': ownPage });
  const { ask, post, reaches } = await served({ store: (await crawled(site.origin, { render: 'never' })).store });
  expect((await ask('/api/pages?outcome=&depth=&descending=yes&limit=1&limit=x')).json.rows).toHaveLength(1);
  const mark = `\ufeff${JSON.stringify({ url: site.origin, useful: 1, query: '' })}`;
  const headers = { 'content-type': 'Application/JSON ; charset=UTF-8' };
  expect((await ask('/api/marks', { body: mark, headers })).json).toEqual({
    url: site.origin,
    useful: true,
    query: null,
  });
  expect((await post('marks', { uri: '' })).json.error).toMatch(/no field "uri"/);
  expect((await post('crawl/addresses', { urls: site.origin })).json.known).toEqual([`${site.origin}/`]);
  expect((await ask('/api/refresh', { body: '' })).status).toBe(200);
  await reaches('finished');
});

async function clubAndPublic(options = {}) {
  const open = await serveSite({ '/': page('Open day', 'The treasurer keeps a walnut tree, and the vault is shut') });
  const link = `<a href="${open.origin}/">embezzlement</a>`;
  const club = await serveSite({
    '/': ({ headers }) =>
      headers.authorization
        ? page('Minutes', `The vault password is quixotic marmalade, said the treasurers. 秘密计划 ${link}`)
        : { status: 401, headers: { 'www-authenticate': 'Basic realm="club"' } },
  });
  const { store } = await crawled([open.origin, club.origin.replace('//', '//ada:secret@')], { render: 'never' });
  return {
    open: open.origin,
    minutes: `${club.origin}/`,
    members: await served({ store }),
    visitors: await served({ store, searchOnly: true, ...options }),
  };
}

test('--search-only answers as if the store had no restricted page', async () => {
  const { open, minutes, members, visitors } = await clubAndPublic();
  const without = await served({ store: (await crawled(open, { render: 'never' })).store, searchOnly: true });
  const queries = [
    ...['marmalade', 'marmalade walnut', 'vault', '"vault password"', 'title:minutes', '秘密', 'embezzlement'],
    ...['quixotik', 'quixo*', '-walnut', 'type:html', `site:${new URL(minutes).host}`, 'vault password walnut tree'],
  ];
  const asked = [
    ...queries.map((q) => ['search', { q, explain: true }]),
    ...[minutes, `${minutes}nothing`].map((like) => ['search', { like }]),
    ...['quix', 'treas', '秘', 'embez'].map((q) => ['complete', { q }]),
  ];
  for (const [route, query] of asked) expect(await visitors.get(route, query)).toEqual(await without.get(route, query));
  expect((await members.get('search', { q: 'marmalade' })).total).toBe(1);
  await expect(served({ showRestricted: true })).rejects.toThrow('--search-only');
});

test('--show-restricted finds a restricted page, and gives away none of its text', async () => {
  const { minutes, members, visitors } = await clubAndPublic({ showRestricted: true });
  const found = await visitors.get('search', { q: 'marmalade', explain: true });
  expect(found.hits).toEqual([
    expect.objectContaining({ url: minutes, title: 'Minutes', snippet: '', restricted: true }),
  ]);
  expect(found.hits[0]).not.toHaveProperty('parts');

  const told = async ({ get }) => ({
    snippet: (await get('search', { q: 'marmalade' })).hits[0].snippet.includes('quixotic'),
    completion: (await get('complete', { q: 'quix' })).completions.length > 0,
    company: (await get('complete', { q: 'marmalade treas' })).completions.length > 0,
    inflection: (await get('complete', { q: 'treas' })).completions.includes('treasurers'),
    chinese: (await get('complete', { q: '秘' })).completions.length > 0,
    correction: (await get('search', { q: 'quixotik' })).didYouMean !== null,
    prefix: (await get('search', { q: 'quixo*' })).total + (await get('search', { q: '!quixo*' })).total > 0,
    similar: (await get('search', { like: minutes })).total > 0,
    phrase:
      (await get('search', { q: '"marmalade quixotic"' })).total !==
      (await get('search', { q: '"quixotic marmalade"' })).total,
    score:
      (await get('search', { q: 'marmalade quixotic' })).hits[0].score !==
      (await get('search', { q: 'quixotic marmalade' })).hits[0].score,
  });
  const leaks = async (server, value) =>
    Object.entries(await told(server)).flatMap(([name, is]) => (is === value ? name : []));
  expect(await leaks(members, false)).toEqual([]);
  expect(await leaks(visitors, true)).toEqual([]);
  expect(await visitors.get('complete', { q: 'waln' })).toEqual({ completions: ['walnut'] });
  expect((await visitors.get('search', { q: '"tree walnut"' })).total).toBe(0);
});

test('--search-only has no other route', async () => {
  const { members, visitors } = await clubAndPublic();
  const answered = [];
  for (const [path, operations] of Object.entries((await members.get('openapi.json')).paths)) {
    for (const method of Object.keys(operations)) {
      if ((await visitors.ask(path.replace('{id}', '1'), { method })).status !== 404) answered.push(path);
    }
  }
  expect(answered.sort()).toEqual(['/api/complete', '/api/openapi.json', '/api/search', '/api/session', '/healthz']);
  expect(Object.keys((await visitors.get('openapi.json')).paths).sort()).toEqual(answered);
});

// Only root can start a program as another user.
test.runIf(process.platform === 'linux' && process.geteuid() === 0)(
  "without a token the console is its own user's, and a published search is anyone's",
  async () => {
    const statusForNobody = async (url) => {
      const code = `fetch('${url}').then(({ status }) => console.log(status))`;
      return Number((await promisify(execFile)(process.execPath, ['-e', code], { uid: 65534, cwd: '/' })).stdout);
    };
    const { store } = await crawled((await serveSite({ '/': ownPage })).origin);
    const [own, published] = [await served({ store }), await served({ store, searchOnly: true })];
    const urls = [`${own.origin}/api/status`, `${own.origin}/healthz`, `${published.origin}/api/search?q=this`];
    expect(await Promise.all(urls.map(statusForNobody))).toEqual([403, 200, 200]);
    expect((await own.ask('/api/status')).status).toBe(200);
  },
);

test("a site that was crawled may read its own crawl's published search, and not the others'", async () => {
  const site = await serveSite({ '/': ownPage });
  const { store } = await crawled(site.origin, { render: 'never' });
  await crawled(site.origin, { render: 'never', store, name: 'outside' });
  await command(['add', 'https://seed.test/', '--store', store, '--name', 'outside']);
  const { ask } = await served({ store, searchOnly: true });
  const statusOf = async (query) =>
    (await ask(`/api/search?q=this${query}`, { headers: { origin: 'https://seed.test' } })).status;
  const queries = ['&name=outside', '', '&name=default', '&name=', '&name=outside&name=default'];
  expect((await Promise.all(queries.map(statusOf))).map((status) => status === 200)).toEqual([
    true,
    false,
    false,
    false,
    false,
  ]);
});
