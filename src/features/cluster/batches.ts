// What a worker does with the queue's jobs: it gives their URLs to the scheduler, and waits until they are visited.

import type { CrawlJob } from '../../pipeline/feature.ts';
import type { LocalQueue } from './local-queue.ts';
import type { Job } from './sql/job-queue.ts';
import type { Member } from './sql/member.ts';
import type { Supply } from './supply.ts';

/** A host's turn. What its pace has not let begin by then is the frontier's again, and so is the room that it took. */
const TURN_MS = 10_000;

interface BatchDependencies {
  crawl: CrawlJob;
  member: Member;
  localQueue: LocalQueue;
  supply: Supply;
  /** Called before URLs are visited. */
  catchUp(rootsVersion: number): Promise<void>;
}

export class Batches {
  readonly #parts: BatchDependencies;
  readonly #unclosed = new Set<Promise<unknown>>();
  #suspect: string | undefined;

  constructor(parts: BatchDependencies) {
    this.#parts = parts;
  }

  /** Takes up to `wanted` jobs, and gives the hosts that have URLs now. */
  async take(wanted: number): Promise<string[]> {
    const { member, localQueue, catchUp } = this.#parts;
    const jobs = await this.#next(wanted);
    const opened = await Promise.all(jobs.map((job) => this.#open(job)));
    const filled = opened.filter(({ waiting }) => waiting.size > 0);
    if (filled.length > 0) await catchUp(Math.max(...filled.map(({ rootsVersion }) => rootsVersion)));
    for (const [at, batch] of opened.entries()) {
      let isLost = false;
      const closed = localQueue.hold(batch).then(() => (isLost ? undefined : member.frontier.close(batch.job)));
      const settled: Promise<unknown> = closed.catch(() => {}).then(() => this.#unclosed.delete(settled));
      this.#unclosed.add(settled);
      member.jobs.process(jobs[at] as Job, (lost) => {
        lost.addEventListener('abort', () => {
          isLost = true;
          localQueue.drop((_, own) => own === batch);
        });
        return closed;
      });
    }
    return filled.map(({ host }) => host);
  }

  /** Call it when no visit is in progress. */
  async end(): Promise<void> {
    this.#parts.localQueue.drop(() => true);
    await Promise.all(this.#unclosed);
  }

  /** A suspect has the process to itself, so that a crash can be blamed on it. Other jobs that wait go before new ones. */
  async #next(wanted: number): Promise<Job[]> {
    const { member, localQueue, supply } = this.#parts;
    const { jobs } = member;
    if (wanted <= 0 || localQueue.jobs.some((job) => job === this.#suspect)) return [];
    const [suspect] = localQueue.jobs.length === 0 ? await jobs.take('suspect', 1) : [];
    this.#suspect = suspect?.id;
    if (suspect) return [suspect];
    const [waiting, orders] = await Promise.all([jobs.take('batch', 1), supply.choose(wanted)]);
    if (waiting.length > 0) return [...waiting, ...(await jobs.take('batch', wanted - 1))];
    await jobs.add('batch', orders);
    return jobs.take('batch', orders.length);
  }

  async #open({ id = '', name, data, attemptsStarted, stalledCounter, deferredFailure }: Job) {
    const { crawl, member } = this.#parts;
    const { frontier, jobs } = member;
    const url = new URL(data.origin);
    const isSuspect = name === 'suspect';
    if (deferredFailure && isSuspect) await frontier.failAsCrashed(id);
    else if (deferredFailure)
      await jobs.add(
        'suspect',
        (await frontier.split(id)).map((jobId) => ({ ...data, jobId })),
      );
    const limits: [number, number] = [crawl.settings.overall.maxPages, crawl.settings.at(url).maxPagesPerHost];
    const [, { tasks, ...facts }] = await Promise.all([
      !isSuspect && attemptsStarted === 1 && frontier.cut(id, data.host, data.size, limits, crawl.control.isRevisiting),
      frontier.open(id, data.host),
    ]);
    // Were its URLs given back, the count of the workers that they have cost would be lost.
    const endsAt = isSuspect || stalledCounter > 0 ? Infinity : Date.now() + TURN_MS;
    return { job: id, host: data.host, waiting: new Map(tasks.map((task) => [task.id, task])), endsAt, ...facts };
  }
}
