import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { Novelty } from '../src/features/traps/novelty.ts';
import { parse } from '../src/pipeline/parser/parse.ts';
import { command, crawled } from './support/product.ts';
import { prose } from './support/prose.ts';
import { html, linksTo, serveSite, textReply, treeOf } from './support/site.ts';

const queryOf = (request) => new URL(request.url, 'http://x').searchParams;
const links = (...hrefs) => hrefs.map((href) => `<a href="${href}">go</a>`).join(' ');
/** These look random, and are the same for the same seed. */
const hashOf = (seed) => createHash('md5').update(seed).digest('hex');
const uuidOf = (seed) => hashOf(seed).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
const twoIdsOf = (seed) => ['a', 'b'].map((salt) => Number.parseInt(hashOf(seed + salt), 16) / 2 ** 128);
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const FACETS = ['colour', 'size', 'brand', 'fit', 'price', 'season', 'fabric', 'style'];

describe('a trap is cut, with its reason on record', () => {
  test.each([
    ['a path that grows with new text', (request) => `<p>${prose(request.url)}</p>${links('more/')}`, '/more/', 10],
    [
      'a query that grows',
      (request) => `<p>${prose(request.url)}</p>${links(`/in?next=${encodeURIComponent(request.url)}`)}`,
      '/in?next=/',
      10,
    ],
    [
      'a session id of an unknown name',
      (request) => `<p>${prose(1)}</p>${links(...twoIdsOf(request.url).map((id) => `/p?k=${id}`))}`,
      '/p?k=1',
      50,
    ],
    [
      'a calendar',
      (request) => {
        const n = Number(queryOf(request).get('m'));
        const days = Array.from(
          { length: 28 },
          (_, day) => `<td><a href="/day?d=${n}-${day}">${day + 1}</a></td>`,
        ).join('');
        return queryOf(request).has('d')
          ? `<p>Nothing on ${queryOf(request).get('d')}</p>`
          : `<h1>${MONTHS[n % 12]} ${Math.floor(n / 12)}</h1><table><tr>${days}</table>${links(`/cal?m=${n - 1}`, `/cal?m=${n + 1}`)}`;
      },
      '/cal?m=24000',
      300,
    ],
    [
      'a pager without end',
      (request) => {
        const n = Number(queryOf(request).get('page'));
        const numbers = Array.from({ length: 10 }, (_, k) => `<a href="/find?by=1&page=${n + k + 1}">${n + k + 1}</a>`);
        return `<p>No results.</p><p>${numbers.join(' ')}</p>`;
      },
      '/find?by=1&page=60',
      150,
    ],
    [
      'pages that show a new request id',
      (request) => `<p>Request ${uuidOf(request.url)}</p>${links(`/p?v=1&n=${Number(queryOf(request).get('n')) + 1}`)}`,
      '/p?v=1&n=1',
      150,
    ],
    [
      'a calendar with a counter, a clock, week numbers and a standing price',
      (request) => {
        const n = Number(queryOf(request).get('m'));
        const cells = Array.from({ length: 28 + (n % 4) }, (_, day) =>
          day % 7 === n % 7 ? `<tr><td>${((n * 4 + day) % 52) + 1}<td>${day + 1}` : `<td>${day + 1}`,
        );
        return `<h1>${Math.floor(n / 12)}年${(n % 12) + 1}月</h1><table><tr>${cells.join('')}</table><p>Entry: $5</p>
          <p>Visitors: ${7 * n}</p><p>Erzeugt in 0,0${n % 997} Sekunden</p><p>01.${String((n % 12) + 1).padStart(2, '0')}.${Math.floor(n / 12)}</p>
          ${links(`/cal?m=${n + 1}`)}`;
      },
      '/cal?m=24000',
      150,
    ],
    [
      'a session id, on a page that shows a random word',
      (request) => `<p>${prose(1)}</p><p>${prose(request.url, 1)}</p>${links(`/p?k=${hashOf(request.url)}`)}`,
      '/p?k=1',
      150,
    ],
    [
      'filters over goods with prices',
      (request) => {
        const priced = (letter) => `<li>${prose(letter, 2)} ${letter.charCodeAt(0) * 7}</li>`;
        const goods = [...prose(request.url, 3).replaceAll(' ', '')].map(priced);
        return `<ul>${goods.join('')}</ul>${links(...twoIdsOf(request.url).map((id) => `/shop?set=${id}`))}`;
      },
      '/shop?all',
      200,
    ],
    [
      'facets',
      (request) => {
        const chosen = queryOf(request);
        const narrower = FACETS.filter((name) => !chosen.has(name)).flatMap((name) =>
          ['a', 'b', 'c'].map((value) => `${request.url}&${name}=${value}`),
        );
        const goods = [...prose(request.url, 1)].map((letter) => `<li>${prose(letter, 10)}</li>`);
        return `<h1>Shop: ${[...chosen.keys()]}</h1><ul>${goods.join('')}</ul>${links(...narrower)}`;
      },
      '/shop?all',
      300,
    ],
  ])('%s', async (_name, page, first, atMost) => {
    const site = await serveSite({
      '/': html(linksTo(first, '/about')),
      '/about': html('<p>About us</p>'),
      '*': (request) => html(page(request)),
    });
    const { stored, records, summary } = await crawled(site.origin, { sitemaps: false });
    expect(stored).toContain('/about');
    expect(site.requests.length).toBeLessThan(atMost);
    expect(records.find(({ reason }) => reason === 'trap')).toMatchObject({
      outcome: 'skipped',
      detail: expect.any(String),
    });
    expect(summary.leftOut).toContainEqual(expect.objectContaining({ reason: 'trap', flag: '--ignore-traps' }));
  });
});

test('a refresh does not follow the new session ids on duplicates', async () => {
  let id = 0;
  const site = await serveSite({ '/p': () => html(`<p>${prose(1)}</p>${links(`/p?k=${id++}`, `/p?k=${id++}`)}`) });
  const { store, summary } = await crawled(`${site.origin}/p?k=a`, { scope: 'host', concurrency: 1 });
  const { duplicate } = (await crawled([], { store, refresh: true })).summary;
  expect(duplicate).toBeLessThanOrEqual(summary.duplicate + 2);
});

test('a cut can be overridden', async () => {
  const next = (request) => Number(request.url.slice(3)) + 1;
  const site = await serveSite({
    '*': (request) => html(`<p>Week ${next(request)}</p>${next(request) <= 130 ? links(`/w/${next(request)}`) : ''}`),
  });
  const { store, stored } = await crawled(`${site.origin}/w/1`, { scope: 'host' });
  expect(stored).toHaveLength(120);
  expect((await crawled([], { store, ignoreTrapsFor: '*/w/*' })).stored).toHaveLength(130);
});

test.each([
  ['of bare lists that lead to articles', (n) => links(`/post/${n}`), 300],
  ['of figures', (n) => `<p>${Array.from({ length: 10 }, (_, day) => 1000 + 37 * n + day * 101).join(' ')}</p>`, 150],
])('a long archive %s is crawled to its end', async (_name, body, pages) => {
  const list = (n) => html(`${body(n)} ${n < 150 ? links(`/list?page=${n + 1}`) : ''}`);
  const site = await serveSite({
    '/list': (request) => list(Number(queryOf(request).get('page'))),
    '*': (request) => html(`<p>${prose(request.url)}</p>`),
  });
  expect((await crawled(`${site.origin}/list?page=1`, { scope: 'host' })).stored).toHaveLength(pages);
});

describe('a paged table whose rows link to pages by serial id', () => {
  const tableOf = (item, pages) =>
    serveSite({
      '/list'(request) {
        const page = Number(queryOf(request).get('page'));
        const ids = Array.from({ length: 20 }, (_, at) => 20 * page + at);
        const rows = ids.map((id) => `<tr><td><a href="/v2/item?id=${id}">${id}</a>`).join('');
        return html(`<table>${rows}</table>${page + 1 < pages ? links(`/list?page=${page + 1}`) : ''}`);
      },
      '/v2/item': (request) => html(item(Number(queryOf(request).get('id')))),
    });
  const crawlOf = async (...table) =>
    crawled(`${(await tableOf(...table)).origin}/list?page=0`, { scope: 'host', sitemaps: false });
  const fields = (id) => [id % 7, id % 8, id % 9].map((value, at) => `<p>${prose(`${at} ${value}`, 2)}</p>`).join('');

  test.each([
    ['known values in new combinations', (id) => `<h1>Order ${id}</h1>${fields(id)}`],
    ['a number in a sentence', (id) => `<h1>Part ${id}</h1><p>We have ${(id * 13) % 997} in stock.</p>`],
  ])('is crawled whole if they have %s', async (_name, item) => {
    expect((await crawlOf(item, 12)).stored).toHaveLength(12 + 240);
  });

  test.each([
    ['only their id', (id) => `<h1>Order ${id}</h1>`],
    ['a date above some lines that take turns', (id) => `<h1>${dayOf(id)}</h1>${fields(id)}`],
  ])('is cut if it is endless, and they have %s', async (_name, item) => {
    expect((await crawlOf(item, Infinity)).stored.length).toBeLessThan(350);
  });
});

const dayOf = (n) => new Date(Date.UTC(2021, 0, 1 + n)).toISOString().slice(0, 10);
const dailySite = (body, days) =>
  serveSite({
    '/robots.txt': textReply(''),
    '*': ({ url }) => {
      const n = (Date.parse(url.slice('/day/'.length)) - Date.parse(dayOf(0))) / 86_400_000;
      if (Number.isNaN(n)) return { status: 404 };
      return html(`<h1>${dayOf(n)}</h1>${body(n)}${n + 1 < days ? links(`/day/${dayOf(n + 1)}`) : ''}`);
    },
  });

test.each([
  ['one price', (n) => `<p>Gold closed at $${(1800 + n / 7).toFixed(2)}.</p>`],
  [
    'small numbers that come round again',
    (n) => `<table><tr><td>High<td>${40 + (n % 5)}<tr><td>Low<td>${-(n % 3)}</table>`,
  ],
  ['figures in Chinese', (n) => `<p>新增${100 + n}例，治愈${300 + 2 * n}例，在院${900 - n}例。</p>`],
  ['figures on weekdays only', (n) => (n % 7 < 5 ? `<ul><li>Index: ${5000 + 3 * n}</ul>` : '<p>Closed</p>')],
  ['a picture', (n) => `<img src="/strips/${n}.png">`],
])('a daily archive of %s is no trap', async (_name, body) => {
  const site = await dailySite(body, 130);
  expect((await crawled(`${site.origin}/day/${dayOf(0)}`, { scope: 'host', sitemaps: false })).stored).toHaveLength(
    130,
  );
});

describe('of the days of a calendar', () => {
  /** Whether each is new. */
  function newsOf(body, days) {
    const novelty = new Novelty();
    return Array.from({ length: days }, (_, n) => {
      const url = `https://example.org/day/${dayOf(n)}`;
      const markup = Buffer.from(`<h1>${dayOf(n)}</h1>${body(n)}`);
      const headers = { 'content-type': 'text/html; charset=utf-8' };
      const { fingerprint } = parse({ kind: 'served', url, headers, body: markup, types: [], mayRun: 'never' });
      return novelty.of(new URL(url), fingerprint, false) !== 'nothing';
    });
  }

  test.each([
    ['their place in the year', (n) => `<dl><dt>Tag<dd>${n + 1}<dt>Rest<dd>${364 - n}</dl>`],
    ['a countdown', (n) => `<p>Days until the fair: ${900 - n}</p>`],
    ["the server's figures", (n) => `<p>Memory: 2.${100 + n} MB, load: 0.${n}</p>`],
    ['a clock', () => `<p>${new Date().toISOString().slice(11, 16)}</p>`],
    ['a QR code', (n) => `<img src="/qr/${dayOf(n)}.png">`],
    ['no events and a file of that date', (n) => `<p>No events.</p><a href="/sheets/${dayOf(n)}.pdf">PDF</a>`],
    ['no events and a sunrise', (n) => `<p>No events.</p><p>Sunrise 7:${10 + n}</p>`],
    ["a pager's range", (n) => `<p>${10 * n + 1}-${10 * n + 10}</p>`],
  ])('none is new by %s', (_name, body) => expect(newsOf(body, 40).slice(1)).not.toContain(true));

  test.each([
    ['a score', (n) => `<p>Reds ${60 + n}–${3 * n} Blues</p>`],
    ['times', (n) => `<table><tr><td>High tide<td>4:${10 + n}<td>16:${17 + n}</table>`],
    ['a download', (n) => `<a href="/data/${n}.zip">Data</a>`],
    ['a strip that is named for its day', (n) => `<img src="/strips/${dayOf(n)}.png">`],
  ])('each is new by %s', (_name, body) => expect(newsOf(body, 40)).not.toContain(false));

  test('numbers that only go round are not new for ever', () => {
    const news = newsOf((n) => `<p>Phase: ${n % 29}%</p>`, 900);
    expect([news.slice(400, 700).includes(true), news.slice(870).includes(true)]).toEqual([true, false]);
  });
});

test('the summary and the status say how many pages a cut may have cost', async () => {
  const site = await dailySite(() => '<p>No events.</p>', 365);
  const { store, summary } = await crawled(`${site.origin}/day/${dayOf(0)}`, { scope: 'host', sitemaps: false });
  expect(summary.leftOut).toEqual([{ reason: 'trap', count: 1, pages: 100, flag: '--ignore-traps' }]);
  for (const name of ['crawl', 'status']) {
    const { stdout, stderr } = await command([name, '--store', store]);
    expect(stdout + stderr).toContain('1 link cut as traps, which may have cost 100 pages or more');
  }
});

test('a wide tree of pages that differ only in their numbers is no trap', async () => {
  expect((await crawled((await serveSite(treeOf(400))).origin)).stored).toHaveLength(400);
});

test('a soft 404 is a broken link, and an article about one is not', async () => {
  const site = await serveSite({
    '/': html(linksTo('/gone', '/item?id=9', '/errors')),
    '/errors': html(`<h1>404 Not Found</h1><p>${prose('errors', 30)}</p>`),
    '*': (request) => html(`<h1>抱歉，页面不存在</h1><p>${request.url} may have moved.</p>`),
  });
  const { stored, records, store } = await crawled(site.origin);
  expect([stored, records.map(({ reason }) => reason)]).toEqual([
    ['/', '/errors'],
    [null, 'soft-404', 'soft-404', null],
  ]);
  expect((await command(['status', '--store', store])).stdout).toMatch(/\/gone: The site says.*\n +linked from/);
});

test('a short notice is known whatever words its URL shares with it', async () => {
  const site = await serveSite({
    '/': html(linksTo('/old', '/old-page')),
    '*': html('<h1>Page not found</h1><p>Sorry, there is no such page.</p>'),
  });
  expect((await crawled(site.origin)).records.map(({ reason }) => reason)).toEqual([null, 'soft-404', 'soft-404']);
});

test('an article about errors is no soft 404 where part of its URL is ignored, or its template is large', async () => {
  const menu = Array.from({ length: 30 }, (_, n) => `<p>${prose(n, 3)}</p>`).join('');
  const article = (seed, words) => html(`${menu}<h1>Fixing 404 Not Found</h1><p>${prose(seed, words)}</p>`);
  const site = await serveSite({
    '/': html(linksTo('/questions/12/fixing', '/blog/fixing?ref=home', '/notes/fixing', '/notes/gone')),
    '/blog/fixing': article('b', 200),
    '/notes/fixing': article('n', 20),
    '*': ({ url }) => (url.startsWith('/questions/12/') ? article('q', 200) : html(`${menu}<h1>Page not found</h1>`)),
  });
  const { stored, at } = await crawled(site.origin);
  expect(stored).toEqual(['/', '/blog/fixing?ref=home', '/notes/fixing', '/questions/12/fixing']);
  expect(at('/notes/gone').reason).toBe('soft-404');
});

describe('duplicates', () => {
  const story = prose('story', 400);
  const pair = async (a, b, options = {}) => {
    const site = await serveSite({
      '/': html(linksTo('/a', '/b')),
      '/a': a,
      '/b': b,
      '*': (request) => html(`<p>${prose(request.url)}</p>`),
    });
    return { site, ...(await crawled(site.origin, { concurrency: 1, ...options })) };
  };
  const canonical = (path) => `<title>Test</title><link rel="canonical" href="${path}">`;
  const filled = html(`<p>${story}</p><p id=p></p><script>p.textContent = 'Price of ' + location.pathname</script>`);

  test.each([
    [
      'the same text in another frame',
      html(`<nav><h2>Menu</h2>${prose(1)}</nav><p>${story}</p>`),
      html(`<div>${story}</div><footer>${prose(2)}</footer>`),
    ],
    [
      'a counter and a line more',
      html(`<p>${story}</p><p>12 views</p>`),
      html(`<p>${story}</p><p>13 views</p><p>Print this page</p>`),
    ],
    [
      'Chinese',
      html(`<p>${'网络蜘蛛沿着链接抓取网页，'.repeat(30)}阅读1</p>`),
      html(`<p>${'网络蜘蛛沿着链接抓取网页，'.repeat(30)}阅读2</p>`),
    ],
    ['short pages', html('<p>Hello</p>'), html('<b>Hello</b>')],
    ['files', textReply('Hello'), textReply('Hello')],
  ])('are found in %s', async (_name, a, b) => {
    const { at, site } = await pair(a, b);
    expect([at('/a').outcome, at('/b')]).toMatchObject([
      'stored',
      { outcome: 'duplicate', duplicateOf: `${site.origin}/a`, fullText: '' },
    ]);
  });

  test.each([
    ['short pages with other links', html(links('/1')), html(links('/2'))],
    [
      'short texts in a large template',
      html(`<div>${prose(0, 3000)}</div><p>${prose(1, 15)}</p>`),
      html(`<div>${prose(0, 3000)}</div><p>${prose(2, 15)}</p>`),
    ],
    [
      'a few words beside a large menu of links',
      html(`<div><a href="/">${prose(0, 600)}</a></div><p>${prose(1, 5)}</p>`),
      html(`<div><a href="/">${prose(0, 600)}</a></div><p>${prose(2, 5)}</p>`),
    ],
    [
      "two headings under the site's name",
      html(`<h1>Shop</h1><h2>Red</h2><p>${story}</p>`),
      html(`<h1>Shop</h1><h2>Blue</h2><p>${story}</p>`),
    ],
    ['one text under two headings', html(`<h1>Red</h1><p>${story}</p>`), html(`<h1>Blue</h1><p>${story}</p>`)],
    ['a shell that scripts fill differently', filled, filled],
    [
      'a page that has more than the one that it names as canonical',
      html(`<p>${story}</p>`),
      html(`<p>${story}</p><p>Colour: red</p>`, canonical('/a')),
    ],
    [
      'pages with a canonical address that is wrong',
      html(`<p>${story}</p>`),
      html(`<p>${prose(1, 400)}</p>`, canonical('/a')),
    ],
  ])('are not seen in %s', async (_name, a, b) => {
    expect((await pair(a, b)).stored).toEqual(expect.arrayContaining(['/a', '/b']));
  });

  test('yield to the canonical page when that comes later', async () => {
    const { at, site, summary } = await pair(html(`<p>${story}</p>`, canonical('/b')), html(`<p>${story}</p>`));
    expect([at('/a').duplicateOf, at('/b').outcome, summary.stored]).toEqual([`${site.origin}/b`, 'stored', 2]);
  });

  test('have their links followed, and are stored on request', async () => {
    const { stored, store } = await pair(html(`<p>${story}</p>${links('/1')}`), html(`<p>${story}</p>${links('/2')}`));
    expect(stored).toEqual(['/', '/1', '/2', '/a']);
    expect((await crawled([], { store, keepDuplicates: true })).stored).toContain('/b');
  });
});
