import { afterEach, expect, test, vi } from 'vitest';
import { ASSEMBLY, FEATURES } from '../src/engine/assemble.ts';
import { optionEntries } from '../src/engine/options.ts';
import { scratch } from './support/product.ts';
import { html, linksTo, ownPage, serveSite } from './support/site.ts';

const essay = html(`<h1>Tea</h1><p>${'The leaves are picked in spring and dried on mats. '.repeat(10)}</p>`);
const RUNAWAY = '/x/x/x/x/x/x/';

/** What shows that a feature has done its work. */
const SIGNS = {
  dedup: (at) => at('/again').outcome === 'duplicate',
  traps: (at) => at(RUNAWAY).reason === 'trap',
  walls: (at) => at('/walled').reason === 'wall',
  sitemaps: (at) => at('/listed') !== undefined,
};

afterEach(() => vi.doUnmock('../src/engine/assemble.ts'));

const NAMES =
  'archive recrawl outages auth walls link-rules plugins fields dedup boilerplate traps patterns focus bucket cluster sitemaps'.split(
    ' ',
  );

test('every feature is tried below', () => expect(NAMES).toHaveLength(ASSEMBLY.length));

test.each(NAMES)('a build without %s lacks that feature and its options, and nothing else', async (name) => {
  const site = await serveSite({
    '/': html(linksTo('/essay', '/again', RUNAWAY, '/walled')),
    '/essay': essay,
    '/again': essay,
    '/walled': { headers: { 'cf-mitigated': 'challenge' }, body: html('<p>One moment</p>') },
    '/sitemap.xml': ({ headers }) => ({
      type: 'application/xml',
      body: `<urlset><url><loc>http://${headers.host}/listed</loc></url></urlset>`,
    }),
    '*': ownPage,
  });
  vi.resetModules();
  vi.doMock('../src/engine/assemble.ts', async (original) => {
    const [feature] = Object.values(await import(`../src/features/${name}/index.ts`));
    return { FEATURES: (await original()).FEATURES.filter((other) => other !== feature) };
  });
  const { crawl, openStore } = await import('../src/index.ts');
  const { store: location } = scratch();
  await crawl(site.origin, { store: location, concurrency: 1, deferIndex: true }).done;
  const store = await openStore(location);
  const records = new Map();
  for await (const record of store.pages({ all: true })) records.set(new URL(record.url).pathname, record);
  await store.close();

  expect(records.get('/essay').outcome).toBe('stored');
  const shown = Object.keys(SIGNS).filter((feature) => SIGNS[feature]((path) => records.get(path)));
  expect(shown).toEqual(Object.keys(SIGNS).filter((feature) => feature !== name));
  const own = Object.keys(FEATURES[NAMES.indexOf(name)].options ?? {});
  const left = (await import('../src/engine/options.ts')).optionEntries.map(([option]) => option);
  expect(left).toEqual(optionEntries.map(([option]) => option).filter((option) => !own.includes(option)));
});
