// Each batch is a job in BullMQ, with one queue for each partition of a crawl. BullMQ renews a job's lock while its
// worker lives, hands the job to another when it stalls, and counts how often it has.

import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  createPostgresBackend,
  type Job,
  type JobProgress,
  type PostgresPoolConfig,
  type PostgresQueueBackend,
  Queue,
  Worker,
} from 'bullmq';
import { messageOf, NephilaError } from '../../../core/errors.ts';
import { LEASE_MS } from '../../../store/postgres/cluster.ts';
import type { Postgres } from '../../../store/postgres/connection.ts';
import type { Delivery } from '../types.ts';

const SCHEMA = 'nephila_queue';
const CONNECTIONS = 3;
const GOODBYE_MS = 1000;
/** A worker waits for the store between two tries, so this many failures in a row are no restart. */
const MOST_FAILURES = 200;

const LOCKS = {
  lockDuration: LEASE_MS,
  lockRenewTime: LEASE_MS / 3,
  stalledInterval: 1000,
  runRetryDelay: 1000,
  // It is a URL that fails, and never its whole batch.
  maxStalledCount: 1_000_000,
};

export type BatchJob = Pick<Delivery, 'batchId' | 'host'>;
type JobData = Pick<Delivery, 'host' | 'begunAlone'>;

export interface Jobs {
  add(batches: BatchJob[]): Promise<void>;
  next(): Promise<Delivery | undefined>;
  /** With `finishes`, the jobs in hand are finished. Otherwise they are left to stall. */
  close(finishes: boolean): Promise<void>;
}

/** It asks for jobs as the crawl has room, which no fixed concurrency can tell. */
class AskingWorker extends Worker<JobData, void, string, PostgresQueueBackend, JobProgress, PostgresPoolConfig> {
  async start(): Promise<void> {
    // A worker that is closed before it is ready leaves a connection open.
    await this.waitUntilReady().catch(() => {});
    await this.startStalledCheckTimer();
    this.lockManager.start();
  }
}

export async function openJobs(db: Postgres, queueKey: string, leasePrefix: string): Promise<Jobs> {
  const name = `batches-${createHash('sha1').update(queueKey).digest('hex').slice(0, 16)}`;
  const connection = { ...db.poolConfigFor(SCHEMA), schema: SCHEMA, max: CONNECTIONS } as PostgresPoolConfig;
  const queue = new Queue(name, { connection: { ...connection, max: 1, migrate: true } }, createPostgresBackend);
  queue.on('error', () => {});
  try {
    await queue.waitUntilReady();
  } catch (error) {
    await queue.close().catch(() => {});
    throw new NephilaError('store-failed', `cannot set up the queue: ${messageOf(error)}`);
  }

  const held = new Map<string | undefined, { delivery: Delivery; finished: Promise<void> }>();
  const processing = new Set<Promise<unknown>>();
  const options = { connection, autorun: false, ...LOCKS };
  const worker = new AskingWorker(
    name,
    async (_, lease) => held.get(lease)?.finished,
    options,
    // Made as for a queue, it opens no connection to listen on, which would be outside the pool and its time limits.
    () => createPostgresBackend(name, options),
  );
  const lose = (ids: string[]) => {
    for (const { delivery } of held.values()) delivery.isLost ||= ids.includes(delivery.batchId);
  };
  worker.on('error', () => {}).on('lockRenewalFailed', lose);
  await worker.start();

  let [leases, failures] = [0, 0];

  async function tolerate<T>(work: Promise<T>): Promise<T | undefined> {
    try {
      const result = await work;
      failures = 0;
      return result;
    } catch (error) {
      if (++failures < MOST_FAILURES) return undefined;
      throw new NephilaError('store-failed', `the queue fails: ${messageOf(error)}`);
    }
  }

  function deliver(job: Job<JobData>, lease: string): Delivery {
    const batchId = job.id as string;
    lose([batchId]);
    let finish = () => {};
    const finished = new Promise<void>((resolve) => {
      finish = resolve;
    });
    const beginAlone = (id: number) =>
      tolerate(job.updateData({ ...job.data, begunAlone: [...job.data.begunAlone, id] }));
    const delivery = { ...job.data, batchId, lease, stalls: job.stalledCounter, isLost: false, beginAlone, finish };
    held.set(lease, { delivery, finished });
    const processed: Promise<unknown> = worker
      .processJob(job, lease, () => false)
      .catch(() => {})
      .then(() => held.delete(lease) && processing.delete(processed));
    processing.add(processed);
    return delivery;
  }

  return {
    async add(batches) {
      const jobs = batches.map(({ batchId, host }) => ({
        name: 'batch',
        data: { host, begunAlone: [] },
        opts: { jobId: batchId, removeOnComplete: true, removeOnFail: true },
      }));
      if (jobs.length > 0) await tolerate(queue.addBulk(jobs));
    },

    async next() {
      const lease = `${leasePrefix}${++leases}`;
      const job = await tolerate(worker.getNextJob(lease, { block: false }));
      return job && deliver(job, lease);
    },

    async close(finishes) {
      if (finishes) {
        for (const { delivery } of held.values()) delivery.finish();
        await Promise.race([Promise.all(processing), sleep(GOODBYE_MS, undefined, { ref: false })]);
      }
      await Promise.allSettled([worker.close(true), queue.close()]);
    },
  };
}
