import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium as playwright } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { chromium, describeWithBrowser } from './support/browser.ts';
import { exported } from './support/exports.ts';
import { crawled, scratch } from './support/product.ts';
import { prose } from './support/prose.ts';
import { html, redirectTo, serveSite, webOf } from './support/site.ts';

const TITLE = 'null: "a" # \\ --- 中文 \'b\'';
const ON_DISK = "if (document.baseURI.startsWith('file:')) parent.document.title = 'ran'";
const SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7">';
const gbk = (before, after = '') =>
  Buffer.concat([Buffer.from(before), Buffer.from('d6d0cec4', 'hex'), Buffer.from(after)]);
const folderOf = (origin) => new URL(origin).host.replace(':', '_');

async function garden() {
  const twin = html(`<p>${prose('twin', 200)}</p>`);
  const site = await serveSite({
    '/': (request) =>
      html(
        `<main><p>${prose('home', 80)} <a href="/old#part">moved</a> <a href="/twin/1">one</a> <a href="/twin/2">two</a>
        <a href="/a (b)/100%25.php?q=1">odd</a> <a href="/app#/news">news</a> <a href="/gbk">gbk</a>
        <a href="/note.html">note</a> <a href="/missing">missing</a> <a href="/active.svg">drawing</a></p>
        <p><img alt="dot" src="data:," data-src="/dot" srcset="/large.png 2x"></p>
        <pre>\n\n[code](http://${request.headers.host}/gbk)</pre></main>`,
        `<title>${TITLE}</title>`,
      ),
    '/old': redirectTo('/docs/new/'),
    '/docs/new/': html(
      `<p id="part">${prose('new', 60)} <a href="./">home</a></p>`,
      '<base href="/"><meta http-equiv="refresh" content="0"><title>New</title>',
    ),
    '/twin/1': twin,
    '/twin/2': twin,
    '/a%20(b)/100%25.php': html('<p>An odd name</p>', '<title>Odd</title>'),
    '/app':
      html(`<p id="view"></p><a id="run" href="javascript:document.title='ran'">run</a><noscript>Turn scripts on</noscript>
      <img src="/none" onerror="${ON_DISK}"><iframe srcdoc="<script>${ON_DISK}</script>"></iframe>
      <div id="host"></div><input type="hidden" value="hush">
      <script>view.append('Drawn for ' + location.hash); host.attachShadow({ mode: 'open' }).innerHTML = '<a href="/gbk">shaded</a>'</script>`),
    '/gbk': { type: 'text/html', body: gbk('<meta charset="gbk"><title>GBK</title><p>', '</p>') },
    '/note.html': { type: 'text/plain; charset=gbk', body: gbk('note <script> ') },
    '/dot': { type: 'image/svg+xml', body: `${SVG}</svg>` },
    '/active.svg': { type: 'image/svg+xml', body: `${SVG}<script>alert(1)</script></svg>` },
  });
  const options = { render: 'light', explore: false, concurrency: 1, types: ['html', 'document', 'image'] };
  return { ...site, ...(await crawled(site.origin, options)), top: folderOf(site.origin) };
}

test('Markdown files have front matter, and link to each other through redirects and copies', async () => {
  const { store, origin, top, at } = await garden();
  expect(at('/twin/2').outcome).toBe('duplicate');
  const { files, text } = await exported(store, 'pages', { format: 'markdown' });
  const names = [
    'a (b)/100_@q=1.md',
    'active.svg.txt',
    'app/news.md',
    'docs/new/index.md',
    'dot.svg',
    'gbk.md',
    'index.md',
    'note.md',
    'twin/1.md',
  ];
  expect(files()).toEqual(names.map((name) => `${top}/${name}`));
  const [, front, body] = text(`${top}/index.md`).split(/^---\n/m);
  expect(parseYaml(front)).toMatchObject({ title: TITLE, url: `${origin}/` });
  for (const link of [
    '[moved](docs/new/index.md#part)',
    '[one](twin/1.md) [two](twin/1.md)',
    '[odd](a%20%28b%29/100_@q=1.md)',
    '[news](app/news.md)',
    `[missing](${origin}/missing)`,
    `[code](${origin}/gbk)`,
  ]) {
    expect(body).toContain(link);
  }
  expect(text(`${top}/docs/new/index.md`)).toContain('[home](../../index.md)');
});

describeWithBrowser('a mirror, opened from the disk', () => {
  test('can be browsed with the site gone, and runs no script', async () => {
    const { store, origin, top, close } = await garden();
    close();
    const { out, remarks, text } = await exported(store, 'mirror', { format: 'files' });
    expect(remarks).toEqual({ defused: 1, 'not-archived': 6 });
    expect(text(`${top}/app/news.html`)).not.toMatch(/hush|onerror|javascript:|Turn scripts on/);

    const browser = await playwright.launch({ executablePath: chromium });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ offline: true });
    const follow = async (...names) => {
      await page.goto(pathToFileURL(join(out, 'index.html')).href);
      for (const name of [TITLE, ...names]) {
        await Promise.all([page.waitForEvent('load'), page.getByRole('link', { name, exact: true }).click()]);
      }
      return page.innerText('body');
    };
    await follow();
    expect(await page.$eval('img', (image) => image.naturalWidth)).toBe(7);
    expect(await page.textContent('pre')).toBe(`\n[code](${origin}/gbk)`);
    expect(await page.getByText('missing').getAttribute('href')).toBe(`${origin}/missing`);
    expect(await follow('moved', 'home', 'odd')).toBe('An odd name');
    expect(await follow('two')).toContain(prose('twin', 200));
    expect(await follow('note')).toBe('note <script> 中文');
    expect((await follow('news')).match(/Drawn for #\/news/g)).toHaveLength(1);
    expect(await page.title()).not.toBe('ran');
    expect(await follow('news', 'shaded')).toBe('中文');
  });
});

describe("a folder that holds the user's own files", () => {
  const markdown = { format: 'markdown' };
  async function twoCrawls() {
    const { origin } = await serveSite(webOf({ '/': ['/a/b', '/c'], '/a/b': [], '/c': [] }));
    const [whole, home] = [await crawled(origin), await crawled(origin, { depth: 0 })];
    const { path } = scratch();
    return { whole: whole.store, home: home.store, path, site: join(path, folderOf(origin)) };
  }

  test('loses only the unchanged files of an earlier export', async () => {
    const { whole, home, path, site } = await twoCrawls();
    await exported(whole, path, markdown);
    writeFileSync(join(site, 'mine.md'), 'mine');
    writeFileSync(join(site, 'c.md'), 'edited');
    await exported(home, path, markdown);
    expect(readdirSync(site).sort()).toEqual(['c.md', 'index.md', 'mine.md']);
  });

  test('is left as it is when one of them is in the way', async () => {
    const { whole, path, site } = await twoCrawls();
    mkdirSync(site);
    writeFileSync(join(site, 'c.md'), 'mine');
    await expect(exported(whole, path, markdown)).rejects.toThrow('c.md is in the way');
    expect([readdirSync(site), readFileSync(join(site, 'c.md'), 'utf8')]).toEqual([['c.md'], 'mine']);
  });

  test.skipIf(process.platform === 'win32')('is never left by a symbolic link', async () => {
    const { whole, path, site } = await twoCrawls();
    const elsewhere = scratch().path;
    symlinkSync(elsewhere, site);
    await expect(exported(whole, path, markdown)).rejects.toThrow('is in the way');
    expect(existsSync(join(elsewhere, 'index.md'))).toBe(false);
  });
});
