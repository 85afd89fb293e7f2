import { on } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { isChosen } from '../config/options/spec.ts';
import { NephilaError } from '../core/errors.ts';
import type { UpdateOptions } from '../search/indexing/update.ts';
import { connectStore } from '../store/open.ts';
import { CrawlIndex } from './crawl-index.ts';
import type { IndexerData, IndexerOrder } from './indexer.ts';

/** A search never waits for this: it has what is new indexed at once. */
const PAUSE_MS = 3000;
/** Small batches must be merged. So one looks for more pages this often, until it is old or a pause brings none. */
const BATCH = { lookEveryMs: 300, oldAfterMs: 15_000 };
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
const store = await connectStore(location, { impatience: signal });
let index: CrawlIndex | undefined;
let isWaiting = false;
/** Once searches index too, they would mostly write a batch's pages before it does. */
let isOvertaken = false;

const pause = (ms: number) => sleep(ms, undefined, { signal: ending.signal }).catch(() => {});

/** Keeps the batches of one round open. */
function gathering(): Pick<UpdateOptions, 'awaitsMore' | 'onOvertaken'> {
  const begunAt = Date.now();
  let grewAt = begunAt;
  let hasSeenEnd = false;
  return {
    async awaitsMore(taken) {
      const now = Date.now();
      if (taken > 0) grewAt = now;
      if (isOvertaken || hasSeenEnd || now - begunAt >= BATCH.oldAfterMs || now - grewAt >= PAUSE_MS) return false;
      await pause(BATCH.lookEveryMs);
      hasSeenEnd = ending.signal.aborted;
      return true;
    },
    onOvertaken() {
      isOvertaken = true;
    },
  };
}

/** OpenSearch may be away for a while. The user is told once. */
async function syncIfPossible(own: CrawlIndex): Promise<void> {
  try {
    await own.sync({ ...gathering(), isAtRest: async () => false, skipsGraph: Date.now() < weighFrom, signal });
    isWaiting = false;
  } catch (error) {
    if (!(error instanceof NephilaError) || !isChosen(address) || signal.aborted) throw error;
    if (!isWaiting) port.postMessage(error.message);
    isWaiting = true;
  }
}

async function followCrawl(own: CrawlIndex): Promise<void> {
  for (let isLast = false; !isLast && !signal.aborted; ) {
    isLast = ending.signal.aborted;
    if ((await store.cluster?.claimIndexing()) !== false)
      await (isLast ? own.sync({ isAtRest: async () => true, signal }) : syncIfPossible(own));
    await pause(PAUSE_MS);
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
  await (isOnDemand ? takeOrders : followCrawl)(index);
} catch (error) {
  if (!signal.aborted) throw error;
} finally {
  await index?.close();
  await store.close();
  port.close();
}
