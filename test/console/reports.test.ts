import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { article, crawledSite } from '../support/changing-site.ts';
import { describeConsole, eventually, openTab, PHONE } from '../support/console.ts';
import { latch } from '../support/product.ts';
import { page } from '../support/search.ts';
import { served } from '../support/server.ts';
import { html, linksTo, redirectTo, serveSite } from '../support/site.ts';

const table = (...rows) =>
  `<table><tr><th>Item<th>Price<th>Stock${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</table>`;

describeConsole("the console's reports", () => {
  test('broken links list every page that leads there, and drop what nothing links to', async () => {
    const paths = Array.from({ length: 7 }, (_, n) => `/${n}`);
    const site = await crawledSite({
      '/': article('/', linksTo(...paths, '/typo')),
      ...Object.fromEntries(paths.map((path, n) => [path, article(path, linksTo(n < 2 ? '/lost' : '/moved'))])),
      '/moved': redirectTo('/lost', 301),
    });
    const { origin } = await served(site);
    const { tab, named, texts } = await openTab([origin]);
    await tab.goto(`${origin}/broken`);
    await texts('td + td > p').toEqual(['1 page', '7 pages']);
    await named('button', 'Show all 7').click();
    await eventually(() => tab.locator('td .list .url').evaluateAll((all) => all.map(({ title }) => title))).toEqual(
      paths.map((path) => site.origin + path),
    );
    await site.refresh({ '/': article('/', linksTo(...paths)) });
    await texts('td .bad').toHaveLength(1);
  });

  test('the table follows a crawl, finds a skipped address with its pattern, and a font is no loss', async () => {
    const [held, fonts] = [latch(), await serveSite({}, '127.0.0.2')];
    const site = await serveSite({
      '/': html(
        `<p>Start here</p>${linksTo('/held', '/drafts/plan')}<script>document.body.append(getComputedStyle(document.body).fontFamily)</script>`,
        `<title>Home</title><link rel="stylesheet" href="${fonts.origin}/css2?family=Inter">`,
      ),
      '/held': () => held.opened.then(() => page('Held', `At last ${linksTo('/endless')}`)),
      '/endless': () => {},
    });
    const { origin, post } = await served();
    await post('crawl', {
      urls: [site.origin],
      options: { exclude: ['*/other/*', '*/drafts/*'], thirdParty: false, render: 'light', explore: false },
    });
    const { tab, named, sees, texts } = await openTab([origin]);
    await tab.goto(`${origin}/pages`);
    await texts('td .badge').toEqual(['Stored', 'Pending']);
    held.open();
    await texts('td .badge').toEqual(['Stored', 'Stored', 'Pending']);

    await named('searchbox', 'Filter by address or title').fill('drafts');
    await texts('td small').toEqual(['Excluded by */drafts/*']);
    await tab.locator('td a').click();
    await named('link', 'Change the option').waitFor();
    await tab.goto(`${origin}/page?url=${site.origin}/`);
    await sees('1 font, style sheet or picture was not loaded');
    expect(await tab.locator('main').innerText()).not.toContain('incomplete');
  });

  test("a server that starts after a refresh names the pages that failed, and shows a row's changed cell", async () => {
    const prices = (...rows) => article('/', table(...rows) + linksTo('/down'));
    const site = await crawledSite(
      { '/': prices(['Lamp', 18, 3], ['Desk', 90, 1]), '/down': page('Opening hours', 'From ten to six') },
      { rows: 'tr' },
    );
    await site.refresh({ '/': prices(['Chair', 40, 2], ['Lamp', 21, 3], ['Desk', 90, 1]), '/down': { status: 500 } });
    const { origin } = await served(site);
    const { tab, named, sees, texts } = await openTab([origin]);
    await tab.goto(`${origin}/changes`);
    await texts('.failures li').toEqual([expect.stringMatching(/^Opening hours.*HTTP 500.*stays as it was$/s)]);
    await texts('.row-change').toEqual([
      expect.stringMatching(/^New row\s+Item\s+Chair/),
      expect.stringMatching(/^Lamp\s+Price\s+1821$/),
    ]);
    site.routes['/down'] = page('Opening hours', 'From ten to six');
    await named('button', 'Check what is due').click();
    await sees('0 changed, 0 added, 0 gone, 1 unchanged, 0 failed.');
    await texts('.failures li').toEqual([]);
  });

  test('the map tells pages of one title apart, and can be used with a finger', async () => {
    const docs = (seed, links = '') => article(seed, links).replace('Test', 'Docs');
    const site = await crawledSite({
      '/': docs(
        '/',
        `<a href="/start">Getting started</a> <a href="/hooks">More</a> <a href="/routes">More</a>${linksTo('/old', '/lost')}`,
      ),
      '/start': docs('start', '<a href="/deep">Deployment</a>'),
      ...Object.fromEntries(['/hooks', '/routes', '/deep', '/old'].map((path) => [path, docs(path)])),
    });
    await site.refresh({ '/old': { status: 410 } });
    const { origin } = await served(site);
    const { tab, named, texts } = await openTab([origin], PHONE);
    await tab.goto(`${origin}/map?as=outline`);
    await texts('.twig a').toEqual(['Docs', 'Getting started', 'hooks', 'routes', 'to /old', 'lost']);
    await named('link', 'Layers').click();
    await tab.locator('svg a', { hasText: 'Deployment' }).tap();
    await texts('.path li > :last-child').toEqual(['Docs', 'Getting started', 'Deployment']);

    await tab.goBack();
    const [gone, failed] = [tab.locator('.spot.tone-gone'), tab.locator('.spot.tone-failed')];
    const fillOf = (spot) => spot.evaluate((circle) => getComputedStyle(circle).fill);
    expect(await fillOf(gone)).not.toBe(await fillOf(failed));
    await eventually(async () => Math.round((await failed.boundingBox()).width)).toBeOneOf([12, 13]);
    const { x, y } = await failed.boundingBox();
    await tab.touchscreen.tap(x + 6, y + 24);
    await named('heading', 'lost').waitFor();
  });

  test('downloads have distinct names, and take the filters', async () => {
    const site = await crawledSite(
      { '/': article('/', table(['Lamp', 18, 3]) + linksTo('/news/', '/lost')), '/news/': article('news') },
      { rows: 'tr', name: 'shop' },
    );
    const { origin } = await served(site);
    const { tab, named } = await openTab([origin]);
    async function download(label) {
      const [file] = await Promise.all([tab.waitForEvent('download'), named('button', label).click()]);
      const lines = readFileSync(await file.path(), 'utf8')
        .trim()
        .split('\n');
      return [file.suggestedFilename().replace(/-\d{4}-\d\d-\d\d-\d{6}/, '-TIME'), lines.length];
    }
    await tab.goto(`${origin}/export`);
    expect(await download('Download JSON Lines')).toEqual(['shop-pages-TIME.jsonl', 2]);
    expect(await download('With unstored addresses JSON Lines')).toEqual(['shop-pages-all-TIME.jsonl', 3]);
    expect(await download('Extracted rows JSON Lines')).toEqual(['shop-pages-rows-TIME.jsonl', 1]);
    expect(await download('Every version JSON Lines')).toEqual(['shop-pages-history-TIME.jsonl', 2]);
    await named('searchbox', 'Address pattern, such as */news/*').fill('*/news/*');
    expect(await download('Download JSON Lines')).toEqual(['shop-pages-news-TIME.jsonl', 1]);
    await named('combobox', 'Period').selectOption('1d');
    expect((await download('Download llms.txt'))[0]).toBe('shop-llms-news-TIME.zip');
    await named('textbox', 'Most characters in a chunk').fill('100');
    const [name, chunks] = await download('Download Chunks');
    expect([name, chunks > 2]).toEqual(['shop-chunks-news-1d-100-TIME.jsonl', true]);
    await tab.goto(`${origin}/page?url=${site.origin}/news/&tab=copy`);
    expect((await download('Download the original'))[0]).toMatch(/^127-0-0-1-\d+-news\.html$/);
  });
});
