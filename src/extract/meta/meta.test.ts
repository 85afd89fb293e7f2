import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractPage } from '../page.ts';
import { readDate } from './dates.ts';

const metaOf = (html, rest = {}) =>
  extractPage({ html, url: 'http://a.org/dir/page', encoding: 'utf-8', scripted: false, types: ['html'], ...rest })
    .meta;
const jsonLd = (value) =>
  `<script type="application/ld+json">${typeof value === 'string' ? value : JSON.stringify(value)}</script>`;
const STORY =
  '<p>记者从市交通局获悉，大桥维修工程已于2020年1月2日完工，今天上午恢复通车。据介绍，此次维修历时三个月，更换了全部桥面，并加固了两座桥墩。</p>';

test.each([
  ['2024-05-09T08:03:01.250+0800', '2024-05-09T08:03:01+08:00'],
  ['2024-05-09T08:03:01Z', '2024-05-09T08:03:01Z'],
  ['Thu, 09 May 2024 08:03:01 GMT', '2024-05-09T08:03:01Z'],
  ['September 1st, 2024 at 12:05 a.m.', '2024-09-01T00:05:00'],
  ['2024年5月9日 下午3:20', '2024-05-09T15:20:00'],
  ['２０２４年０５月０９日08时03分', '2024-05-09T08:03:00'],
  ['二〇二四年十二月二十一日', '2024-12-21'],
  ['二零二四年十月二十日', '2024-10-20'],
  ['2024/5/9', '2024-05-09'],
  ['9.5.2024', '2024-05-09'],
  ['25/12/2024', '2024-12-25'],
  ['20240509', '2024-05-09'],
  ['1715241781', '2024-05-09T08:03:01Z'],
  ['03/04/2024', undefined],
  ['2023-02-29', undefined],
  ['0001-01-01T00:00:00Z', undefined],
  ['yesterday', undefined],
])('the date %s is %s', (text, expected) => expect(readDate(text)).toBe(expected));

test('any text gives no date or a real one', () => {
  const unit = fc.constantFrom(...'2024 13 9 31 0 - / . : 年 月 日 十 二 May T Z pm +08'.split(' '), ' ');
  fc.assert(
    fc.property(
      fc.string({ unit, size: 'medium' }),
      (text) => !Number.isNaN(Date.parse(readDate(`2024${text}`) ?? '2024')),
    ),
  );
});

test('tags are read in any case, and only what the page says is present', () => {
  expect(metaOf('<p>1</p>')).toEqual({});
  expect(
    metaOf(`<html lang="en_gb"><link rel="Canonical" href="../own"><META NAME="Description" content=" Two\n lines ">
      <meta name="keywords" content="a b, c，d、c"><meta name="author" content="By Ann"><meta property="og:title" content="T">
      <meta name="PubDate" content="2024-05-09 08:03"><meta property="article:modified_time" content="2024-06-01">`),
  ).toEqual({
    description: 'Two lines',
    keywords: ['a b', 'c', 'd'],
    author: 'Ann',
    published: '2024-05-09T08:03:00',
    modified: '2024-06-01',
    language: 'en-GB',
    canonical: 'http://a.org/own',
    openGraph: { title: 'T' },
  });
});

test('JSON-LD is kept, and read through its graph', () => {
  const graph = [
    { '@type': 'WebSite', description: 'Of the site' },
    { '@type': 'Person', '@id': '#ann', name: 'Ann' },
    { '@type': ['NewsArticle'], author: [{ '@id': '#ann' }, 'Bo'], datePublished: '2024-05-09', keywords: ['x', 'y'] },
  ];
  const meta = metaOf(
    jsonLd('{ broken') + jsonLd({ '@graph': graph }) + jsonLd('//<![CDATA[\n[{"name":"two\nlines"}]\n//]]>'),
  );
  expect(meta).toEqual({
    author: 'Ann, Bo',
    published: '2024-05-09',
    keywords: ['x', 'y'],
    jsonLd: [{ '@graph': graph }, { name: 'two lines' }],
  });
  expect(metaOf(jsonLd(`${'['.repeat(50_000)}${']'.repeat(50_000)}`))).toEqual({});
});

test('a Chinese byline is read, a date in a sentence is not, and the script overrules lang="en"', () => {
  const byline = '<div>发布时间：2024年5月9日 08:03 来源：日报 作者：李明</div><div>更新时间：2024-06-01</div>';
  expect(metaOf(`<html lang="en">${byline}<div>${STORY}</div>`)).toEqual({
    author: '李明',
    published: '2024-05-09T08:03:00',
    modified: '2024-06-01',
    language: 'zh',
  });
  expect(metaOf(STORY, { contentLanguage: 'zh-tw, en' })).toEqual({ language: 'zh-TW' });
});
