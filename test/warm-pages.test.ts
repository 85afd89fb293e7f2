import { describe, expect, onTestFinished, test } from 'vitest';
import { openStore } from '../src/index.ts';
import { describeWithBrowser } from './support/browser.ts';
import { crawled } from './support/product.ts';
import { prose } from './support/prose.ts';
import { html, jsonReply, linksTo, serveSite } from './support/site.ts';
import { crawlCountingStarts } from './support/starts.ts';

const COUNT = 12;
/** Past the first samples, and ahead of the next. */
const ODD = 8;
const numbers = Array.from({ length: COUNT }, (_, n) => n);
const textOf = (n) => `marker${n}x ${prose(n, 12)}`;
const SHOW = 'out.textContent = d.text';

/** An app whose `show` draws a route's data `d`. Each start of it asks for `/start`. */
async function serveApp({ show = SHOW, data = () => {}, markup = '', code = '', hash = false, nav } = {}) {
  const pathOf = (n) => `${hash ? '/#' : ''}/item/${n}`;
  const site = await serveSite({
    '/start': jsonReply({ name: 'Spider shop' }),
    '/gone': { status: 404 },
    '/api': ({ url }) => {
      const n = Number(url.split('=')[1]);
      const own = data(n);
      return own?.status ? own : jsonReply({ n, text: textOf(n), ...own });
    },
    '*': html(`<nav>${nav ?? linksTo(...numbers.map(pathOf))}</nav><main id=out></main><aside id=side></aside>${markup}
      <script>
        fetch('/start');
        const numberOf = () => location.${hash ? 'hash' : 'pathname'}.split('/')[2];
        function draw() {
          if (numberOf()) fetch('/api?n=' + numberOf()).then((r) => r.json()).then((d) => { ${show} }, () => {});
          else out.textContent = 'Welcome';
        }
        addEventListener('${hash ? 'hashchange' : 'popstate'}', draw);
        draw();
        ${code}
      </script>`),
  });
  const crawl = (options) => crawlCountingStarts(site, numbers.map(pathOf), options);
  return { site, crawl };
}

/** The app, crawled both ways. */
async function bothWays(app, render = 'light') {
  const { crawl } = await serveApp(app);
  return { warm: await crawl({ render }), fresh: await crawl({ render: 'light', warmPages: false, concurrency: 8 }) };
}

const onOdd = (value) => (n) => (n === ODD ? value : undefined);

const LEAKS = {
  'lists what was viewed before': { show: `side.append(out.textContent.slice(0, 12)); ${SHOW}` },
  'draws only as it starts': { show: `if (!window.drawn) ${SHOW}; drawn = true` },
  'keeps its text when data fails': { data: onOdd({ status: 500 }) },
  'keeps its text when a route has none': { show: `if (d.text) ${SHOW}`, data: onOdd({ text: '' }) },
  'keeps its text on one route, for no reason in the data': { show: `if (d.n !== ${ODD}) ${SHOW}` },
  'keeps the last title on one route': {
    show: `${SHOW}; if (d.n !== ${ODD}) document.title = 'Item ' + d.n`,
    data: (n) => ({ previous: `Item ${n - 1}` }),
  },
  'never takes away a note': { show: `${SHOW}; if (d.n === ${ODD}) side.textContent = 'No 7'` },
  'never takes away a noindex': {
    show: `${SHOW}; if (d.n === ${ODD}) document.head.insertAdjacentHTML('beforeend', '<meta name=robots content=noindex>')`,
  },
  'never shows again what one route hid': {
    show: `${SHOW}; if (d.n === ${ODD}) tip.hidden = true`,
    markup: '<p id=tip>A tip',
  },
  'never puts back what one route took out': {
    show: `${SHOW}; if (d.n === ${ODD}) tip.remove()`,
    markup: '<p id=tip>A tip',
  },
  'quotes an earlier route on one': {
    show: `side.textContent = d.n === ${ODD} && window.last ? 'After ' + last.slice(0, 9) : ''; last = ${SHOW}`,
  },
  'puts up a notice after some routes': {
    show: `${SHOW}; side.textContent = (window.seen = (window.seen ?? 0) + 1) > 6 ? 'Subscribe for more' : ''`,
  },
  'keeps a badge that all of its first routes had': {
    show: `${SHOW}; if (d.isNew) side.textContent = 'New'`,
    data: (n) => ({ isNew: n < ODD }),
  },
  'throws on one route': { show: `if (d.n === ${ODD}) throw new Error('odd'); ${SHOW}` },
  'sends one route elsewhere': { show: `if (d.n === ${ODD}) location.href = '/'; else ${SHOW}` },
  'remembers the tab that was opened': {
    markup: '<button id=tab>Reviews</button>',
    code: `let isOpen; const fill = () => { side.textContent = isOpen ? 'Reviews of item ' + numberOf() : '' };
      tab.onclick = () => { isOpen = true; fill() }`,
    show: `out.textContent = (isOpen ? 'Second tab ' : '') + d.text; fill()`,
  },
};

describe('in the light engine', () => {
  test.each([false, true])('an app starts a few times, and its routes are as if fresh (hash: %s)', async (hash) => {
    const { warm, fresh } = await bothWays({ hash, code: `fetch('/gone'); setTimeout(() => missing())` });
    expect(warm.pages).toEqual(fresh.pages);
    expect(warm.pages[COUNT - 1].fullText).toContain(textOf(COUNT - 1));
    expect(warm.pages[COUNT - 1].warnings.map(({ code }) => code)).toEqual(['request-failed', 'script-error']);
    // The seed, the first route of its kind, one to keep running, and three samples.
    expect([warm.starts, fresh.starts]).toEqual([6, COUNT + 1]);
  });

  test.each(Object.entries(LEAKS))('records are as if fresh in an app that %s', async (_name, app) => {
    const { warm, fresh } = await bothWays(app);
    expect(warm.pages).toEqual(fresh.pages);
  });

  const UNIQUE = `const uses = {}; const unique = (name) => (uses[name] = (uses[name] ?? -1) + 1) ? name + '-' + uses[name] : name`;
  test.each([
    ['on every route', '<h2 id=ID>Part</h2>', `'usage'`],
    ['on a wrapper', '<section id=ID><div id=box><h2>Part</h2></div></section>', `'usage'`],
    ['inside a heading', '<h2>Part<a name=ID></a></h2>', `'usage'`],
    ['of a term', '<dl><dt id=ID>Part</dl>', `'usage'`],
    ['between samples', '<h2 id=ID>Part</h2>', `d.n === ${ODD} ? 'g' : 'abcdefghijkl'[d.n]`],
  ])('anchors are as if fresh in an app that numbers repeated ones %s', async (_name, markup, name) => {
    const show = `out.innerHTML = '<h1>Item ' + d.n + '</h1><p>Aisle ' + d.n + '</p>${markup}<p>'.replace('ID', unique(${name})) + d.text`;
    const { crawl } = await serveApp({ show, code: UNIQUE });
    const store = await openStore((await crawl({ render: 'light' })).store);
    onTestFinished(() => store.close());
    for (const n of numbers) {
      const { hits } = await store.search(`marker${n}x`);
      expect(new URL(hits[0].section.url).hash).toMatch(/^#[a-z]+$/);
    }
  });

  test('ids that are no anchors may be counted up', async () => {
    const show = `out.innerHTML = '<h2 id=usage>Part</h2><p id=' + unique('text') + '>' + d.text`;
    expect((await (await serveApp({ show, code: UNIQUE })).crawl()).starts).toBe(6);
  });

  test('a place in a hash route is no route of its own', async () => {
    const nav = linksTo(...numbers.flatMap((n) => [`/#/item/${n}#top`, `/#/item/${n}#end`]));
    const { site, crawl } = await serveApp({ hash: true, nav });
    expect((await crawl()).stored).toHaveLength(COUNT + 1);
    expect(site.timesAsked(`/api?n=${ODD}`)).toBe(1);
  });

  test('numbers with units raise no doubt', async () => {
    const { crawl } = await serveApp({
      show: `out.textContent = d.text + ' ' + d.n * 137 + '万元 ' + d.n * 11 + 'km'`,
    });
    expect((await crawl()).starts).toBe(6);
  });

  test('one route that fails does not end warm pages', async () => {
    const { crawl } = await serveApp({ data: (n) => (n === 6 ? { status: 404 } : undefined) });
    expect((await crawl()).starts).toBe(8);
  });

  test('nor does it cast doubt on what all the others have', async () => {
    const show = `out.innerHTML = d.text ? '<h2>About this item</h2><p>' + d.text : 'Sorry'`;
    const data = (n) => (n === 5 ? { ...jsonReply({}), status: 404 } : undefined);
    expect((await (await serveApp({ show, data })).crawl()).starts).toBe(8);
  });

  test('a route that never ends costs only its own scripts', async () => {
    const { crawl } = await serveApp({ show: `while (d.n === ${ODD}); ${SHOW}` });
    const { pages } = await crawl({ render: 'light', scriptTimeout: '300ms' });
    expect(pages.filter(({ n, fullText }) => !fullText.includes(textOf(n))).map(({ n }) => n)).toEqual([ODD]);
    expect(pages[ODD].warnings.map(({ code }) => code)).toEqual(['script-timeout']);
  });

  test('a control that only one route has is used', async () => {
    const show = `${SHOW}; side.innerHTML = d.n === ${ODD} ? '<button onclick="this.outerHTML = 6 * 7007">More</button>' : ''`;
    const { pages } = await (await serveApp({ show })).crawl();
    expect(pages.filter(({ fullText }) => fullText.includes('42042')).map(({ n }) => n)).toEqual([ODD]);
  });

  test('fields that read JSON get a fresh load', async () => {
    const { starts, at } = await (await serveApp()).crawl({ field: ['shop=json:name'] });
    expect([starts, at(`/item/${ODD}`).fields]).toEqual([COUNT + 1, { shop: 'Spider shop' }]);
  });

  test.each(['css:main@data-sku', 'between:data-sku="..."'])('the field %s is as if fresh', async (source) => {
    const { crawl } = await serveApp({ show: `${SHOW}; out.dataset.sku ??= 'S' + d.n` });
    const { at } = await crawl({ field: { sku: source } });
    expect(numbers.map((n) => at(`/item/${n}`).fields.sku)).toEqual(numbers.map((n) => `S${n}`));
  });

  test('two crawls of one app at once never share it', async () => {
    const { site } = await serveApp({ show: `out.textContent = (window.who ??= d.who) + ' ' + d.text` });
    const seen = await Promise.all([1, 2].map(() => crawled(site.origin, { concurrency: 1 })));
    expect(seen.map(({ stored }) => stored.length)).toEqual([COUNT + 1, COUNT + 1]);
    expect(site.timesAsked('/start')).toBe(12);
  });

  test('a route that exploration has drawn is not drawn again', async () => {
    const nav = numbers.map(
      (n) => `<button onclick="history.pushState(0, '', '/item/${n}'); draw()">Aisle ${n}</button>`,
    );
    const { site, crawl } = await serveApp({ nav: nav.join('') });
    const warm = await crawl();
    expect(site.timesAsked(`/api?n=${ODD}`)).toBe(1);
    expect(warm.pages).toEqual((await crawl({ warmPages: false })).pages);
  });
});

describeWithBrowser('in a browser', () => {
  const textsOf = ({ pages }) => pages.map(({ title, fullText, outcome }) => ({ title, fullText, outcome }));

  test.each([false, true])('an app starts a few times, and its routes are as if fresh (hash: %s)', async (hash) => {
    const { warm, fresh } = await bothWays({ hash }, 'browser');
    expect(textsOf(warm)).toEqual(textsOf(fresh));
    expect(warm.starts).toBe(6);
  });

  test.each(['lists what was viewed before', 'keeps its text when data fails', 'throws on one route'])(
    'records are as if fresh in an app that %s',
    async (name) => {
      const { warm, fresh } = await bothWays(LEAKS[name], 'browser');
      expect(textsOf(warm)).toEqual(textsOf(fresh));
    },
  );
});
