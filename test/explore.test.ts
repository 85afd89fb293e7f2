import { text as bodyOf } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { get } from '../src/index.ts';
import { describeWithBrowser } from './support/browser.ts';
import { crawled, scratch } from './support/product.ts';
import { html, jsonReply, linksTo, ownPage, serveSite, textReply } from './support/site.ts';

const NAMES = ['alder', 'birch', 'cedar', 'elm', 'fir', 'hazel'];
const HELPERS = `const NAMES = ${JSON.stringify(NAMES)};
  const row = (name) => '<li><a href="/tree/' + name + '">' + name + ' tree</a></li>';
  const fetchRow = (n) => fetch('/row?n=' + n).then((r) => r.json()).then(row);
  const add = (n) => fetchRow(n).then((markup) => list.insertAdjacentHTML('beforeend', markup));
  const show = (n) => fetchRow(n).then((markup) => { list.innerHTML = markup; });`;
const rowAt = (request) => jsonReply(NAMES[new URL(request.url, 'http://x').searchParams.get('n')] ?? 'none');
const app = (body, code) => html(`<ul id="list"></ul>${body}<script>${HELPERS}\n${code}</script>`);
const timesIn = (text, part) => text.split(part).length - 1;

const WIDGETS = {
  'a load-more button': app(
    '<button id=b>Show more</button>',
    'let n = 0; add(0); b.onclick = () => add(++n).then(() => n === 5 && b.remove())',
  ),
  'a pager that replaces the list': app(
    '<a href="#" id=b>下一页</a>',
    `let n = 0; show(0); b.addEventListener('click', (e) => { e.preventDefault(); if (n < 5) show(++n) })`,
  ),
  'tabs that each have a pager': app(
    `<b onclick="show(at = 0)">Light</b> <b onclick="show(at = 3)">Dark</b> <button onclick="at % 3 < 2 && show(++at)">Next</button>`,
    'var at = 0; show(0)',
  ),
  'numbered javascript: links': app(
    NAMES.map((_, n) => `<a href="javascript:void show(${n})">${n + 1}</a>`).join(' '),
    '',
  ),
  'a javascript: link whose code gives a string': app(
    NAMES.map((_, n) => `<a href="javascript:show(${n}), 'oops'">${n + 1}</a>`).join(' '),
    '',
  ),
  'a select': app(
    `<select onchange="show(this.value)">${NAMES.map((_, n) => `<option value=${n}>kind ${n}`).join('')}</select>`,
    'show(0)',
  ),
  'items of a list that listens for them': app(
    `<ol id=menu>${NAMES.map((_, n) => `<li data-n=${n}>kind ${n}</li>`).join('')}</ol>`,
    `menu.addEventListener('click', (e) => e.target.dataset.n && show(e.target.dataset.n))`,
  ),
  'a menu that opens on hover': app(
    '<div id=b>Trees</div>',
    `b.addEventListener('mouseenter', () => { list.innerHTML = NAMES.map(row).join('') })`,
  ),
  'a tree that loads each branch': app(
    '',
    `function branch(n) {
      const button = Object.assign(document.createElement('button'), { textContent: '+', ariaExpanded: 'false' });
      button.onclick = () => add(n).then(() => { button.remove(); if (n < 5) branch(n + 1) });
      document.body.append(button);
    } branch(0)`,
  ),
  'a button in a closed shadow tree': app(
    '<div id=host></div>',
    `const root = host.attachShadow({ mode: 'closed' }); root.innerHTML = '<button>More</button>';
    let n = 0; root.firstChild.onclick = () => n < 6 && add(n++)`,
  ),
  'panels that are only hidden': app(
    NAMES.map(
      (name, n) =>
        `<button onclick="p${n}.hidden = false">tab ${n}</button><p id=p${n} hidden><a href="/tree/${name}">${name} tree</a></p>`,
    ).join(''),
    '',
  ),
  'a page that grows as it is scrolled': app(
    '<div id=pad style="height: 2000px"></div>',
    `let n = 0, busy; add(0); onscroll = () => {
      if (busy || n === 5 || scrollY + innerHeight < document.documentElement.scrollHeight - 50) return;
      busy = add(++n).then(() => { pad.style.height = 2000 * (n + 1) + 'px'; busy = null });
    }`,
  ),
  'a list that reuses its rows': app(
    '<div id=box style="height: 200px; overflow: auto"><div style="height: 1400px"></div></div>',
    `const draw = () => { list.innerHTML = row(NAMES[Math.min(Math.floor(box.scrollTop / 200), 5)]) };
    box.addEventListener('scroll', draw); draw()`,
  ),
};

function explorationIn(render) {
  async function explored(page, routes = {}, options = {}) {
    const site = await serveSite({ '/': page, '/row': rowAt, ...routes });
    const record = await get(`${site.origin}/`, { render, ...options });
    const paths = record.links.map(({ url }) => url.slice(site.origin.length));
    return { site, record, paths, writes: site.requests.filter(({ method }) => method !== 'GET') };
  }

  test.each(Object.entries(WIDGETS))('finds each text and link once behind %s', async (_name, page) => {
    const { record, paths } = await explored(page);
    expect(NAMES.map((name) => timesIn(record.fullText, `${name} tree`))).toEqual([1, 1, 1, 1, 1, 1]);
    expect(paths.filter((path) => path.startsWith('/tree/')).sort()).toEqual(NAMES.map((name) => `/tree/${name}`));
    expect(record.markdown).toContain('hazel tree');
    expect(record.warnings).toEqual([]);
  });

  test('tells links that took an action, and takes none when it is off', async () => {
    const page = WIDGETS['a load-more button'];
    expect((await explored(page)).record.links.slice(0, 2).map(({ via }) => via)).toEqual(['script', 'action']);
    expect((await explored(page, {}, { explore: false })).paths).toEqual(['/tree/alder']);
  });

  test('stops at the budget, and says so', async () => {
    const page = app('<button onclick="list.innerHTML += row(\'r\' + list.children.length)">More</button>', '');
    const { record, paths } = await explored(page, {}, { maxActions: 7 });
    expect(paths).toHaveLength(7);
    expect(record.warnings).toEqual([{ code: 'explore-limit', detail: expect.stringContaining('--max-actions') }]);
  });

  test('is not kept going by a clock or a counter', async () => {
    const code = `let n = 0; setInterval(() => { clock.textContent = '12:' + (10 + n++) }, 1000)`;
    const { record } = await explored(
      app('<p id=clock></p><i id=c>0</i><button onclick="c.textContent++">Tick</button>', code),
    );
    expect(record.warnings).toEqual([]);
    expect(record.fullText.split('\n').length).toBeLessThan(6);
  });

  test('keeps the loaded page when a click never ends', async () => {
    const { record } = await explored(
      app('<button onclick="for (;;);">Open</button>', 'add(0)'),
      {},
      { scriptTimeout: '1s' },
    );
    expect(record.fullText).toContain('alder tree');
    expect(record.warnings.map(({ code }) => code)).toContain('explore-limit');
  });

  test('makes pages of the addresses that actions lead to', async () => {
    const code = `const route = () => { list.innerHTML = location.pathname === '/' ? '' : 'about ' + location.pathname };
      const go = (path) => { history.pushState(null, '', path); route() }; onpopstate = route; route()`;
    const buttons = `<b onclick="go('/oak')">one</b><b onclick="go('/ash')">two</b><b onclick="location = '/yew'">three</b><b onclick="window.open('/box')">four</b>`;
    const site = await serveSite({ '*': app(buttons, code) });
    const { stored, at } = await crawled(site.origin, { render, depth: 1 });
    expect(stored).toEqual(['/', '/ash', '/box', '/oak', '/yew']);
    expect([at('/').fullText.includes('about'), at('/oak').anchor]).toEqual([false, 'one']);
    expect(at('/oak').fullText).toContain('about /oak');
  });

  test('asks once for a menu that every page has, and each page for what is its own', async () => {
    const pages = ['/a', '/b', '/c', '/d', '/e'];
    const load = (address) => `fetch(${address}).then((r) => r.text()).then((text) => list.append(text))`;
    const page = (request) =>
      app(
        `<h1>Page ${request.url}</h1>${linksTo(...pages)}<button onclick="${load("'/menu'")}">Menu</button><button onclick="${load("'/notes?of=' + location.pathname")}">Notes</button>`,
        '',
      );
    const site = await serveSite({
      '/menu': textReply('all sections'),
      '/notes': (request) => textReply(request.url),
      '*': page,
    });
    const { at } = await crawled(site.origin, { render });
    expect(site.timesAsked('/menu')).toBe(1);
    for (const path of pages) expect(at(path).fullText).toContain(`/notes?of=${path}`);
  });

  test('changes nothing on the site', async () => {
    const sends = (label, code) => `<button onclick="${code}">${label}</button>`;
    const buttons = [
      ...['PUT', 'PATCH', 'DELETE', 'POST'].map((method) =>
        sends(`a${method}`, `fetch('/thing', { method: '${method}' })`),
      ),
      ...['Delete', 'Log out', 'Buy now', 'Vote', '删除', '立即购买', '点赞', '退出'].map((label) =>
        sends(label, "fetch('/thing')"),
      ),
      sends('b', `fetch('/thing?action=del' + 'ete')`),
      sends('c', `location = '/log' + 'out'`),
      sends('d', `query('mutation { star }')`),
      sends('e', `document.cookie = 'lang=de'; fetch('/row?n=0')`),
      sends('f', 'form.submit()'),
    ];
    const form =
      '<form id=form method=post action=/thing><input name=q><select onchange="fetch(\'/thing\')"><option>1<option>2</select><button>Go</button></form>';
    const code = `const query = (text) => fetch('/graphql', { method: 'POST', body: JSON.stringify({ query: text }) }); query('{ trees }')`;
    const body = buttons.map((button, n) => `<p class="c${'x'.repeat(n)}">${button}</p>`).join('') + form;
    const { site, paths } = await explored(app(body, code), { '/graphql': jsonReply({}) });
    expect(site.paths()).toEqual(['/robots.txt', '/', '/graphql', '/row?n=0']);
    expect([paths, site.requests.at(-1).headers.cookie]).toEqual([[], undefined]);
  });

  test('repeats a read that the page itself makes by POST', async () => {
    const code = `const read = (n) => fetch('/list', { method: 'POST', body: 'n=' + n }).then((r) => r.text()).then((name) => { list.innerHTML = row(name) }); read(0)`;
    const list = async (request) => textReply(NAMES[(await bodyOf(request)).slice(2)]);
    const { paths } = await explored(app('<button onclick="read(1)">2</button>', code), { '/list': list });
    expect(paths).toEqual(['/tree/alder', '/tree/birch']);
  });

  test.each([
    ['the next page', (n) => (n < 5 ? `<a href="javascript:turn(${n + 1})">Next</a>` : '')],
    ['numbers', () => NAMES.map((_, n) => `<a href="javascript:turn(${n})">${n + 1}</a>`).join(' ')],
  ])('follows a pager of %s that posts the page back', async (_name, pager) => {
    const page = async (request) => {
      const n = Number(new URLSearchParams(await bodyOf(request)).get('page'));
      return html(`<form method=post name=f><input type=hidden name=page><a href="/tree/${NAMES[n]}">${NAMES[n]}</a> ${pager(n)}</form>
        <script>function turn(n) { document.f.page.value = n; document.f.submit() }</script>`);
    };
    const { paths, writes } = await explored(page);
    expect(paths).toEqual(NAMES.map((name) => `/tree/${name}`));
    expect(writes.length).toBeLessThanOrEqual(6);
  });

  describe('--form', () => {
    const fields =
      '<input name=q><select name=kind><option value=t>tall<option value=s>short</select><input type=hidden name=token value=7><button>Search</button>';
    const form = () => scratch().write('form.yaml', 'values:\n  q: [oak, 松]\n  kind: *\n');

    test.each(['get', 'post'])('crawls the results of a form that is sent by %s', async (method) => {
      const results = async (request) => {
        const { q, kind, token } = Object.fromEntries(
          new URLSearchParams(request.url.split('?')[1] ?? (await bodyOf(request))),
        );
        return html(`<p>${q} ${kind} ${token}</p>${linksTo(`/hit/${kind}`)}`);
      };
      const site = await serveSite({
        '/': html(`<form action=/find method=${method}>${fields}</form>`),
        '/find': results,
        '*': ownPage,
      });
      const { records, stored } = await crawled(site.origin, { render, form: form() });
      const found = records.filter(({ url }) => url.includes('/find')).map(({ fullText }) => fullText.split('\n')[0]);
      expect(found).toEqual(['oak t 7', 'oak s 7', '松 t 7', '松 s 7']);
      expect(stored).toEqual(expect.arrayContaining(['/hit/s', '/hit/t']));
    });

    test('keeps results that a script shows in place', async () => {
      const code = `f.onsubmit = (e) => { e.preventDefault(); fetch('/find', { method: 'POST', body: f.q.value + '-' + f.kind.value }).then((r) => r.text()).then((name) => { list.innerHTML = row(name) }) }`;
      const { record } = await explored(
        app(`<form id=f>${fields}</form>`, code),
        { '/find': async (request) => textReply(await bodyOf(request)) },
        { form: form() },
      );
      expect(record.links.map(({ text }) => text)).toEqual(['oak-t tree', 'oak-s tree', '松-t tree', '松-s tree']);
    });

    test('says so when the page has no such form', async () => {
      const { record } = await explored(html('<p>Nothing</p>'), {}, { form: form() });
      expect(record.warnings).toEqual([{ code: 'form', detail: 'The page has no form with the fields q, kind.' }]);
    });
  });

  test('--wait-for outlasts a long timer, and warns when nothing comes', async () => {
    const page = app('', 'setTimeout(add, 20000, 0)');
    expect((await explored(page)).paths).toEqual([]);
    expect((await explored(page, {}, { waitFor: '#list a' })).paths).toEqual(['/tree/alder']);
    expect((await explored(page, {}, { waitFor: 'table' })).record.warnings.map(({ code }) => code)).toEqual([
      'wait-for',
    ]);
  });
}

describe('in the light engine, exploration', () => explorationIn('light'));
describeWithBrowser('in a browser, exploration', () => explorationIn('browser'));
