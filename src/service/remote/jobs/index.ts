// Jobs: crawls that another program starts and then polls. Each is a named crawl, whose name is the job's id.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, NephilaError, usageError } from '../../../core/errors.ts';
import type { RemoteCrawls } from '../crawls.ts';
import { CallError } from '../errors.ts';
import { checkSelectors } from '../scrape/options.ts';
import { JOB_ID, uuidOf } from './ids.ts';
import { end, follow, type RunParts, requestOf, startRun } from './run.ts';
import { StoredJob, termsOf } from './stored-job.ts';
import type { JobEvent, JobFailure, JobKind, JobOrder, JobState } from './types.ts';
import { postEvents, webhookOptions } from './webhook.ts';

const SWEEP_EVERY_MS = 600_000;
const MOST = { failures: 10_000, urls: 10_000, charactersInAnAnswer: 10_000_000 };

export interface JobSettings {
  /** How long a job is kept after its end. */
  lifetimeMs: number;
  /** The body of a webhook's POST. */
  messageOf(event: JobEvent): unknown;
}

interface JobParts extends RunParts {
  remoteCrawls: RemoteCrawls;
  closing: AbortSignal;
  onError(error: unknown): void;
}

export function openJobs(parts: JobParts, { lifetimeMs, messageOf: webhookMessage }: JobSettings) {
  const { manager, guard, remoteCrawls, closing, onError } = parts;
  const { crawls, runnerOf } = manager.unchecked;
  const followed = new Map<string, { stop: AbortController; ended: Promise<void> }>();
  const starting = new Map<string, Promise<unknown>>();

  /** A store that is away may come back, and a crawl may be removed at any time. */
  const report = (error: unknown) => void (closing.aborted || error instanceof NephilaError || onError(error));

  async function find(id: string): Promise<StoredJob | undefined> {
    if (!JOB_ID.test(id) || !(await crawls.names()).includes(id)) return undefined;
    return StoredJob.open(id, (await crawls.get(id)).store);
  }

  /** One that the user has refreshed is the user's. */
  async function expiryOf(job: StoredJob, { endedAt = Date.now(), isKept }: JobState): Promise<number> {
    return isKept || (await job.store.history.hasBegun()) ? Infinity : endedAt + lifetimeMs;
  }

  async function get(id: string): Promise<StoredJob> {
    const job = await find(id.toLowerCase());
    if (job && (await expiryOf(job, await job.state())) > Date.now()) return job;
    throw new CallError('no-such-job', 'there is no such job, or it has expired');
  }

  function watch(job: StoredJob): void {
    const stop = new AbortController();
    const { signal } = stop;
    const following = follow(job, parts, signal).catch(async (error) => {
      if (signal.aborted) return;
      report(error);
      await runnerOf(job.id).stop();
      const cause = error instanceof NephilaError ? messageOf(error) : "the job failed; the server's log says why";
      await end(job, { status: 'failed', error: cause });
    });
    const ended = Promise.allSettled([following, postEvents(job, { guard, signal, messageOf: webhookMessage })])
      .then(async (results) => {
        if (signal.aborted) return;
        for (const result of results) if (result.status === 'rejected') throw result.reason;
        await job.forgetSecrets();
      })
      .catch(report)
      .finally(() => followed.delete(job.id));
    followed.set(job.id, { stop, ended });
  }

  async function unwatch(id: string): Promise<void> {
    const own = followed.get(id);
    own?.stop.abort();
    await own?.ended;
  }

  async function run(job: StoredJob): Promise<void> {
    await startRun(job, parts).catch((error) => {
      report(error);
      return end(job, {
        status: 'failed',
        error: error instanceof NephilaError ? error.message : 'it could not begin',
      });
    });
    if (!closing.aborted) watch(job);
  }

  async function check(order: JobOrder): Promise<void> {
    const seeds = order.urls.map((url) => guard.page(url, order.page.fetching.headers));
    if (seeds.some(({ account }) => account)) throw usageError('a job takes no password in a URL; send it in headers');
    checkSelectors(order.page.reading);
    requestOf(order, guard);
    if (order.kind === 'crawl' && seeds[0]) await guard.lookUp(seeds[0].url);
    if (!order.webhook) return;
    webhookOptions(order.webhook, guard);
    await guard.lookUp(guard.url(order.webhook.url).url);
  }

  /** Starts and additions take turns for each job. */
  function inTurn(id: string, work: () => Promise<void>): Promise<string> {
    const turn = (starting.get(id) ?? resumed).catch(() => {}).then(work);
    starting.set(id, turn);
    return turn.then(() => id).finally(() => starting.get(id) === turn && starting.delete(id));
  }

  async function allJobs(): Promise<StoredJob[]> {
    const all: StoredJob[] = [];
    for (const id of (await crawls.names()).filter((name) => JOB_ID.test(name))) {
      const job = await crawls.get(id).then(({ store }) => StoredJob.open(id, store), report);
      if (job) all.push(job);
    }
    return all;
  }

  async function resume(): Promise<void> {
    for (const job of await allJobs()) {
      const { status, posted } = await job.state();
      if (closing.aborted) return;
      if (status === 'scraping') await remoteCrawls.withPlace(job.id, () => run(job), { isResumed: true });
      else if (job.order.webhook && !posted.end) watch(job);
    }
  }

  async function sweep(): Promise<void> {
    for (const job of await allJobs()) {
      const isOver = !followed.has(job.id) && (await expiryOf(job, await job.state())) <= Date.now();
      if (isOver && !closing.aborted) await manager.remove({ name: job.id, all: true }).catch(report);
    }
  }

  const resumed = resume().catch(report);
  const sweeping = resumed.then(async () => {
    while (!closing.aborted) {
      await sweep().catch(report);
      await sleep(Math.min(lifetimeMs, SWEEP_EVERY_MS), undefined, { signal: closing }).catch(() => {});
    }
  });

  return {
    /** Gives the job's id, once it is on record and under way. */
    async start(order: JobOrder): Promise<string> {
      await check(order);
      const id = order.idempotencyKey === undefined ? randomUUID() : uuidOf(order.idempotencyKey);
      return inTurn(id, async () => {
        if (await find(id)) return;
        await remoteCrawls.withPlace(id, async () =>
          run(await StoredJob.create(id, await remoteCrawls.storeOf(id), order)),
        );
      });
    },

    /** The caller must repeat the batch's options, so that nobody can have its headers sent to another host. */
    async append(given: string, more: JobOrder): Promise<string> {
      await check(more);
      const { id } = await get(given);
      return inTurn(id, async () => {
        const job = await get(id);
        const urls = [...job.order.urls, ...more.urls];
        if (job.order.kind !== 'batch' || termsOf(job.order) !== termsOf(more))
          throw usageError('appendToId needs a batch, and the same options and headers that it began with');
        if ((await job.state()).status === 'cancelled') throw new CallError('job-ended', 'that batch was cancelled');
        if (urls.length > MOST.urls) throw usageError(`a batch takes ${MOST.urls} URLs in all`);
        await remoteCrawls.withPlace(id, async () => {
          await unwatch(id);
          await runnerOf(id).stop();
          const order = { ...more, urls, webhook: more.webhook ?? job.order.webhook };
          await run(await StoredJob.create(id, job.store, order, await job.state()));
        });
      });
    },

    /** Its state, and some of its pages. `next` is the `skip` for those that follow. */
    async status(id: string, { skip, limit }: { skip: number; limit: number }) {
      const job = await get(id);
      const state = await job.state();
      const { status, error, count } = state;
      const { stored, pending } = await job.store.repository.counts();
      const { pages, last } = await job.pages(skip, Math.min(limit, count - skip), MOST.charactersInAnAnswer);
      const expected = Math.max(Math.min(stored + pending, job.order.limit ?? Infinity), count);
      return {
        status,
        error,
        completed: count,
        total: status === 'scraping' ? expected : count,
        expiresAt: await expiryOf(job, state),
        presentation: job.order.presentation,
        pages,
        next: pages.length > 0 && last < count ? last : undefined,
      };
    },

    /** The URLs that were meant to give a page, and gave none or an error. */
    async failures(id: string): Promise<JobFailure[]> {
      const job = await get(id);
      const { status, failures } = await job.state();
      const rows = await job.store.db.all<Omit<JobFailure, 'at'> & { at: number | null }>(
        `SELECT url, coalesce(reason, 'connection') AS reason, coalesce(detail, 'The site stopped answering.') AS detail,
           fetched_at AS at
         FROM addresses LEFT JOIN responses ON address_id = id
         WHERE outcome IN ('failed', 'blocked', 'noindex') OR (depth = 0 AND outcome IN ('skipped', ?))
         ORDER BY id LIMIT ${MOST.failures}`,
        status === 'completed' || status === 'failed' ? 'pending' : 'skipped',
      );
      return [...rows.map((row) => ({ ...row, at: row.at ? new Date(row.at).toISOString() : null })), ...failures];
    },

    async cancel(id: string): Promise<void> {
      const job = await get(id);
      await starting.get(job.id)?.catch(() => {});
      const wasRunning = await end(job, { status: 'cancelled' });
      if (!wasRunning && (await job.state()).status !== 'cancelled')
        throw new CallError('job-ended', 'the job has ended');
      await runnerOf(job.id).stop();
    },

    /** From now on it never expires. */
    keep: async (id: string): Promise<void> => void (await (await get(id)).update(() => ({ isKept: true }))),

    async active(kind: JobKind): Promise<{ id: string; url: string }[]> {
      const found = [];
      for (const id of followed.keys()) {
        const job = await find(id);
        if (job?.order.kind === kind && (await job.state()).status === 'scraping')
          found.push({ id, url: job.order.urls[0] ?? '' });
      }
      return found;
    },

    /** Call it once `closing` has aborted. Jobs stay as they are, for the next server. */
    async close(): Promise<void> {
      await Promise.allSettled([sweeping, ...starting.values()]);
      await Promise.all([...followed.keys()].map(unwatch));
    },
  };
}

export type Jobs = ReturnType<typeof openJobs>;
