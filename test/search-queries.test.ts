import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratch } from './support/product.ts';
import { page, searchable, searcher } from './support/search.ts';
import { textReply } from './support/site.ts';

const dated = (day, author) =>
  `<meta property="article:published_time" content="${day}"><meta name="author" content="${author}">`;

const SITE = {
  '/otter': page('River otters', 'An otter swims in the cold river, hunting eels.', dated('2021-03-04', 'Zoë Marsh')),
  '/heron': page(
    'Herons',
    'A heron stands in a river. Much later on that day it eats two eels.',
    dated('2023-07-01', 'Li Ming'),
  ),
  '/play': page('A play', 'To be or not to be, running on node.js 3.11.2 and C++.'),
  '/parts': page('Parts', 'A node of js, 3 of 11, and C, not to be.'),
  '/hans': page('图书', '这座图书馆收藏了很多关于计算机网络的书。'),
  '/hant': page('說明', '這個軟件會下載網頁。'),
  '/japanese': page('案内', '東京でラーメンを食べました。'),
  '/korean': page('안내', '검색엔진은 웹페이지를 수집합니다.'),
  '/notes.txt': textReply('Plain notes about eels.'),
};

test('each kind of query finds its pages and no others', async () => {
  const { paths, origin } = await searchable(SITE);
  const cases = {
    'otter eel': '/otter',
    'otter OR heron': '/heron /otter',
    'eels -otter': '/heron /notes.txt',
    'eels NOT (otter OR heron)': '/notes.txt',
    'otter AND heron': '',
    '(otter OR heron) cold': '/otter',
    '"in the cold river"': '/otter',
    '"in a cold river"': '',
    '"to be or not to be"': '/play',
    'river NEAR/2 eels': '/otter',
    'eels NEAR river': '/heron /otter',
    'runni*': '/play',
    'title:river': '/otter',
    'title:"river otters"': '/otter',
    'title:(herons OR eels)': '/heron',
    'eels url:HERO': '/heron',
    'eels type:txt': '/notes.txt',
    'lang:ko': '/korean',
    'author:zoe': '/otter',
    'author:"li ming"': '/heron',
    'date:2021': '/otter',
    'date:>2021-03-04': '/heron',
    'date:2021-03..2023-07-01': '/heron /otter',
    'eels length:<11': '/notes.txt',
    [`eels site:${origin}/ot`]: '/otter',
    'otter site:127.0.0.1': '/otter',
    'otter site:example.org': '',
    'node.js': '/parts /play',
    '3.11': '/play',
    'c++': '/play',
    書館: '/hans',
    机网: '/hans',
    藏: '/hans',
    '"计算机网络"': '/hans',
    下载网页: '/hant',
    東京のラーメン: '/japanese',
    검색엔진을: '/korean',
    'otter" ) OR': '/otter',
    '* ( - "': '',
  };
  const found = {};
  for (const query of Object.keys(cases)) found[query] = (await paths(query)).split(' ').sort().join(' ');
  expect(found).toEqual(cases);
});

test('no input is an error', async () => {
  const { search } = await searchable(SITE);
  const syntax = fc.constantFrom(
    ...'( ) " - * : AND OR NOT NEAR NEAR/3 title: site: url: date: .. otter 网 ^ \0 \ud800'.split(' '),
    ' ',
  );
  const queries = fc.string({
    unit: fc.oneof(syntax, syntax, fc.string({ unit: 'binary', maxLength: 2 })),
    maxLength: 30,
  });
  await fc.assert(
    fc.asyncProperty(queries, async (query) => {
      const { total, hits } = await search(query);
      expect(hits).toHaveLength(total);
    }),
    { examples: [['('.repeat(5000)], ['NOT '.repeat(2000)], ['otter NEAR '.repeat(200)]] },
  );
});

test('pages with all the words come first, and those with some follow or stand in', async () => {
  const { search } = await searchable(SITE);
  const found = async (query) => (await search(query)).hits.map(({ title, hasAllWords }) => [title, hasAllWords]);
  expect(await found('where does the cold otter hunt eels')).toEqual([['River otters', true]]);
  expect(await found('what heron stands hunting in zanzibar')).toEqual([
    ['Herons', false],
    ['River otters', false],
  ]);
  expect(await found('"cold river" zanzibar')).toEqual([['River otters', false]]);
});

test('results have snippets as the page spells them, counts, pages and dates', async () => {
  const long = page(
    'Long',
    `${'Some filler stands here. '.repeat(400)}The Café sells CRÊPES. ${'More follows. '.repeat(50)}`,
  );
  const { search, paths } = await searchable({ ...SITE, '/long': long });
  const marked = async (query) => {
    const [{ snippet, highlights }] = (await search(query)).hits;
    return highlights.snippet.map((span) => snippet.slice(...span));
  };
  expect(await marked('cafe crepe')).toEqual(['Café', 'CRÊPES']);
  expect(await marked('网页')).toEqual(['網頁']);
  const { total, counts } = await search('eels', { limit: 1 });
  expect([total, counts.types]).toEqual([
    3,
    [
      { name: 'html', count: 2 },
      { name: 'txt', count: 1 },
    ],
  ]);
  expect(await paths('eels', { sort: 'date' })).toBe('/heron /otter /notes.txt');
  expect(await paths('eels', { sort: 'date', offset: 1, limit: 1 })).toBe('/otter');
  await expect(search('eels', { limit: -1 })).rejects.toThrow('limit must be a whole number');
});

test('it completes, corrects and finds similar pages', async () => {
  const { search, complete, paths, origin } = await searchable(SITE);
  expect(await complete('cold Hun')).toEqual(['cold hunting']);
  expect(await complete('关于计算')).toEqual(['关于计算机网络']);
  expect((await search('cold otetr -hnutingg')).didYouMean).toBe('cold otter -hnutingg');
  expect((await search('hnutingg')).didYouMean).toBe('hunting');
  expect((await search('otter')).didYouMean).toBeNull();
  expect(await paths('', { like: `${origin}/otter` })).toBe('/heron /notes.txt');
});

test("a user's synonyms and words act on queries", async () => {
  const { location, paths } = await searchable(SITE);
  const own = await searcher(location, {
    words: scratch().write('words.txt', '\ufefflutra, river otter\r\n软体，软件\r\n收藏图书\r\n'),
  });
  expect([await paths('lutra'), await own.paths('lutra'), await own.paths('软体')]).toEqual(['', '/otter', '/hant']);
  const isWhole = async ({ search }) => (await search('收藏图书')).hits[0].hasAllWords;
  expect([await isWhole(await searcher(location)), await isWhole(own)]).toEqual([true, false]);
});

test("a command's option excludes nothing, and a word that the dictionary lacks is one word", async () => {
  const { paths } = await searchable({
    '/commit': page('One', 'Run git commit -m with a message.'),
    '/log': page('Two', 'Run git log to see each commit.'),
    '/apart': page('甲', '有时需要给硬盘分区。分区时要小心，有时分区会失败。'),
    '/whole': page('乙', '系统安装完成以后，请设置时区，然后重新启动计算机。'),
  });
  expect([await paths('git commit -m'), await paths('git commit NOT m'), await paths('git -log')]).toEqual([
    '/commit',
    '/log',
    '/commit',
  ]);
  expect([await paths('时区'), (await paths('时 区')).split(' ').length]).toEqual(['/whole', 2]);
});
