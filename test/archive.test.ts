import { hash } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import AdmZip from 'adm-zip';
import { expect, test } from 'vitest';
import { CDXIndexer, WARCParser } from 'warcio';
import { remove } from '../src/service/crawls/remove.ts';
import { copyStore } from '../src/service/store/copy.ts';
import { withStore } from '../src/store/open.ts';
import { unpack } from '../src/store/packing.ts';
import { kilnSite, picture, styleSheet } from './support/archived-site.ts';
import { exported } from './support/exports.ts';
import { command, crawled, scratch } from './support/product.ts';
import { html, javascript, jsonReply, linksTo, serveSite, textReply } from './support/site.ts';

const ARCHIVE = { archive: true, thirdParty: false, deferIndex: true };

async function warcOf(store, flags = {}) {
  const records = [];
  for await (const record of new WARCParser([(await exported(store, 'a.warc', flags)).bytes()])) {
    const body = Buffer.from(await record.readFully(true)).toString('latin1');
    const path = record.warcTargetURI?.replace(/^http:\/\/127[^/]+/, '');
    records.push({ type: record.warcType, path, body, header: (name) => record.warcHeader(name) });
  }
  return { records, find: (type, path) => records.filter((each) => each.type === type && each.path === path) };
}

/** All that `--archive` has put into a store, as text. */
const archiveIn = (store) =>
  withStore(store, {}, async ({ db }) => {
    const bodies = (await db.all('SELECT body FROM bodies')).map(({ body }) => unpack(body).toString('latin1'));
    const rows = await db.all('SELECT url, headers, post_body FROM resources');
    return [...bodies, ...rows.map((row) => `${row.url} ${row.headers} ${Buffer.from(row.post_body ?? [])}`)];
  });

test('each resource is fetched once and stored once, and the summary counts those that could not be had', async () => {
  const site = await serveSite(kilnSite());
  const { store, stored, summary } = await crawled(site.origin, ARCHIVE);
  expect(stored).toEqual(['/', '/glazes']);
  const assets = site.paths().filter((path) => /^\/(css|pics|app)/.test(path));
  expect(assets.sort()).toEqual([...new Set(assets)]);
  expect(summary.archive).toEqual({ kept: 18, missing: { 'request-failed': 2, 'request-blocked': 1 } });
  expect((await archiveIn(store)).filter((text) => text.includes('PNG'))).toHaveLength(1);

  const { find } = await warcOf(store, { all: true });
  expect(
    find('request', '/api/list')
      .map(({ body }) => body)
      .sort(),
  ).toEqual(['{"page":1}', '{"page":2}']);
  expect(find('metadata', 'https://elsewhere.invalid/far.png')[0].body).toContain('--no-third-party');
  const [[original], [again]] = [find('response', '/pics/drawn.png'), find('revisit', '/pics/plain.png')];
  expect(again.header('WARC-Refers-To')).toBe(original.header('WARC-Record-ID'));
});

test('without the flag nothing more is fetched, and exports say what they lack until a refresh has fetched it', async () => {
  const site = await serveSite(kilnSite());
  const { store, summary } = await crawled(site.origin, { thirdParty: false, deferIndex: true });
  expect([summary.archive, site.paths().filter((path) => path.startsWith('/pics'))]).toEqual([null, []]);
  for (const format of ['files', 'warc'])
    expect((await exported(store, 'out', { format })).remarks).toEqual({ 'not-archived': 2 });
  const exporting = ['export', '--store', store, '--out', `${scratch().path}/a.wacz`];
  expect((await command(exporting)).stderr).toMatch(/lacks the style sheets.* 2 pages, .*refresh --all --archive/);
  expect((await command(['refresh', '--all', '--archive', '--store', store])).stderr).toContain(
    'The archive has 18 resources; 3 could not be had',
  );
  expect((await exported(store, 'a.wacz')).remarks).toEqual({});
});

test('resources obey robots.txt, the size limit, the guard on private addresses and the safety rule', async () => {
  const inner = await serveSite({ '*': picture() }, '127.0.0.2');
  const site = await serveSite({
    '/robots.txt': textReply('User-agent: *\nDisallow: /closed'),
    '/': html(`<p>Pictures</p><img src=/closed.png><img src=/large.png><img src=${inner.origin}/a.png>
      <img src="/post?action=delete&id=7"><img src=/shell.png><img src=/fine.png>`),
    '/large.png': picture('x'.repeat(5000)),
    '/shell.png': html('An app'),
    '*': picture(),
  });
  const { summary } = await crawled(site.origin, { ...ARCHIVE, thirdParty: true, maxSize: 2000 });
  expect(summary.archive).toEqual({ kept: 1, missing: { 'request-blocked': 3, 'request-failed': 2 } });
  expect([...inner.paths(), ...site.paths().filter((path) => /closed|delete/.test(path))]).toEqual([]);
});

test('every route of an app has all that a fresh load of it needs', async () => {
  const routes = Array.from({ length: 12 }, (_, at) => `/item/${at}`);
  const site = await serveSite({
    '/app.js': javascript(`const shop = fetch('/api/shop').then((r) => r.json());
      (onpopstate = async () => { main.innerHTML = (await shop).name + location.pathname + '${linksTo(...routes)}' })()`),
    '/api/shop': jsonReply({ name: 'The pottery at ' }),
    '*': html('<main id=main></main><script src=/app.js></script>'),
  });
  const { store, stored } = await crawled(site.origin, { ...ARCHIVE, keepDuplicates: true, concurrency: 1 });
  expect(stored).toHaveLength(13);
  const { records } = await warcOf(store, { match: `${site.origin}/item/11` });
  const responses = records.filter(({ type }) => type === 'response');
  expect(responses.map(({ path }) => path).sort()).toEqual(['/api/shop', '/app.js', '/item/11']);
});

test.each([true, false])(
  'with archive: %s, the mirror has what exploration added, but nothing that it left open',
  async (archive) => {
    const opening = (code) =>
      html(
        `<main><p>Clay</p><button onclick="this.onclick = null; ${code}">Show more</button></main>`,
        '<style>p { top: 0 }</style>',
      );
    const added = (words) =>
      `Object.assign(document.createElement('div'), { textContent: '${words} and a few words more' })`;
    const site = await serveSite({
      '/': html(linksTo('/longer', '/covered')),
      '/longer': opening(`document.querySelector('main').append(${added('Further down')})`),
      '/covered': opening(`document.body.append(${added('An overlay')})`),
    });
    const { store, at } = await crawled(site.origin, { ...ARCHIVE, archive, keepDuplicates: true });
    expect(at('/covered').fullText).toContain('An overlay');
    const { files, text } = await exported(store, 'mirror', { format: 'files' });
    const page = (name) => text(files().find((path) => path.includes(name)));
    expect(page('longer')).toMatch(/top: 0.*Further down/s);
    expect(page('covered')).not.toContain('An overlay');
  },
);

test('a refresh asks whether resources have changed, though their page has not, and drops the unused', async () => {
  const state = { background: 'first', isDown: false };
  const tagged = (reply) => (request) => {
    const { headers, ...rest } = reply();
    const etag = `"${hash('md5', rest.body)}"`;
    return request.headers['if-none-match'] === etag ? { status: 304, body: '' } : { ...rest, headers: { etag } };
  };
  const site = await serveSite({
    '/': tagged(() => ({
      body: html('<link rel=stylesheet href=a.css><p>Still</p><img src=same.png><img src=shaky.png>'),
    })),
    '/a.css': tagged(() => styleSheet(`p { background: url(${state.background}.png) }`)),
    '/same.png': tagged(() => picture('same')),
    '/shaky.png': () => (state.isDown ? { status: 500, body: '' } : picture('shaky')),
    '*': ({ url }) => picture(url),
  });
  const { store } = await crawled(site.origin, { ...ARCHIVE, retries: 0 });
  Object.assign(state, { background: 'second', isDown: true });
  await crawled([], { store, refresh: true });
  expect(site.requests.findLast(({ url }) => url === '/same.png').headers['if-none-match']).toBeDefined();
  expect((await archiveIn(store)).join()).not.toContain('first');
  const { find } = await warcOf(store);
  for (const name of ['second', 'same', 'shaky']) expect(find('response', `/${name}.png`)[0].body).toContain(name);
  const [[first], [later]] = [find('response', '/'), find('revisit', '/')];
  expect(later.header('WARC-Refers-To-Date')).toBe(first.header('WARC-Date'));
  expect(later.header('WARC-Date') > first.header('WARC-Date')).toBe(true);
});

test('a copy of a named crawl has its resources, and removing a page takes those that only it needed', async () => {
  const site = await serveSite(kilnSite());
  const { store } = scratch();
  await command(['crawl', site.origin, '--store', store, '--name', 'kiln', '--archive', '--no-third-party']);
  const { path, store: copy } = scratch();
  await command(['copy', '--store', store, '--to', path, '--to-name', 'default']);
  await copyStore(path, copy);
  expect((await archiveIn(copy)).join()).toContain('Salt glaze');
  await remove(copy, { match: `${site.origin}/` });
  const left = (await archiveIn(copy)).join();
  expect(left).not.toMatch(/Salt glaze|Drawn by|app\.js/);
  expect(left).toContain('rgb(1, 2, 3)');
  await remove(copy, { all: true });
  expect(await archiveIn(copy)).toEqual([]);
});

test("a member's secrets are in neither the store nor the archive", async () => {
  const [key, session, token] = ['hush7key9x2Qa', 'hush4sess8b1Zc', 'hush5tok3e6Wd'];
  const site = await serveSite({
    '/': {
      headers: { 'set-cookie': `sid=${session}` },
      body: html(`<p id=out></p><script>fetch('/api/me').then((r) => r.json())
        .then((me) => fetch('/api/notes?access_token=' + me.accessToken, { method: 'POST', headers: { authorization: me.accessToken }, body: JSON.stringify({ csrf_token: me.accessToken, page: 1 }) }))
        .then((r) => r.json()).then((notes) => { out.textContent = notes.text })</script>`),
    },
    '/api/me': ({ headers }) =>
      jsonReply({ accessToken: token, seen: [headers['x-api-key'], session] }, { 'x-token': token }),
    '/api/notes': jsonReply({ text: 'Notes for members' }),
  });
  const { store } = await crawled(site.origin, { ...ARCHIVE, header: `X-Api-Key: ${key}` });
  const { text, remarks } = await exported(store, 'a.warc');
  for (const kept of [(await archiveIn(store)).join(), text()]) {
    expect(kept).toContain('{"text":"Notes for members"}');
    expect(kept).not.toContain('hush');
  }
  expect(remarks).toEqual({ restricted: 1 });
});

test("a member's tokens stay out of a WARC, in a page's markup, in escaped JSON and in an API's own cookie", async () => {
  const state = (name) => JSON.stringify({ user: 'Ada', accessToken: `hush${name}7x9Qa` });
  const site = await serveSite({
    '/': html(
      `<p data-state="${state('attribute').replaceAll('"', '&quot;')}">Members</p>
      <input value="hush1field7x9Qa" type=hidden name=authenticity_token><input name=q value=celadon>
      <script id=json type=application/json>${state('json')}</script>
      <script>fetch('/api/in').then(() => fetch('/api/me', { method: 'POST', body: new URLSearchParams({ state: json.text }) }))</script>`,
      '<meta name=csrf-token content=hush2meta7x9Qa>',
    ),
    '/api/in': jsonReply({}, { 'set-cookie': 'api=hush3cookie7x9Qa%3D; Path=/api' }),
    '/api/me': jsonReply({ id: 'hush3cookie7x9Qa=', nested: state('nested') }),
  });
  const { store } = await crawled(site.origin, { ...ARCHIVE, header: 'X-Api-Key: key7key9x2Qa' });
  const { records, find } = await warcOf(store);
  expect(records.flatMap(({ body }) => body.match(/hush\w+/g) ?? [])).toEqual([]);
  expect(find('response', '/')[0].body).toMatch(/Ada.*value=celadon/s);
  const { nested } = JSON.parse(find('response', '/api/me')[0].body);
  expect(JSON.parse(nested)).toEqual({ user: 'Ada', accessToken: 'REDACTED' });
});

test('a duplicate replays as it was served, or else as its original, with a note', async () => {
  const essay = (sheet) =>
    html(`<p>${'The wheel turns while the clay stays still. '.repeat(9)}</p>`, `<link rel=stylesheet href=${sheet}>`);
  const site = await serveSite({
    '/': html(linksTo('/essay', '/same', '/old/essay')),
    '/essay': essay('new.css'),
    '/same': essay('new.css'),
    '/old/essay': essay('../old.css'),
    '*': ({ url }) => styleSheet(`/* ${url} */`),
  });
  const { store, paths, summary } = await crawled(site.origin, { ...ARCHIVE, concurrency: 1 });
  expect([paths('duplicate'), summary.archive.kept]).toEqual([['/old/essay', '/same'], 2]);
  await command(['refresh', '--all', '--store', store]);
  const { find } = await warcOf(store, { all: true });
  expect(find('response', '/old/essay')[0].body).toBe(essay('../old.css'));
  expect(find('response', '/old.css')).toHaveLength(1);
  const [same] = find('revisit', '/same');
  expect([same.header('WARC-Profile'), same.header('WARC-Truncated')]).toEqual([
    expect.stringContaining('identical-payload-digest'),
    'length',
  ]);
  await remove(store, { match: `${site.origin}/essay` });
  expect((await archiveIn(store)).join()).not.toMatch(/wheel|old\.css/);

  const plain = await warcOf((await crawled(site.origin, { deferIndex: true, concurrency: 1 })).store, { all: true });
  expect(plain.find('revisit', '/old/essay')[0].header('WARC-Profile')).toContain('identical-payload-digest');
  expect(plain.find('metadata', '/old/essay')[0].body).toContain('may have differed');
});

test('a WACZ lists its files with their hashes, and its index is the one that warcio makes', async () => {
  const essay = html(`<p>${'The wheel turns while the clay stays still. '.repeat(9)}</p>`);
  const routes = { ...kilnSite(), '/glazes': html(linksTo('/essay', '/again')), '/essay': essay, '/again': essay };
  const { store } = await crawled((await serveSite(routes)).origin, { ...ARCHIVE, concurrency: 1 });
  const zip = new AdmZip((await exported(store, 'a.wacz')).bytes());
  const read = (path) => zip.getEntry(path).getData();
  const { resources, wacz_version } = JSON.parse(read('datapackage.json'));
  expect([wacz_version, resources.length]).toEqual(['1.1.1', 3]);
  for (const { path, hash: digest } of [...resources, JSON.parse(read('datapackage-digest.json'))])
    expect(digest).toBe(`sha256:${hash('sha256', read(path))}`);
  const pages = read('pages/pages.jsonl').toString().trim().split('\n').map(JSON.parse);
  expect(pages.slice(1).map(({ url }) => new URL(url).pathname)).toEqual(['/', '/glazes', '/essay']);

  const warc = read('archive/data.warc.gz');
  expect(zip.getEntry('archive/data.warc.gz').header.method).toBe(0);
  const expected = [];
  for await (const line of new CDXIndexer().iterIndex([{ filename: 'data.warc.gz', reader: [warc] }]))
    if (line.status) expected.push([line.urlkey, line.timestamp, line.offset, line.length].join(' '));
  const lines = read('indexes/index.cdx').toString().trim().split('\n');
  expect(lines).toEqual([...lines].sort());
  const entries = lines.map((line) => ({ key: line.split(' {')[0], ...JSON.parse(line.slice(line.indexOf(' {'))) }));
  expect(entries.map(({ key, offset, length }) => [key, offset, length].join(' ')).sort()).toEqual(expected.sort());
  const { offset, length } = entries.find(({ url }) => url.endsWith('/again'));
  expect(gunzipSync(warc.subarray(+offset, +offset + +length)).toString()).toMatch(
    /revisit.*Refers-To-Target-URI: \S+\/essay/s,
  );
});
