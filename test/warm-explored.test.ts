import { expect, test } from 'vitest';
import { prose } from './support/prose.ts';
import { html, jsonReply, linksTo, serveSite } from './support/site.ts';
import { crawlCountingStarts } from './support/starts.ts';

const COUNT = 20;
/** Past the first samples, and ahead of the next. */
const ODD = 14;
const paths = Array.from({ length: COUNT }, (_, n) => `/item/${n}`);
/** The seed, the first route of its kind, five more before one is worth keeping, that one, and four samples. */
const STARTS = 12;

/** An app with two tabs. As with a router's components, `view` lasts from one item to the next, and no further. */
async function serveApp({
  enter = '',
  reviews = 'panel.textContent = r.text',
  markup = '',
  code = '',
  data,
  hash,
} = {}) {
  const prefix = hash ? '/#' : '';
  const numberIn = (url) => Number(url.split('=')[1]);
  const site = await serveSite({
    '/start': jsonReply({ name: 'Spider shop' }),
    '/note': jsonReply({}),
    '/api': ({ url }) => jsonReply({ n: numberIn(url), text: `marker${numberIn(url)}x ${prose(numberIn(url), 12)}` }),
    '/reviews': ({ url }) =>
      jsonReply({ text: `review${numberIn(url)}x ${prose(100 + numberIn(url), 12)}`, ...data?.(numberIn(url)) }),
    '*': html(`<nav>${linksTo(...paths.map((path) => prefix + path))}</nav><main id=out></main>${markup}
      <script>
        fetch('/start');
        const get = (url) => fetch(url).then((r) => r.json());
        let view;
        async function fill() {
          const { d, tab } = view;
          [about, opinions].forEach((each, at) => each.setAttribute('aria-selected', at === tab));
          if (tab === 0) return void (panel.textContent = d.text);
          const r = await get('/reviews?n=' + d.n);
          ${reviews};
        }
        async function draw() {
          const n = /^#?.item.(\\d+)$/.exec(location.${hash ? 'hash' : 'pathname'})?.[1];
          if (!n) return void ([view, out.textContent] = [undefined, 'Welcome']);
          const d = await get('/api?n=' + n);
          view = { tab: 0, ...view, d };
          out.innerHTML = '<div role=tablist><button role=tab id=about>About</button>' +
            '<button role=tab id=opinions>Reviews</button></div><p id=panel></p><p id=extra></p>';
          [about, opinions].forEach((each, tab) => each.onclick = () => { view.tab = window.lastTab = tab; fill() });
          ${enter};
          fill();
        }
        addEventListener('${hash ? 'hashchange' : 'popstate'}', draw);
        draw();
        ${code}
      </script>`),
  });
  const crawl = (options) =>
    crawlCountingStarts(
      site,
      paths.map((path) => prefix + path),
      { render: 'light', ...options },
    );
  return { site, crawl };
}

async function expectAsIfFresh(app) {
  const { crawl } = await serveApp(app);
  const warm = await crawl();
  expect(warm.pages).toEqual((await crawl({ warmPages: false })).pages);
  return warm;
}

test.each([false, true])('an app is kept running though its tabs are opened (hash: %s)', async (hash) => {
  const { pages, starts } = await expectAsIfFresh({ hash });
  expect(pages[ODD].fullText).toMatch(new RegExp(`marker${ODD}x.*review${ODD}x`, 's'));
  expect(starts).toBe(STARTS);
});

test('the site hears nothing of the reset, or of the actions that are repeated for a sample', async () => {
  const { site, crawl } = await serveApp({
    code: `addEventListener('popstate', () => view || location.pathname.includes('item') || fetch('/note'))`,
  });
  await crawl();
  expect(paths.map((_, n) => site.timesAsked(`/reviews?n=${n}`))).toEqual(paths.map(() => 1));
  expect(site.timesAsked('/note')).toBe(0);
});

test('a panel of the frame is shut again', async () => {
  const markup = '<button id=help aria-expanded=false>Delivery</button><p id=terms></p>';
  const code = `help.onclick = () => {
    help.setAttribute('aria-expanded', !terms.textContent);
    terms.textContent = terms.textContent ? '' : 'Parcels leave on Mondays.';
  }`;
  const { pages, starts } = await expectAsIfFresh({ markup, code });
  expect([pages[ODD].fullText.includes('Mondays'), starts]).toEqual([true, STARTS]);
});

const onOdd = (value) => (n) => (n === ODD ? value : undefined);
const button = (label, onClick) =>
  `extra.innerHTML = '<button>${label}</button>'; extra.firstChild.onclick = () => { ${onClick} }`;

const LEAKS = {
  'remembers its tab for good': { enter: 'view.tab = window.lastTab ?? 0' },
  'loads its reviews only once': { reviews: 'panel.textContent = window.cached ??= r.text' },
  'adds to the reviews that it has': { reviews: `panel.textContent = window.all = (window.all ?? '') + r.text` },
  'opens a tab only once': { reviews: 'if (!window.done) panel.textContent = r.text; done = true' },
  'keeps the last reviews for a route with none': {
    reviews: 'panel.textContent = window.last = r.text || (window.last ?? "")',
    data: onOdd({ text: '' }),
  },
  'keeps the last reviews on one route, for no reason in the data': {
    reviews: `panel.textContent = window.last = d.n === ${ODD} ? (window.last ?? r.text) : r.text`,
  },
  'shows no more reviews after some': {
    reviews: `panel.textContent = (window.seen = (window.seen ?? 0) + 1) > 7 ? 'Subscribe for more' : r.text`,
  },
  'throws in a tab after some routes': {
    reviews: `if ((window.seen = (window.seen ?? 0) + 1) > 7) throw new Error('full'); panel.textContent = r.text`,
  },
  'leaves a panel of its frame open': {
    markup: '<p id=terms></p>',
    enter: button('Delivery', `terms.textContent = 'Parcel ' + d.text.slice(0, 9)`),
  },
  'loads only once what a button of a few routes shows': {
    enter: `if (d.n >= ${ODD} && d.n % 2 === 0) { ${button('Prices', `extra.append(window.price ??= ' $' + 100 * d.n)`)} }`,
  },
  'keeps a filter that only one route has': {
    enter: `if (d.n === ${ODD}) { ${button('Short reviews', `window.most = 30; extra.append(' are shown')`)} }`,
    reviews: `panel.textContent = r.text.split(' ').slice(0, window.most ? 4 : 99).join(' ')`,
  },
};

test.each(Object.entries(LEAKS))('records are as if fresh in an app that %s', async (_name, app) => {
  expect((await expectAsIfFresh(app)).starts).toBeGreaterThan(STARTS);
});

const post = (body) => `fetch('/note', { method: 'POST', body: ${body} }).catch(() => {})`;

test.each([
  ['posted', `if (window.lastTab) ${post("''")}`, 0],
  ['posted where each load posts', `${post("'read'")}; if (window.lastTab) ${post("'mark'")}`, COUNT],
  ['fetched', "if (window.lastTab) fetch('/note').catch(() => {})", 0],
])('what a click has put off is not %s as the next route loads', async (_, enter, times) => {
  const { site, crawl } = await serveApp({ enter });
  const { pages } = await crawl();
  expect([site.timesAsked('/note'), pages.flatMap(({ warnings }) => warnings)]).toEqual([times, []]);
});

test('an app does not tell the site of the route that it was reset by', async () => {
  const code = `addEventListener('popstate', () => { if (!location.pathname.includes('item')) window.from = location.pathname })`;
  const { site, crawl } = await serveApp({
    code,
    enter: "fetch('/from?' + new URLSearchParams({ path: window.from ?? '' }))",
  });
  await crawl();
  expect(new Set(site.paths().filter((path) => path.startsWith('/from')))).toEqual(new Set(['/from?path=']));
});

test('with a login, an app is closed after any action', async () => {
  const { crawl } = await serveApp();
  expect((await crawl({ header: ['Authorization: Bearer 7f3a9c1e5b2d'] })).starts).toBe(COUNT + 1);
});
