import { expect, test } from 'vitest';
import { article, crawledSite, using } from './support/changing-site.ts';
import { command } from './support/product.ts';
import { linksTo, redirectTo } from './support/site.ts';

test('a deleted page is a broken link for as long as a page links to it', async () => {
  const site = await crawledSite({ '/': article('/', linksTo('/old', '/never')), '/old': article('old') });
  const status = () => using(site.store, (store) => store.status());
  await site.refresh({ '/old': { status: 410 } });
  expect(await status()).toMatchObject({
    brokenLinkCount: 2,
    brokenLinks: [
      { url: `${site.origin}/old`, detail: expect.stringContaining('410'), foundOn: [`${site.origin}/`] },
      { url: `${site.origin}/never` },
    ],
  });
  expect((await command(['status', '--store', site.store])).stdout).toMatch(/Broken links\n.*\/old: .*\n +linked from/);

  await site.refresh({ '/': article('/', linksTo('/never')) });
  expect(await status()).toMatchObject({ brokenLinkCount: 1, brokenLinks: [{ url: `${site.origin}/never` }] });
});

test('a broken link has every page that leads to it, through any redirects, and goes with the last of them', async () => {
  const site = await crawledSite({
    '/': article('/', linksTo('/a', '/b', '/c', '/d')),
    '/a': article('a', linksTo('/lost', '/moved')),
    '/b': article('b', linksTo('/moved')),
    '/c': article('c', linksTo('/moved-twice')),
    '/d': article('d', linksTo('/moved-twice')),
    '/moved-twice': redirectTo('/moved', 301),
    '/moved': redirectTo('/lost', 301),
  });
  const status = () => using(site.store, (store) => store.status());
  expect((await status()).brokenLinks).toMatchObject([
    { url: `${site.origin}/lost`, foundOnCount: 4, foundOn: ['/a', '/b', '/c'].map((path) => site.origin + path) },
  ]);
  await site.refresh({ '/a': article('a'), '/b': article('b'), '/c': article('c') });
  expect((await status()).brokenLinks).toMatchObject([{ foundOnCount: 1, foundOn: [`${site.origin}/d`] }]);
  await site.refresh({ '/d': article('d') });
  expect(await status()).toMatchObject({ brokenLinkCount: 0, brokenLinks: [], outcomes: { failed: 1 } });
});
