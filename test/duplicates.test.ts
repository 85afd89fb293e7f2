import { describe, expect, test } from 'vitest';
import { isDuplicateOf } from '../src/features/dedup/duplicates.ts';
import { parse } from '../src/pipeline/parser/parse.ts';
import { connectStore } from '../src/store/open.ts';
import { crawled } from './support/product.ts';
import { prose } from './support/prose.ts';
import { html, linksTo, serveSite } from './support/site.ts';

const SERVED = 'Sat, 09 Mar 2030 03:07:20 GMT';
const story = `<p>${prose('story', 300)}</p>`;
const chinese = `<p>${'网络蜘蛛沿着链接抓取网页，'.repeat(30)}</p>`;

function pageAt(path, markup) {
  const url = `https://example.org${path}`;
  const headers = { 'content-type': 'text/html; charset=utf-8', date: SERVED };
  const job = { kind: 'served', url, headers, body: Buffer.from(markup), types: [], mayRun: 'never' };
  return { url, ...parse(job).fingerprint };
}

const isMerged = (make, [first, second] = ['/item/1', '/item/2']) =>
  isDuplicateOf(pageAt(second, make(1)), pageAt(first, make(0)));

describe('pages are kept apart', () => {
  test.each([
    ['their title', (n) => `<title>Jacket, ${['red', 'blue'][n]}</title>${story}`],
    ['one word', (n) => `${story}<p>It is ${['safe', 'unsafe'][n]} to call twice.</p>`],
    ['one word of a link', (n) => `${story}<a href="/x">${['open', 'close'][n]}</a>`],
    ['one number', (n) => `<h1>Advisory</h1>${story}<p>CVE-2030-100${n}</p>`],
    ['a sign', (n) => `${story}<p>${['', '-'][n]}5 °C</p>`],
    ['where a number is cut', (n) => `${story}<table><tr>${['<td>1<td>23', '<td>12<td>3'][n]}</table>`],
    ['which label has which value', (n) => `${story}<dl><dt>Width<dd>${10 + n}<dt>Height<dd>${11 - n}</dl>`],
    ['a date', (n) => `${story}<p>2030-03-0${8 + n}</p>`],
    ['a time in a timetable', (n) => `${story}<p>Leaves at 09:0${7 + n}</p>`],
    ['a checksum', (n) => `${story}<dl><dt>MD5<dd>${`${n}a`.repeat(16)}</dl>`],
    ['a name from code', (n) => `${story}<p>getUint${[16, 32][n]}ArrayRegionUtf8</p>`],
    ['a limit that reads like a counter', (n) => `${story}<p>Up to ${n + 1}00 users online</p>`],
    ['visitors in a table', (n) => `${story}<table><tr><td>Visitors<td>${500 + n}</table>`],
    ['a Chinese character', (n) => `${chinese}<p>颜色：${'红蓝'[n]}色</p>`],
    ['a picture', (n) => `${story}<img src="/photos/${n}.jpg">`],
    ['a picture and no text', (n) => `<img src="/photo.php?id=${n}">`],
    ['a lazy picture', (n) => `${story}<img src="/blank.gif" data-src="/photos/${n}.jpg">`],
    ['a background', (n) => `${story}<div style="background-image: url('/photos/${n}.jpg')"></div>`],
    ['a film', (n) => `${story}<iframe src="https://films.example.net/embed/${n}"></iframe>`],
    ['a drawing', (n) => `${story}<svg><path d="M0 0L${n} 9"/></svg>`],
    [
      'a chosen option',
      (n) => `${story}<select><option ${n ? '' : 'selected'}>S<option ${n ? 'selected' : ''}>M</select>`,
    ],
    ...['header', 'aside', 'footer'].flatMap((tag) => [
      [`their article's ${tag}`, (n) => `<article><${tag}>${prose(n, 2)}</${tag}>${story}</article>`],
      [`a long ${tag} beside the main block`, (n) => `<main>${story}</main><${tag}>${prose(n, 70)}</${tag}>`],
    ]),
    ['a line under the headline', (n) => `<header><h1>Jobs</h1>${prose(n, 2)}</header><main>${story}</main>`],
    ['a price in a sidebar', (n) => `<main>${story}</main><aside>$1${n}</aside>`],
    [
      'a word in a layout that is named for its sidebar',
      (n) => `<div class="sidebar-left">${story}${prose(n, 1)}</div>`,
    ],
    ['a photo in a folder of small ads', (n) => `${story}<img src="/media/ads/${n}.jpg">`],
    ['a photo that is named like a gadget', (n) => `${story}<img src="/kitchen-counter-${n}.jpg">`],
    [
      'a banner that links to its full size',
      (n) => `${story}<a href="//cdn.example.net/a.jpg"><img src="/banner-${n}.jpg"></a>`,
    ],
    ["a picture's token", (n) => `${story}<img src="/image?size=2&token=a${n}">`],
    ["a picture's time", (n) => `${story}<img src="/cam.jpg?time=160000000${n}">`],
    ['a download', (n) => `${story}<a href="/files/${n}.pdf">Manual</a>`],
    ['a download from a script', (n) => `${story}<a href="/download.php?id=${n}">Manual</a>`],
    ['a word beside the main block', (n) => `<div>${prose(0, 30)} ${prose(n, 1)}</div><main>${story}</main>`],
    ['a photo beside the main block', (n) => `<a href="/zoom"><img src="/${n}.jpg"></a><main>${story}</main>`],
    ['a fact in a sidebar', (n) => `<main>${story}</main><aside>Size ${'SM'[n]}</aside>`],
    ['a fact in a named sidebar', (n) => `${story}<div class="sidebar">Size ${'SM'[n]}</div>`],
    ['a photo in a sidebar', (n) => `<main>${story}</main><aside><img src="/${n}.jpg"></aside>`],
    [
      'a checked button with no value',
      (n) =>
        story + [0, 1].map((at) => `<label><input type="radio" ${at === n ? 'checked' : ''}>${at}</label>`).join(''),
    ],
    ["a field's value", (n) => `${story}<input readonly value="${n} cm">`],
    ['a gauge', (n) => `${story}<meter value="0.${n}"></meter>`],
    ['attendance', (n) => `<p>Visitors: ${500 + n}</p>${story}`],
    ['a code', (n) => `${story}<p>Coupon ${`${n}a`.repeat(16)}</p>`],
  ])('by %s', (_name, make) => expect(isMerged(make)).toBe(false));

  test.each([
    ['words', (n) => `${story}<p>${['Oil on canvas', 'Printed on matte paper'][n]}</p>`],
    ['picture', (n) => `${story}<img src="/posters/${n}.jpg">`],
  ])('by the %s of a page that is only named like a print view', (_name, make) => {
    expect(isMerged(make, ['/poster/canvas', '/poster/print'])).toBe(false);
  });

  test('by a line that reads like a note, if both are print views', () => {
    expect(isMerged((n) => `${story}<p>Print no. ${n}</p>`, ['/print/1', '/print/2'])).toBe(false);
  });

  test("by a printed edition's price", () => {
    expect(isMerged((n) => `${story}<p>$1${n}</p>`, ['/book', '/book?format=print'])).toBe(false);
  });
});

describe('pages are merged', () => {
  test.each([
    ['a counter', (n) => `${story}<p>By Ann · <b>${12 + n}</b> views</p>`],
    ['a counter that only its class names', (n) => `${story}<span class="post-views">${12 + n}</span>`],
    ['a Chinese counter', (n) => `${chinese}<p>来源：本站 浏览次数：${12 + n}</p>`],
    ['a clock', (n) => `${story}<p>2030-03-09 11:07:1${n}</p>`],
    ['an age', (n) => `${story}<p>Posted ${['just now', '1 minute ago'][n]}</p>`],
    ['the time that they took', (n) => `${story}<p>Generated in 0.0${n}2 seconds</p>`],
    ['a token', (n) => `${story}<p>Request ${`${n}a`.repeat(16)}</p><input type="hidden" value="${n}">`],
    ['their own URL', (n) => `${story}<p>Link: https://example.org/item/${n + 1}</p>`],
    ["a picture's signature", (n) => `${story}<img src="/a.jpg?Expires=${n}&Signature=${n}&t=190000000${n}">`],
    ["the time in a picture's URL", (n) => `${story}<img src="/chart?t=${Date.parse(SERVED) + n}">`],
    ["a download's session id", (n) => `${story}<a href="/a.pdf?k=${n}">Manual</a>`],
    ['a banner that leads away', (n) => `${story}<a href="//shop.example.net"><img src="/ads/${n}.gif"></a>`],
    ["a picture of a banner's size", (n) => `${story}<img src="/ads/${n}.gif" width="728" height="90">`],
    ['a count of visitors after the text', (n) => `${story}<p>Visitors: ${500 + n}</p>`],
    ['a count of onlookers', (n) => `${story}<p>${5 + n} people are looking at this right now</p>`],
    ['the time that they took, in French', (n) => `${story}<p>Page générée en 0,0${n}2 secondes</p>`],
    ['a clock beside the main block', (n) => `<main>${story}</main><div>Generated at 03:07:1${n}</div>`],
    ['adverts beside the main block', (n) => `<main>${story}</main><aside class="ads">${prose(n, 3)}</aside>`],
    [
      'a saying in a sidebar',
      (n) => `<main>${story}</main><aside>${prose(n, 20)}<a href="/${n}"><img src="/${n}.png"></a></aside>`,
    ],
    [
      'related links',
      (n) => `<main>${story}<ul class="related-posts"><li><a href="/${n}">${prose(n, 80)}</a></ul></main>`,
    ],
    ['whom a form replies to', (n) => `<main>${story}<div id="respond"><h2>Reply to ${prose(n, 1)}</h2></div></main>`],
    ['a menu', (n) => `<nav><a href="/${n}">${prose(n, 200)}</a></nav>${story}`],
    ["a short page's footer clock", (n) => `<p>Hello</p><footer>Generated at 03:07:1${n}</footer>`],
  ])('in spite of %s', (_name, make) => expect(isMerged(make)).toBe(true));

  test('in spite of their order, if a parameter sorts them', () => {
    const list = (n) => `${story}<ul>${['<li>Kettle $9<li>Lamp $5', '<li>Lamp $5<li>Kettle $9'][n]}</ul>`;
    expect([isMerged(list, ['/shop', '/shop?sort=price']), isMerged(list)]).toEqual([true, false]);
  });
});

test.each([
  ['after', ['/story', '/story/print']],
  ['before', ['/story/print', '/story']],
])('a print view that comes %s its page yields to it', async (_name, paths) => {
  const site = await serveSite({
    '/': html(linksTo(...paths)),
    '/story': html(
      `<h1>Silk</h1>${story}<img src="/silk.jpg"><p>${prose('bio', 20)}</p>`,
      '<title>Silk | News</title>',
    ),
    '/story/print': html(`<h1>Silk</h1>${story}<p>For your own use only</p>`, '<title>Silk (print)</title>'),
  });
  const { stored, at } = await crawled(site.origin, { concurrency: 1 });
  expect([stored, at('/story/print').duplicateOf]).toEqual([['/', '/story'], `${site.origin}/story`]);
});

test('a store with earlier fingerprints regains what was wrongly merged or cut, and nothing else', async () => {
  let hasOwnContent = false;
  const chain = (folder, body) => (n) => html(`${body(n)}${n < 139 ? `<a href="/${folder}/1-${n + 1}">Next</a>` : ''}`);
  const chains = {
    rates: chain('rates', (n) => `<p>Rate: ${n}.5</p>`),
    empty: chain('empty', (n) => `<p>Day ${n}</p>`),
  };
  const site = await serveSite({
    '/': html(linksTo('/red', '/mirror', '/blue', '/rates/1-0', '/empty/1-0')),
    '/red': html(story),
    '/mirror': html(story),
    '/blue': () => html(`${story}${hasOwnContent ? '<p>Blue</p>' : ''}`),
    '*': ({ url }) => chains[url.split('/')[1]](Number(url.split('-')[1])),
  });
  const { store, records, at } = await crawled(site.origin, { concurrency: 1, sitemaps: false, maxPages: 203 });
  expect(at('/blue').outcome).toBe('duplicate');

  // As the first release left it: other keys, and the rates cut short.
  const earlier = await connectStore(store);
  const old = { words: 0, order: 0, sketch: new Uint8Array(256), surroundings: new Uint32Array() };
  const fingerprints = records
    .filter(({ outcome }) => outcome === 'stored')
    .map(({ id }) => ({ id, fingerprint: { ...old, keys: [id] } }));
  const family = (folder) => ({
    kind: 'family',
    key: `${new URL(site.origin).host}/${folder}/*`,
    value: { drought: 100 },
  });
  await earlier.replaceFingerprints(fingerprints, [family('rates'), family('empty')]);
  const cut = await earlier.frontier.next(new URL(site.origin).host, [], Date.now(), 10);
  await earlier.commit(
    cut.map((task) => ({ task, redirects: [], found: [], end: { ...task, outcome: 'skipped', reason: 'trap' } })),
  );
  await earlier.writeState({ ...(await earlier.readState()), fingerprints: undefined });
  await earlier.close();

  hasOwnContent = true;
  const after = await crawled([], { store, maxPages: 'none' });
  const count = (folder) => after.stored.filter((path) => path.startsWith(folder)).length;
  expect([after.at('/blue').outcome, after.at('/mirror').outcome]).toEqual(['stored', 'duplicate']);
  expect([count('/rates/'), count('/empty/')]).toEqual([140, 101]);
  expect((await crawled([], { store })).summary.alreadyFinished).toBe(true);
});
