// Members' pages that print the crawl's own secrets, under no telling name.
import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { reprocess } from '../src/index.ts';
import { withStore } from '../src/store/open.ts';
import { unpack } from '../src/store/packing.ts';
import { exported } from './support/exports.ts';
import { crawled, recordsIn, scratch } from './support/product.ts';
import { html, jsonReply, linksTo, ownPage, redirectTo, serveSite } from './support/site.ts';

const OPTIONS = { thirdParty: false, deferIndex: true };

function readable(value) {
  try {
    return unpack(value).toString();
  } catch {
    return String(value);
  }
}

/** Every row of a store, unpacked. */
const contentsOf = (store) =>
  withStore(store, {}, async ({ dump, db }) => {
    const rows = await db.all('SELECT body FROM bodies');
    for await (const batch of dump()) rows.push(...batch.rows);
    return rows.flatMap((row) => Object.values(row).map(readable)).join('\n');
  });

test.each([false, true])('headers and cookies are in no part of a store; archived: %s', async (archive) => {
  const printed = ({ headers }) => [headers.authorization.slice(7), headers.cookie, headers['x-pass']].join(' and ');
  const site = await serveSite({
    '/': (request) => ({
      headers: { 'x-seen': printed(request) },
      body: html(
        `<p title="${encodeURIComponent(printed(request))}">We like it dark, en route to 1 kiln: ${printed(request)}</p>
        ${linksTo('/seen.txt', '/feed?u=hush4sess8b1Zc')}`,
        '<title>For hush4sess8b1Zc</title>',
      ),
    }),
    '/seen.txt': (request) => ({
      type: 'text/plain',
      body: JSON.stringify([printed(request)]).replaceAll('/', '\\/'),
    }),
  });
  const header = [
    'Authorization: Bearer hush/7key+9x2Qa=',
    'Cookie: sid=hush4sess8b1Zc; lang=en; theme=dark; cookie_style=dark-mode; n=1',
    'X-Pass: hush2pass6c3Yd',
  ];
  const { store, at, stored } = await crawled(site.origin, { ...OPTIONS, archive, header, types: 'html,document' });
  expect(stored).toEqual(['/', '/seen.txt']);
  expect(at('/').text).toContain(
    'dark, en route to 1 kiln: REDACTED and sid=REDACTED; lang=en; theme=dark; cookie_style=dark-mode; n=1 and REDACTED',
  );
  expect(await contentsOf(store)).not.toContain('hush');
  expect((await exported(store, 'a.warc', { all: true })).text()).not.toContain('hush');
  expect(site.paths().join()).not.toContain('/feed');
});

test('scripts get their tokens, also in a refresh, and a cookie that a load replaces is still a secret', async () => {
  let [turn, news] = [0, 'Salt glaze'];
  const renewed = () => ({ 'set-cookie': `s=hush${++turn}turn7x9Qa; Path=/; HttpOnly` });
  const site = await serveSite({
    '/': ({ headers }) =>
      headers['if-none-match']
        ? { status: 304 }
        : {
            headers: { ...renewed(), etag: '"shell"' },
            body: html(`<p>First hush${turn}turn7x9Qa</p><p id=out></p><script>
              const ask = (path) => fetch(path, { headers: { authorization: 'Bearer hush5tok3e6Wd' } }).then((r) => r.json());
              ask('/a').then((a) => ask('/b').then((b) => { out.textContent = a + ' ' + b }))</script>`),
          },
    '*': ({ headers }) =>
      jsonReply(headers.authorization.includes('hush5') ? `${news} ${headers.cookie} ${headers.authorization}` : 'No', {
        ...renewed(),
        etag: `"${turn}"`,
      }),
  });
  const options = { ...OPTIONS, header: 'X-Api-Key: key7key9x2Qa', archive: true, sitemaps: false };
  const { store, at } = await crawled(site.origin, options);
  expect(at('/').text).toContain('Salt glaze s=REDACTED Bearer REDACTED');
  news = 'Ash glaze';
  expect((await crawled([], { ...options, store, refresh: true })).at('/').text).toContain('Ash glaze s=REDACTED');
  expect(await contentsOf(store)).not.toContain('hush');
});

test.each(['porcelain', 'hush & 7 <kilns>'])(
  "the password %s of a login form is taken out, and the site's words and ids stay",
  async (password) => {
    const project = '5f3a9c1e7b2d4a60';
    const site = await serveSite({
      '/login': ({ method }) =>
        method === 'POST'
          ? redirectTo('/', 303, {
              'set-cookie': ['sid=hush4sess8b1Zc', `last=${project}`, 'cookie_consent=porcelain'],
            })
          : html('<form method=post><input name=user><input name=password type=password><button>In</button></form>'),
      '/': html(
        `<p>Fine porcelain. Password: ${password.replace('&', '&amp;').replace('<', '&lt;')}</p>${linksTo(`/projects/${project}`)}`,
      ),
      '*': ownPage,
    });
    const login = scratch().write(
      'login.yaml',
      `url: ${site.origin}/login\nfields:\n  user: ada\n  password: "${password}"\n`,
    );
    const { store, at } = await crawled(site.origin, { ...OPTIONS, login, sitemaps: false });
    expect(at('/').text).toContain('Fine porcelain. Password: REDACTED');
    expect(at(`/projects/${project}`).text).toContain(project);
    expect(await contentsOf(store)).not.toContain('hush');
  },
);

const SHOWN = {
  item: 'B08N5WRWNW',
  page: 'the-3d-kiln-x1c-review-2k',
  order: '4111222233334444',
  recently_viewed: '9b2f6c1e-7d4a-4e8b-a1c3-5f0e2d7b9a64',
  session_user: 'ada.lovelace1815',
  session_start: '1703980800000',
  cookie_date: '31.12.2024',
  ticket: 'KILN-1234',
};

test.each(['Cookie: sid=hush4sess8b1Zc', 'Cookie: u=hush4s8b1', 'X-Client: docs'])(
  "what a site's cookies say of its pages stays in them and in links, also in a refresh; %s",
  async (header) => {
    const values = [...Object.values(SHOWN), 'Plan-REDACTED'];
    const headers = {
      'set-cookie': Object.entries({ ...SHOWN, csrftoken: 'c7s9r2f4Qa' }).map((pair) => pair.join('=')),
    };
    const links = values.map((value) => `<a href="${value}">More</a>`).join('');
    const site = await serveSite({
      '/': { headers, body: html(`<p>${values.join(' ')} for ${header.split('=')[1] ?? 'REDACTED'}</p>${links}`) },
      '*': ownPage,
    });
    const options = { ...OPTIONS, header, sitemaps: false, keepDuplicates: true };
    const { store, at, stored } = await crawled(site.origin, options);
    expect(at('/').text).toContain(`${values.join(' ')} for REDACTED`);
    expect(stored.toSorted()).toEqual(['/', ...values.map((value) => `/${value}`)].sort());
    expect((await crawled([], { ...options, store, refresh: true })).at('/').text).toBe(at('/').text);
  },
);

test('a secret is taken out of text that is sent as a download, or in UTF-16 with no mark', async () => {
  const text = 'The kiln is opened with hush4sess8b1Zc, and with nothing else.';
  const site = await serveSite({
    '/': html(linksTo('/a.txt', '/b.txt', '/wide')),
    '/a.txt': { type: 'application/octet-stream', body: `A. ${text}` },
    '/b.txt': { type: 'application/x-yaml', body: `b: ${text}` },
    '/wide': { type: 'text/html; charset=utf-16le', body: Buffer.from(`<p>Wide. ${text}`, 'utf16le') },
  });
  const options = { ...OPTIONS, header: 'Cookie: sid=hush4sess8b1Zc', types: 'html,document', keepDuplicates: true };
  const { store, at } = await crawled(site.origin, options);
  expect(at('/wide').text).toContain('opened with REDACTED');
  expect(at('/a.txt').text).toContain('opened with REDACTED');
  expect((await contentsOf(store)).replaceAll('\0', '')).not.toContain('hush');
});

test("a short token is taken out after its neutral name, and a product's code stays", async () => {
  const hidden = ['u=hush4s8b1', 'item=B08N5WRWNW', 'last=dQw4w9WgXcQ', 'tenant=b2b4shop', 'lang=en', 'theme=dark'];
  const cookies = [...hidden.map((pair) => `${pair}; HttpOnly`), 'v=hush7t2c5', 'film=k3x9a2b7'];
  const rest = 'item=B08N5WRWNW last=dQw4w9WgXcQ lang=en theme=dark, see k3x9a2b7 at b2b4shop';
  const site = await serveSite({
    '/': { headers: { 'set-cookie': cookies }, body: html(`<p>You are u=hush4s8b1, v=hush7t2c5 ${rest}</p>`) },
  });
  const { store, at } = await crawled(site.origin, { ...OPTIONS, header: 'X-Api-Key: key7key9x2Qa' });
  expect(at('/').text).toBe(`You are u=REDACTED, v=REDACTED ${rest}`);
  expect(await contentsOf(store)).not.toContain('hush');
});

/** Its text is compressed, as in most. */
function pdfOf(text) {
  const stream = deflateSync(`BT /F 12 Tf 72 720 Td (${text}) Tj ET`).toString('latin1');
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>',
    `<< /Length ${stream.length} /Filter /FlateDecode >>\nstream\n${stream}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ].map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`);
  const body = Buffer.from(`%PDF-1.4\n${objects.join('')}trailer\n<< /Root 1 0 R >>\n%%EOF\n`, 'latin1');
  return { type: 'application/pdf', body };
}

test.each([
  ['admin:admin', 'The factory password: admin', 'The factory password: REDACTED'],
  ['ada:open-source', 'We like open-source software.', 'We like REDACTED software.'],
])('a PDF is kept where %s may be in it by chance, and is not read again', async (auth, text, cleared) => {
  const site = await serveSite({ '/': html(linksTo('/manual.pdf')), '/manual.pdf': pdfOf(text) });
  const { store } = await crawled(site.origin, { ...OPTIONS, auth, sitemaps: false });
  const { files } = await exported(store, 'mirror', { format: 'files' });
  expect(files()).toContainEqual(expect.stringContaining('manual.pdf'));
  await reprocess(store, {});
  expect((await recordsIn(store)).find(({ url }) => url.endsWith('.pdf')).text).toBe(cleared);
});

test('a PDF that prints a token which may be an id is not kept', async () => {
  const site = await serveSite({
    '/': { headers: { 'set-cookie': 'p=hush9c1e7b2d4a60' }, body: html(linksTo('/pass.pdf')) },
    '/pass.pdf': pdfOf('Your pass is hush9c1e7b2d4a60.'),
  });
  const { store } = await crawled(site.origin, { ...OPTIONS, header: 'X-Api-Key: key7key9x2Qa', sitemaps: false });
  await reprocess(store, {});
  expect((await recordsIn(store)).find(({ url }) => url.endsWith('.pdf')).text).toBe('Your pass is REDACTED.');
  expect(await contentsOf(store)).not.toContain('hush');
});

test.each([
  ['customerId=ID', true],
  ['account=ID', true],
  ['org_uuid=ID', true],
  ['account=ID; HttpOnly', false],
  ['sessionId=ID', false],
])('an invoice prints the value of the cookie %s. It is kept: %s', async (cookie, isKept) => {
  const id = '3f2a9c1e-7b2d-4a60-9c1e-5f3a9c1e7b2d';
  const site = await serveSite({
    '/': { headers: { 'set-cookie': cookie.replace(/ID\b/, id) }, body: html(linksTo('/invoice.pdf')) },
    '/invoice.pdf': pdfOf(`Invoice for ${id}.`),
  });
  const { store, at } = await crawled(site.origin, { ...OPTIONS, header: 'X-Api-Key: key7key9x2Qa', sitemaps: false });
  expect(at('/invoice.pdf').text).toBe('Invoice for REDACTED.');
  const { files } = await exported(store, 'mirror', { format: 'files' });
  expect(files().some((path) => path.endsWith('invoice.pdf'))).toBe(isKept);
});

test('of a PDF that prints a secret only the text is kept, so that no later reading finds it', async () => {
  const site = await serveSite({
    '/': html(linksTo('/key.pdf', '/court.pdf')),
    '/key.pdf': pdfOf('The kiln is opened with hush4sess8b1Zc.'),
    '/court.pdf': pdfOf('A witness is REDACTED.'),
  });
  const options = { ...OPTIONS, header: 'Cookie: sid=hush4sess8b1Zc', sitemaps: false };
  const { store, at } = await crawled(site.origin, options);
  expect(at('/key.pdf')).toMatchObject({ text: 'The kiln is opened with REDACTED.', warnings: [{ code: 'limit' }] });
  const refreshed = await crawled([], { ...options, store, refresh: true });
  expect(refreshed.at('/key.pdf').changedAt).toBe(at('/key.pdf').changedAt);
  await reprocess(store, { field: 'name=css:h1' });
  expect((await recordsIn(store)).map(({ text }) => text)).toContain(at('/key.pdf').text);
  expect(await contentsOf(store)).not.toContain('hush');
  const { files } = await exported(store, 'mirror', { format: 'files' });
  expect(files().filter((path) => path.endsWith('.pdf'))).toEqual([expect.stringContaining('court')]);
  await reprocess(store, { keep: '*/court.pdf' });
  expect((await recordsIn(store)).find(({ url }) => url.endsWith('/key.pdf'))).toMatchObject({ reason: 'not-kept' });
});
