import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { serveBlog } from '../../src/service/demo/blog.ts';
import { describeConsole, openTab } from '../support/console.ts';
import { crawled, latch, until } from '../support/product.ts';
import { page as article } from '../support/search.ts';
import { served, TOKEN } from '../support/server.ts';
import { html, linksTo, ownPage, serveSite } from '../support/site.ts';

describeConsole('the console', () => {
  test('crawls the demo site, searches it in both languages, marks a page and downloads an export', async () => {
    const [blog, { origin, get }] = [await serveBlog(), await served()];
    onTestFinished(blog.close);
    const { tab, named, sees } = await openTab([origin]);
    await tab.goto(origin);
    await named('link', 'Start a crawl').click();
    await named('textbox', 'Start addresses').fill(blog.url);
    await tab.getByText('Options', { exact: true }).click();
    await tab.getByText('Limits', { exact: true }).click();
    await named('textbox', 'Max pages').fill('many');
    await named('button', 'Start crawling').click();
    expect(await tab.getByRole('alert').innerText()).toMatch(/whole number of 1 or more/);
    await named('textbox', 'Max pages').fill('90');
    await named('button', 'Start crawling').click();
    await sees('Finished');
    await sees('Light engine');
    const { stored } = (await get('crawl')).outcomes;
    expect(stored).toBeGreaterThan(8);
    await named('link', `Stored ${stored}`).waitFor();
    expect((await get('options')).options.find(({ name }) => name === 'maxPages').remembered).toBe('90');

    await named('link', 'Search').click();
    await named('combobox', 'Search').pressSequentially('silk gol');
    // A list for fewer letters may show first, with another word on top.
    await named('option', 'silk golden').and(tab.locator(':first-child')).waitFor();
    await tab.keyboard.press('ArrowDown');
    await tab.keyboard.press('Enter');
    await named('link', 'Why the silk is golden').waitFor();
    expect(tab.url()).toBe(`${origin}/?q=silk+golden`);
    expect(await tab.locator('.hit mark').allInnerTexts()).toContain('golden');

    await named('button', '中文').click();
    await named('combobox', '搜索').fill('网络蜘蛛');
    await tab.keyboard.press('Enter');
    await tab.locator('.hit', { hasText: '网络蜘蛛从一个起始地址出发' }).getByRole('link', { name: '详情' }).click();
    await named('button', '有用').click();
    await tab.getByRole('button', { name: '有用', pressed: true }).waitFor();
    expect((await get('page', { url: `${blog.url}posts/wangluo-zhizhu` })).useful).toBe(true);
    await named('link', '脚本').click();
    expect(await tab.locator('.added').innerText()).toContain('队列空了');

    await named('link', '导出').click();
    const [download] = await Promise.all([tab.waitForEvent('download'), named('button', '下载 JSON Lines').click()]);
    expect(download.suggestedFilename()).toMatch(/^127-0-0-1-pages-[\d-]+\.jsonl$/);
    expect(
      readFileSync(await download.path(), 'utf8')
        .trim()
        .split('\n'),
    ).toHaveLength(stored);
  });

  test('shows a page full of markup as text, and its copy runs and loads nothing', async () => {
    const markup = '<img src=x onerror="document.title=1"><b id="planted">bold</b> &lt; [a](javascript:b) </script>';
    const escaped = markup.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    const site = await serveSite({
      '/': html(
        `<h1>${escaped}</h1><p>walnut ${escaped}</p><p id="ran">still</p><a href="/next">${escaped}</a><img src="/picture">
        <iframe src="/frame"></iframe><iframe srcdoc="<img src=/inner>"></iframe><p style="background: url(/back)">styled</p>
        <script>ran.textContent = 'moved'</script>`,
        `<title>${escaped}</title><link rel="stylesheet" href="/sheet"><meta name="description" content='${escaped}'>`,
      ),
    });
    const { origin } = await served(await crawled(site.origin, { render: 'never' }));
    const asked = site.requests.length;
    const { tab, named, sees } = await openTab([origin, site.origin]);
    const own = `page?url=${site.origin}/`;
    for (const view of ['?q=walnut', 'pages', 'map?as=outline', `${own}&tab=links`, `${own}&tab=fields`, own]) {
      await tab.goto(`${origin}/${view}`);
      await sees(markup);
      expect(await tab.locator('#planted, main img, main a[href^="javascript"]').count()).toBe(0);
    }
    expect(await tab.locator('.prose').innerText()).toContain(`walnut ${markup}`);

    await named('link', 'Stored copy').click();
    const copy = tab.frameLocator('iframe.copy');
    expect(await copy.locator('#ran').innerText()).toBe('still');
    await copy.getByRole('link').click();
    await tab.waitForLoadState('load');
    expect(await tab.locator('iframe.copy').getAttribute('sandbox')).toBe('');
    expect(site.requests.slice(asked)).toEqual([]);
  });

  test('checks a site again by keyboard, and shows the differences as text', async () => {
    let [price, other] = ['seven', article('Almonds', 'Almonds are out of season')];
    const site = await serveSite({
      '/': () => article('Prices', `A sack of walnuts costs <b>${price}</b> coins ${linksTo('/other')}`),
      '/other': () => other,
    });
    const { store } = await crawled(site.origin, { render: 'never', field: ['price=css:b'] });
    const { origin } = await served({ store });
    const { tab, named, sees } = await openTab([origin]);
    await tab.goto(origin);
    await named('link', 'Changes').press('Enter');
    await sees('No change has been seen yet');
    [price, other] = ['&lt;img/src=x>', { status: 410 }];
    for (const key of ['Tab', 'Tab', 'Enter']) await tab.keyboard.press(key);
    await sees('1 changed, 0 added, 1 gone, 0 unchanged, 0 failed.');
    expect(await tab.locator('.field-change').innerText()).toMatch(/^price\s+seven<img\/src=x>$/);
    expect(await tab.locator('.differences > p del').innerText()).toContain('seven');
    expect(await tab.locator('.differences > p ins').innerText()).toContain('<img/src=x>');

    await named('link', 'Gone').press('Enter');
    await tab.locator('.differences').waitFor({ state: 'detached' });
    await tab.locator('.timeline').getByRole('link').press('Enter');
    await named('heading', 'Facts').waitFor();
    await tab.locator('.timeline .badge.tone-gone').waitFor();
  });

  test('signs in, then pauses, feeds and resumes a crawl on a phone', async () => {
    const held = latch();
    const site = await serveSite({
      '/a/': article('Home', `Start here ${linksTo('/a/held', '/a/lost')}`),
      '/a/held': () => held.opened.then(() => article('Held', 'At last')),
      '/b/': ownPage,
    });
    const { origin } = await served({ token: TOKEN });
    const { tab, named, sees } = await openTab([origin], {
      viewport: { width: 360, height: 700 },
      colorScheme: 'dark',
    });
    await tab.goto(`${origin}/crawl`);
    await tab.getByLabel('Token').fill(TOKEN);
    await tab.keyboard.press('Enter');
    await named('textbox', 'Start addresses').fill(`${site.origin}/a/`);
    await tab.keyboard.press('Enter');
    await until(() => site.timesAsked('/a/held') > 0);
    await named('button', 'Pause').click();
    await sees('Paused');
    await named('textbox', 'Start addresses').fill(`${site.origin}/b/`);
    await tab.keyboard.press('Enter');
    await sees('Submitted 1 address.');
    held.open();
    await named('button', 'Resume').click();
    await sees('Finished');
    await named('link', 'Stored 3').waitFor();

    const views = { 'Broken links': 'td .bad', Map: '.spot.tone-failed', Pages: 'td .tone-stored', Export: '.exports' };
    for (const [view, part] of Object.entries(views)) {
      await named('link', view).click();
      await tab.locator(part).first().waitFor();
      expect(await tab.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(360);
    }
    await tab.goto(`${origin}/page?url=${site.origin}/never`);
    await sees('The crawl has not met this address');
    await named('button', 'Sign out').click();
    await sees('This server needs its token');
  });

  test("another site's box leads to the public search, which pages, filters and hides what is for members", async () => {
    const paths = Array.from({ length: 12 }, (_, n) => `/${n}`);
    const open = await serveSite(
      Object.fromEntries(paths.map((path) => [path, article(`Tree ${path}`, `核桃 number ${path}`)])),
    );
    const club = await serveSite({
      '/': ({ headers }) =>
        headers.authorization
          ? article('Minutes', '核桃 quixotic')
          : { status: 401, headers: { 'www-authenticate': 'Basic realm="club"' } },
    });
    const starts = [...paths.map((path) => open.origin + path), club.origin.replace('//', '//ada:secret@')];
    const { store } = await crawled(starts, { render: 'never', keepDuplicates: true });
    const { origin } = await served({ store, searchOnly: true, showRestricted: true });
    const other = await serveSite({
      '/': {
        type: 'text/html; charset=gbk',
        headers: { 'content-security-policy': `default-src ${origin}` },
        body: html(`<script src="${origin}/embed.js" async></script>`),
      },
    });
    const { tab, named, sees } = await openTab([origin, other.origin]);
    await tab.goto(other.origin);
    await named('combobox', 'Search').fill('核桃');
    await tab.keyboard.press('Enter');
    await sees('13 pages');
    await named('link', 'Next').click();
    await until(async () => (await tab.locator('.hit').count()) === 3);
    await named('link', `${new URL(club.origin).host} 1`).click();
    await sees('1 page');
    expect(await tab.locator('.hit').innerText()).toMatch(/Members only.*Minutes\s*$/s);
    expect(await tab.getByRole('navigation', { name: 'Views' }).count()).toBe(0);

    await named('button', 'Advanced search').click();
    await named('textbox', 'Site').clear();
    await named('textbox', 'All of these words').fill('number');
    await named('textbox', 'Any of these words').fill('3 7');
    await named('textbox', 'None of these words').fill('7');
    await tab.keyboard.press('Enter');
    await named('link', 'Tree /3').waitFor();
    expect(await tab.locator('.hit').count()).toBe(1);
  });
});
