// Each batch is a job in BullMQ, with one queue for each partition of a crawl. BullMQ locks a job and renews the lock,
// hands it on when its worker stalls, gives it up after too many stalls, and keeps it back while it is delayed.

import { hash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as bull from 'bullmq';
import { messageOf, NephilaError } from '../../../core/errors.ts';
import { LEASE_MS } from '../../../store/postgres/cluster.ts';
import type { Postgres } from '../../../store/postgres/connection.ts';

const SCHEMA = 'nephila_queue';
const CONNECTIONS = 4;
const GOODBYE_MS = 1000;
/** A worker waits for the store between two tries, so this many failures in a row are no restart. */
const MOST_FAILURES = 200;

const WORKER = {
  autorun: false,
  lockDuration: LEASE_MS,
  stalledInterval: 1000,
  maxStalledCount: 1,
  runRetryDelay: 1000,
};
const JOB = { attempts: 5, backoff: { type: 'exponential', delay: 500 }, removeOnComplete: true, removeOnFail: true };

/** So many of a host's first URLs. Whoever first takes the job cuts them from the frontier. */
export interface Order {
  host: string;
  origin: string;
  size: number;
}

export type Job = bull.Job<Order>;
/** A suspect is one URL of a batch that has stalled too often. */
export type JobKind = 'batch' | 'suspect';
/** `lost` aborts when the job has passed to another. It gives the time at which the job is to come again, if it is. */
type Work = (lost: AbortSignal) => Promise<number | undefined>;
type Backend = bull.PostgresQueueBackend;

/** It asks for jobs as the crawl has room, which no fixed concurrency can tell. */
class AskingWorker extends bull.Worker<Order, void, string, Backend, bull.JobProgress, bull.PostgresPoolConfig> {
  async start(): Promise<void> {
    await this.startStalledCheckTimer();
    this.lockManager.start();
  }
}

export async function openJobs(db: Postgres, key: string) {
  const connection = { ...db.poolConfigFor(SCHEMA), schema: SCHEMA, max: CONNECTIONS, migrate: true };
  const options = { ...WORKER, connection: connection as bull.PostgresPoolConfig };
  // Made as for a queue, it opens no connection to listen on, which would be outside the pool and its time limits.
  const backend = bull.createPostgresBackend(SCHEMA, options).on('error', () => {}) as Backend;
  await backend.waitUntilReady().catch(async (error) => {
    await backend.close().catch(() => {});
    throw new NephilaError('store-failed', `cannot set up the queue: ${messageOf(error)}`);
  });
  const works = new WeakMap<Job, Work>();
  const processing = new Set<Promise<unknown>>();
  let failures = 0;

  async function run(job: Job, token?: string, lost?: AbortSignal): Promise<void> {
    const dueAt = await works.get(job)?.(lost as AbortSignal);
    if (dueAt === undefined) return;
    await job.moveToDelayed(dueAt, token);
    throw new bull.DelayedError();
  }

  async function open(kind: JobKind) {
    const name = `${kind}-${hash('sha1', key).slice(0, 16)}`;
    const shared = () => backend.forQueue(name) as Backend;
    const queue = new bull.Queue(name, { ...options, defaultJobOptions: JOB }, shared).on('error', () => {});
    const worker = new AskingWorker(name, run, options, shared).on('error', () => {});
    await worker.on('lockRenewalFailed', (ids) => ids.map((id) => worker.cancelJob(id))).start();
    return { queue, worker };
  }
  const kinds = { batch: await open('batch'), suspect: await open('suspect') };
  const both = Object.values(kinds);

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

  return {
    async add(kind: JobKind, orders: (Order & { jobId?: string })[]): Promise<void> {
      const jobs = orders.map(({ jobId = randomUUID(), ...data }) => ({ name: kind, data, opts: { jobId } }));
      if (jobs.length > 0) await tolerate(kinds[kind].queue.addBulk(jobs));
    },

    async take(kind: JobKind, most: number): Promise<Job[]> {
      const next = () => tolerate(kinds[kind].worker.getNextJob(randomUUID(), { block: false }));
      return (await Promise.all(Array.from({ length: most }, next))).filter((job) => job !== undefined);
    },

    /** BullMQ keeps the job's lock until `work` ends. One that has stalled too often it fails instead. */
    process(job: Job, work: Work): void {
      const { worker } = kinds[job.name as JobKind];
      // It may have stalled in this very process.
      worker.cancelJob(job.id as string);
      works.set(job, work);
      const processed = worker.processJob(job, job.token as string, () => false).catch(() => {});
      processing.add(processed);
      void processed.then(() => processing.delete(processed));
    },

    async isEmpty(): Promise<boolean> {
      const counts = both.map(({ queue }) => tolerate(queue.getJobCountByTypes('waiting', 'active', 'delayed')));
      return (await Promise.all(counts)).every((count) => count === 0);
    },

    /** Jobs that are not finished in time are left to stall. */
    async close(): Promise<void> {
      await Promise.race([Promise.all(processing), sleep(GOODBYE_MS, undefined, { ref: false })]);
      await Promise.allSettled(both.flatMap(({ queue, worker }) => [worker.close(true), queue.close()]));
      await backend.close().catch(() => {});
    },
  };
}

export type Jobs = Awaited<ReturnType<typeof openJobs>>;
