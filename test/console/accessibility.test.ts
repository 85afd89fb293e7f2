import { expect, test } from 'vitest';
import { article, crawledSite } from '../support/changing-site.ts';
import { describeConsole, openTab, PHONE, settled, violationsIn } from '../support/console.ts';
import { crawled } from '../support/product.ts';
import { page } from '../support/search.ts';
import { served, TOKEN } from '../support/server.ts';
import { html, linksTo } from '../support/site.ts';

const CONTROLS = 'a[href], button:not(:disabled), input, select, textarea, summary';

/** The controls that show, and that Tab does not reach. */
async function unreachableIn(tab) {
  const count = await tab.evaluate((selector) => {
    const shown = (document.querySelector('dialog[open]') ?? document).querySelectorAll(selector);
    window.unreached = new Set([...shown].filter((control) => control.checkVisibility()));
    window.unreached.delete(document.activeElement);
    addEventListener('focusin', ({ target }) => window.unreached.delete(target));
    return window.unreached.size;
  }, CONTROLS);
  // A date takes several presses, and so does the way round through the browser's own controls.
  await Promise.all(Array.from({ length: count + 12 }, () => tab.keyboard.press('Tab')));
  return tab.evaluate(() => [...window.unreached].map((control) => control.outerHTML));
}

describeConsole('every view of the console', () => {
  test('passes axe in both themes and languages, fits a phone and is within reach of the keyboard', async () => {
    const home = (price) =>
      html(
        `<h1>Walnuts</h1><p>A sack of walnuts costs ${price} coins.</p><table><tr><th>Item<th>Price<tr><td>Sack<td>${price}</table>
         ${linksTo('/care', '/old', '/lost', '/down', '/drafts/a')}<script>document.body.append('Built'); fetch('/data')</script>`,
        '<title>Walnuts</title>',
      );
    const site = await crawledSite(
      { '/': home(7), '/care': page('Care', 'Water a walnut'), '/old': article('old'), '/down': article('down') },
      { rows: 'tr', exclude: ['*/drafts/*'], explore: false },
    );
    await site.refresh({ '/': home(9), '/old': { status: 410 }, '/down': { status: 500 } });
    await crawled(site.origin, { store: site.store, name: 'a-second-crawl', maxPages: 1, render: 'never' });
    const { origin } = await served({ store: site.store, token: TOKEN });
    const own = `page?url=${site.origin}/`;
    const press = (selector) => (tab) => tab.locator(selector).last().press('Enter');
    const openAll = (tab) =>
      tab.locator('details').evaluateAll((all) => all.map((details) => details.setAttribute('open', '')));
    const views = [
      ['', press('.search-top > button')],
      ['crawls', press('.crawls .spread button')],
      ['crawl', openAll],
      [own, openAll],
      ...[
        '?q=walnut',
        '?q=walnut+type:pdf',
        'crawls',
        'new',
        'pages?outcome=all',
        'map',
        'map?as=outline',
        'changes',
        'broken',
        'export',
      ].map((view) => [view]),
      ...['fields', 'links', 'scripts', 'copy'].map((part) => [`${own}&tab=${part}`]),
    ];

    const faults = [];
    for (const isPhone of [false, true]) {
      const { tab } = await openTab([origin], isPhone ? { ...PHONE, colorScheme: 'dark', locale: 'zh-CN' } : {});
      await tab.goto(origin);
      await tab.locator('[name=token]').fill(TOKEN);
      faults.push(...(await violationsIn(tab)));
      await tab.keyboard.press('Enter');
      await tab.locator('.search').waitFor();
      for (const [view, act] of views) {
        // By the console's own router, so that axe is loaded once.
        await tab.evaluate((href) => {
          history.pushState(null, '', href);
          dispatchEvent(new PopStateEvent('popstate'));
          return new Promise(requestAnimationFrame);
        }, `./${view}`);
        await settled(tab);
        await act?.(tab);
        const overflow = await tab.evaluate('document.documentElement.scrollWidth - innerWidth');
        const found = [
          ...(await violationsIn(tab)),
          ...(overflow > 0 ? ['too wide'] : []),
          ...(isPhone ? [] : await unreachableIn(tab)),
        ];
        faults.push(...found.map((fault) => `${view}: ${fault}`));
        await tab.keyboard.press('Escape');
      }
    }
    expect(faults).toEqual([]);
  });
});
