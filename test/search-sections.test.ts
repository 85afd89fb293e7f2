import { expect, test } from 'vitest';
import { command, until } from './support/product.ts';
import { page, searchable } from './support/search.ts';
import { served } from './support/server.ts';
import { html } from './support/site.ts';

/** Words that no other page has. */
const filler = (seed, count = 40) => Array.from({ length: count }, (_, n) => `${seed}x${n}`).join(' ');
const inLanguage = (tag, text) => `<!doctype html><html lang="${tag}"><meta charset="utf-8"><title>t</title><p>${text}`;

const MANUAL = html(
  `<main><h1>Text types</h1><p>${filler('a')} Strings are immutable.</p>
  <ul><li><a href="#methods">Methods</a></li><li><a href="#codes">Codes</a></li></ul>
  <section id="methods"><h2>Methods</h2><p>${filler('b')} Use split or join.</p><dl>
    <dt id="str.join">join(parts)</dt><dd>${filler('c')} The reverse of a split.</dd>
    <dt id="str.split">split(sep)</dt><dd>Cuts it at each separator. ${filler('d')}</dd></dl></section>
  <h2><a name="codes"></a>Codes</h2><table><tr><th>Code<th>Meaning<tr id="e1"><td>ENOSPC<td>The disk is full
    <tr id="e2"><td>EPIPE<td>The reader has gone</table>
  <h2>Further reading</h2><p>${filler('e')} Ask a librarian.</p></main>`,
  '<title>Text types</title>',
);

test('a hit leads to the heading, the definition or the row that matches', async () => {
  const { search, origin } = await searchable({
    '/types': MANUAL,
    '/other': page('Other', `${filler('f')} str split`),
  });
  const placeOf = async (query) => {
    const [{ url, section }] = (await search(query)).hits;
    expect(url).toBe(`${origin}/types`);
    return section && [section.url.slice(url.length), section.heading];
  };
  expect(await placeOf('immutable')).toBeNull();
  expect(await placeOf('text types')).toBeNull();
  expect(await placeOf('methods')).toEqual(['#methods', 'Methods']);
  expect(await placeOf('str.split')).toEqual(['#str.split', 'split(sep)']);
  expect(await placeOf('split')).toEqual(['#str.split', 'split(sep)']);
  expect(await placeOf('epipe')).toEqual(['#e2', 'EPIPE']);
  expect(await placeOf('separ*')).toEqual(['#str.split', 'split(sep)']);
  expect(await placeOf('librarian')).toEqual(['#:~:text=Further%20reading', 'Further reading']);
  expect((await search('str.split')).hits[0].snippet).toMatch(/^split\(sep\) Cuts it/);
});

test('a word that only one long section has leads there, and not to the top', async () => {
  const body = `<main><h1>Packages</h1><p>${filler('a')} Each package has files.
    <h2 id=control>Control</h2><p>${filler('b', 900)} A virtual package provides it.
    <h2 id=rules>Rules</h2><p>${filler('c')} They build the package.</main>`;
  const { search } = await searchable({
    '/files': html(body, '<title>Packages</title>'),
    '/other': page('Other', `${filler('d')} package`),
  });
  for (const query of ['virtual', 'virtual package']) {
    const [{ section, snippet }] = (await search(query)).hits;
    expect([section?.heading, snippet], query).toEqual(['Control', expect.stringContaining('virtual package')]);
  }
});

test('names match whole first, and by their parts second', async () => {
  const { paths, search } = await searchable({
    '/whole': page(
      'A',
      `${filler('a')} Pass --dry-run to readTideGauge in Java, from v6.4.12 on. Call copy_\u200btree.`,
    ),
    '/parts': page('B', 'A dry run is dry. Run it to copy a tree, read the tide gauge in JavaScript. 6.4.1 or 4.12'),
  });
  for (const query of ['--dry-run', 'readTideGauge', 'java', 'copy_tree'])
    expect(await paths(query), query).toBe('/whole /parts');
  expect(await paths('gauge')).toBe('/parts /whole');
  expect((await paths('6.4.12')).split(' ')[0]).toBe('/whole');
  const { snippet, highlights } = (await search('gauge')).hits[1];
  expect(highlights.snippet.map((span) => snippet.slice(...span))).toEqual(['Gauge']);
});

test('completions and corrections are whole names, and each finds something', async () => {
  const { complete, search } = await searchable({
    '/code': page('Code', 'Call json.dumps or os.path.join with --dry-run. John keeps a copper kettle.'),
    '/other': page('Other', 'A kestrel. 搜索引擎 json.dump'),
  });
  expect(await complete('os.path.jo')).toEqual(['os.path.join']);
  expect(await complete('--dr')).toEqual(['--dry-run']);
  expect(await complete('os.ke')).toEqual([]);
  expect(await complete(`os${'-'.repeat(90)}?`)).toEqual([]);
  expect(await complete('copper ke')).not.toContain('copper kestrel');
  expect(await search('json.dumsp')).toMatchObject({ didYouMean: 'json.dumps', isCorrected: true, total: 2 });
  expect(await search('kettel')).toMatchObject({ didYouMean: 'kettle', isCorrected: true, total: 1 });
  expect(await search('copper kettel')).toMatchObject({ didYouMean: 'copper kettle', isCorrected: false });
  expect(await search('kettel -copper')).toMatchObject({ didYouMean: null, total: 0 });
});

test("words are stemmed by their page's language, and Taiwan's find the mainland's", async () => {
  const { paths, complete, search } = await searchable({
    '/de': inLanguage('de', 'Die alten Häuser der Stadt.'),
    '/es': inLanguage('es-MX', 'Las informaciones del coro.'),
    '/fr': inLanguage('fr', "Les chevaux, jusqu'aux écuries."),
    '/it': inLanguage('it', "La storia dell'acquedotto."),
    '/ru': inLanguage('ru', 'В библиотеках много красных книг.'),
    '/ar': inLanguage('ar', 'كتب أحمد عن المـــيناء.'),
    '/cn': inLanguage('zh-CN', '这个软件的内存不够，数据库也慢。'),
    '/tw': inLanguage('zh-TW', '請用滑鼠點選。'),
  });
  const cases = {
    Haus: '/de',
    '"altes haus"': '/de',
    información: '/es',
    'cheval ecurie': '/fr',
    acquedotto: '/it',
    'красный библиотека': '/ru',
    'احمد الميناء': '/ar',
    '軟體 記憶體': '/cn',
    鼠标: '/tw',
  };
  for (const [query, path] of Object.entries(cases)) expect(await paths(query), query).toBe(path);
  expect(await complete('數')).toEqual(['數據庫']);
  expect(await complete('alte Häu')).toEqual(['alte häuser']);
  expect(await complete('ecu')).toEqual(['écuries']);
  expect((await search('Häusre')).didYouMean).toBe('häuser');
  expect(await complete("dell'acq")).toEqual(["dell'acquedotto"]);
});

test("the site's name in every title matches nothing", async () => {
  const routes = Array.from({ length: 6 }, (_, n) => [`/${n}`, page(`Part ${n} – Orchard Notes`, filler(`p${n}`))]);
  const { paths } = await searchable({
    ...Object.fromEntries(routes),
    '/trees': page('Trees – Orchard Notes', 'An orchard.'),
  });
  expect(await paths('orchard')).toBe('/trees');
});

test('a mark shows on its hit, holds under a filter, keeps to its list, and can be taken back', async () => {
  const { search, paths, mark, origin, location } = await searchable({
    '/a': page('Anvil', 'anvil anvil forge iron'),
    '/b': page('Two', `anvil forge iron ${filler('b')}`),
    '/c': page('Three', 'forge iron anvil anvil'),
  });
  await mark(`${origin}/b`, { useful: true, query: 'anvil' });
  expect((await search('anvil type:html')).hits[0]).toMatchObject({
    url: `${origin}/b`,
    mark: { useful: true, isForAll: false },
  });
  await command(['mark', `${origin}/b`, '--clear', '--query', 'anvil', '--store', location]);
  expect((await search('anvil')).hits.at(-1)).toMatchObject({ url: `${origin}/b`, mark: null });

  const before = await paths('anvil');
  await mark(`${origin}/b`, { useful: true, like: `${origin}/a` });
  expect(await paths('', { like: `${origin}/a` })).toBe('/b /c');
  expect([await paths('', { like: `${origin}/c` }), await paths('anvil')]).toEqual(['/a /b', before]);
});

test('a server indexes what a crawl has left, in the background', async () => {
  const { location } = await searchable({ '/a': page('Anvil', 'Iron.') });
  const { ask } = await served({ store: location });
  await until(async () => !(await ask('/api/search?q=anvil')).json.isIndexing);
  expect((await ask('/api/search?q=anvil')).json.total).toBe(1);
});

test('a word is offered without accents where most pages write it so', async () => {
  const { complete } = await searchable({
    '/a': page('A', 'Send a résumé.'),
    '/b': page('B', 'Downloads resume.'),
    '/c': page('C', 'Games resume later.'),
  });
  expect(await complete('resu')).toEqual(['resume']);
});

test('an option leads to a section that has it, and not to one with its words', async () => {
  const { search } = await searchable({
    '/tool': html(
      `<main><h1>The dry run</h1><p>A dry run is a run that is dry.</p><h2 id="flags">Flags</h2><p>${filler('a')} --dry-run</main>`,
      '<title>The dry run</title>',
    ),
  });
  expect((await search('--dry-run')).hits[0].section?.heading).toBe('Flags');
});

test("a tag's page follows its article, though only the tag has the word in its title", async () => {
  const text = `<p>A backup is only a hope. Test each backup. ${filler('a')}</p>`;
  const { paths } = await searchable({
    '/saving': html(
      `<h1>Saving data</h1>${text}<p>${filler('b')}</p><a href="/tag/backup/">backup</a>`,
      '<title>Saving data</title>',
    ),
    '/tag/backup/': `<title>backup</title><body class="archive"><h1>backup</h1><h2><a href="/saving">Saving data</a></h2>${text}`,
    '/other': page('Other', filler('c')),
  });
  expect(await paths('backup')).toBe('/saving /tag/backup/');
});
