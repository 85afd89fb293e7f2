// Erases pages or a whole crawl. One transaction takes them out, and `finishPurge` then clears the files of them.

import { compileUrlGlobs } from '../base/glob.ts';
import { isChosen } from '../config/options/spec.ts';
import { DEFAULT_CRAWL, splitLocation } from '../core/store-location.ts';
import { REMOVED } from '../frontier/rules.ts';
import { withCatalogue, withStore } from '../store/open.ts';
import { eraseAllButSeeds, eraseCrawl, erasePages, forgetBuckets, matching } from '../store/sql/erase.ts';
import type { Sql } from '../store/sql/sql.ts';
import { readValue, writeValue } from '../store/sql/state.ts';
import type { Store } from '../store/store.ts';
import { bucketsToErase } from './buckets.ts';
import { readChoices } from './options.ts';
import { openTrust } from './trust/index.ts';

const EXAMPLES = 5;

/** What is about to be erased, or has been. */
export interface Erasure {
  /** The crawl's. */
  name: string;
  /** Stored pages. */
  pages: number;
  /** Those, and the other URLs that have been fetched or wait to be. */
  addresses: number;
  /** The first few stored pages. */
  examples: string[];
}

/** Nothing is erased unless it resolves. */
export type Confirm = (erasure: Erasure) => Promise<void>;

export async function surveyOf(store: Store, test: (url: URL) => boolean): Promise<Erasure> {
  const erasure: Erasure = { name: splitLocation(store.location).name, pages: 0, addresses: 0, examples: [] };
  for await (const matched of matching(store.db, test)) {
    const stored = matched.filter(({ outcome }) => outcome === 'stored');
    erasure.addresses += matched.length;
    erasure.pages += stored.length;
    erasure.examples = [...erasure.examples, ...stored.map(({ url }) => url)].slice(0, EXAMPLES);
  }
  return erasure;
}

/** Also what an erasure that was cut off has left to do. */
export async function finishPurge(store: Store): Promise<void> {
  const owed = await readValue<'pages' | 'crawl' | null>(store.db, 'purge');
  if (!owed) return;
  // A crawl that finds it owed has joined the workers, whose bodies may be waiting for their commits.
  const workers = (await store.cluster?.workers())?.length ?? 0;
  if (workers > 1) return;
  const buckets = await bucketsToErase(store);
  if (owed === 'crawl') await store.forgetSession();
  // With the store held, all is deleted, whatever time the machine that wrote it had.
  await store.collect(workers === 0 ? Number.MAX_SAFE_INTEGER : Date.now(), buckets);
  if (owed === 'crawl' && workers === 0) await forgetBuckets(store.db);
  await store.purge();
  await writeValue(store.db, 'purge', null);
}

async function erase(store: Store, extent: 'pages' | 'crawl', work: (sql: Sql) => Promise<void>): Promise<void> {
  await store.db.transaction(async (sql) => {
    await work(sql);
    await writeValue(sql, 'purge', extent);
  });
  await finishPurge(store);
}

/** OpenSearch loses the crawl first, so that nothing is erased while it is away, and again in case a search came between. */
async function withoutRemoteIndex(store: Store, erases: boolean, work: () => Promise<void>): Promise<void> {
  const { index: address } = ((await store.readState()).options ?? {}) as { index?: string };
  if (!erases || !isChosen(address)) return work();
  const index = await (await import('./crawl-index.ts')).CrawlIndex.open(store);
  try {
    const drop = await index.dropper();
    await drop();
    await work();
    await drop();
  } finally {
    await index.close();
  }
}

async function holding(
  location: string,
  test: (url: URL) => boolean,
  confirm: Confirm | undefined,
  work: (store: Store, erasure: Erasure) => Promise<void>,
): Promise<Erasure> {
  return withStore(location, {}, async (store) => {
    await store.hold();
    await finishPurge(store);
    const erasure = await surveyOf(store, test);
    // Nothing is erased unless its bodies can be too.
    await store.bodies.reach(await bucketsToErase(store));
    if (erasure.addresses > 0) await confirm?.(erasure);
    await withoutRemoteIndex(store, erasure.addresses > 0, () => work(store, erasure));
    return erasure;
  });
}

/** The patterns join `--keep-out`, unless they match nothing, which is most likely a slip. */
export function removePages(location: string, globs: string[], confirm?: Confirm): Promise<Erasure> {
  const test = compileUrlGlobs(globs);
  return holding(location, test, confirm, async (store, { addresses }) => {
    if (addresses === 0) return;
    const state = await store.readState();
    const remembered = readChoices(state.options ?? {});
    const options = { ...remembered, keepOut: [...new Set([...(remembered.keepOut ?? []), ...globs])] };
    await (await openTrust(store, state.options, remembered, { choices: {}, seeds: [] })).sign(options);
    await erase(store, 'pages', async (sql) => {
      for await (const matched of matching(sql, test)) await erasePages(sql, matched, REMOVED.detail);
      await writeValue(sql, 'crawl', { ...state, options });
    });
  });
}

/** Its bodies in a bucket go first, while it is known where they lie. */
async function drop(store: Store): Promise<void> {
  if ((await store.bodies.bucketUrls()).length > 0) await erase(store, 'crawl', eraseCrawl);
  await store.drop();
}

export async function removeCrawl(location: string, confirm?: Confirm): Promise<Erasure> {
  const { store: whole, name } = splitLocation(location);
  const erasure = await holding(
    location,
    () => true,
    confirm,
    (store) => (name === DEFAULT_CRAWL ? erase(store, 'crawl', eraseCrawl) : drop(store)),
  );
  await withCatalogue(whole, (catalogue) => catalogue.sweep());
  return erasure;
}

/** Leaves nothing, or with `keepsPlan` the seeds and the options. */
export const startAfresh = (location: string, keepsPlan: boolean, confirm?: Confirm): Promise<Erasure> =>
  holding(
    location,
    () => true,
    confirm,
    async (store) => {
      const { options, secrets, plugins } = await store.readState();
      await erase(store, 'crawl', async (sql) => {
        await (keepsPlan ? eraseAllButSeeds(sql) : eraseCrawl(sql));
        if (keepsPlan)
          await writeValue(sql, 'crawl', {
            options,
            secrets,
            plugins,
            unreadSeedPages: readChoices(options ?? {}).seedsFrom,
          });
      });
    },
  );
