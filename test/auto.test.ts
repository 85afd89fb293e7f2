import { expect, test } from 'vitest';
import { crawl, openStore } from '../src/index.ts';
import { describeWithBrowser } from './support/browser.ts';
import { command, crawled, scratch } from './support/product.ts';
import { prose } from './support/prose.ts';
import { html, javascript, jsonReply, linksTo, serveSite, textReply } from './support/site.ts';

const paths = (folder, count) => Array.from({ length: count }, (_, n) => `/${folder}/${n}`);
const article =
  (code, markup = '') =>
  (request) =>
    html(`<p>${prose(request.url)}</p>${markup}<script>${code}</script>`);
const renderersIn = ({ records }, folder) =>
  records.filter(({ url }) => url.includes(`/${folder}/`)).map(({ renderer }) => renderer);
const countOf = (list, value) => list.filter((each) => each === value).length;

async function siteOf(templates, count = 12, routes = {}) {
  const pages = Object.entries(templates).flatMap(([folder, page]) => paths(folder, count).map((path) => [path, page]));
  return serveSite({
    '/': html(linksTo(...pages.map(([path]) => path))),
    '/data': (request) => textReply(prose(request.url, 5)),
    ...Object.fromEntries(pages),
    ...routes,
  });
}

const LOAD = `fetch('/data?' + location.pathname).then((r) => r.text()).then((text) => document.body.append(text))`;

test('scripts are run for the page types that gain from them, and no others', async () => {
  const site = await siteOf({
    idle: article('var visits = 1'),
    label: article(`document.body.append('Copy code')`),
    data: article(LOAD),
    click: article(`b.onclick = () => ${LOAD}`, '<button id=b>Comments</button>'),
    price: article(`document.body.append('costs ' + 1000 * (location.pathname.split('/')[2] + 1))`),
  });
  const result = await crawled(site.origin);
  const rendered = ['idle', 'label', 'data', 'click', 'price'].map((folder) =>
    countOf(renderersIn(result, folder), 'light'),
  );
  expect(rendered).toEqual([3, 3, 12, 12, 12]);
  expect(result.at('/click/11').fullText).toContain(prose('/data?/click/11', 5));

  const { stdout } = await command(['status', '--store', result.store]);
  expect(stdout).toMatch(/none for 12 pages like \S+\/idle\/0: scripts added nothing on 3 pages/);
  expect(stdout).toMatch(/light for 12 pages like \S+\/click\/0: scripts and exploration add text/);
});

test('data that a page fetches is no gain where only the spaces in its text change', async () => {
  const markup = '<style>b { display: inline-block }</style><p><b>Open</b><b>Close</b></p>';
  const site = await siteOf({
    spaced: article(`fetch('/data?' + location.pathname)`, markup),
    repeated: article(`fetch('/data?' + location.pathname).then(() => document.body.append('Open'))`, markup),
  });
  const result = await crawled(site.origin);
  expect(result.at('/spaced/0').fullText).toContain('Open Close');
  expect(['spaced', 'repeated'].map((folder) => countOf(renderersIn(result, folder), 'light'))).toEqual([3, 12]);
});

test('data that every page fetches is no gain where scripts add only words that the page came with', async () => {
  const adding = (request, words) => article(`fetch(${request}).then(() => document.body.append(${words}))`);
  const site = await siteOf({
    search: adding("'/data'", "'Start Searching'"),
    own: adding("'/data?' + location.pathname", "'In stock'"),
    posted: adding("'/data', { method: 'POST', body: location.pathname }", "'Sold out'"),
    foreign: adding("'/data'", "atob('T24gb3JkZXI=')"),
    price: adding("'/data'", "String('Costs 9')"),
  });
  const result = await crawled(site.origin);
  const folders = ['search', 'own', 'posted', 'foreign', 'price'];
  expect(folders.map((folder) => countOf(renderersIn(result, folder), 'light'))).toEqual([3, 12, 12, 12, 12]);
});

test.each([0, 2])('data that only page %i of the first three fetches is its own', async (number) => {
  const code = `if (location.pathname.endsWith('/${number}')) fetch('/data').then(() => document.body.append('Sold Out'))`;
  const result = await crawled((await siteOf({ item: article(code) })).origin, { concurrency: 1 });
  expect(countOf(renderersIn(result, 'item'), 'light')).toBe(12);
});

test('a page type steps down when one page gained from its scripts, and no other does', async () => {
  const code = (pages) =>
    `if (/\\/(${pages})$/.test(location.pathname)) document.body.append(document.title.repeat(100))`;
  const site = await siteOf({ once: article(code('0')), twice: article(`var twice; ${code('0|50')}`) }, 110);
  const result = await crawled(site.origin, { concurrency: 4 });
  expect(result.at('/once/109')).toMatchObject({ renderer: 'none', text: prose('/once/109') });
  expect(countOf(renderersIn(result, 'twice'), 'light')).toBe(110);
});

test('a page type whose first pages get an empty list is still run', async () => {
  const code = `fetch('/comments?' + location.pathname).then((r) => r.json()).then((data) => document.body.append(...data.list))`;
  const comments = ({ url }) => jsonReply({ list: url.endsWith('/7') ? ['Well said'] : [] });
  const site = await siteOf({ post: article(code) }, 8, { '/comments': comments });
  expect((await crawled(site.origin)).at('/post/7').fullText).toContain('Well said');
});

test.each([
  ['Search', '/search.json', 'none'],
  ['Reviews', '/reviews.json', 'light'],
])('a button %s that fetches %s and shows nothing leaves its pages to %s', async (label, path, renderer) => {
  const page = article('var idle', `<button onclick="fetch('${path}')">${label}</button>`);
  const site = await siteOf({ post: page }, 8, { [path]: jsonReply({ titles: ['Elm'] }) });
  expect((await crawled(site.origin, { concurrency: 1 })).at('/post/7').renderer).toBe(renderer);
});

test('what was learnt outlives a resume, and a sample notices when it no longer holds', async () => {
  let code = 'var idle';
  const site = await siteOf(
    { p: (request) => html(`<p>${prose(request.url)}</p><script src="/app.js"></script>`) },
    30,
    { '/app.js': () => javascript(code) },
  );
  const { store } = await crawled(site.origin, { maxPages: 8, concurrency: 1 });
  code = LOAD;
  const renderers = renderersIn(await crawled(site.origin, { store, maxPages: 'none' }), 'p');
  expect(renderers.map((name) => name[0]).join('')).toBe(`lll${'n'.repeat(16)}${'l'.repeat(11)}`);
});

test('pages whose scripts are given an empty list say nothing of those that get a full one', async () => {
  const page = (request) =>
    article(
      `var items = [${/[0-4]$/.test(request.url) ? '' : `'${prose(request.url + 1, 20)}'`}]; document.body.append(...items)`,
    )(request);
  const { at } = await crawled((await siteOf({ p: page }, 8)).origin, { concurrency: 1 });
  expect(at('/p/7').fullText).toContain(prose('/p/71', 20));
});

test('a probe whose data fails teaches nothing', async () => {
  const data = (request) => (/\/[0-3]$/.test(request.url) ? { status: 500 } : textReply(prose(request.url, 5)));
  const site = await siteOf({ p: article(LOAD.replace('r.text()', 'r.ok ? r.text() : ""')) }, 8, { '/data': data });
  expect(renderersIn(await crawled(site.origin, { retries: 0, concurrency: 1 }), 'p')).toEqual(Array(8).fill('light'));
});

test('routes that only name a heading of a page are not pages of their own', async () => {
  const code = `const name = location.hash.match(/\\w+/)?.[0] ?? 'home';
    document.body.innerHTML = '<h2 id=usage>' + name + '</h2><a href="' + (location.hash || '#/') + '?id=usage">here</a><a href="#/guide?id=setup">there</a>'`;
  const site = await serveSite({ '/': html(`<script>${code}</script>`) });
  expect((await crawled(site.origin)).records.map(({ url }) => url.slice(site.origin.length))).toEqual([
    '/',
    '/#/guide',
  ]);
});

const NEEDS_BROWSER = () =>
  html(`<div id=app></div><script>new AudioContext(); app.textContent = 'Played ' + location.pathname</script>`);

test('without a browser, a crawl says so once and goes on', async () => {
  const site = await siteOf({ p: NEEDS_BROWSER }, 3);
  const notices = [];
  const run = crawl(site.origin, { browser: `${scratch().path}/none` }).on('notice', (notice) => notices.push(notice));
  expect((await run.done).stored).toBe(4);
  expect(notices).toEqual([expect.stringContaining('may need a browser')]);
});

test('data that a page does not show is a doubt, unless the page is a search that waits for its query', async () => {
  const page = article(`fetch('/terms.json')`);
  const terms = jsonReply(['a golden orb', 'a radial thread', 'a sticky spiral']);
  const site = await serveSite({ '/guide.html': page, '/search.html': page, '/terms.json': terms });
  const triesBrowser = async (path) => {
    const { stderr } = await command(['get', site.origin + path, '--verbose', '--browser', `${scratch().path}/none`]);
    return stderr.includes('Trying a browser');
  };
  expect([await triesBrowser('/guide.html'), await triesBrowser('/search.html')]).toEqual([true, false]);
});

describeWithBrowser('a browser', () => {
  test('is left again where the light engine has come to do as well', async () => {
    const page = (request) =>
      html(
        `<script>if (/\\/0$/.test(location)) new AudioContext(); document.body.append('${prose(request.url)}')</script>`,
      );
    const result = await crawled((await siteOf({ app: page }, 26)).origin, { concurrency: 1 });
    expect(renderersIn(result, 'app')).toEqual([...Array(24).fill('browser'), 'light', 'light']);
  });

  test('is kept where it finds more, and given up where it does not', async () => {
    const broken = (request) => html(`<p>${request.url}</p><script>nothing()</script>`);
    const result = await crawled((await siteOf({ audio: NEEDS_BROWSER, broken }, 4)).origin);
    expect([renderersIn(result, 'audio'), renderersIn(result, 'broken')]).toEqual([
      Array(4).fill('browser'),
      Array(4).fill('light'),
    ]);
    const store = await openStore(result.store);
    const { templates } = await store.status();
    await store.close();
    expect(templates.find(({ renderer }) => renderer === 'browser').why).toContain('lacks AudioContext');
  });
});

test('get --verbose shows requests, script errors and missing APIs', async () => {
  const site = await serveSite({ '/': html(`<script>fetch('/gone'); new AudioContext()</script>`) });
  const { stderr } = await command(['get', site.origin, '--render', 'light', '--verbose']);
  expect(stderr).toContain(`GET ${site.origin}/gone: 404`);
  expect(stderr).toMatch(/script-error: .*AudioContext is not defined[\s\S]*Missing APIs.*AudioContext/);
});
