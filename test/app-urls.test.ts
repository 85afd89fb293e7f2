// Which of the URLs that an app writes are pages of their own.
import { describe, expect, test } from 'vitest';
import { get, openStore } from '../src/index.ts';
import { describeWithBrowser } from './support/browser.ts';
import { exported } from './support/exports.ts';
import { crawled } from './support/product.ts';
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
    const { site, store } = await crawlOf(routed('#tree/'));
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

  test('gets a page under its own URL, whatever place is asked for', async () => {
    const site = await serveSite({ '/': PLACES['sections of a manual'] });
    expect((await get(`${site.origin}/#tag/elm`, { render })).url).toBe(`${site.origin}/`);
  });
}

describe('the light engine', () => urlsIn('light'));
describeWithBrowser('a browser', () => urlsIn('browser'));
