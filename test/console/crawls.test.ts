import { expect, test } from 'vitest';
import { describeConsole, eventually, openTab, settled } from '../support/console.ts';
import { crawled, until } from '../support/product.ts';
import { page } from '../support/search.ts';
import { served } from '../support/server.ts';
import { html, linksTo, redirectTo, serveSite, treeOf } from '../support/site.ts';

const shop = (title) =>
  html(
    `<h1>${title}</h1><ul><li><b>Lamp</b> <i>18</i></li><li><b>Desk</b> <i>90</i></li></ul>`,
    `<title>${title}</title>`,
  );

describeConsole("the console's crawls", () => {
  test('each has its own form, state and actions, and every view can be narrowed to one', async () => {
    const site = await serveSite({
      '/docs/': page('Manual', `walnut care ${linksTo('/docs/lost')}`),
      '/shop/': page('Shop', 'walnut prices'),
    });
    const { store } = await crawled(`${site.origin}/docs/`, { name: 'docs', depth: 3, render: 'never' });
    const { origin, get } = await served({ store });
    const { tab, named, sees, texts } = await openTab([origin]);
    await tab.goto(`${origin}/crawls`);
    await named('link', 'New crawl').click();
    await named('textbox', 'Start addresses').fill(`${site.origin}/shop/`);
    await named('textbox', 'Name').fill('Docs');
    await tab.keyboard.press('Enter');
    await sees('Another crawl has that name.');
    await named('textbox', 'Name').fill('shop');
    await tab.keyboard.press('Enter');
    await named('heading', 'Crawl “shop”').waitFor();
    await sees('Finished');
    expect(await tab.locator('#option-depth').inputValue()).toBe('');

    await named('link', 'Pages').click();
    await texts('td b').toEqual(['Shop']);
    await named('link', 'Broken links').click();
    await sees('No broken links');
    await named('combobox', 'Crawl').selectOption('docs');
    await texts('td .bad').toEqual(['HTTP 404: not found']);
    await named('link', 'Map').click();
    await eventually(() => tab.locator('.spot').count()).toBe(2);
    await named('link', 'Search').click();
    await named('combobox', 'Search').fill('walnut');
    await tab.keyboard.press('Enter');
    await texts('.hit h2').toEqual(['Manual']);
    await named('combobox', 'Crawl').selectOption('All crawls');
    await tab.locator('.hit', { hasText: 'prices' }).getByRole('link', { name: 'Details' }).click();
    await named('heading', 'Shop').waitFor();

    await named('link', 'Crawls').click();
    await named('listitem', 'docs').getByRole('button', { name: 'Start again' }).click();
    await named('button', 'Erase and start again').click();
    await until(
      async () => site.timesAsked('/docs/') === 2 && (await get('crawl', { name: 'docs' })).state === 'finished',
    );
    const remove = () => named('listitem', 'shop').getByRole('button', { name: 'Remove' }).click();
    await remove();
    await sees('This erases its 1 stored page, with its changes and marks.');
    await tab.keyboard.press('Enter');
    expect((await get('crawls')).crawls).toHaveLength(2);
    await remove();
    await named('button', 'Erase the crawl').click();
    await texts('.crawls h2').toEqual(['docs']);
    await named('link', 'docs').click();
    expect(await tab.locator('#option-depth').inputValue()).toBe('3');
    await tab.goto(`${origin}/pages?name=shop`);
    await sees('There is no crawl named “shop”.');
  });

  test('one that met a limit says which, and goes on; an emptied field clears its option', async () => {
    const site = await serveSite(treeOf(7));
    const options = { render: 'never', maxPages: 2, contact: 'ada@example.org', exclude: ['*/6'], types: 'html' };
    const { store } = await crawled(site.origin, { ...options, concurrency: 1 });
    await crawled(site.origin, { store, name: 'brief', render: 'never', maxRequests: 3 });
    const { origin, get } = await served({ store });
    const { tab, named, sees, texts } = await openTab([origin]);
    await tab.goto(`${origin}/crawls`);
    await texts('.limit span').toEqual([
      'It stopped at the limit “Max pages”, with 3 addresses left.',
      expect.stringContaining('“Max requests”'),
    ]);
    await texts('.badge').toEqual(['Stopped at a limit', 'Stopped at a limit']);
    await named('link', 'Change the limit').click();
    await tab.locator('#option-maxPages:focus').fill('3');
    await tab.keyboard.press('Enter');
    await named('link', 'Stored 3').waitFor();
    await named('button', 'Go on without the limit').click();
    await named('link', 'Stored 6').waitFor();
    await sees('Finished');

    for (const group of await tab.locator('.crawl-form details:not([open]) > summary').elementHandles())
      await group.click();
    for (const label of ['Contact', 'Exclude', 'Types', 'Concurrency']) await named('textbox', label).clear();
    await named('button', 'Crawl with these options').click();
    await named('link', 'Stored 7').waitFor();
    const set = (await get('options')).options.filter(({ remembered }) => remembered);
    expect(set.map(({ name, remembered }) => `${name} ${remembered}`)).toEqual([
      'types html\ndocument',
      'render never',
    ]);
    expect(site.requests.at(-1).headers.from).toBeUndefined();
  });

  test('a missing password leads to its field, at the first crawl and at a refresh', async () => {
    const right = `Basic ${btoa('ada:se:same')}`;
    const site = await serveSite({
      '/': ({ headers }) =>
        headers.authorization === right
          ? page('Minutes', 'For members')
          : { status: 401, headers: { 'www-authenticate': 'Basic realm="club"' } },
    });
    const { origin } = await served();
    const { tab, named, sees } = await openTab([origin]);
    async function logIn() {
      await tab.locator('.secret-form input:focus').waitFor();
      expect(await tab.locator('main').innerText()).not.toContain('--auth');
      await tab.keyboard.type('ada');
      await tab.keyboard.press('Tab');
      await tab.keyboard.type('se:same\n');
    }
    await tab.goto(`${origin}/crawl`);
    await named('textbox', 'Start addresses').fill(site.origin);
    await tab.keyboard.press('Enter');
    await logIn();
    await sees('Finished');
    await named('link', 'Changes').click();
    await named('button', 'Check every page').click();
    await logIn();
    await sees('0 changed, 0 added, 0 gone, 1 unchanged, 0 failed.');
  });

  test('fields and rows are tried on a stored page before they are applied', async () => {
    const site = await serveSite({ '/': shop('Sale') });
    const { origin, get } = await served(await crawled(site.origin, { render: 'never' }));
    const { tab, named, sees, texts } = await openTab([origin]);
    await tab.goto(`${origin}/crawl?option=field`);
    await tab.locator('#option-field:focus').fill('name=css:b[');
    await named('button', 'Try').click();
    await sees('“b[” is not a CSS selector.');
    await named('textbox', 'Field').fill('name=css:b\nprice=css:i | number');
    await named('textbox', 'Rows').fill('li');
    await named('button', 'Try').click();
    await texts('.trial td').toEqual(['Lamp', '18', 'Desk', '90']);
    const rows = async () => (await get('page', { url: site.origin })).record.rows;
    expect(await rows()).toEqual([]);
    await named('button', 'Crawl with these options').click();
    await sees('1 stored page was read again, under the new rules.');
    expect([await rows(), site.timesAsked('/')]).toEqual([
      [
        { name: 'Lamp', price: 18 },
        { name: 'Desk', price: 90 },
      ],
      1,
    ]);
  });

  test('errors, reasons and every option are in Chinese', async () => {
    const site = await serveSite({
      '/a/': page('首页', `核桃 ${linksTo('/a/lost', '/a/old', '/b')}`),
      '/a/old': redirectTo('/a/'),
    });
    const { origin } = await served({ allowPrivate: true });
    const { tab, named, sees, texts } = await openTab([origin], { locale: 'zh-CN' });
    const start = async (url) => {
      await named('textbox', '起始地址').fill(url);
      await tab.keyboard.press('Enter');
    };
    await tab.goto(`${origin}/crawl`);
    await start('mailto:ada');
    await texts('[role=alert]').toEqual([expect.stringMatching(/^这不是有效的网址/)]);
    await start(`${site.origin}/none`);
    await texts('[role=alert]').toEqual([expect.stringMatching(/^无法抓取 .*HTTP 404：页面不存在。$/)]);
    await settled(tab);
    const labels = await tab.locator('.option-groups :is(summary, label, option, small)').allTextContents();
    expect(labels.length).toBeGreaterThan(100);
    expect(labels.filter((label) => !/\p{sc=Han}/u.test(label))).toEqual(['Webhook']);

    await tab.goto(`${origin}/crawl?option=delay`);
    await tab.locator('#option-delay:focus').fill('5');
    await start(`${site.origin}/a/`);
    await texts('#option-delay:focus ~ [role=alert]').toEqual([expect.stringMatching(/^请填写带单位的时长/)]);
    await tab.locator('#option-delay').clear();
    await start(`${site.origin}/a/`);
    await sees('已完成');
    for (const view of [
      'crawl',
      'pages?outcome=all',
      'broken',
      ...['/a/lost', '/a/old', '/b'].map((path) => `page?url=${site.origin}${path}`),
    ]) {
      await tab.goto(`${origin}/${view}`);
      await settled(tab);
      expect(await tab.locator('main').innerText(), view).not.toMatch(/[a-z]{2,} [a-z]{2,}/i);
    }
  });
});
