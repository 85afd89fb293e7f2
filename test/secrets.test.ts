import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { crawl } from '../src/index.ts';
import { exported } from './support/exports.ts';
import { command, crawled, everythingIn, scratch, startCommand, until } from './support/product.ts';
import { prose } from './support/prose.ts';
import { page } from './support/search.ts';
import { served, TOKEN } from './support/server.ts';
import { html, linksTo, ownPage, redirectTo, serveSite } from './support/site.ts';
import { modeOf, newUser } from './support/users.ts';

const SECRET = /s3cr3t/i;
/** A key in the start address is a login, with which these would be left alone. */
const TOKEN_LINKS = '**token=*';
const below = (folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' });

/** Each secret has `s3cr3t` in it. Pages get a new word at each visit. */
async function leakySite() {
  const words = ['walnut', 'hazel', 'almond', 'pecan'];
  const own = (name) => (_, __, n) => page(name, `All about ${name}, and the ${words[n % 4]} tree`);
  const paths = [
    ...['/a;jsessionid=S3CR3T01', '/b?PHPSESSID=s3cr3t02&page=2', '/doc?token=s3cr3t03', '/doc?token=s3cr3t04'],
    ...[
      '/moved?password=s3cr3t05',
      '/missing?access_token=s3cr3t06',
      '/app?apikey=s3cr3t07',
      '/tune?key=C-major&sid=12',
    ],
  ];
  const site = await serveSite({
    '/': {
      body: html(`<p>The front page</p>${linksTo(...paths)}`),
      headers: { 'x-api-key': 's3cr3t08', link: '</next?api_key=s3cr3t09>; rel="next"' },
    },
    '/a;jsessionid=S3CR3T01': own('apples'),
    '/b': own('berries'),
    '/doc?token=s3cr3t03': own('cherries'),
    '/doc?token=s3cr3t04': own('dates'),
    '/moved': redirectTo('/there?password=s3cr3t10'),
    '/there': own('elder'),
    '/tune': own('figs'),
    '/app': html(`<p>An app</p><script src="/none.js?api_key=s3cr3t11"></script>`),
  });
  return { ...site, seed: `${site.origin}/?api_key=s3cr3t12` };
}

test('no export has a secret, and pages and their links stay apart', async () => {
  const { seed, origin } = await leakySite();
  const { store } = await crawled(seed, { render: 'light', allowAction: TOKEN_LINKS });
  await crawl([], { store, refresh: true }).done;
  const made = {};
  for (const flags of [
    ...['jsonl', 'csv', 'warc', 'graph', 'sites'].map((format) => ({ format, all: true })),
    ...['markdown', 'files', 'sitemap'].map((format) => ({ format })),
    { format: 'jsonl', history: true },
  ]) {
    const result = await exported(store, 'out', flags);
    const isFolder = statSync(result.out).isDirectory();
    const whole = isFolder ? result.files().map((path) => path + result.text(path)) : [result.text()];
    expect(whole.join(), flags.format).not.toMatch(SECRET);
    made[flags.format] ??= result;
  }
  const urls = made.jsonl
    .text()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).url.slice(origin.length));
  expect(new Set(urls).size).toBe(urls.length);
  expect(urls).toEqual(expect.arrayContaining(['/a', '/b?page=2', '/tune?key=C-major&sid=12']));
  for (const { files, text } of [made.markdown, made.files]) {
    const front = text(files().find((path) => /index@/.test(path)));
    const docs = files().filter((path) => path.includes('/doc@'));
    expect(docs).toHaveLength(2);
    for (const path of docs) expect(front).toContain(path.split('/')[1]);
  }
  const listed = Array.from(made.sitemap.text().matchAll(/<loc>(.*?)</g), ([, url]) => url.slice(origin.length));
  expect(listed.sort()).toEqual(['/a', '/b?page=2', '/tune?key=C-major&amp;sid=12']);
  expect(made.sitemap.remarks).toEqual({ 'restricted-left-out': 5 });
});

test('no log, feed or webhook post has a secret', async () => {
  const posts = [];
  const hook = await serveSite({ '/': async (request) => ({ body: String(posts.push(await text(request))) }) });
  const [{ seed, origin }, { store }] = [await leakySite(), scratch()];
  const said = [];
  for (const args of [
    ['crawl', seed, '--webhook', hook.origin, '--allow-action', TOKEN_LINKS],
    ['crawl', `${origin}/other?token=s3cr3t13`],
    ['refresh', '--all'],
    ...[['status'], ['status', '--json'], ['status', seed], ['status', seed, '--json']],
    ...['text', 'json', 'atom'].map((format) => ['changes', '--format', format]),
    ['add', seed, '--json'],
  ]) {
    const { stdout, stderr } = await command([...args, '--store', store]);
    said.push(stdout, stderr);
  }
  said.push((await command(['get', `${origin}/app?apikey=s3cr3t07`, '--verbose', '--render', 'light'])).stderr);
  said.push((await (await served({ store })).ask('/api/changes.atom')).text);
  said.push((await crawl(`${origin}/missing?access_token=s3cr3t06`).done.catch((error) => error)).message);
  expect(said.join()).toContain('/none.js?api_key=REDACTED');
  expect(posts.join()).toContain('/doc?token=REDACTED-');
  expect([...said, ...posts].join()).not.toMatch(SECRET);
});

test('a published search has no secret, and none can be guessed through it', async () => {
  const { store } = await crawled((await leakySite()).origin, { render: 'never' });
  const { get } = await served({ store, searchOnly: true });
  const [{ url }] = (await get('search', { q: 'cherries' })).hits;
  expect(url).toMatch(/token=REDACTED-/);
  expect((await get('search', { like: url })).total).toBeGreaterThan(0);
  for (const q of ['tree', 'front token password'])
    expect(JSON.stringify(await get('search', { q }))).not.toMatch(SECRET);
  for (const q of ['url:s3cr', 's3cr*', 's3cr3t03']) expect((await get('search', { q })).total).toBe(0);
  expect(await get('complete', { q: 's3' })).toEqual({ completions: [] });
});

test('a key that names a public page stays in each URL that leaves the store', async () => {
  const named = ['/t?ticket=INC0012a3b4c', '/v?key=4f9a1c0b77de4411', '/v?key=aa9a1c0b77de9922'];
  const site = await serveSite({
    '/': html(`${linksTo(...named, '/doc?token=s3cr3t01')}<img src="/map.png?key=s3cr3t0a1b2">`),
    '*': ({ url }, _, n) => html(`<p>Quillwort ${prose(url)} ${'and more '.repeat(n)}</p>`),
  });
  const { store } = await crawled(site.origin);
  await crawl([], { store, refresh: true }).done;
  const urls = named.map((path) => site.origin + path);
  const sitemap = await exported(store, 'out', { format: 'sitemap' });
  const listed = Array.from(sitemap.text().matchAll(/<loc>(.*?)</g), ([, url]) => url);
  expect([listed.sort(), sitemap.remarks]).toEqual([[`${site.origin}/`, ...urls], { 'keys-left-out': 1 }]);

  const { get } = await served({ store, searchOnly: true });
  expect((await get('search', { like: urls[1] })).total).toBeGreaterThan(0);
  for (const output of [
    JSON.stringify(await get('search', { q: 'quillwort' })),
    (await exported(store, 'out', { format: 'jsonl', all: true })).text(),
    (await command(['changes', '--format', 'atom', '--store', store])).stdout,
  ]) {
    for (const url of urls) expect(output).toContain(url);
    expect(output).not.toMatch(SECRET);
  }
});

test('a store keeps no key that a server repeats in a header', async () => {
  const site = await serveSite({
    '/': ({ headers }) => ({ body: html('Hello'), headers: { 'x-api-key': headers['x-api-key'] } }),
  });
  const { store, at } = await crawled(site.origin, { header: 'X-Api-Key: s3cr3t', sitemaps: false });
  expect(at('/').headers['x-api-key']).toBe('REDACTED');
  expect(everythingIn(store)).not.toMatch(SECRET);
});

test('another site is sent no key in a Referer', async () => {
  const other = await serveSite({ '*': ownPage }, '127.0.0.2');
  const site = await serveSite({ '/': html(`${linksTo(other.origin)}<script src="${other.origin}/a.js"></script>`) });
  await crawled(`${site.origin}/?api_key=s3cr3t`, { scope: 'any', allowPrivate: true, render: 'light' });
  expect(other.paths()).toEqual(expect.arrayContaining(['/', '/a.js']));
  expect(JSON.stringify(other.requests)).not.toMatch(SECRET);
});

test('a store is for its owner alone, and so are a copy and one that was open to all', async () => {
  const site = await serveSite({ '/': { body: html('Hello'), headers: { 'set-cookie': 'a=1' } } });
  const [{ store, path }, user] = [scratch(), newUser()];
  const modes = (folder) => new Set([modeOf(folder), ...below(folder).map((name) => modeOf(folder, name))]);
  await user('crawl', site.origin, '--store', store);
  await user('copy', '--store', store, '--to', join(path, 'copy'));
  expect([modes(store), modes(join(path, 'copy'))]).toEqual([new Set(['700', '600']), new Set(['700', '600'])]);
  for (const name of ['', ...below(store)]) chmodSync(join(store, name), 0o777 - (name ? 0o111 : 0));
  await user('refresh', '--store', store);
  expect(modes(store)).toEqual(new Set(['700', '600']));
});

test("opening a store leaves the user's other files in its folder alone", async () => {
  const [site, { store }, user] = [await serveSite({ '/': html('Hello') }), scratch(), newUser()];
  await user('crawl', site.origin, '--store', store);
  writeFileSync(join(store, 'report.html'), '');
  const names = ['', 'report.html', 'crawl.sqlite'];
  for (const name of names) chmodSync(join(store, name), name ? 0o644 : 0o755);
  await user('status', '--store', store);
  expect(names.map((name) => modeOf(store, name))).toEqual(['755', '644', '600']);
});

test("what a members' page said is for the owner alone after the page has turned public or gone", async () => {
  const site = await serveSite({
    '/': ({ headers }) => html(`<p>${prose('/')}</p>${headers.cookie ? '<p>Quillwort</p>' : ''}${linksTo('/list')}`),
    '/list': ({ headers }) => (headers.cookie ? page('Bladderwrack', prose('list')) : { status: 404 }),
  });
  const [{ store, path }, user] = [scratch(), newUser()];
  await user('crawl', site.origin, '--store', store, '--header', 'Cookie: session=1');
  for (const _ of [1, 2]) await user('refresh', '--all', '--store', store, '--header', 'none');
  const written = async (...args) => {
    const out = join(path, args.join('').replace(/\W/g, ''));
    await user(...args, '--store', store, '--out', out);
    return [/quillwort|bladderwrack/i.test(readFileSync(out, 'utf8')), modeOf(out)];
  };
  for (const format of ['text', 'json', 'atom'])
    expect(await written('changes', `${site.origin}/`, '--format', format)).toEqual([true, '600']);
  expect(await written('changes', '--kind', 'gone')).toEqual([true, '600']);
  expect(await written('export', '--history')).toEqual([true, '600']);
  expect(await written('export', '--all')).toEqual([false, '666']);
});

test("serve --search-only lists a members' page only with --show-restricted", async () => {
  const site = await serveSite({ '/': page('Minutes', 'They spoke of quillwort.') });
  const { store } = await crawled(site.origin, { header: 'Cookie: session=1' });
  async function hitsWith(...flags) {
    const server = startCommand(['serve', '--store', store, '--port', '0', '--search-only', ...flags]);
    await until(() => server.output.stderr.includes('Ctrl-C'));
    const [origin] = /http:\/\/[\w.]+:\d+/.exec(server.output.stdout + server.output.stderr);
    const { hits } = await (await fetch(`${origin}/api/search?q=quillwort`)).json();
    server.signal('SIGINT');
    await server.done;
    return hits;
  }
  expect(await hitsWith()).toEqual([]);
  expect(await hitsWith('--show-restricted')).toMatchObject([
    { url: `${site.origin}/`, title: 'Minutes', snippet: '' },
  ]);
});

test("an export is for its owner alone if it holds a members' page, and only then", async () => {
  const site = await serveSite({ '*': (_, __, n) => page('Minutes', `They met in ${'the hall '.repeat(n)}`) });
  const [{ path }, user] = [scratch(), newUser()];
  const kinds = ['a.jsonl', 'a.csv', 'a.warc.gz', 'a.graphml'].map((out) => [out, 'export']);
  kinds.push(['sites', 'export', '--format', 'sites'], ['history', 'export', '--history'], ['changes', 'changes']);
  for (const format of ['markdown', 'files']) kinds.push([format, 'export', '--format', format]);
  const shared = join(path, 'shared');
  mkdirSync(shared, 0o755);
  writeFileSync(join(shared, 'other'), '');

  // The second export replaces the first.
  for (const [options, file, folder] of [
    [{}, '666', '777'],
    [{ header: 'Cookie: session=1' }, '600', '700'],
  ]) {
    const { store } = await crawled(site.origin, options);
    await crawl([], { ...options, store, refresh: true }).done;
    const out = join(path, 'out');
    for (const [name, ...args] of kinds) await user(...args, '--store', store, '--out', join(out, name));
    await user.start(['export', '--store', store], `"$@" > ${out}/piped`).done;
    expect(below(out).length).toBeGreaterThan(kinds.length);
    for (const name of below(out))
      expect(modeOf(out, name), name).toBe(statSync(join(out, name)).isFile() ? file : folder);
    expect(readFileSync(join(out, 'piped'), 'utf8')).toContain('Minutes');

    await user('export', '--store', store, '--format', 'markdown', '--out', shared);
    const host = readdirSync(shared).find((name) => name.startsWith('127.'));
    expect([modeOf(shared), modeOf(shared, host)]).toEqual(['755', folder]);
  }
});

test('signing out makes that cookie worthless, and no other', async () => {
  const { ask, post, origin } = await served({ token: TOKEN });
  const signIn = async () => ({
    cookie: (await post('session', { token: TOKEN })).headers['set-cookie'][0].split(';')[0],
  });
  const [first, second] = [await signIn(), await signIn()];
  const stream = await fetch(`${origin}/api/events`, { headers: first });
  await ask('/api/session', { method: 'DELETE', headers: first });
  expect((await ask('/api/status', { headers: first })).status).toBe(401);
  expect((await ask('/api/status', { headers: second })).status).toBe(200);
  expect(await stream.text()).toContain('progress');
});

test('a run says once that its sandbox has no bubblewrap, and only if it starts one', async () => {
  const scripted = (request) =>
    html(`${linksTo('/a', '/b', '/c.txt')}<script>document.write('${request.url}')</script>`);
  const site = await serveSite({ '*': scripted, '/c.txt': { type: 'text/plain', body: 'A file' } });
  const timesSaid = async (...args) =>
    (await command(args, { env: { PATH: '' } })).stderr.split('bubblewrap').length - 1;
  expect(await timesSaid('get', `${site.origin}/c.txt`)).toBe(1);
  expect(await timesSaid('get', site.origin, '--render', 'never')).toBe(0);
  const plain = await serveSite({ '/': html(`<p>${prose('/')}</p>${linksTo('/a')}`), '/a': ownPage });
  const { store } = scratch();
  expect(await timesSaid('crawl', plain.origin, '--store', store)).toBe(0);
  expect(await timesSaid('refresh', '--all', '--store', store)).toBe(0);
  const lit = ['--store', scratch().store, '--render', 'light'];
  expect(await timesSaid('crawl', site.origin, ...lit)).toBe(1);
  expect(await timesSaid('refresh', '--all', ...lit)).toBe(1);
  expect(await timesSaid('status', '--store', lit[1])).toBe(0);
});
