// Makes a process one of several: its frontier is the batches that it holds, and its pace, cookies and limits are shared.

import { setTimeout as sleep } from 'node:timers/promises';
import { Alarm } from '../../base/alarm.ts';
import { ANYWHERE } from '../../core/cluster.ts';
import type { Task, Visit } from '../../core/visit.ts';
import type { Coordinator } from '../../pipeline/control.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';
import type { CrawlState } from '../../store/store.ts';
import { Batches } from './batches.ts';
import { type SharedCookies, shareCookies } from './cookies.ts';
import { LocalQueue } from './local-queue.ts';
import { Bounds } from './partition.ts';
import { shareSlots } from './slots.ts';
import { commitQueued } from './sql/commit.ts';
import type { Member } from './sql/member.ts';
import { Supply } from './supply.ts';

const REPORT_EVERY_MS = 2000;
const RATE_OVER_REPORTS = 5;
const SUPPLY_EVERY_MS = { busy: 100, idle: 400 };
const STUCK_AFTER_MS = 2000;
const BATCHES_FOR_EACH_PLACE = 16;

const termsOf = ({ options, secrets, plugins }: CrawlState) => JSON.stringify([options, secrets, plugins]);

export class ClusterCoordinator implements Coordinator {
  readonly queue = new LocalQueue();
  readonly #job: CrawlJob;
  readonly #member: Member;
  readonly #bounds: Bounds;
  readonly #supply: Supply;
  readonly #batches: Batches;
  readonly #refused = new WeakSet<Visit>();
  readonly #hunger = new Alarm();
  readonly #news = new Alarm();
  readonly #leaving = new AbortController();
  readonly #history: { at: number; stored: number }[] = [];
  #cookies: SharedCookies | undefined;
  #chores: (() => Promise<unknown>) | undefined;
  #rootsVersion = 0;
  #stored = 0;
  #visits = 0;
  #lastEndedAt = 0;
  /** The most visits at once since the supply last looked. */
  #peak = 0;

  constructor(job: CrawlJob, member: Member) {
    this.#job = job;
    this.#member = member;
    this.#bounds = new Bounds(job.plan.request.partition ?? ANYWHERE, job.fetcher.resolveHost);
    const localQueue = this.queue;
    this.#supply = new Supply({ ...job, frontier: member.frontier, localQueue, bounds: this.#bounds });
    this.#batches = new Batches({ crawl: job, member, localQueue, supply: this.#supply, catchUp: this.#catchUp });
  }

  async start(): Promise<void> {
    const { fetcher, settings, politeness, control, hooks } = this.#job;
    const member = this.#member;
    const slots = shareSlots(member.slots, {
      maxRequests: settings.overall.maxRequests,
      onExhausted: () => control.stop('max-requests'),
      onError: control.fail,
    });
    politeness.shared = slots.take;
    fetcher.shareRobots(member.robots);
    this.#cookies = await shareCookies(fetcher.cookies, member.jar);
    if (await this.#cookies?.pull()) await hooks.each('sessionShared');

    await this.#report();
    const running = [this.#keepReporting(), this.#keepSupplied()].map((chore) => chore.catch(control.fail));
    this.#chores = () => Promise.all([...running, slots.settled()]);
  }

  async end(): Promise<void> {
    this.#leaving.abort();
    this.#hunger.ring();
    await this.#chores?.();
    await this.#batches.end();
  }

  attend(task: Task, visit: () => Promise<Visit>): Promise<Visit | undefined> {
    return this.queue.during(task.id, async () => {
      this.#peak = Math.max(this.#peak, ++this.#visits);
      if (this.queue.waiting() < this.#places) this.#hunger.ring();
      try {
        const done = await visit();
        return this.#refused.has(done) ? undefined : done;
      } finally {
        this.#visits--;
        this.#lastEndedAt = Date.now();
        if (this.queue.waiting() < this.#places / 2) this.#hunger.ring();
      }
    });
  }

  readonly claim: Coordinator['claim'] = (task, { key }) =>
    this.#member.frontier.claim(this.queue.jobOf(task.id), task, key, this.queue.jobs);

  readonly commit: Coordinator['commit'] = async (visits, notes, steps) => {
    // Whoever takes a page's links must find the cookies that came with it.
    await this.#cookies?.push();
    const jobs = visits.map(({ task }) => this.queue.jobOf(task.id));
    const { accepted, ...committed } = await commitQueued(this.#member.db, visits, jobs, notes, steps);
    for (const visit of visits) if (!accepted.includes(visit)) this.#refused.add(visit);
    this.#stored += committed.settled.filter(({ outcome }) => outcome === 'stored').length;
    // A redirect may have led to URLs that wait here.
    const settled = new Set(committed.settled.map(({ id }) => id));
    this.queue.drop(({ id }) => settled.has(id));
    return committed;
  };

  async whenAllIdle(work: () => Promise<void>): Promise<void> {
    const job = this.#job;
    const isDone = await this.#member.frontier.whenIdle([...job.control.abandoned], async () => {
      job.siteState.forget();
      await job.updateRoots();
      await work();
    });
    if (isDone) this.#hunger.ring();
    else await this.#news.sleep(SUPPLY_EVERY_MS.idle);
  }

  get #places(): number {
    return this.#job.settings.overall.concurrency;
  }

  /** With the cookies and the seeds that other workers have gained. */
  readonly #catchUp = async (rootsVersion: number): Promise<void> => {
    await Promise.all([this.#cookies?.pull(), rootsVersion > this.#rootsVersion && this.#job.updateRoots()]);
    this.#rootsVersion = Math.max(this.#rootsVersion, rootsVersion);
  };

  /** More batches are wanted while few URLs wait, and while places stay empty because hosts are being paced. */
  async #keepSupplied(): Promise<void> {
    for (let lookedAt = 0; !this.#leaving.signal.aborted; ) {
      const { choosesLate, lateSize } = this.#supply;
      const free = this.#places - this.queue.waiting();
      let lacking = Math.ceil(choosesLate ? (free - this.#visits) / lateSize : (free + this.#visits) / 4);
      if (Date.now() - lookedAt >= SUPPLY_EVERY_MS.busy) {
        lacking = Math.max(lacking, (choosesLate ? Math.floor : Math.ceil)((this.#places - this.#peak) / 4));
        [lookedAt, this.#peak] = [Date.now(), this.#visits];
      }
      // A worker that is stuck would take again what it has just given back.
      if (this.#visits >= this.#places && Date.now() - this.#lastEndedAt > STUCK_AFTER_MS) lacking = 0;
      const room = BATCHES_FOR_EACH_PLACE * this.#places - this.queue.jobs.length;
      const hosts = await this.#batches.take(this.#job.control.stopping.aborted ? 0 : Math.min(lacking, room));
      if (hosts.length > 0) {
        this.#job.control.wake(hosts);
        this.#news.ring();
      }
      await this.#hunger.sleep(hosts.length + this.#visits > 0 ? SUPPLY_EVERY_MS.busy : SUPPLY_EVERY_MS.idle);
    }
  }

  async #keepReporting(): Promise<void> {
    const { signal } = this.#leaving;
    while (await sleep(REPORT_EVERY_MS, true, { signal }).catch(() => false)) await this.#report();
  }

  async #report(): Promise<void> {
    const [at, stored] = [Date.now(), this.#stored];
    const [since = { at, stored }] = this.#history;
    if (this.#history.push({ at, stored }) > RATE_OVER_REPORTS) this.#history.shift();
    const { workers, rootsVersion, runMs } = await this.#member.report({
      stored,
      rate: (1000 * (stored - since.stored)) / (at - since.at || 1),
    });

    this.#supply.workers = workers.length;
    this.#bounds.learnOf(workers);
    this.queue.drop(({ host }) => this.#job.control.abandoned.has(host));
    await Promise.all([workers.length > 1 && this.#job.siteState.refresh(), this.#catchUp(rootsVersion)]);
    await this.#checkLimits(runMs);
  }

  async #checkLimits(runMs: number): Promise<void> {
    const { store, settings, plan, control } = this.#job;
    const { maxPages, maxTime } = settings.overall;
    // A worker stops when the crawl's options change.
    if (plan.purpose === 'worker' && termsOf(await store.readState()) !== termsOf(plan.earlier)) control.stop();
    else if (runMs >= maxTime) control.stop('max-time');
    else if (maxPages < Infinity && !control.isRevisiting && (await store.repository.counts()).stored >= maxPages)
      control.stop('max-pages');
  }
}
