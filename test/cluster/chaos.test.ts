// A crawl meets faults that a seed chooses. FUZZ_SEED gives others.
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hasOpenSearch, startOpenSearch } from '../../scripts/opensearch.mjs';
import { startRelay } from '../../scripts/relay.mjs';
import { openStore } from '../../src/index.ts';
import { connectStore } from '../../src/store/open.ts';
import { startBucket, weed } from '../support/bucket.ts';
import { detached, endsOf, expectEachStoredOnce, query, startWorker } from '../support/cluster.ts';
import { scratch, until } from '../support/product.ts';
import { html, linksTo, serveSite } from '../support/site.ts';

const PAGES = 400;
const WORKERS = 2;
/** The indexer pauses for a little less between its rounds. */
const INDEXER_ROUND_MS = 3500;

/** Each page also links far ahead, so that workers find the same URLs at once. No page is given beyond `ration.left`. */
function tangledSite(ration) {
  const route = async (request) => {
    const n = Number(request.url.slice(1));
    if (!(n < PAGES)) return { status: 404 };
    await until(() => ration.left > 0 && ration.left--);
    const links = [2 * n + 1, 2 * n + 2, (n >> 2) * 11 + 5].filter((to) => to < PAGES);
    return html(`<p>Page ${n} is tangled</p>${linksTo(...links.map((to) => `/${to}`))}`, `<title>tangled ${n}</title>`);
  };
  return serveSite({ '*': route });
}

/** As an index outside the store does, it keeps only its last cursor. `finish` gives each id that it has read. */
async function followJournal(location) {
  const store = await connectStore(location);
  const ids = [];
  let isFollowing = true;
  const followed = (async () => {
    for (let cursor = 0, isLast = false; !isLast; await sleep(10)) {
      isLast = !isFollowing;
      const changes = await store.source.changesAfter(cursor, PAGES);
      ids.push(...changes.map(({ id }) => id));
      cursor = changes.at(-1)?.cursor ?? cursor;
    }
  })();
  return async () => {
    isFollowing = false;
    await followed.finally(store.close);
    return ids;
  };
}

async function relayTo(address, ms) {
  const relay = await startRelay(address, ms);
  onTestFinished(relay.close);
  return relay;
}

/** Starts the bucket and OpenSearch, where they are installed. Gives the relays to them, and the options that name those. */
async function otherServers() {
  const [relays, options] = [{}, {}];
  const [bucket, search] = await Promise.all([weed && startBucket(), hasOpenSearch && startOpenSearch()]);
  if (bucket) {
    onTestFinished(bucket.close);
    relays.s3 = await relayTo(bucket.env.AWS_ENDPOINT_URL);
    for (const [name, value] of Object.entries({ ...bucket.env, AWS_ENDPOINT_URL: relays.s3.address }))
      vi.stubEnv(name, value);
    options.bodies = 's3://crawls/tangled';
  }
  if (search) {
    onTestFinished(search.remove);
    relays.opensearch = await relayTo(search.origin);
    options.index = `${relays.opensearch.address}tangled`;
  }
  return { relays, options, bucket };
}

test('workers are killed and servers cut off, and each page is stored and indexed once', {
  timeout: 500_000,
}, async () => {
  const { store } = scratch();
  const ration = { left: 0 };
  const site = await tangledSite(ration);
  // Workers reach each server through its relay, and each relay is cut off twice.
  const { relays, options, bucket } = await otherServers();
  relays.postgres = await relayTo(store, 2);
  await detached(site.origin, { store, deferIndex: false, sitemaps: false, concurrency: 8, ...options });
  const finishJournal = await followJournal(store);

  async function joined() {
    const worker = startWorker(relays.postgres.address, 'a');
    await until(() => worker.output.stderr.includes('Joined'));
    return worker;
  }
  const workers = await Promise.all(Array.from({ length: WORKERS }, joined));

  const faults = ['kill', ...Object.keys(relays)].flatMap((name) => [name, name]);
  const details = fc.record({
    pages: fc.integer({ min: 15, max: 35 }),
    worker: fc.nat(WORKERS - 1),
    ms: fc.integer({ min: 100, max: 1500 }),
  });
  const [[order, steps]] = fc.sample(
    fc.tuple(
      fc.shuffledSubarray(faults, { minLength: faults.length }),
      fc.array(details, { minLength: faults.length }),
    ),
    1,
  );
  for (const [at, fault] of order.entries()) {
    const { pages, worker, ms } = steps[at];
    ration.left = pages;
    // The fault comes while the last pages are being committed.
    await until(() => ration.left === 0);
    if (fault === 'kill') {
      workers[worker].signal('SIGKILL');
      workers[worker] = await joined();
    } else {
      relays[fault].cut();
      await sleep(fault === 'opensearch' ? INDEXER_ROUND_MS + ms : ms);
      relays[fault].restore();
    }
  }
  ration.left = Infinity;
  await endsOf(workers);

  await expectEachStoredOnce(store, PAGES);
  const ids = await finishJournal();
  expect([ids.length, new Set(ids).size]).toEqual([PAGES, PAGES]);
  const opened = await openStore(store);
  onTestFinished(() => opened.close());
  expect((await opened.status()).outcomes).toMatchObject({ stored: PAGES, pending: 0 });
  expect((await opened.search('tangled')).total).toBe(PAGES);
  if (bucket) expect(await bucket.keysUnder('tangled/')).toHaveLength(PAGES);
  const detours =
    'SELECT FROM links JOIN addresses s ON s.id = source_id JOIN addresses t ON t.id = target_id WHERE t.depth > s.depth + 1';
  expect(await query(store, detours)).toEqual([]);
});
