// Chooses the hosts whose turn it is, for whichever worker of this one's partition comes to the queue first.

import type { CrawlSettings } from '../../config/options/core.ts';
import { FAR_BETTER } from '../../frontier/queue.ts';
import type { Control } from '../../pipeline/control.ts';
import type { LocalQueue } from './local-queue.ts';
import type { Bounds } from './partition.ts';
import type { WaitingHost } from './sql/frontier.ts';
import type { Order } from './sql/job-queue.ts';
import type { Member } from './sql/member.ts';

const BATCH_SIZE = { least: 8, most: 32, late: 4 };
const HOSTS_READ_AT_ONCE = 16;
const MOST_READS = 20;

interface SupplyDependencies {
  frontier: Member['frontier'];
  localQueue: LocalQueue;
  bounds: Bounds;
  settings: CrawlSettings;
  control: Control;
}

export class Supply {
  workers = 1;
  readonly #parts: SupplyDependencies;
  /** Hosts take turns: each search goes on from the last. One is for hosts that nobody is busy with, one for all. */
  readonly #cursors = new Map<boolean, number>();

  constructor(parts: SupplyDependencies) {
    this.#parts = parts;
  }

  /** Where new links may go ahead of old ones, a URL is chosen only when there is a place for it. */
  get choosesLate(): boolean {
    return this.#parts.settings.overall.strategy !== 'bfs' && !this.#parts.control.isRevisiting;
  }

  get lateSize(): number {
    return Math.min(Math.ceil(this.#parts.settings.overall.concurrency / 4), BATCH_SIZE.late);
  }

  async choose(wanted: number): Promise<Order[]> {
    const hosts = new Map<string, WaitingHost>();
    if (this.choosesLate && this.#parts.settings.overall.strategy === 'best') await this.#gatherBest(hosts, wanted);
    else for (const untouched of [true, false]) await this.#gather(hosts, wanted, untouched);
    return Array.from(hosts.values(), ({ host, url, pending }) => ({
      host,
      origin: new URL(url).origin,
      size: this.#sizeFor(pending),
    }));
  }

  /** Batches shrink as a host runs out, so that its last pages are shared too. */
  #sizeFor(pending: number): number {
    if (this.choosesLate) return this.lateSize;
    return Math.max(BATCH_SIZE.least, Math.min(Math.ceil(pending / (2 * this.workers)), BATCH_SIZE.most));
  }

  async #gatherBest(hosts: Map<string, WaitingHost>, wanted: number): Promise<void> {
    const { frontier, localQueue, bounds, control } = this.#parts;
    for (
      let limit = HOSTS_READ_AT_ONCE + localQueue.jobs.length, isAll = false;
      hosts.size === 0 && !isAll;
      limit *= 4
    ) {
      const found = await frontier.waitingHosts({ limit, bestFirst: true });
      isAll = found.length < limit;
      const needed = found.filter(
        ({ host }) => !control.abandoned.has(host) && localQueue.waiting(host) < this.lateSize,
      );
      const best = (await bounds.within(needed)).slice(0, wanted);
      for (const one of best) if (one.rank <= (best[0]?.rank ?? 0) + FAR_BETTER) hosts.set(one.host, one);
    }
  }

  async #gather(hosts: Map<string, WaitingHost>, wanted: number, untouched: boolean): Promise<void> {
    const { frontier, localQueue, bounds, control } = this.#parts;
    let after = this.#cursors.get(untouched) ?? 0;
    for (let reads = 0, hasWrapped = after === 0; hosts.size < wanted && reads < MOST_READS; reads++) {
      const limit = HOSTS_READ_AT_ONCE * (reads + 1);
      const found = await frontier.waitingHosts({ after, limit, untouched, revisits: control.isRevisiting });
      after = found.length < limit ? 0 : (found.at(-1)?.cursor ?? 0);
      const needed = found.filter(
        ({ host }) => !control.abandoned.has(host) && localQueue.waiting(host) < BATCH_SIZE.least,
      );
      for (const waiting of await bounds.within(needed)) {
        if (hosts.set(waiting.host, waiting).size < wanted) continue;
        after = waiting.cursor;
        break;
      }
      if (after === 0 && hasWrapped) break;
      hasWrapped ||= after === 0;
    }
    this.#cursors.set(untouched, after);
  }
}
