import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { crawl, listCrawls, openStore, remove } from '../src/index.ts';
import { remove as removeAsking } from '../src/service/crawls/remove.ts';
import { withStore } from '../src/store/open.ts';
import { eraseCrawl } from '../src/store/sql/erase.ts';
import { writeValue } from '../src/store/sql/state.ts';
import { command, crawled, isOnPostgres, recordsIn, scratch, startCommand, until } from './support/product.ts';
import { html, linksTo, serveSite } from './support/site.ts';

const filesIn = (store) =>
  readdirSync(store, { recursive: true })
    .map((path) => join(store, path))
    .filter((path) => statSync(path).isFile());

/** The files, or the tables, that have the word. */
async function placesWith(word, store) {
  if (!isOnPostgres) return filesIn(store).filter((path) => readFileSync(path, 'latin1').toLowerCase().includes(word));
  return withStore(store, {}, async ({ db }) => {
    const tables = await db.all(
      `SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname LIKE 'nephila%'`,
    );
    const found = [];
    for (const { name } of tables)
      if (await db.get(`SELECT FROM ${name} t WHERE t::text ILIKE ?`, `%${word}%`)) found.push(name);
    return found;
  });
}

async function total(store, query) {
  const open = await openStore(store);
  return (await open.search(query).finally(() => open.close())).total;
}

const archive = (pages = 1) =>
  serveSite({
    '/': html(`<p>The home of ferns.</p>${linksTo('/new', ...Array.from({ length: pages }, (_, n) => `/old/${n}`))}`),
    '/new': html('<p>A new fern.</p>'),
    '*': ({ url }, _, times) =>
      html(
        `<p>The quillwort ${url} is ${times > 1 ? 'rare' : 'common'} here.</p><a href="/beyond">quillwort spores</a><!-- ${randomBytes(40_000).toString('hex')} -->`,
        '<title>Quillwort</title>',
      ),
    '/beyond': html('<p>Found by way of the old pages.</p>'),
  });

test('removed pages leave the files, their versions and the index, and stay out', async () => {
  const site = await archive(8);
  const { store } = await crawled(site.origin, { insecure: true });
  await crawl([], { store, refresh: true }).done;
  const size = () => filesIn(store).reduce((sum, path) => sum + statSync(path).size, 0);
  const before = isOnPostgres || size();
  expect(await placesWith('quillwort', store)).not.toEqual([]);

  expect(await remove(store, { match: '/old/*' })).toMatchObject({ name: 'default', pages: 8 });
  expect(await placesWith('quillwort', store)).toEqual([]);
  if (!isOnPostgres) expect(before - size()).toBeGreaterThan(8 * 30_000);
  expect([await total(store, 'quillwort'), await total(store, 'fern')]).toEqual([0, 2]);

  // A new --exclude does not let them back, and the guarded option is still this user's.
  const asked = site.timesAsked('/old/0');
  const after = await crawled(site.origin, { store, refresh: true, exclude: '/other' });
  expect([after.at('/old/0').reason, site.timesAsked('/old/0')]).toEqual(['removed', asked]);
  expect((await crawled([], { store, keepOut: '' })).at('/old/0').outcome).toBe('stored');
});

test('a crawl whose seed was removed says so, and how to let it back in', async () => {
  const { store } = await crawled((await archive()).origin);
  await remove(store, { match: '*' });
  const { stderr } = await command(['crawl', '--store', store, '--fresh']);
  expect(stderr).toContain("1 link to pages that were removed; --keep-out '' would let them back in");
});

test('nothing is erased by a pattern that matches nothing, or without consent', async () => {
  const { store } = await crawled((await archive()).origin);
  expect(await remove(store, { match: '/odl/*' })).toMatchObject({ pages: 0 });
  await expect(remove(store, {})).rejects.toThrow('give either patterns');
  const refuse = async ({ pages }) => Promise.reject(new Error(`not those ${pages}`));
  await expect(removeAsking(store, { all: true }, refuse)).rejects.toThrow('not those 4');
  expect(await total(store, 'common')).toBe(1);
});

test.each(['default', 'ferns'])('the crawl %s can be erased, and its name used again', async (name) => {
  const { store } = scratch();
  const [site, other] = [await archive(), await serveSite({ '/': html('<p>Only moss.</p>') })];
  await crawl(other.origin, { store, name: name === 'default' ? 'moss' : 'default' }).done;
  await crawl(site.origin, { store, name, depth: 5 }).done;
  await remove(store, { name, all: true });
  expect(await placesWith('quillwort', store)).toEqual([]);
  expect(await listCrawls(store)).toMatchObject([{ stored: 1 }]);
  expect(await crawl(other.origin, { store, name }).done).toMatchObject({ stored: 1 });
  expect(await total(store, 'moss')).toBe(2);
});

test('fresh starts from nothing, or with no address from the same seeds and options', async () => {
  const site = await archive();
  const { store } = await crawled(site.origin, { exclude: '/new' });
  const again = await crawled([], { store, fresh: true });
  expect([again.stored, again.at('/old/0').text]).toEqual([
    ['/', '/beyond', '/old/0'],
    expect.stringContaining('rare'),
  ]);
  expect(await total(store, 'common')).toBe(0);
  expect((await crawled(site.origin, { store, fresh: true })).stored).toContain('/new');
});

test('fresh erases nothing where the new start is refused', async () => {
  const site = await archive();
  const { store } = await crawled(site.origin, { auth: 'ada:spores' });
  await expect(crawl([], { store, fresh: true }).done).rejects.toThrow('give it again');
  await expect(crawl(site.origin, { store, fresh: true, minRelevance: 0.5 }).done).rejects.toThrow('needs a --topic');
  expect(await listCrawls(store)).toMatchObject([{ stored: 4 }]);
});

test('fresh tries a new address first, and asks for a known one only once', async () => {
  const site = await serveSite({ '/': html('<p>Ferns.</p>') });
  const { store } = await crawled(site.origin);
  await expect(crawl(`${site.origin}/slip`, { store, fresh: true }).done).rejects.toThrow(/could not fetch.*404/);
  expect(await listCrawls(store)).toMatchObject([{ stored: 1 }]);
  await crawl(site.origin, { store, fresh: true }).done;
  expect(site.timesAsked('/')).toBe(2);
});

test('fresh does not use up a start link that works once', async () => {
  const used = new Set();
  const site = await serveSite({
    '/': ({ url }) => (used.size < used.add(url).size ? html('<p>Ferns.</p>') : { status: 403 }),
  });
  const { store } = await crawled(`${site.origin}/?k=1`);
  expect(await crawl(`${site.origin}/?k=2`, { store, fresh: true }).done).toMatchObject({ added: 1, failed: 0 });
});

test('fresh erases nothing unless a start address can be fetched', async () => {
  const right = `Basic ${btoa('ada:spores')}`;
  const challenge = { status: 401, headers: { 'www-authenticate': 'Basic realm="ferns"' } };
  const site = await serveSite({
    '/': ({ headers }) => (headers.authorization === right ? html('<p>Ferns.</p>') : challenge),
  });
  const { store } = await crawled(site.origin, { auth: 'ada:spores' });
  const fresh = (urls, options) => crawl(urls, { store, fresh: true, auth: 'ada:spores', ...options }).done;
  const slip = `${site.origin}/slip`;
  await expect(fresh([], { auth: 'ada:sproes' })).rejects.toThrow(/could not fetch.*401/);
  await expect(fresh(slip)).rejects.toThrow(/could not fetch.*404/);
  await expect(fresh([], { seedsFrom: slip })).rejects.toThrow('for --seeds-from');
  await expect(fresh([], { signal: AbortSignal.abort() })).rejects.toThrow('nothing was erased');
  expect(await listCrawls(store)).toMatchObject([{ stored: 1 }]);
  expect(await fresh([slip, site.origin])).toMatchObject({ added: 1, failed: 1 });
});

test('--fresh reads the pages of --seeds-from once', async () => {
  const site = await serveSite({ '/': html('<p>A kiln</p>') });
  const directory = await serveSite({ '/': html(linksTo(site.origin)) });
  const { store } = await crawled(site.origin);
  expect(await crawl([], { store, fresh: true, seedsFrom: directory.origin }).done).toMatchObject({ added: 1 });
  expect(directory.timesAsked('/')).toBe(1);
});

const cookieFile = (expires) => `127.0.0.1\tFALSE\t/\tFALSE\t${expires}\tsession\tk3j4h5g6f7d8s9a0\n`;

test.each([
  ['login', (origin) => `url: ${origin}/\nfields: { pass: "\${NEPHILA_TEST_UNSET}" }`, 'NEPHILA_TEST_UNSET is not set'],
  ['cookies', () => cookieFile(1), 'have expired'],
  ['form', () => '[', 'remembered.txt'],
])('fresh erases nothing if the remembered %s file is of no use', async (option, spoilt, message) => {
  const site = await serveSite({
    '/': html('<p>Ferns.</p><form action=/in method=post><input name=pass type=password></form>'),
    '*': html('<p>Welcome to the fernery.</p>'),
  });
  const { store, write } = scratch();
  const sound = {
    login: `url: ${site.origin}/\nfields: { pass: spores }`,
    cookies: cookieFile(0),
    form: 'values: { q: fern }',
  };
  await crawl(`${site.origin}/home`, { store, [option]: write('remembered.txt', sound[option]) }).done;
  expect(await crawl([], { store, fresh: true }).done).toMatchObject({ stored: 1 });
  write('remembered.txt', spoilt(site.origin));
  await expect(crawl([], { store, fresh: true }).done).rejects.toThrow(message);
  expect(await listCrawls(store)).toMatchObject([{ stored: 1 }]);
});

test('a removal of default that was cut off is finished by the next, which spares the other crawl', async () => {
  const { store } = await crawled((await archive()).origin);
  await crawl((await serveSite({ '/': html('<p>Only moss.</p>') })).origin, { store, name: 'moss' }).done;
  await withStore(store, {}, ({ db }) =>
    db.transaction(async (sql) => {
      await eraseCrawl(sql);
      await writeValue(sql, 'purge', 'crawl');
    }),
  );
  expect(await remove(store, { all: true })).toMatchObject({ name: 'default' });
  expect(await listCrawls(store)).toMatchObject([{ name: 'moss', stored: 1 }]);
  expect(await placesWith('quillwort', store)).toEqual([]);
});

test('a word that a script added goes with its page', async () => {
  const site = await serveSite({
    '/': html(
      `<p>${'Ferns grow in the shade of old walls. '.repeat(20)}</p><p id="by"></p><script>by.textContent = 'quill' + 'wort'</script>`,
    ),
  });
  const { store } = await crawled(site.origin, { render: 'auto' });
  const notes = () => withStore(store, {}, async ({ db }) => JSON.stringify(await db.all('SELECT value FROM notes')));
  expect(await notes()).toContain('quillwort');
  await remove(store, { match: '*' });
  expect(await placesWith('quillwort', store)).toEqual([]);
});

test('a store that was opened for one crawl shows no other when that one has gone', async () => {
  const site = await archive();
  const { store } = await crawled(site.origin);
  await crawl(site.origin, { store, name: 'ferns' }).done;
  const open = await openStore(store, { name: 'ferns' });
  await remove(store, { name: 'ferns', all: true });
  await expect(open.search('fern', { name: 'default' }).finally(() => open.close())).rejects.toThrow('no crawl named');
});

test('a narrower --exclude says what it leaves in the store', async () => {
  const { store } = await crawled((await archive(3)).origin);
  const notices = [];
  await crawl([], { store, exclude: '/old/*' }).on('notice', (notice) => notices.push(notice)).done;
  expect(notices).toContainEqual(expect.stringMatching(/covers 3 stored pages.*remove '\/old\/\*'/));
});

test.each([0, 25, 80])('a remove that is killed after %i ms has erased all or nothing', async (ms) => {
  const site = await archive(40);
  const { store } = await crawled(site.origin);
  const running = startCommand(['remove', '/old/*', '--store', store]);
  await until(() => running.output.stderr.includes('This erases'));
  await sleep(ms);
  running.signal('SIGKILL');
  await running.done;
  const left = (await recordsIn(store, {})).filter(({ url }) => url.includes('/old/')).length;
  expect([0, 40]).toContain(left);
  expect(await total(store, 'common')).toBe(left);
  await until(() => withStore(store, {}, async (own) => !(await own.holder())));
  await remove(store, { match: '/old/*' });
  expect(await placesWith('quillwort', store)).toEqual([]);
});
