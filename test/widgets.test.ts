// Widgets as component libraries build them, each in a few lines with no library.
import { describe, expect, test } from 'vitest';
import { get } from '../src/index.ts';
import { describeWithBrowser } from './support/browser.ts';
import { crawled } from './support/product.ts';
import { prose } from './support/prose.ts';
import { html, jsonReply, linksTo, serveSite, textReply } from './support/site.ts';

const TREES = ['alder', 'birch', 'cedar', 'elm'];
const HELPERS = `const TREES = ${JSON.stringify(TREES)}, each = (make) => TREES.map(make).join('');
  const show = (name) => fetch('/about?' + name).then((r) => r.text()).then((text) => { out.textContent = text });`;
const app = (body, code) => html(`${body}<p id="out"></p><script>${HELPERS}\n${code}</script>`);
const each = (make) => TREES.map(make).join('');
const about = ({ url }) => textReply(`all about ${url.split('?')[1]}.`);

const WIDGETS = {
  'a select of divs, whose list closes at each choice': app(
    '<div id=box role=combobox aria-expanded=false>alder</div>',
    `show('alder');
    box.onpointerdown = () => {
      box.ariaExpanded = 'true';
      document.body.insertAdjacentHTML('beforeend', '<div id=pop role=listbox>' + each((name) => '<div role=option>' + name + '</div>'));
    };
    document.addEventListener('click', ({ target }) => {
      if (target.role !== 'option') return;
      pop.remove(); box.ariaExpanded = 'false'; show(box.textContent = target.textContent);
    })`,
  ),
  'a submenu that opens on a delegated hover': app(
    '<div id=root><div id=head role=menuitem aria-haspopup=true>Trees</div><div id=sub></div></div>',
    `root.addEventListener('mouseover', ({ target }) => { if (target === head) sub.innerHTML = each((name) => '<div role=menuitem>' + name + '</div>') });
    root.addEventListener('click', ({ target }) => { if (target.parentNode === sub) { show(target.textContent); sub.innerHTML = '' } })`,
  ),
  'a submenu with no roles, which the document opens on hover': app(
    '<nav><ul><li id=head>Trees</li></ul></nav><div id=sub></div>',
    `document.addEventListener('pointerover', ({ target }) => {
      if (target === head) sub.innerHTML = each((name) => '<b onclick="show(innerText)">' + name + '</b>');
    })`,
  ),
  'radio buttons that are hidden behind their labels': app(
    each((name) => `<label><input type=radio name=tree value=${name} hidden onchange="show(value)">${name}</label>`),
    '',
  ),
  'checkboxes, each of which filters by itself': app(
    each((name) => `<label><input type=checkbox value=${name} onchange="filter()">${name}</label>`),
    `const filter = () => { const on = document.querySelectorAll(':checked'); if (on.length === 1) show(on[0].value) }`,
  ),
  'slotted items, whose listener is in a closed shadow tree': app(
    `<div id=host>${each((name) => `<x-item role=treeitem>${name}</x-item>`)}</div>`,
    `const root = host.attachShadow({ mode: 'closed' }); root.innerHTML = '<div><slot></slot></div>';
    root.firstChild.addEventListener('click', ({ target }) => target.role && show(target.textContent))`,
  ),
  'a button that only gives an element its shadow tree': app(
    '<button onclick="fill()">Trees</button><div id=host></div>',
    `const fill = () => Promise.all(TREES.map((name) => fetch('/about?' + name).then((r) => r.text())))
      .then((texts) => { host.attachShadow({ mode: 'open' }).innerHTML = texts.map((text) => '<p>' + text).join('') })`,
  ),
  'an accordion whose panels have tabs of the same names': app(
    each((name) => `<section><h3 onclick="toggle(this.nextSibling, '${name}')">${name}</h3><div></div></section>`),
    `function toggle(panel, name) {
      if (panel.innerHTML) return void (panel.innerHTML = '');
      panel.innerHTML = '<button>Example</button><button>Schema</button><p>An example of ' + name;
      const [example, schema, text] = panel.children;
      example.onclick = () => { text.textContent = 'An example of ' + name };
      schema.onclick = () => fetch('/about?' + name).then((r) => r.text()).then((about) => { text.textContent = about });
    }`,
  ),
  "the headings of an API's operations, each coloured by its method": app(
    ['get', 'post', 'put', 'delete']
      .map(
        (method, n) =>
          `<section><summary class="head ${method}" onclick="toggle(this.nextSibling, TREES[${n}])">${method} /users</summary><div></div></section>`,
      )
      .join(''),
    `function toggle(panel, name) {
      panel.innerHTML = panel.innerHTML ? '' : '<p>On ' + name + '</p><button onclick="show(\\'' + name + '\\')">Schema</button>';
    }`,
  ),
  "a menu of an API's operations, which are shown one at a time with the same buttons": app(
    `<nav>${['Read users GET', 'Make users POST', 'Change user PUT', 'Make orders POST']
      .map((label, n) => `<div onclick="draw(TREES[${n}])">${label}</div>`)
      .join('')}</nav><main id=pane><p>Choose an operation.</main>`,
    `function draw(name) {
      pane.innerHTML = '<p>On ' + name + '</p><button>Schema</button>';
      pane.lastChild.onclick = () => fetch('/about?' + name).then((r) => r.text()).then((text) => pane.append(text));
    }`,
  ),
  'the arrows of a paged table whose last row has a class of its own': app(
    '<table><tbody id=rows></table><div><button onclick="draw(3)">Next</button></div>',
    `function draw(from) {
      rows.innerHTML = [...TREES, 'fir', 'oak'].slice(from, from + 3).map((name, n) =>
        '<tr><td class="cell' + (n === 2 ? ' cell--last-row' : '') + '"><i class=arrow></i><td>' + name).join('');
      for (const row of rows.children)
        row.querySelector('i').onclick = () => TREES.includes(row.textContent) && show(row.textContent);
    }
    draw(0)`,
  ),
  'buttons that stand after four like ones that do nothing': app(
    `${['Bold', 'Italic', 'Bigger', 'Smaller'].map((label) => `<button onclick="void 0">${label}</button>`).join('')}
    <button onclick="out.textContent = each((name) => ' all about ' + name)">Trees</button>`,
    '',
  ),
  'listeners that a click gives to elements that are there': app(
    `<button id=start>Start</button>${each((name) => `<p><span id=${name}>${name}</span></p>`)}`,
    `start.onclick = () => alder.addEventListener('click', () => {
      birch.onclick = () => cedar.setAttribute('onclick', "elm.onmouseenter = () => { out.textContent = each((name) => ' all about ' + name) }");
    })`,
  ),
  'buttons that did nothing until a later one gave them listeners': app(
    `<div><button id=start>Start</button><hr></div><p>${each((name) => `<button id=${name}>${name}</button>`)}</p>`,
    `document.addEventListener('click', () => {});
    start.onclick = () => { for (const name of TREES) window[name].onclick = () => show(name) }`,
  ),
  'tabs with the labels of commands': app(
    ['Trash', 'Delete', 'Buy now', 'Submit']
      .map((label, n) => `<b role=tab onclick="show(TREES[${n}])">${label}</b>`)
      .join(''),
    '',
  ),
  'each pair of two filters': app(
    [0, 1]
      .map(
        (set) =>
          `<p>${[0, 1].map((n) => `<b onclick="at[${set}] = ${n}; draw()">kind ${'abcd'[2 * set + n]}</b>`).join('')}</p>`,
      )
      .join(''),
    'var at = [0, 0], draw = () => show(TREES[2 * at[0] + at[1]]); draw()',
  ),
  'a tree whose arrows turn': app(
    '<div id=tree></div>',
    `function branch(parent, names) {
      for (const name of names) {
        parent.insertAdjacentHTML('beforeend', '<div><p><i>►</i> ' + name + '</p><div></div></div>');
        const [arrow, below] = [parent.lastChild.querySelector('i'), parent.lastChild.lastChild];
        arrow.onclick = () => {
          const opens = arrow.textContent === '►';
          arrow.textContent = opens ? '▼' : '►';
          below.innerHTML = '';
          if (opens && name.length === 1) branch(below, name === 'A' ? TREES.slice(0, 2) : TREES.slice(2));
          else if (opens) below.append('all about ' + name);
        };
      }
    } branch(tree, 'AB')`,
  ),
  'rows that are reused for other records': app(
    `<ul id=rows>${'<li><span></span> <button>Details</button></li>'.repeat(2)}</ul><button onclick="draw(2)">Next</button>`,
    `function draw(from) {
      [...rows.children].forEach((row, n) => { row.firstChild.textContent = 'tree ' + (from + n); row.lastChild.onclick = () => show(TREES[from + n]) });
    } draw(0)`,
  ),
  'a dialog that has to be closed before it opens again': app(
    `<ul>${each((name) => `<li>${name} <button onclick="pop.open || (pop.show(), show('${name}'))">Details</button>`)}</ul>
    <dialog id=pop><button onclick="pop.close()" aria-label=Close></button></dialog>`,
    'pop.append(out)',
  ),
  'columns that are drawn when they are scrolled to': app(
    '<div id=box style="width: 300px; overflow: auto"><div style="width: 1300px; height: 20px"></div></div>',
    'box.onscroll = () => show(TREES[Math.min(Math.floor(box.scrollLeft / 300), 3)]); box.onscroll()',
  ),
  'a list that redraws a moment after it is scrolled': app(
    '<div id=box style="height: 200px; overflow: auto"><div style="height: 900px"></div></div>',
    `let timer; const draw = () => { timer = 0; show(TREES[Math.floor(box.scrollTop / 200)]) };
    box.onscroll = () => { timer ||= setTimeout(draw, 150) }; draw()`,
  ),
};

/** Every path gets the same document, and `draw` shows what belongs there. */
const router = (body, code) =>
  app(
    body,
    `function go(path) { history.pushState(null, '', path); draw() } onpopstate = () => draw(); ${code}; draw()`,
  );

function widgetsIn(render) {
  async function explored(page, options = {}) {
    const site = await serveSite({ '/about': about, '*': page });
    return { site, record: await get(`${site.origin}/`, { render, ...options }) };
  }

  test.each(Object.entries(WIDGETS))('finds all that is behind %s', async (_name, page) => {
    const { record } = await explored(page);
    expect(record.fullText.match(/all about \w+/g).sort()).toEqual(TREES.map((name) => `all about ${name}`));
    expect(record.warnings).toEqual([]);
  });

  test("spends none of its actions on a list's samples that show nothing", async () => {
    const row = (kind, n) => `<tr><td>${kind} ${n}<td><button class=${kind} onclick="void 0">Details</button>`;
    const table = (kind) => `<table>${Array.from({ length: 20 }, (_, n) => row(kind, n)).join('')}</table>`;
    const tabs = each((name) => `<b role=tab onclick="show('${name}')">${name}</b>`);
    const page = app(`${table('plot')}${table('field')}<div>${tabs}</div>`, '');
    const { record } = await explored(page, { maxActions: 12 });
    expect(record.fullText.match(/all about \w+/g).sort()).toEqual(TREES.map((name) => `all about ${name}`));
  });

  test('does not go back for what only looks active, once its like have stopped showing anything', async () => {
    const code = `document.addEventListener('click', ({ target }) => { if (target.className === 'toggle') out.textContent = 'Lines are wrapped.' });
      function draw(n) {
        pane.innerHTML = '<h2>' + TREES[n] + '</h2>' + [...'abcdef'].map((at) => '<p><span class=toggle>Wrap ' + TREES[n] + ' ' + at).join('');
      }`;
    const tabs = TREES.map((name, n) => `<b role=tab onclick="draw(${n})">${name}</b>`).join('');
    const { record } = await explored(app(`<div>${tabs}</div><div id=pane></div>`, code), { maxActions: 12 });
    expect(record.fullText).toContain('Lines are wrapped.');
    expect(record.warnings).toEqual([]);
  });

  test('gets back to the later pages of a list that forgets its page, without asking for them again', async () => {
    const code = `function draw(n = 0) {
      if (location.pathname !== '/') return void (list.innerHTML = '');
      fetch('/about?' + n).then(() => {
        list.innerHTML = '<table>' + each((name) => '<tr onclick="go(\\'/' + name + n + '\\')"><td>' + name + n) + '</table>' +
          (n < 2 ? '<button onclick="draw(' + (n + 1) + ')">Next</button>' : '');
      });
    }`;
    const { site, record } = await explored(router('<div id=list></div>', code));
    expect(record.links.map(({ url }) => url.split('/')[3])).toEqual(
      [0, 1, 2].flatMap((n) => TREES.map((name) => name + n)),
    );
    expect([site.timesAsked('/about?0'), site.timesAsked('/about?2'), record.warnings]).toEqual([1, 1, []]);
  });

  test('gives up on a long list of buttons that do nothing, and on those that differ only in a number', async () => {
    const button = (label, n) => `<button onclick="fetch('/about?${n}')">${label}</button>`;
    for (const labels of [[...'abcdefghijkl'], [...Array(12).keys()].map((n) => `Part ${n}`)]) {
      const { site } = await explored(app(labels.map(button).join(''), ''));
      expect(site.paths().filter((path) => path.startsWith('/about'))).toHaveLength(8);
    }
  });

  test('ticks the boxes of a list from the first to the last', async () => {
    const row = (name) =>
      `<div><b>${name}</b> <label><input type=checkbox onchange="show('${name}')">Compare</label></div>`;
    const { record } = await explored(app(each(row), ''));
    expect(record.fullText.match(/(?<=all about )\w+/g)).toEqual(TREES);
  });

  test('opens a row once, though its button takes another name and the list forgets that it was open', async () => {
    const code = `let clicks = 0;
      function unfold(button, name) {
        fetch('/about?' + ++clicks);
        button.outerHTML = '<p>all about ' + name;
      }
      function draw() {
        list.innerHTML = location.pathname !== '/' ? '' : each((name) =>
          '<li>' + name + ' <button aria-expanded=false onclick="unfold(this, \\'' + name + '\\')">Open</button>');
      }`;
    const { site } = await explored(
      router(`<nav><button onclick="go('/fairs')">Fairs</button></nav><ul id=list></ul>`, code),
    );
    expect(site.paths().filter((path) => path.startsWith('/about'))).toHaveLength(TREES.length);
  });

  test('knows a heading again once there is an answer beside it', async () => {
    const wrapped = (markup) => `${'<div>'.repeat(7)}${markup}${'</div>'.repeat(7)}`;
    const section = (name) => `<section>${wrapped(`<button id=${name}>${name}?</button>`)}<p></p></section>`;
    const code = `let clicks = 0;
      for (const name of TREES) window[name].onclick = ({ target }) => {
        target.closest('section').lastChild.textContent = 'all about ' + name;
        fetch('/about?' + ++clicks);
      }`;
    const { site, record } = await explored(app(each(section), code));
    expect(record.fullText.match(/(?<=all about )\w+/g)).toEqual(TREES);
    expect(site.paths().filter((path) => path.startsWith('/about')).length).toBeLessThanOrEqual(TREES.length + 2);
  });

  test('reads in order the pages of a tree table that grows longer as its rows open', async () => {
    const code = `const opened = new Set(); let page = 0;
      function draw() {
        const rows = [...'abcdefgh'].flatMap((name) => (opened.has(name) ? [name, name + 'x', name + 'y'] : name));
        const pages = Array.from({ length: Math.ceil(rows.length / 3) }, (_, n) => '<button onclick="turn(' + n + ')">' + (n + 1) + '</button>');
        const arrow = (name) => (name.length > 1 || opened.has(name) ? '' : '<button class=arrow onclick="opened.add(\\'' + name + '\\'); draw()"></button>');
        list.innerHTML = rows.slice(3 * page, 3 * page + 3).map((name) => '<tr aria-level=' + name.length + '><td>' + arrow(name) + 'row-' + name).join('');
        pager.innerHTML = pages.join('') + (page + 1 < pages.length ? '<button onclick="turn(page + 1)">Next</button>' : '');
      }
      function turn(to) { page = to; draw() } draw()`;
    const { record } = await explored(app('<table id=list></table><div id=pager></div>', code));
    expect(record.fullText.match(/(?<=row-)\w+/g)).toEqual(
      [...'abcdefgh'].flatMap((name) => [name, `${name}x`, `${name}y`]),
    );
    expect(record.warnings).toEqual([]);
  });

  test.each(['<slot></slot>', '<div><h4>Notes</h4><slot></slot></div>'])(
    'gives once what a panel draws by %s only while it is open',
    async (slot) => {
      const code = `for (const host of document.querySelectorAll('x-panel')) {
      const root = host.attachShadow({ mode: 'open' });
      root.innerHTML = '<h3><button aria-expanded=false>' + host.id + '?</button></h3>';
      root.querySelector('button').onclick = ({ target }) => {
        target.ariaExpanded = true;
        root.firstChild.insertAdjacentHTML('afterend', '${slot}<p>End of ' + host.id);
      };
    }`;
      const { record } = await explored(
        app(
          each((name) => `<x-panel id=${name}><p>all about ${name}</p></x-panel>`),
          code,
        ),
      );
      expect(record.fullText.replaceAll('Notes\n', '').split('\n')).toEqual(
        TREES.flatMap((name) => [`${name}?`, `all about ${name}`, `End of ${name}`]),
      );
    },
  );

  test('gives the nodes of a slot in the order in which they were assigned to it', async () => {
    const code = `const root = host.attachShadow({ mode: 'closed', slotAssignment: 'manual' });
      root.innerHTML = '<slot><p>fallback</p></slot><slot></slot><p>between</p><slot></slot>';
      const [, first, second] = root.querySelectorAll('slot'), [alder, , birch, cedar, elm] = host.childNodes;
      first.assign(cedar, alder); second.assign(elm, birch)`;
    const { record } = await explored(
      app('<div id=host><p>alder</p><!----><p>birch</p><p slot=a>cedar</p>elm<p>spare</p></div>', code),
    );
    expect(record.fullText.split('\n')).toEqual(['fallback', 'cedar', 'alder', 'between', 'elm', 'birch', 'spare']);
  });

  test('says how many controls it has left, and which', async () => {
    const { record } = await explored(WIDGETS['tabs with the labels of commands'], { maxActions: 2 });
    expect(record.warnings.map(({ detail }) => detail)).toEqual([
      'Exploration stopped after 2 actions, with 2 controls ("Buy now", "Submit") left; --max-actions allows more.',
    ]);
  });

  test('agrees to nothing that a dialog asks, and ticks nothing with a login', async () => {
    const page = app(
      `<button onclick="pop.show()">Options</button><dialog id=pop><button onclick="show('agreed')">OK</button></dialog>
      <label><input type=radio name=a onchange="show('radio')">Weekly</label><input type=checkbox onchange="show('box')">`,
      '',
    );
    expect((await explored(page)).site.paths().slice(2).sort()).toEqual(['/about?box', '/about?radio']);
    expect((await explored(page, { header: ['Cookie: session=abcdef123456'] })).site.paths().slice(2)).toEqual([]);
  });
}

describe('in the light engine, exploration', () => widgetsIn('light'));
describeWithBrowser('in a browser, exploration', () => widgetsIn('browser'));

const items = Array.from({ length: 16 }, (_, n) => `/item/${n}`);

test("a site's menu of routes is clicked once, and every page links to them", async () => {
  const code = `function draw() { show(location.pathname) }`;
  const page = router(`<nav><button onclick="go('/fairs')">Fairs</button></nav>${linksTo(...items.slice(0, 4))}`, code);
  const site = await serveSite({ '/about': ({ url }) => textReply(prose(url)), '*': page });
  const { at } = await crawled(site.origin, { render: 'light' });
  // Once for the click, and once as a page of its own.
  expect(site.timesAsked('/about?/fairs')).toBe(2);
  expect(at('/item/3').links.map(({ text }) => text)).toContain('Fairs');
});

test('a tab that is empty on many pages is still opened on the last', async () => {
  const tab = `<button role=tab onclick="fetch('/reviews?' + location.pathname).then((r) => r.json()).then((text) => out.append(text))">Reviews</button>`;
  const site = await serveSite({
    '/': html(linksTo(...items)),
    '/reviews': ({ url }) => jsonReply(url.endsWith('/15') ? 'A fine tree' : ''),
    '*': ({ url }) => app(`<p>${prose(url)}</p>${tab}`, ''),
  });
  expect((await crawled(site.origin, { concurrency: 1 })).at('/item/15').fullText).toContain('A fine tree');
});

test.each([
  ['as it is served', '<meta name=robots content="noindex, nofollow">', ''],
  ['by a script', '', `document.head.innerHTML = '<meta name=robots content=noindex,nofollow>'`],
])('a page that is closed to crawlers %s is not explored', async (_name, head, code) => {
  const site = await serveSite({ '/': head + app(`<b onclick="show('elm')">Elm</b>`, code), '/about': about });
  await crawled(site.origin);
  expect(site.timesAsked('/about?elm')).toBe(0);
});

describeWithBrowser('a script that measures and then takes things out', () => {
  const folding = (keeps) =>
    app(
      `<p>${prose('bar')}</p><ul id=bar></ul>`,
      `bar.innerHTML = each((name) => '<li>the tall ' + name);
      for (const item of [...bar.children]) if (!(${keeps})) item.remove()`,
    );

  test.each([
    ['item.offsetTop > 0', 'browser'],
    ['item.offsetWidth < 0', 'light'],
  ])('gets a browser only if that finds more: %s', async (keeps, renderer) => {
    const site = await serveSite({ '/': folding(keeps) });
    expect((await get(`${site.origin}/`)).renderer).toBe(renderer);
  });
});
