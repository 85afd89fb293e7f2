// What the workers of one crawl share through their store.

import type { Rest, RobotsCache, SlotTerms, WorkerInfo } from '../../core/cluster.ts';
import type { Note } from '../../core/site-state.ts';
import type { CanonicalUrl } from '../../core/url.ts';
import type { Skip, Task, Visit } from '../../core/visit.ts';
import type { CommitStep } from '../../store/sql/commit.ts';
import type { Committed } from '../../store/sql/url-batch.ts';

/** A job of the queue, in this worker's hands until it is finished or its lock lapses. */
export interface Delivery {
  batchId: string;
  host: string;
  /** The token of the job's lock. Each delivery has another. */
  lease: string;
  /** How many workers were lost while they had it. */
  stalls: number;
  /** The ids of the URLs that those workers began with no other in hand, once for each time. */
  begunAlone: number[];
  /** The queue has taken it back. */
  isLost: boolean;
  beginAlone(urlId: number): Promise<void>;
  finish(): void;
}

/** Some of one host's pending URLs. */
export interface Batch {
  delivery: Delivery;
  tasks: Task[];
  /** The pages that the host had stored when the batch was taken. */
  stored: number;
  /** Changes when the crawl gains a seed, or one redirects. */
  rootsVersion: number;
}

export interface WaitingHost {
  /** Of its first URL. */
  rank: number;
  /** Pass the last one as `after` for the hosts that follow. */
  cursor: number;
  host: string;
  url: string;
  pending: number;
}

export interface BatchOrder {
  host: string;
  size: number;
  /** The most pages that the host may have stored. */
  maxPages: number;
}

export interface SealedCookie {
  id: string;
  sealed: Uint8Array;
}

export interface Pulse {
  workers: WorkerInfo[];
  rootsVersion: number;
  /** The time since `crawl` was last called. */
  runMs: number;
}

export interface Batches {
  /**
   * Hosts with URLs, or with `revisits` revisits, that are due and in no batch.
   * With `untouched`, only those that no worker is busy with. With `bestFirst`, in the order of their ranks.
   */
  waitingHosts(query: {
    after: number;
    limit: number;
    untouched: boolean;
    revisits?: boolean;
    bestFirst?: boolean;
  }): Promise<WaitingHost[]>;
  /** Cuts batches and queues them. What is in batches counts as stored, so that page limits hold. Returns how many. */
  cut(orders: BatchOrder[], limits: { maxPages: number; hostFull: Skip; revisits?: boolean }): Promise<number>;
  /** The next batches in this worker's queue. */
  take(most: number): Promise<Batch[]>;
  /** Keeps a redirect's target from other workers until the visit is committed. False if one of them has it. */
  claim(delivery: Delivery, task: Task, target: CanonicalUrl): Promise<boolean>;
  /** Writes those of the visits that are still this worker's to make, and says which those were. `leases` are theirs. */
  commit(
    visits: Visit[],
    leases: string[],
    notes: Note[],
    steps: CommitStep[],
  ): Promise<Committed & { accepted: Set<number> }>;
  giveBack(delivery: Delivery, urlIds: number[]): Promise<void>;
  /** Ends a batch, and gives back what is left of it. */
  release(delivery: Delivery): Promise<void>;
  /** Runs `work` if no batch is out and nothing is pending but on these hosts, and says whether it did. */
  whenIdle(exceptHosts: string[], work: () => Promise<void>): Promise<boolean>;
}

export interface SharedSlots {
  /** 0 if the slot is granted, else the milliseconds to wait; or `spent` when the run has made `maxRequests`. */
  take(host: string, ticket: number, terms: SlotTerms, maxRequests: number): Promise<number | 'spent'>;
  end(host: string, ticket: number, rest: Rest): Promise<void>;
}

export interface SealedJar {
  salt(): Promise<string>;
  changedAfter(version: number): Promise<(SealedCookie & { version: number })[]>;
  put(cookies: SealedCookie[]): Promise<void>;
}

/** One worker's place in a crawl. */
export interface Member {
  readonly batches: Batches;
  readonly slots: SharedSlots;
  readonly jar: SealedJar;
  readonly robots: RobotsCache;
  /** Shows that the worker lives, and frees lost workers' slots. Call it every few seconds. */
  beat(progress: { stored: number; rate: number }): Promise<Pulse>;
  leave(): Promise<void>;
}
