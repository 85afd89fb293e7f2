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
  'slides whose way back appears with the second, in unknown words': app(
    '<button id=back hidden onclick="at > 0 && show(--at)">Atgal</button> <button id=on>Next slide</button>',
    'var at = 0; show(0); on.onclick = () => { back.hidden = false; if (at < 5) show(++at) }',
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
  'a mark that shows its note when a click gives it the focus': app(
    '<span id=mark tabindex=-1>Note</span>',
    `mark.onclick = (e) => e.preventDefault();
    document.body.addEventListener('focusin', () => { list.innerHTML = NAMES.map(row).join('') })`,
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
  'tabs that are years, each with a pager': app(
    `<b onclick="show(at = 0)">2025</b> <b onclick="show(at = 3)">2024</b> <button onclick="at % 3 < 2 && show(++at)">[下一页]</button>`,
    'var at = 0; show(0)',
  ),
  ...Object.fromEntries(
    ['Previous', '⬅'].map((label) => [
      `a pager whose way back, ${label}, comes on the second page`,
      app(
        `<button id=back disabled onclick="go(at - 1)">${label}</button><button onclick="at < 5 && go(at + 1)">Next</button>`,
        'var at; function go(n) { show(at = n); back.disabled = n === 0 } go(0)',
      ),
    ]),
  ),
  'rows that have like buttons, under a pager': app(
    '<button onclick="at < 4 && draw(at += 2)">Next</button>',
    `var at = 0;
    function draw(n) {
      list.innerHTML = [n, n + 1].map((k) => '<li>entry ' + k + ' <button>Details</button><ul></ul></li>').join('');
      list.querySelectorAll('button').forEach((button, k) => {
        button.onclick = () => fetchRow(n + k).then((markup) => { button.nextSibling.innerHTML = markup });
      });
    } draw(0)`,
  ),
  'a menu that gives way to what is chosen': app(
    `<p id=menu>${NAMES.map((_, n) => `<b onclick="menu.hidden = true; show(${n})">kind ${n}</b>`).join('')}</p>`,
    '',
  ),
  'links that show a list on hover': app(
    NAMES.map((_, n) => `<a href="/kind/${n}" onmouseover="show(${n})">kind ${n}</a>`).join(''),
    '',
  ),
  'tabs within a search form': app(
    `<form><input name=q>${NAMES.map((_, n) => `<li onclick="show(${n})">kind ${n}</li>`).join('')}</form>`,
    '',
  ),
  'questions and headlines that speak of deeds': app(
    [
      'How do I delete my account?',
      '如何购买门票？',
      '关于做好政府购买服务工作的通知',
      'Council agrees to buy the old mill for housing',
      'Report 2024',
      'Star Wars',
    ]
      .map((label, n) => `<h3 title="${label}" onclick="add(${n})">${label}</h3>`)
      .join(''),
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

  test('spends no action on the targets of links', async () => {
    const parts = NAMES.map((name) => `<a name="${name}"></a><a id="${name}-2"></a><p>The ${name} tree.</p>`).join('');
    const { origin } = await serveSite({
      '/': html(
        `${parts}<script>document.body.onmousedown = ({ target }) => target.matches('a') && document.body.append('Pressed')</script>`,
      ),
    });
    const { fullText, renderer } = await get(origin, { render });
    expect([renderer, fullText.includes('Pressed')]).toEqual([render, false]);
  });

  test('makes pages of the URLs that actions lead to', async () => {
    const code = `const route = () => { list.innerHTML = location.pathname === '/' ? '' : 'about ' + location.pathname };
      const go = (path) => { history.pushState(null, '', path); route() }; onpopstate = route; route()`;
    const buttons = `<b onclick="go('/oak')">one</b><b onclick="go('/ash')">two</b><b onclick="location = '/yew'">three</b><b onclick="window.open('/box')">four</b>`;
    const site = await serveSite({ '*': app(buttons, code) });
    const { stored, at } = await crawled(site.origin, { render, depth: 1 });
    expect(stored).toEqual(['/', '/ash', '/box', '/oak', '/yew']);
    expect([at('/').fullText.includes('about'), at('/oak').anchor]).toEqual([false, 'one']);
    expect(at('/oak').fullText).toContain('about /oak');
  });

  test('keeps with the page what a router shows at URLs that the host does not serve', async () => {
    const code = `const go = (n) => { history.pushState(null, '', '/at/' + n); show(n) }; onpopstate = () => {}`;
    const { paths } = await explored(app('<b onclick="go(0)">one</b><b onclick="go(1)">two</b>', code));
    expect(paths).toEqual(['/tree/alder', '/tree/birch']);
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

  test('does not take for the site a widget that is empty on its first pages', async () => {
    const pages = ['/a', '/b', '/c', '/d', '/e'];
    const load = (address) => `fetch(${address}).then((r) => r.text()).then((text) => list.append(text))`;
    const buttons = `<button onclick="${load("'/menu'")}">More</button><button onclick="${load("'/reviews?of=' + location.pathname")}">Reviews</button>`;
    const site = await serveSite({
      '/menu': textReply('all sections'),
      '/reviews': ({ url }) => textReply(url.endsWith('/e') ? 'A fine tree' : 'None yet'),
      '*': ({ url }) => app(`<h1>Page ${url}</h1>${linksTo(...pages)}${buttons}`, ''),
    });
    const { at } = await crawled(site.origin, { render, concurrency: 1 });
    expect(at('/e').fullText).toContain('A fine tree');
    expect(at('/e').fullText).not.toContain('all sections');
  });

  test('writes each row of overlapping states once in Markdown', async () => {
    const code = `let n = 0; const draw = () => { list.innerHTML = NAMES.slice(n, n + 3).map(row).join('') }; draw()`;
    const { record } = await explored(app('<button onclick="n < 3 && draw(++n)">Next</button>', code));
    expect(NAMES.map((name) => timesIn(record.markdown, `${name} tree`))).toEqual([1, 1, 1, 1, 1, 1]);
  });

  test.each([
    ['a survey', '<input type=hidden name=page value=1><input type=radio name=a><button>Next</button>'],
    ['a wizard', '<input name=street><button>Next</button>'],
    ['an inquiry', '<input type=hidden name=item value=7><button>Tell me more</button>'],
    ['a poll', '<button name=answer value=1>1</button><button name=answer value=2>2</button>'],
    ['a rating', '<p class=stars><a href="javascript:document.forms[0].submit()">1</a></p>'],
    ['a quantity', '<input type=hidden name=__VIEWSTATE><select onchange="form.submit()"><option>1<option>2</select>'],
    ['a deed', '<input type=hidden name=action value=delete><input type=hidden name=page><button>Next</button>'],
  ])('does not take %s for a pager', async (_name, controls) => {
    const { writes } = await explored(app(`<form method=post>${controls}</form>`, ''));
    expect(writes).toEqual([]);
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

  test('posts back a pager of plain buttons, on a page with no script', async () => {
    const page = async (request) => {
      const n = Number(new URLSearchParams(await bodyOf(request)).get('page'));
      const next = n < 5 ? `<button name=page value=${n + 1}>Next »</button>` : '';
      return html(`<form method=post><input name=q>${linksTo(`/tree/${NAMES[n]}`)}${next}</form>`);
    };
    expect((await explored(page)).paths).toEqual(NAMES.map((name) => `/tree/${name}`));
  });

  test('opens the rows of each page of a grid that posts back', async () => {
    const page = async (request) => {
      const n = Number(new URLSearchParams(await bodyOf(request)).get('__EVENTARGUMENT')?.slice(5) ?? 1);
      const cell = (k) =>
        k === n ? `<span>${k}</span>` : `<a href="javascript:post('gvPurchase','Page$${k}')">${k}</a>`;
      const rows = NAMES.slice(2 * n - 2, 2 * n).map(
        (name) => `<tr onclick="window.open('/tree/${name}')"><td>${name}`,
      );
      return html(`<form method=post name=f><input type=hidden name=__VIEWSTATE value=v><input type=hidden name=__EVENTTARGET>
        <input type=hidden name=__EVENTARGUMENT><input type=password name=pw><table>${rows.join('')}</table>${[1, 2, 3].map(cell)}</form>
        <script>function post(t, a) { f.__EVENTTARGET.value = t; f.__EVENTARGUMENT.value = a; f.submit() }</script>`);
    };
    expect((await explored(page)).paths.sort()).toEqual(NAMES.map((name) => `/tree/${name}`));
  });

  describe('a select in each record', () => {
    const LANGUAGES = 'Ada Basic Cobol Dart Elixir Forth Go Haskell'.split(' ');
    const PARTS = `const each = (selector, run) => document.querySelectorAll(selector).forEach(run);
      const sample = (row, language) => { row.querySelector('pre').textContent = 'call ' + row.id + ' in ' + language };`;
    const rows = (control, names = NAMES) =>
      names.map((name) => `<section id=${name}><h2>${name} tree</h2>${control}<pre></pre></section>`).join('');
    const shared = (languages, choose = 'sample(row, language)') =>
      app(
        `${rows('<button aria-expanded=false>Shell</button>', NAMES.slice(0, 4))}<ul id=popup role=listbox></ul>
        <button onclick="this.outerHTML = 'The last word'">Notes</button>`,
        `${PARTS}
        each('section button', (button) => button.onclick = () => popup.replaceChildren(...${JSON.stringify(languages)}.map((language) =>
          Object.assign(document.createElement('li'), { role: 'option', textContent: language, onclick() {
            popup.replaceChildren();
            each('section', (row) => { row.querySelector('button').textContent = language; ${choose} });
          } }))))`,
      );
    const samplesIn = ({ fullText }) => LANGUAGES.filter((language) => fullText.includes(`alder in ${language}`));

    test('is chosen from once on a site, if all follow one and it has many options', async () => {
      const site = await serveSite({ '/': html(linksTo('/a/1', '/a/2')), '*': shared(LANGUAGES) });
      const { at } = await crawled(site.origin, { render, concurrency: 1, maxActions: 8, keepDuplicates: true });
      const pages = [at('/a/1'), at('/a/2')];
      expect(pages.map(samplesIn)).toEqual([['Ada'], []]);
      expect(pages.map(({ fullText, warnings }) => [fullText.includes('The last word'), warnings])).toEqual([
        [true, []],
        [true, []],
      ]);
    });

    test('is gone through in one record, if it has few', async () => {
      const { record } = await explored(shared(LANGUAGES.slice(0, 3)), {}, { maxActions: 8 });
      expect([samplesIn(record), record.warnings]).toEqual([LANGUAGES.slice(0, 3), []]);
    });

    test('is gone through if its options ask for data', async () => {
      const choose = `row.id === 'alder' && fetch('/row?n=' + language).then(() => sample(row, language))`;
      expect(samplesIn((await explored(shared(LANGUAGES, choose))).record)).toEqual(LANGUAGES);
    });

    test('is gone through if its options change more than a code sample', async () => {
      const choose = `row.querySelector('h2').textContent = row.id + ' in ' + language`;
      expect(samplesIn((await explored(shared(LANGUAGES, choose))).record)).toEqual(LANGUAGES);
      const select = `<select onchange="const row = parentNode, language = value; ${choose}"><option>Any${LANGUAGES.map((each) => `<option>${each}`).join('')}</select>`;
      expect(samplesIn((await explored(app(rows(select), ''))).record)).toEqual(LANGUAGES);
    });

    test('is chosen from once, if each is its own but there are many', async () => {
      const select = `<select onchange="sample(parentNode, value)"><option>Shell${LANGUAGES.map((each) => `<option>${each}`).join('')}</select>`;
      const many = (await explored(app(rows(select), PARTS), {}, { maxActions: 8 })).record;
      expect([timesIn(many.fullText, ' in '), many.warnings]).toEqual([1, []]);
      const few = (await explored(app(rows(select, NAMES.slice(0, 2)), PARTS))).record;
      expect(samplesIn(few)).toEqual(LANGUAGES);
    });
  });

  test('stops trying a table of contents that has shown nothing on like pages, and only there', async () => {
    const paths = ['/part/1', '/part/2', '/part/3', '/part/4', '/part/5', '/part/6', '/other'];
    function page({ url }) {
      const at = paths.indexOf(url);
      const entry = (name) =>
        `<button onclick="${at < 5 ? 'void 0' : "list.append('Clicked')"}">${name} of ${url}</button>`;
      return app(`${linksTo(paths[at + 1] ?? url)}<div>${[...NAMES, 'oak', 'yew'].map(entry).join('')}</div>`, '');
    }
    const site = await serveSite({ '*': page });
    const { at } = await crawled(`${site.origin}/part/1`, { render, scope: 'host', keepDuplicates: true });
    expect(paths.slice(5).map((path) => at(path).fullText.includes('Clicked'))).toEqual([false, true]);
  });

  test('stops going back to the results of a search dialog that have shown nothing on like pages', async () => {
    const paths = ['/part/1', '/part/2', '/part/3', '/part/4', '/part/5'];
    function page({ url }) {
      const at = paths.indexOf(url);
      const option = (name) => `<li role=option onclick="choose()">${name} of ${url}</li>`;
      const dialog = `<div role=dialog id=box hidden><button onclick="box.hidden = true">Close</button>
        <input role=combobox aria-controls=results onclick="void 0">
        <ul role=listbox id=results>${[...NAMES, 'oak', 'yew'].map(option).join('')}</ul></div>`;
      return app(
        `${linksTo(paths[at + 1] ?? url)}<button onclick="box.hidden = false">${at < 4 ? 'Search' : 'Woods'}</button>
        ${dialog}`,
        `function choose() { box.hidden = true; ${at < 3 ? '' : "list.textContent = 'Chosen'"} }`,
      );
    }
    const site = await serveSite({ '*': page });
    const { at } = await crawled(`${site.origin}/part/1`, { render, scope: 'host', keepDuplicates: true });
    expect(at('/part/4').fullText).toContain('yew of /part/4');
    expect(paths.slice(3).map((path) => at(path).fullText.includes('Chosen'))).toEqual([false, true]);
  });

  test('opens every level of a tree whose arrows have no label, and whose names are controls too', async () => {
    const { record } = await explored(
      app(
        '',
        `function draw(into, path) {
          for (const id of (path ? [1, 2] : [1, 2, 3, 4]).map((n) => path + n)) {
            const item = into.appendChild(document.createElement('li'));
            item.innerHTML = '<i class=arrow style="display:inline-block;width:9px;height:9px"></i><a href=# role=treeitem>Node ' + id + '.</a>';
            item.lastChild.onclick = (event) => event.preventDefault();
            item.firstChild.onclick = () => item.querySelector('ul')?.remove() ?? (id.length < 3 && (item.isOpen = !item.isOpen) && draw(item.appendChild(document.createElement('ul')), id));
          }
        }
        draw(list, '')`,
      ),
    );
    expect(new Set(record.fullText.match(/Node \d{3}\./g)).size).toBe(16);
  });

  test('goes on with a page whose route follows its scrolling', async () => {
    const { record } = await explored(
      app(
        '<div style="height:3000px">A manual</div><button aria-expanded=false id=b hidden>Responses</button>',
        `addEventListener('hashchange', () => {});
        addEventListener('scroll', () => {
          history.replaceState(null, '', '#/paths/trees');
          b.hidden = false;
        });
        b.onclick = () => { b.ariaExpanded = true; list.textContent = 'A list of trees' }`,
      ),
    );
    expect(record.fullText).toContain('A list of trees');
    expect(record.links).toEqual([]);
  });

  test('does not close an open section by its heading', async () => {
    const section = `<h2 onclick="list.append('Closed')">Trees <button aria-expanded=true aria-label=Fold></button></h2>`;
    const { record } = await explored(app(`${section}<h2 onclick="list.append('Opened')">Shrubs</h2>`, ''));
    expect([record.fullText.includes('Opened'), record.fullText.includes('Closed')]).toEqual([true, false]);
  });

  test('goes through a select, though those of like pages have shown nothing', async () => {
    const paths = ['/item/1', '/item/2', '/item/3', '/item/4', '/item/5', '/item/6', '/item/7'];
    const sizes = ['Any', ...NAMES, 'oak', 'yew'];
    function page({ url }) {
      const at = paths.indexOf(url);
      const options = sizes.map((size) => `<option>${at < 6 ? `Wrap in ${size}` : size}`).join('');
      const select = `<select onchange="${at < 6 ? 'void 0' : "list.textContent = 'Made of ' + value"}">${options}</select>`;
      return app(`${linksTo(paths[at + 1] ?? url)}${select}`, '');
    }
    const site = await serveSite({ '*': page });
    const { at } = await crawled(`${site.origin}/item/1`, { render, scope: 'host', keepDuplicates: true });
    expect(sizes.filter((size) => at('/item/7').fullText.includes(`Made of ${size}`))).toEqual(sizes.slice(1));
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
