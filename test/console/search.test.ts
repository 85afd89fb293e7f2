import { expect, test } from 'vitest';
import { describeConsole, eventually, openTab, settled } from '../support/console.ts';
import { crawled } from '../support/product.ts';
import { page } from '../support/search.ts';
import { served } from '../support/server.ts';
import { serveSite } from '../support/site.ts';

const dated = (day) => `<meta property="article:published_time" content="2024-05-${String(day).padStart(2, '0')}">`;

/** 25 pages about trees, of which the later are the newer, and three others. */
async function orchard() {
  const trees = Array.from({ length: 25 }, (_, n) => [
    `/${n}`,
    page(`Tree ${n}`, `A walnut of kind ${n} ${'grows '.repeat(n)}`, dated(n + 1)),
  ]);
  const routes = {
    ...Object.fromEntries(trees),
    '/both': '<html lang="en"><title>Both</title><p>copper kettle cleaned polished 核桃 种植',
    '/some': '<html lang="zh"><title>Some</title><p>copper kettle cleaned 核桃',
    '/notes.txt': { type: 'text/plain', body: 'Notes\n\ncopper pans' },
  };
  const site = await serveSite(routes);
  const starts = Object.keys(routes).map((path) => site.origin + path);
  const server = await served(await crawled(starts, { render: 'never', keepDuplicates: true }));
  const opened = await openTab([server.origin, site.origin], { viewport: { width: 1000, height: 500 } });
  const titles = async () => {
    await settled(opened.tab);
    return opened.tab.locator('.hit h2').allInnerTexts();
  };
  return { ...server, ...opened, titles };
}

describeConsole("the console's search", () => {
  test('a mark moves the list at once, lasts, is taken back, and makes paging skip nothing', async () => {
    const { origin, tab, named, texts, titles } = await orchard();
    const button = (title, name) =>
      tab
        .locator('.hit', { has: tab.getByRole('link', { name: title, exact: true }) })
        .getByRole('button', { name, exact: true });
    await tab.goto(`${origin}/?q=walnut`);
    const first = await titles();
    await button(first[6], 'Useful').press('Enter');
    await texts('.hit:first-child h2').toEqual([first[6]]);
    await texts('.hit:first-child [aria-pressed=true]:focus').toEqual(['Useful']);
    await tab.reload();
    await texts('.hit:first-child [aria-pressed=true]').toEqual(['Useful']);
    await button(first[6], 'Useful').click();
    await texts('.hit h2').toEqual(first);

    await button(first[0], 'Not useful').press('Enter');
    await texts('.mark-note button:focus').toEqual(['Undo']);
    await tab.keyboard.press('Enter');
    await texts('.hit h2').toEqual(first);
    await button(first[0], 'Not useful').click();
    await texts('.hit h2').not.toContain(first[0]);
    const seen = await titles();
    for (const number of ['2', '3']) {
      await named('link', number).click();
      await texts('.pager [aria-current]').toEqual([number]);
      seen.push(...(await titles()));
    }
    expect([new Set(seen).size, seen.at(-1)]).toEqual([25, first[0]]);
  });

  test('the advanced form means what it says, opens as it was left, and explains what finds nothing', async () => {
    const { origin, tab, named, sees, texts } = await orchard();
    const open = () => named('button', 'Advanced search').click();
    async function search(values) {
      await tab.goto(origin);
      await open();
      for (const [name, value] of Object.entries(values)) await tab.locator(`#advanced-${name}`).fill(value);
      await tab.locator('#advanced-all').press('Enter');
    }
    for (const values of [
      { all: 'copper kettle cleaned polished' },
      { all: 'polished', phrase: 'copper kettle' },
      { all: 'copper', lang: 'English' },
    ]) {
      await search(values);
      await texts('.hit h2').toEqual(['Both']);
    }
    await search({ all: '核桃修剪' });
    await sees('No page matches');
    await search({ all: 'copper', type: 'html, .TXT' });
    await sees('3 pages');
    await search({ all: 'walnut', from: '2024-05-04', to: '2024-05-02' });
    await sees('3 pages');
    await search({ lang: 'Elvish' });
    await texts('.hints').toEqual([expect.stringContaining('“Elvish” is no language')]);
    await tab.goto(`${origin}/?q=copper+type:pdf`);
    await named('link', 'Without type:pdf, 3 pages match').waitFor();

    const values = {
      all: 'a b',
      phrase: 'c d',
      any: 'e f',
      none: 'g h',
      title: 'i',
      site: 'j.test',
      type: 'html, txt',
      lang: 'zh',
      other: 'kind:list',
      from: '2024-01-02',
      to: '2024-03-04',
    };
    await search(values);
    await open();
    for (const [name, value] of Object.entries(values))
      expect(await tab.locator(`#advanced-${name}`).inputValue()).toBe(value);
  });

  test('Back, paging, filters, failures and the language all leave the search usable', async () => {
    const { origin, tab, named, sees, texts, titles } = await orchard();
    await tab.goto(`${origin}/?q=walnut`);
    const best = await titles();
    await named('link', 'Newest').click();
    await texts('.hit:first-child h2').toEqual(['Tree 24']);
    for (const link of ['Details', 'Tree 16']) {
      const target = tab.locator('.hit', { hasText: 'Tree 16' }).getByRole('link', { name: link });
      await target.scrollIntoViewIfNeeded();
      const top = await tab.evaluate('scrollY');
      expect(top).toBeGreaterThan(300);
      await target.click();
      await tab.locator('.hit').first().waitFor({ state: 'detached' });
      await tab.goBack();
      await texts('.hit:first-child h2').toEqual(['Tree 24']);
      await eventually(() => tab.evaluate('scrollY')).toBe(top);
    }
    await tab.goBack();
    await texts('.hit h2').toEqual(best);

    await tab.goto(`${origin}/?q=walnut&page=99999`);
    await texts('.hit h2').toHaveLength(5);
    await named('link', 'Similar pages').click();
    await named('combobox', 'Search').fill('copper');
    await tab.keyboard.press('Enter');
    await sees('3 pages');
    expect(tab.url()).toBe(`${origin}/?q=copper`);

    await tab.route('**/api/search?*', (route) => route.abort(), { times: 1 });
    await named('combobox', 'Search').fill('kettle');
    await tab.keyboard.press('Enter');
    await named('button', 'Try again').waitFor();
    await named('button', 'Search').click();
    await sees('2 pages');

    await tab.goto(`${origin}/pages?page=7`);
    await texts('td b').toHaveLength(28);
    await tab.goto(`${origin}/?q=kettle&lang=zh`);
    await named('button', 'English').click();
    await tab.reload();
    await sees('2 pages');
  });
});
