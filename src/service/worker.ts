// A worker's life: wait for a crawl, take part in it, and join again when its options change.

import { setTimeout as sleep } from 'node:timers/promises';
import { NephilaError, usageError } from '../core/errors.ts';
import { isDatabaseUrl } from '../core/store-location.ts';
import { readChoices } from '../engine/options.ts';
import type { CrawlOptions } from '../engine/request.ts';
import { type CrawlRun, startWorker } from '../engine/run.ts';
import type { Summary } from '../engine/summary.ts';
import { connectStore } from '../store/open.ts';
import type { Store } from '../store/store.ts';
import { locate } from './crawls/locate.ts';

const LOOK_EVERY_MS = 500;

export interface WorkerOptions extends CrawlOptions {
  store: string;
  signal: AbortSignal;
  /** When the crawl ends, wait for more work. */
  stay?: boolean;
}

interface WorkerListener {
  onWaiting(): void;
  onRun(run: CrawlRun): void;
  onNotice?(notice: string): void;
}

/** A store keeps no secret, and a command line shows in the list of processes. */
function secretsFromEnvironment(): CrawlOptions {
  const { NEPHILA_AUTH, NEPHILA_HEADER, NEPHILA_PROXY, NEPHILA_BROWSER } = process.env;
  const header = NEPHILA_HEADER?.split(/\r?\n/).filter((line) => line.trim());
  const found = { auth: NEPHILA_AUTH, header, proxy: NEPHILA_PROXY, browser: NEPHILA_BROWSER };
  return Object.fromEntries(Object.entries(found).filter(([, value]) => value?.length));
}

/** What a worker last took part in: the run, and the URLs that it left pending. */
interface Seen {
  run: number | undefined;
  pending: number;
}

/** There is more to do once `crawl` is called again, or URLs are added. */
async function hasWork({ cluster, repository, readState }: Store, seen: Seen | undefined): Promise<boolean> {
  if (!seen) return (await readState()).options !== undefined;
  return (await cluster?.runStartedAt()) !== seen.run || (await repository.counts()).pending !== seen.pending;
}

/** Returns the summary of its last run, if it had one. */
export async function work(
  options: WorkerOptions,
  { onWaiting, onRun, onNotice }: WorkerListener,
): Promise<Summary | undefined> {
  const { domains, networks, stay, name, ...own } = options;
  if (!isDatabaseUrl(own.store)) throw usageError('a worker needs --store postgres://…; a folder has one crawler');
  const partition = { domains: [], networks: [], ...readChoices({ domains, networks }) };
  own.store = await locate({ store: own.store, name }, { create: true });
  const store = await connectStore(own.store, { create: true, impatience: own.signal });
  if (store.cluster) store.cluster.db.onOutage = onNotice;
  let summary: Summary | undefined;
  let seen: Seen | undefined;
  try {
    while (!own.signal.aborted) {
      if (!(await hasWork(store, seen))) onWaiting();
      while (!(await hasWork(store, seen))) await sleep(LOOK_EVERY_MS, undefined, { signal: own.signal });
      const startedAt = await store.cluster?.runStartedAt();
      const run = startWorker({ ...secretsFromEnvironment(), ...own }, partition);
      onRun(run);
      try {
        summary = await run.done;
      } catch (error) {
        if (!(error instanceof NephilaError && error.code === 'store-busy')) throw error;
        // A command such as `copy` or `reprocess` has the store to itself.
        onWaiting();
        while (await store.cluster?.soleHolder()) await sleep(LOOK_EVERY_MS, undefined, { signal: own.signal });
        continue;
      }
      if (own.signal.aborted || (summary.ending !== 'stopped' && !stay)) break;
      seen = summary.ending === 'stopped' ? undefined : { run: startedAt, pending: summary.pending };
    }
  } catch (error) {
    if (!own.signal.aborted) throw error;
  } finally {
    await store.close();
  }
  return summary;
}
