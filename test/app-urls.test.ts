// Which of the URLs that an app writes are pages of their own.
import { describe, expect, test } from 'vitest';
import { get, openStore } from '../src/index.ts';
import { describeWithBrowser } from './support/browser.ts';
import { exported } from './support/exports.ts';
import { crawled } from './support/product.ts';
import { prose } from './support/prose.ts';
import { html, serveSite } from './support/site.ts';

const NAMES = 'alder birch cedar elm fir hazel larch maple'.split(' ');
const app = (body, code) => html(`${body}<script>const NAMES = ${JSON.stringify(NAMES)}; ${code}</script>`);

const routed = (prefix) =>
  app(
    '<nav><a href="#">Trees</a> <a href="#about">About</a></nav><main id=view></main><footer id=end>Ask us</footer>',
    `const row = (name) => '<li><a href="${prefix}' + name + '">' + name + '</a> is in stock as ' + name + ' saplings';
    (onhashchange = () => {
      if (location.hash === '#end') return;
      const name = NAMES.find((each) => location.hash.endsWith(each));
      view.innerHTML = name ? '<h1>' + name + '</h1><p>The bark of the ' + name + ' is rough.</p><a href="#end">Down</a>'
        : location.hash === '#about' ? '<p>We have grown trees since the flood.</p>'
        : '<ul>' + NAMES.map(row).join('') + '</ul>';
    })()`,
  );

function urlsIn(render) {
  async function crawlOf(page, options = {}) {
    const site = await serveSite({ '/': page });
    const crawl = await crawled(`${site.origin}/`, { render, ...options });
    const paths = crawl.records.map(({ url }) => url.slice(site.origin.length)).sort();
    return { ...crawl, site, paths };
  }

  test.each(['#tree/', '/#tree/', '#tree='])('takes links such as %selm for routes', async (prefix) => {
    const { paths, records } = await crawlOf(routed(prefix), { maxActions: 5 });
    expect(paths).toEqual(['/', '/#about', ...NAMES.map((name) => `/${prefix.replace(/^\//, '')}${name}`)]);
    for (const { url, fullText } of records) {
      const own = NAMES.filter((name) => url.endsWith(name));
      expect(NAMES.filter((name) => fullText.includes(`bark of the ${name}`))).toEqual(own);
      expect(fullText.includes('flood')).toBe(url.endsWith('#about'));
    }
  });

  test('finds a bare route in the store, gives it a file, and refreshes it as itself', async () => {
    const { site, store, records } = await crawlOf(routed('#tree/'));
    expect(records.flatMap(({ warnings }) => warnings)).toEqual([]);
    const opened = await openStore(store);
    expect((await opened.page(`${site.origin}/#tree/elm`)).fullText).toContain('bark of the elm');
    expect((await opened.page(`${site.origin}/#end`)).url).toBe(`${site.origin}/`);
    expect(await opened.refresh({ all: true })).toMatchObject({ added: 0, changed: 0, gone: 0, unchanged: 10 });
    await opened.close();
    const { files, text } = await exported(store, 'out', { format: 'markdown' });
    expect(text(files().find((name) => name.endsWith('/tree/elm.md')))).toContain('bark of the elm');
    expect(text(files().find((name) => name.endsWith('/index.md')))).toContain('(tree/elm.md)');
  });

  test('leaves alone a bare route that names an action', async () => {
    const { at } = await crawlOf(
      app(
        '<main id=view></main>',
        `(onhashchange = () => {
          view.innerHTML = location.hash ? '<p>All about ' + location.hash + '</p><a href="#tree/5/delete"><img></a>'
            : '<p>Our trees</p><a href="#tree/5/bark">Bark</a>';
        })()`,
      ),
    );
    expect(at('/#tree/5/bark').outcome).toBe('stored');
    expect(at('/#tree/5/delete')?.outcome).not.toBe('stored');
  });

  const DEAF_ON_LOAD = {
    hashchange: 'onhashchange = () => draw(location.hash.slice(1))',
    popstate: `onpopstate = ({ state }) => draw(state);
      for (const link of document.links) link.onclick = (event) => {
        event.preventDefault();
        history.pushState(link.hash.slice(1), '', link.hash);
        draw(history.state);
      }`,
  };

  test.each(Object.keys(DEAF_ON_LOAD))('keeps with the page what only %s draws, and no load', async (event) => {
    const { paths, records } = await crawlOf(
      app(
        `${NAMES.map((name) => `<a href="#tree/${name}">${name}</a>`).join(' ')}<p id=view></p>`,
        `function draw(route) { view.textContent = route ? 'Bark of ' + route.slice(5) : 'Our trees' }
        ${DEAF_ON_LOAD[event]}; draw()`,
      ),
    );
    expect(paths).toEqual(['/']);
    expect(NAMES.filter((tree) => !records[0].fullText.includes(`Bark of ${tree}`))).toEqual([]);
  });

  const links = NAMES.map((name) => `<a href="#tag/${name}">${name}</a>`).join(' ');
  const sections = (attributes) => NAMES.map((name) => `<p ${attributes(name)}>Bark of ${name}.</p>`).join('');
  const PLACES = {
    'sections of a manual': app(links + sections((name) => `id="tag/${name}"`), 'onhashchange = () => {}'),
    'sections that are drawn only while they are in view': app(
      `${links}<main id=view>An introduction</main>`,
      `onhashchange = ({ newURL }) => {
        const name = newURL.split('#tag/')[1];
        view.innerHTML = name ? '<p id="api/tag/' + name + '">Bark of ' + name + '.</p>' : 'An introduction';
      }`,
    ),
    'slides that are hidden in turn': app(
      links + sections((name) => `class=${name}`),
      `(onhashchange = () => document.querySelectorAll('p').forEach((slide) => {
        slide.style.display = (location.hash || 'alder').endsWith(slide.className) ? '' : 'none';
      }))()`,
    ),
    'a small part of the page': app(
      `<p>All of these trees grow in the valley, and are sold as saplings.</p>${links}<p id=view>Choose</p>`,
      `onhashchange = () => { view.textContent = location.hash ? 'Bark of ' + location.hash.slice(5) : 'Choose' }`,
    ),
    'what the page writes there and never reads': app(
      `${links}<p id=view>Choose</p>`,
      `onhashchange = () => {}; onclick = ({ target }) => { if (target.hash) view.textContent = 'Bark of ' + target.text }`,
    ),
  };

  test.each(Object.keys(PLACES))('makes no page of a fragment that names %s', async (name) => {
    const { paths, records } = await crawlOf(PLACES[name]);
    expect(paths).toEqual(['/']);
    expect(NAMES.filter((tree) => !records[0].fullText.includes(`Bark of ${tree}`))).toEqual([]);
  });

  /** `set` writes a parameter, which the app then keeps on all of its routes and in its frame's URL. */
  const QUERY = `const query = () => new URLSearchParams(location.search);
    function set(name, value) {
      const next = query();
      next.set(name, value);
      history.pushState(null, '', '?' + next);
      draw();
    }
    onpopstate = () => draw();
    draw()`;

  test('makes no page of a view setting, and carries none into other URLs', async () => {
    const viewer = app(
      `<button onclick="set('grid', 'on')">Grid</button> <button onclick="set('ground', 'sand')">Sand</button>
      <button onclick="set('note', 'on')">Note</button> <p id=note></p> <p id=view></p> <a id=alone>Alone</a>
      ${NAMES.slice(0, 4)
        .map((name) => `<button onclick="set('tree', '${name}')">${name}</button>`)
        .join('')}`,
      `function draw() {
        view.textContent = 'Bark of ' + (query().get('tree') ?? 'no tree');
        note.textContent = query().has('note') ? 'Note on ' + query().get('tree') : '';
        alone.href = '/alone' + location.search;
      }
      ${QUERY}`,
    );
    const { paths, records, at } = await crawlOf(viewer);
    const queries = ['', ...NAMES.slice(0, 4).map((name) => `?tree=${name}`)];
    expect(paths).toEqual(['/', '/alone'].flatMap((path) => queries.map((query) => path + query)));
    for (const name of NAMES.slice(0, 4)) expect(at(`/?tree=${name}`).fullText).toContain(`Note on ${name}`);
    expect(records.flatMap(({ warnings }) => warnings)).toEqual([]);
  });

  test('stops making a setting that two pages have shown to be one', async () => {
    const page = ({ url }) =>
      app(
        `<h1>Page ${url[1]}</h1><a href="/${Math.min(Number(url[1]) + 1, 4)}">On</a>
        <button onclick="set('grid', 'on')">Grid</button>`,
        `function draw() { if (query().has('grid')) document.body.append('Gridded') }
        ${QUERY}`,
      );
    const site = await serveSite({ '*': page });
    const { at } = await crawled(`${site.origin}/1`, { render, scope: 'host' });
    expect([1, 2, 3, 4].map((n) => at(`/${n}`).fullText.includes('Gridded'))).toEqual([true, true, false, false]);
  });

  test('follows a pager, a filter and a gallery in the query, but no other order of the list', async () => {
    const list = app(
      `<button onclick="set('sort', 'down')">Sort by name</button> <button onclick="set('has', 'l')">With an L</button>
      <button onclick="set('photo', 'b')">Photo</button> <img id=photo> <ul id=view></ul>
      <button onclick="query().has('page') || set('page', 2)">Next</button>`,
      `function draw() {
        const all = (query().has('sort') ? NAMES.toReversed() : NAMES).slice(query().has('page') ? 4 : 0).slice(0, 4);
        const rows = all.filter((name) => name.includes(query().get('has') ?? ''));
        view.innerHTML = rows.map((name) => '<li>Bark of ' + name).join('');
        photo.src = '/' + (query().get('photo') ?? 'a') + '.png';
      }
      ${QUERY}`,
    );
    const { paths } = await crawlOf(list, { depth: 1 });
    expect(paths).toEqual(expect.arrayContaining(['/?page=2', '/?has=l', '/?photo=b']));
    expect(paths.filter((path) => path.includes('sort'))).toEqual([]);
  });

  test('follows a filter that writes the order of its list too', async () => {
    const list = app(
      `<button class=sort-btn onclick="go('kind=elm&sort=name&page=1')">Sort out the elms</button>
      <button class=sort-btn onclick="go('sort=age&dir=desc&page=1')">Sort by age</button>
      <p id=view></p> <button onclick="go('page=2')">Next</button>`,
      `function draw() { view.textContent = 'Trees for ' + location.search }
      function go(search) {
        history.pushState(null, '', '?' + new URLSearchParams(new Map([...query(), ...new URLSearchParams(search)])));
        draw();
      }
      ${QUERY}`,
    );
    const { paths } = await crawlOf(list, { depth: 1 });
    expect(paths).toContain('/?kind=elm&sort=name&page=1');
    expect(paths.filter((path) => path.includes('sort=age'))).toEqual([]);
  });

  test('leaves a parameter in links that have it of their own, though a setting has its name', async () => {
    const page = app(
      `<button onclick="set('id', 1)">First</button> <a href="/news?id=1">News</a> <a href="/?kind=elm&id=1">Elm</a>
      <button onclick="more.innerHTML = '<a href=/offer?id=1>Offer</a>'">Offers</button> <p id=more></p>`,
      `function draw() {} ${QUERY}`,
    );
    const { paths } = await crawlOf(page, { depth: 1 });
    expect(paths).toEqual(['/', '/?kind=elm&id=1', '/news?id=1', '/offer?id=1']);
  });

  test('takes no language for a setting', async () => {
    const page = app(
      `<button onclick="set('lang', 'en')">English</button> <a id=about>About</a>`,
      `function draw() { about.href = '/about' + location.search } ${QUERY}`,
    );
    expect((await crawlOf(page)).paths).toEqual(expect.arrayContaining(['/about', '/about?lang=en']));
  });

  test('gets a page under its own URL, whatever place is asked for', async () => {
    const site = await serveSite({ '/': PLACES['sections of a manual'] });
    expect((await get(`${site.origin}/#tag/elm`, { render })).url).toBe(`${site.origin}/`);
  });
}

test('keeps the URL that names a page, and not one with a wildcard that came first', async () => {
  const site = await serveSite({
    '*': html(`<main><p>${prose('alder', 80)}</p><a href="/view?id=alder">Alder</a></main>`),
  });
  const { stored, at } = await crawled(`${site.origin}/view?id=*`, { scope: 'host' });
  expect(stored).toEqual(['/view?id=alder']);
  expect(at('/view?id=*').duplicateOf).toBe(`${site.origin}/view?id=alder`);
});

describe('the light engine', () => urlsIn('light'));
describeWithBrowser('a browser', () => urlsIn('browser'));
