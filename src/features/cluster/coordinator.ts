// Makes a process one of several: its frontier is the batches that it holds, and its pace, cookies and limits are shared.

import { setTimeout as sleep } from 'node:timers/promises';
import { Alarm } from '../../base/alarm.ts';
import { ANYWHERE } from '../../core/cluster.ts';
import type { TaskQueue } from '../../core/frontier.ts';
import type { Task, Visit } from '../../core/visit.ts';
import type { Coordinator } from '../../pipeline/control.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';
import type { CrawlState } from '../../store/store.ts';
import { type SharedCookies, shareCookies } from './cookies.ts';
import { Isolation } from './isolation.ts';
import { LocalQueue } from './local-queue.ts';
import { Bounds } from './partition.ts';
import { shareSlots } from './slots.ts';
import { Supply } from './supply.ts';
import type { Delivery, Member, Pulse } from './types.ts';

const BEAT_MS = 2000;
const RATE_OVER_BEATS = 5;
const SUPPLY_EVERY_MS = { busy: 100, idle: 400 };
const STUCK_AFTER_MS = 2000;
const BATCHES_FOR_EACH_PLACE = 16;
/** The URLs of a job that has stalled this often are visited with no other beside them. */
const SUSPECT_STALLS = 2;

const termsOf = ({ options, secrets, plugins }: CrawlState) => JSON.stringify([options, secrets, plugins]);

export class ClusterCoordinator implements Coordinator {
  readonly queue: TaskQueue;
  readonly #job: CrawlJob;
  readonly #member: Member;
  readonly #localQueue: LocalQueue;
  readonly #bounds: Bounds;
  readonly #isolation = new Isolation();
  readonly #refused = new WeakSet<Visit>();
  /** Of the visits in progress, by the ids of their URLs. */
  readonly #deliveries = new Map<number, Delivery>();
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
    this.#localQueue = new LocalQueue(member.batches);
    this.#bounds = new Bounds(job.plan.request.partition ?? ANYWHERE, job.fetcher.resolveHost);
    this.queue = this.#localQueue;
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

    const supply = new Supply({
      batches: member.batches,
      localQueue: this.#localQueue,
      bounds: this.#bounds,
      settings,
      control,
    });
    await this.#beat(supply);
    const running = [this.#keepBeating(supply), this.#keepSupplied(supply)].map((chore) => chore.catch(control.fail));
    this.#chores = () => Promise.all([...running, slots.settled()]);
  }

  async end(): Promise<void> {
    this.#leaving.abort();
    this.#hunger.ring();
    await this.#chores?.();
  }

  async attend(task: Task, visit: () => Promise<Visit>): Promise<Visit | undefined> {
    const claim = this.#localQueue.begin(task.id);
    if (!claim) return undefined;
    this.#peak = Math.max(this.#peak, ++this.#visits);
    const { delivery } = claim;
    const isSuspect = delivery.stalls >= SUSPECT_STALLS;
    this.#deliveries.set(task.id, delivery);
    if (this.#localQueue.waiting() < this.#places) this.#hunger.ring();
    try {
      const done = await this.#isolation.run(async () => {
        if (isSuspect) await delivery.beginAlone(task.id);
        return visit();
      }, isSuspect);
      claim.end().catch(this.#job.control.fail);
      return this.#refused.has(done) ? undefined : done;
    } finally {
      this.#deliveries.delete(task.id);
      this.#visits--;
      this.#lastEndedAt = Date.now();
      if (this.#localQueue.waiting() < this.#places / 2) this.#hunger.ring();
    }
  }

  readonly claim: Coordinator['claim'] = async (task, target) => {
    const delivery = this.#deliveries.get(task.id);
    return delivery !== undefined && this.#member.batches.claim(delivery, task, target);
  };

  readonly commit: Coordinator['commit'] = async (visits, notes, steps) => {
    // Whoever takes a page's links must find the cookies that came with it.
    await this.#cookies?.push();
    const leases = visits.map(({ task }) => this.#deliveries.get(task.id)?.lease ?? '');
    const { accepted, ...committed } = await this.#member.batches.commit(visits, leases, notes, steps);
    for (const visit of visits) if (!accepted.has(visit.task.id)) this.#refused.add(visit);
    this.#stored += committed.settled.filter(({ outcome }) => outcome === 'stored').length;
    await this.#localQueue.drop(committed.settled.map(({ id }) => id));
    return committed;
  };

  async whenAllIdle(work: () => Promise<void>): Promise<void> {
    const job = this.#job;
    const isDone = await this.#member.batches.whenIdle([...job.control.abandoned], async () => {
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

  async #learnRoots(version: number): Promise<void> {
    if (version <= this.#rootsVersion) return;
    await this.#job.updateRoots();
    this.#rootsVersion = version;
  }

  /** More batches are wanted while few URLs wait, and while places stay empty because hosts are being paced. */
  async #keepSupplied(supply: Supply): Promise<void> {
    for (let lookedAt = 0; !this.#leaving.signal.aborted; ) {
      const { choosesLate, lateSize } = supply;
      const free = this.#places - this.#localQueue.waiting();
      let lacking = Math.ceil(choosesLate ? (free - this.#visits) / lateSize : (free + this.#visits) / 4);
      if (Date.now() - lookedAt >= SUPPLY_EVERY_MS.busy) {
        lacking = Math.max(lacking, (choosesLate ? Math.floor : Math.ceil)((this.#places - this.#peak) / 4));
        [lookedAt, this.#peak] = [Date.now(), this.#visits];
      }
      // A worker that is stuck would take again what it has just given back.
      if (this.#visits >= this.#places && Date.now() - this.#lastEndedAt > STUCK_AFTER_MS) lacking = 0;
      const room = BATCHES_FOR_EACH_PLACE * this.#places - this.#localQueue.size;
      const batches = await supply.take(this.#job.control.stopping.aborted ? 0 : Math.min(lacking, room));
      if (batches.length > 0) await this.#cookies?.pull();
      for (const batch of batches) {
        await this.#learnRoots(batch.rootsVersion);
        await this.#localQueue.add(batch);
        this.#job.control.wake([batch.delivery.host]);
        this.#news.ring();
      }
      await this.#hunger.sleep(batches.length + this.#visits > 0 ? SUPPLY_EVERY_MS.busy : SUPPLY_EVERY_MS.idle);
    }
  }

  async #keepBeating(supply: Supply): Promise<void> {
    const { signal } = this.#leaving;
    while (await sleep(BEAT_MS, true, { signal }).catch(() => false)) await this.#beat(supply);
  }

  async #beat(supply: Supply): Promise<void> {
    const [at, stored] = [Date.now(), this.#stored];
    const [since = { at, stored }] = this.#history;
    if (this.#history.push({ at, stored }) > RATE_OVER_BEATS) this.#history.shift();
    const pulse = await this.#member.beat({ stored, rate: (1000 * (stored - since.stored)) / (at - since.at || 1) });

    supply.workers = pulse.workers.length;
    this.#bounds.learnOf(pulse.workers);
    await Promise.all([
      pulse.workers.length > 1 && this.#job.siteState.refresh(),
      this.#localQueue.tidy(this.#job.control.abandoned),
      this.#learnRoots(pulse.rootsVersion),
      this.#cookies?.pull(),
    ]);
    await this.#checkLimits(pulse);
  }

  async #checkLimits({ runMs }: Pulse): Promise<void> {
    const { store, settings, plan, control } = this.#job;
    const { maxPages, maxTime } = settings.overall;
    // A worker stops when the crawl's options change.
    if (plan.purpose === 'worker' && termsOf(await store.readState()) !== termsOf(plan.earlier)) control.stop();
    else if (runMs >= maxTime) control.stop('max-time');
    else if (maxPages < Infinity && !control.isRevisiting && (await store.repository.counts()).stored >= maxPages)
      control.stop('max-pages');
  }
}
