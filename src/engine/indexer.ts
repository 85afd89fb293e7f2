import { Worker } from 'node:worker_threads';
import { packageFile } from '../base/package.ts';
import { messageOf } from '../core/errors.ts';

/** A short crawl has ended by then, and a longer one mostly knows its site's boilerplate. */
const START_AFTER_MS = 1000;
/** With 2 GB or more to spare, V8 lets garbage reach four times the live heap. Below that, under twice. */
const HEAP_MB = 1536;

/** `finish` indexes the rest and ends the thread. `sync` is for one that works on demand, and is answered. */
export type IndexerOrder = 'sync' | 'finish' | 'stop';

export interface IndexerData {
  location: string;
  /** The crawl's `--index`, with its password. */
  address?: string;
  /** It indexes only when it is told to. */
  isOnDemand?: boolean;
}

export function startThread(workerData: IndexerData): Worker {
  const resourceLimits = { maxOldGenerationSizeMb: HEAP_MB };
  return new Worker(packageFile('dist', 'indexer.js'), { workerData, execArgv: [], resourceLimits });
}

/**
 * Keeps the store's index in step from a thread of its own. Returns the function that ends it, which may be called
 * again to cut a finish short. What is left undone is done by the next crawl or search.
 */
export function startIndexer(data: IndexerData, notify: (notice: string) => void) {
  let worker: Worker | undefined;
  let ended: Promise<unknown> | undefined;
  const start = () => {
    const thread = startThread(data);
    thread.on('message', (cause) => notify(`Indexing waits, and the crawl goes on: ${cause}`));
    thread.on('error', (error) => notify(`Indexing stopped, and is left to the first search: ${messageOf(error)}`));
    ended = new Promise((resolve) => thread.on('exit', resolve));
    worker = thread;
  };
  const timer = setTimeout(start, START_AFTER_MS);
  return async (order: Exclude<IndexerOrder, 'sync'>): Promise<void> => {
    clearTimeout(timer);
    if (!worker && order === 'finish') start();
    worker?.postMessage(order);
    await ended;
  };
}
