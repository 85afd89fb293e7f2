import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { isChosen } from '../config/options/spec.ts';
import { NephilaError } from '../core/errors.ts';
import { connectStore } from '../store/open.ts';
import { CrawlIndex } from './crawl-index.ts';
import type { IndexerData, IndexerOrder } from './indexer.ts';

/** Large batches cost less for each page. A search never waits for this: it has what is new indexed at once. */
const PAUSE_MS = 3000;

const [ending, stopping] = [new AbortController(), new AbortController()];
parentPort?.on('message', (order: IndexerOrder) => {
  ending.abort();
  if (order === 'stop') stopping.abort();
});

const { location, address, once } = workerData as IndexerData;
const { signal } = stopping;
const store = await connectStore(location);
let index: CrawlIndex | undefined;
let isWaiting = false;

/** OpenSearch may be away for a while. The user is told once. */
async function syncIfPossible(own: CrawlIndex): Promise<void> {
  try {
    await own.sync({ isAtRest: async () => false, signal });
    isWaiting = false;
  } catch (error) {
    if (!(error instanceof NephilaError) || !isChosen(address) || signal.aborted) throw error;
    if (!isWaiting) parentPort?.postMessage(error.message);
    isWaiting = true;
  }
}

try {
  index = await CrawlIndex.open(store, address);
  signal.addEventListener('abort', () => store.stopWaiting?.());
  if (once) await index.sync({ isAtRest: async () => once.isAtRest, signal });
  for (let isLast = Boolean(once); !isLast && !signal.aborted; ) {
    isLast = ending.signal.aborted;
    if ((await store.cluster?.claimIndexing()) !== false)
      await (isLast ? index.sync({ isAtRest: async () => true, signal }) : syncIfPossible(index));
    await sleep(PAUSE_MS, undefined, { signal: ending.signal }).catch(() => {});
  }
} catch (error) {
  if (!signal.aborted) throw error;
} finally {
  await index?.close();
  await store.close();
  parentPort?.close();
}
