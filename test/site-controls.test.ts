// Controls that exploration stops using once a site's pages have shown what they do.
import { describe, expect, test } from 'vitest';
import { describeWithBrowser } from './support/browser.ts';
import { crawled } from './support/product.ts';
import { html, linksTo, serveSite } from './support/site.ts';

const NAMES = 'alder birch cedar elm fir hazel larch maple oak pine rowan yew'.split(' ');
const PATHS = NAMES.slice(0, 8).map((name) => `/about/${name}`);

/** Each item links to its own page, and has an arrow that calls `unfold(item, name)`. */
const treeOf = (names) =>
  `<ul>${names
    .map((name) => `<li><b onclick="unfold(parentNode, '${name}')">►</b> <a href="/tree/${name}">${name}</a></li>`)
    .join('')}</ul>`;
const linksUnder = (target) =>
  `const unfold = (item, name) => item.querySelector('ul') ||
    item.insertAdjacentHTML('beforeend', '<ul><li><a href="' + ${target} + '">Leaves of ' + name + '</a></li></ul>')`;

function controlsIn(render) {
  /** The records of pages that link one to the next, in that order. */
  async function chain(bodyAt, files = {}, maxActions = 100) {
    function page({ url }) {
      const at = PATHS.indexOf(url);
      return html(`<h1>About ${NAMES[at]}</h1>${linksTo(PATHS[at + 1] ?? url)}${bodyAt(at)}`);
    }
    const site = await serveSite({ ...files, '*': page });
    const options = { render, maxActions, scope: 'host', include: ['*/about/*'], keepDuplicates: true };
    const { at } = await crawled(site.origin + PATHS[0], options);
    return PATHS.map(at);
  }
  const showing = (records, text) => records.map(({ fullText }) => Number(fullText.includes(text))).join('');

  test("opens the branches of a site's tree on two pages, and finds their links there", async () => {
    const records = await chain(
      () => `${treeOf(NAMES.slice(0, 3))}<script>${linksUnder("'/leaves/' + name")}</script>`,
    );
    expect(showing(records, 'Leaves of cedar')).toBe('11000000');
    expect(records[0].links.filter(({ url }) => url.includes('/leaves/'))).toHaveLength(3);
  });

  test('opens a branch that later pages are the first to have', async () => {
    const records = await chain(
      (at) => `${treeOf(NAMES.slice(0, at < 4 ? 10 : 11))}<script>${linksUnder("'/leaves/' + name")}</script>`,
    );
    expect(showing(records, 'Leaves of rowan')).toBe('00001100');
  });

  test('opens on every page a branch whose links are those of that page', async () => {
    const target = "'/leaves/' + name + (name === 'pine' ? '-' + location.pathname.slice(7) : '')";
    const records = await chain(() => `${treeOf(NAMES.slice(0, 10))}<script>${linksUnder(target)}</script>`);
    expect([showing(records, 'Leaves of oak'), showing(records, 'Leaves of pine')]).toEqual(['11000000', '11111111']);
  });

  const leavesAt = (at) => JSON.stringify(at === 5 ? ['common', 'rare'] : ['common']);
  const FILES = Object.fromEntries(
    PATHS.flatMap((_, at) => [
      [`/${at}.json`, { type: 'application/json', body: leavesAt(at) }],
      [`/${at}.js`, { type: 'text/javascript', body: `leaves = ${leavesAt(at)}` }],
    ]),
  );
  const SHOWS_LEAVES = `<script>const unfold = (item) => item.querySelector('p') || item.insertAdjacentHTML('beforeend',
    leaves.map((leaf) => '<p><a href="/leaves/' + leaf + '">' + leaf + '</a></p>').join(''))</script>`;
  const TREE = treeOf(['elm']);
  const inline = (at) => `<script>leaves = ${leavesAt(at)}</script>`;

  test.each([
    [
      'a branch',
      'JSON',
      TREE,
      (at) => `<script>fetch('/${at}.json').then(async (r) => leaves = await r.json())</script>`,
    ],
    ['a branch', 'script', TREE, (at) => `<script src="/${at}.js"></script>`],
    ['a branch', 'inline script', TREE, inline],
    ['a button', 'inline script', '<div><button onclick="unfold(parentNode)">Leaves</button></div>', inline],
  ])('uses %s again on a page whose own %s feeds it', async (_control, _source, control, dataAt) => {
    const records = await chain((at) => control + dataAt(at) + SHOWS_LEAVES, FILES);
    expect([showing(records, 'common'), showing(records, 'rare')]).toEqual([
      expect.stringMatching(/^110001/),
      '00000100',
    ]);
  });

  test("leaves a branch shut where a page's own data is about something else", async () => {
    const records = await chain((at) => `${TREE}${inline(0)}<script>views = ${at}</script>${SHOWS_LEAVES}`);
    expect(showing(records, 'common')).toBe('11000000');
  });

  test('opens a branch again for one inside it that earlier pages had no actions left for', async () => {
    const code = `const unfold = (item, name) => item.children.length > 2 ||
      item.insertAdjacentHTML('beforeend', name === 'fir' ? inner.innerHTML : '<p><a href="/' + name + '">Leaves of ' + name + '</a>')`;
    const inner = `<template id=inner>${treeOf(['yew'])}</template>`;
    const records = await chain(() => `${treeOf(['elm', 'fir'])}${inner}<script>${code}</script>`, {}, 2);
    expect(showing(records, 'Leaves of yew')).toBe('00110000');
  });

  test('opens on every page a branch that holds one with text', async () => {
    const code = `const unfold = (item, name) => item.children.length > 2 ||
      item.insertAdjacentHTML('beforeend', name === 'yew' ? '<p>A note on yew</p>' : name === 'elm' ? inner.innerHTML : '')`;
    const inner = `<template id=inner>${treeOf(['yew'])}</template>`;
    const records = await chain(() => `${treeOf(['elm', 'fir', 'oak'])}${inner}<script>${code}</script>`);
    expect(showing(records, 'A note on yew')).toBe('11111111');
  });

  test.each([
    ['in the main content', (tree) => `<main>${tree}</main>`],
    ['whose buttons have words', (tree) => tree.replaceAll('►', 'Offer')],
  ])('opens on every page a list of links %s', async (_name, shape) => {
    const script = `<script>${linksUnder("'/leaves/' + name")}</script>`;
    const records = await chain(() => shape(treeOf(NAMES.slice(0, 3))) + script);
    expect(showing(records, 'Leaves of cedar')).toBe('11111111');
  });

  test('opens on every page a linked row that shows text, also in place of as much other text', async () => {
    const code = `const unfold = (item, name) => { pane.innerHTML = 'The wood of ' + name + ' <a href="/wood">is sold</a>' }`;
    const records = await chain(
      () => `${treeOf(['elm', 'fir', 'oak'])}<p id=pane>The wood of yew</p><script>${code}</script>`,
    );
    expect(showing(records, 'The wood of oak')).toBe('11111111');
  });

  test('opens on every page a branch that has shown nothing, if it asks for something else on each', async () => {
    const code = (at) => `const unfold = (item, name) => fetch('/notes?of=${at}')
      .then(() => item.append(${at === 7 ? "'A note on ' + name" : "''"}))`;
    const records = await chain((at) => `${treeOf(NAMES.slice(0, 3))}<script>${code(at)}</script>`);
    expect(showing(records, 'A note on cedar')).toBe('00000001');
  });

  test.each([
    ['Search <kbd>Ctrl</kbd> <kbd>K</kbd>', '10000000'],
    ['搜索 ⌘K', '10000000'],
    ['Search this list', '11111111'],
  ])("opens the site's search on one page, and a page's own on each: %s", async (label, expected) => {
    const records = await chain(
      (at) => `<button onclick="box.hidden = false">${label}</button>
        <div role=dialog id=box hidden><input><p>Results for ${NAMES[at]}: ${'a tree of the north, '.repeat(10)}</p></div>`,
    );
    expect(showing(records, 'Results for')).toBe(expected);
  });

  test("keeps nothing of the site's search if it shows only hints", async () => {
    const open = "box.innerHTML = '<input><h2>No recent searches</h2>'; fetch('/opened')";
    const site = await serveSite({
      '/': html(`<h1>Trees</h1><button onclick="${open}">Search ⌘K</button><div id=box></div>`),
    });
    const { fullText } = (await crawled(site.origin, { render })).at('/');
    expect(site.paths()).toContain('/opened');
    expect(fullText).not.toContain('No recent searches');
  });

  test("opens the site's search on every page if it suggests links of that page's own", async () => {
    const suggest = (at) => `box.innerHTML = '<a href=/woods/${NAMES[at]}>Suggested</a>'; box.hidden = false`;
    const records = await chain(
      (at) => `<button onclick="${suggest(at)}">Search Ctrl+K</button><div role=dialog id=box hidden></div>`,
    );
    expect(showing(records, 'Suggested')).toBe('11111111');
  });

  test('ticks the like boxes of long records one at a time, since a site may limit how many are', async () => {
    const box = (name) => `<label><input type=checkbox name=${name} onchange="show(this)">Compare</label>`;
    const part = (name) => `<div><h2>${name}</h2><p>${'A tree of the north. '.repeat(9)}</p>${box(name)}</div>`;
    const code = `function show(box) {
      if (document.querySelectorAll(':checked').length > 2) box.checked = false;
      else if (box.checked) chosen.textContent = 'The wood of ' + box.name }`;
    const page = html(`${NAMES.slice(0, 5).map(part).join('')}<p id=chosen></p><script>${code}</script>`);
    const { fullText } = (await crawled((await serveSite({ '/': page })).origin, { render })).at('/');
    expect(fullText.match(/The wood of \w+/g)).toHaveLength(5);
  });

  test("follows each row's button on every page of a table that listens to all its cells", async () => {
    const code = `const NAMES = ${JSON.stringify(NAMES)}; let from = 0;
      const draw = () => { rows.innerHTML = NAMES.slice(from, from + 4).map((name) =>
        '<tr><td onclick="0">' + name + '<td onclick="location = \\'/about/' + name + '\\'">Details').join('') };
      draw()`;
    const page = html(`<table><tbody id=rows></table>
      <button onclick="from = Math.min(from + 4, 8); draw()">Next</button><script>${code}</script>`);
    const site = await serveSite({ '/': page });
    await crawled(site.origin, { render });
    expect(NAMES.filter((name) => site.timesAsked(`/about/${name}`) === 0)).toEqual([]);
  });

  test('exports a list once, though each export makes a link of its own', async () => {
    const code = `let count = 0; const save = () => fetch('/all?n=' + ++count).then((response) => response.blob()).then((blob) =>
      document.body.append(Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob) })))`;
    const page = html(`<h1>Trees</h1><button onclick="save()">Export</button><script>${code}</script>`);
    const site = await serveSite({ '/': page });
    await crawled(site.origin, { render });
    expect(site.paths().filter((path) => path.startsWith('/all'))).toEqual(['/all?n=1']);
  });

  test('takes no reading progress for content', async () => {
    const code = 'onscroll = () => { read.textContent = Math.min(Number(read.textContent) + 7, 100) }';
    const page = html(`<b id=read>0</b>${'<p>A tree of the north.</p>'.repeat(200)}<script>${code}</script>`);
    const { fullText } = (await crawled((await serveSite({ '/': page })).origin, { render })).at('/');
    expect(fullText.match(/\d+/g)).toEqual(['0']);
  });

  test('goes in order through tabs that have no roles, and a spacer beside all but the first', async () => {
    const tab = (name, at) =>
      `<div>${at ? '<div></div>' : ''}<div onclick="pane.textContent = 'The wood of ${name}'">${name}</div></div>`;
    const page = html(`<div>${NAMES.slice(0, 4).map(tab).join('')}</div><p id=pane>The wood of alder</p>`);
    const { fullText } = (await crawled((await serveSite({ '/': page })).origin, { render })).at('/');
    expect(fullText.match(/(?<=The wood of )\w+/g)).toEqual(NAMES.slice(0, 4));
  });

  test.each([
    ['links, and so it is a copy', 'duplicate', linksUnder("'/leaves/' + name")],
    [
      'text of its own, and so it is none',
      'stored',
      'const unfold = (item) => item.append("Seen at " + location.pathname)',
    ],
  ])('knows that the tree of a page under a second URL shows %s', async (_, outcome, code) => {
    const page = (name, next) =>
      html(`<h1>About ${name}</h1>${linksTo(next)}${treeOf(['elm'])}<script>${code}</script>`);
    const site = await serveSite({
      '/a/': page('us', '/a/kilns'),
      '/a/kilns': page('kilns', '/a/index.html'),
      '/a/index.html': page('us', '/a/kilns'),
    });
    const { at } = await crawled(`${site.origin}/a/`, { render });
    expect(at('/a/index.html').outcome).toBe(outcome);
  });

  test('stores pages that differ only in the links that their menu shows, and not a copy of either', async () => {
    const page = (name) =>
      html(`<h1>Downloads</h1><nav><button aria-expanded=false onclick="list()">Files</button></nav>
        <script>const list = () => document.links[1] || document.querySelector('nav').insertAdjacentHTML('beforeend',
          '<a href="/files/${name}.zip">${name}.zip</a>')</script>${linksTo('/a/elm')}`);
    const site = await serveSite({
      '/a/': html(linksTo('/a/elm', '/a/fir', '/a/elm2', '/a/fir2')),
      ...Object.fromEntries(['elm', 'fir', 'elm2', 'fir2'].map((path) => [`/a/${path}`, page(path.slice(0, 3))])),
    });
    const { at } = await crawled(`${site.origin}/a/`, { render, concurrency: 1 });
    const outcomes = ['elm', 'fir', 'elm2', 'fir2'].map((path) => at(`/a/${path}`).outcome);
    expect(outcomes).toEqual(['stored', 'stored', 'duplicate', 'duplicate']);
  });

  async function textOfList(count, item, code) {
    const items = Array.from({ length: count }, (_, at) => item(`${NAMES[at % 12]} ${NAMES[Math.floor(at / 12)]}`, at));
    const site = await serveSite({ '/': html(`<main><h1>Woods</h1>${code(items.join(''))}</main>`) });
    const { at } = await crawled(site.origin, { render });
    return { text: at('/').fullText, site };
  }
  const question = (name, at) => `<div><button onclick="show(parentNode, ${at})">What is ${name}?</button></div>`;
  const row = (name, at) => `<tr><td>${name}<td>${at} kg<td><button onclick="show(parentNode, ${at})">Details</button>`;

  test.each([
    ['8 questions', 8, question, ''],
    ['30 questions', 30, question, ''],
    ['30 rows', 30, row, 'table'],
  ])('opens all of %s, though the first four show nothing', async (_, count, item, tag) => {
    const code = `const show = (box, at) => at < 4 || box.children[1] || box.insertAdjacentHTML('beforeend', '<p>Answer ' + at + '.</p>')`;
    const { text } = await textOfList(
      count,
      item,
      (items) => `<${tag || 'div'}>${items}</${tag || 'div'}><script>${code}</script>`,
    );
    expect(new Set(text.match(/Answer \d+\./g)).size).toBe(count - 4);
  });

  test('tries 8 of 60 like buttons that show nothing', async () => {
    const code = "const show = (box, at) => fetch('/seen/' + at)";
    const { site } = await textOfList(60, question, (items) => `<div>${items}</div><script>${code}</script>`);
    const tried = site.requests.flatMap(({ url }) => /^\/seen\/(\d+)/.exec(url)?.[1] ?? []);
    expect(tried.join(' ')).toBe('0 1 2 3 17 31 45 59');
  });

  test('takes no empty live region for a control', async () => {
    const code = `document.body.onclick = ({ target }) => target.id && document.body.append('Clicked ' + target.id + '.')`;
    const [record] = await chain(
      () => `<div id=next-up role=alert></div><div id=next-one></div><script>${code}</script>`,
    );
    expect(record.fullText.match(/Clicked [\w-]+/g)).not.toContain('Clicked next-up');
    expect(record.fullText).toContain('Clicked next-one');
  });
}

describe('in the light engine, exploration', () => controlsIn('light'));
describeWithBrowser('in a browser, exploration', () => controlsIn('browser'));
