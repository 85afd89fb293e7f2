import { on } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { isChosen } from '../config/options/spec.ts';
import { NephilaError } from '../core/errors.ts';
import { connectStore } from '../store/open.ts';
import { CrawlIndex } from './crawl-index.ts';
import type { IndexerData, IndexerOrder } from './indexer.ts';

const PAUSE_MS = 3000;
/**
 * A batch waits until it has so many pages, or for so long. Small ones cost more for each page, and must be merged. A
 * search never waits for this: it has what is new indexed at once.
 */
const BATCH = { pages: 1000, ms: 15_000 };
/** Until then, the graph and the boilerplate soon change again, and most crawls end. */
const WEIGH_AFTER_MS = 30_000;

const weighFrom = Date.now() + WEIGH_AFTER_MS;
const port = parentPort as MessagePort;
const orders = on(port, 'message');
const [ending, stopping] = [new AbortController(), new AbortController()];
port.on('message', (order: IndexerOrder) => {
  ending.abort();
  if (order === 'stop') stopping.abort();
});

const { location, address, isOnDemand } = workerData as IndexerData;
const { signal } = stopping;
const store = await connectStore(location);
let index: CrawlIndex | undefined;
let isWaiting = false;

/** OpenSearch may be away for a while. The user is told once. */
async function syncIfPossible(own: CrawlIndex): Promise<void> {
  try {
    await own.sync({ isAtRest: async () => false, skipsGraph: Date.now() < weighFrom, signal });
    isWaiting = false;
  } catch (error) {
    if (!(error instanceof NephilaError) || !isChosen(address) || signal.aborted) throw error;
    if (!isWaiting) port.postMessage(error.message);
    isWaiting = true;
  }
}

let [backlog, syncedAt] = [0, Date.now()];

/** Whether the pages that wait are a batch, or no more are coming. A server's absence is better known at once. */
async function isDue(own: CrawlIndex): Promise<boolean> {
  const earlier = backlog;
  backlog = await own.backlog(BATCH.pages);
  return backlog === BATCH.pages || backlog === earlier || Date.now() - syncedAt >= BATCH.ms || isChosen(address);
}

async function followCrawl(own: CrawlIndex): Promise<void> {
  for (let isLast = false; !isLast && !signal.aborted; ) {
    isLast = ending.signal.aborted;
    if ((await store.cluster?.claimIndexing()) !== false && (isLast || (await isDue(own)))) {
      await (isLast ? own.sync({ isAtRest: async () => true, signal }) : syncIfPossible(own));
      [backlog, syncedAt] = [0, Date.now()];
    }
    await sleep(PAUSE_MS, undefined, { signal: ending.signal }).catch(() => {});
  }
}

async function takeOrders(own: CrawlIndex): Promise<void> {
  for await (const [order] of orders) {
    if (order !== 'stop') await own.sync({ isAtRest: async () => order === 'finish', signal });
    if (order !== 'sync') return;
    port.postMessage('synced');
  }
}

try {
  index = await CrawlIndex.open(store, address);
  signal.addEventListener('abort', () => store.stopWaiting?.());
  await (isOnDemand ? takeOrders : followCrawl)(index);
} catch (error) {
  if (!signal.aborted) throw error;
} finally {
  await index?.close();
  await store.close();
  port.close();
}
