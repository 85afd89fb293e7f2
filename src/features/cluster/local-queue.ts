import type { Frontier, TaskQueue } from '../../core/frontier.ts';
import type { Task } from '../../core/visit.ts';
import type { Batch, Batches, Delivery } from './types.ts';

/** What has not been begun by then goes back, so that a slow host or worker keeps nothing from the others for long. */
const BATCH_MS = 10_000;

interface HeldBatch {
  batch: Batch;
  takenAt: number;
  /** By URL id. */
  waiting: Map<number, Task>;
  begun: Set<number>;
}

/** The batches that a worker holds. To its queue, they are the whole frontier. */
export class LocalQueue implements TaskQueue {
  readonly #held = new Set<HeldBatch>();
  readonly #batches: Batches;

  constructor(batches: Batches) {
    this.#batches = batches;
  }

  get size(): number {
    return this.#held.size;
  }

  /** How many URLs have not been begun, on one host or on all. */
  waiting(host?: string): number {
    return this.#on(host).reduce((sum, { waiting }) => sum + waiting.size, 0);
  }

  async add(batch: Batch): Promise<void> {
    const waiting = new Map(batch.tasks.map((task) => [task.id, task]));
    const held = { batch, takenAt: Date.now(), waiting, begun: new Set<number>() };
    this.#held.add(held);
    await this.#releaseIfDone(held);
  }

  readonly waitingHosts = async (): Promise<string[]> => [
    ...new Set([...this.#held].flatMap(({ batch, waiting }) => (waiting.size > 0 ? batch.delivery.host : []))),
  ];

  /** Room for these URLs is reserved, so the count need not be the latest. */
  readonly storedOn = async (host: string): Promise<number> => this.#on(host).at(-1)?.batch.stored ?? 0;

  /** One at a time, since any may go back at any moment. */
  readonly next: Frontier['next'] = async (host, busyKeys) => {
    const task = this.#on(host)
      .flatMap(({ batch, waiting }) => (batch.delivery.isLost ? [] : [...waiting.values()]))
      .find(({ key }) => !busyKeys.includes(key));
    return task && [task];
  };

  /** Gives nothing if the URL has gone back since it was handed out. `end` says that its visit is committed. */
  begin(id: number): { delivery: Delivery; end(): Promise<void> } | undefined {
    for (const held of this.#held) {
      if (held.batch.delivery.isLost || !held.waiting.delete(id)) continue;
      held.begun.add(id);
      const end = () => {
        held.begun.delete(id);
        return this.#releaseIfDone(held);
      };
      return { delivery: held.batch.delivery, end };
    }
    return undefined;
  }

  /** Forgets URLs that a redirect has led to, and settled, while they waited here. */
  async drop(ids: number[]): Promise<void> {
    for (const held of [...this.#held]) {
      const dropped = ids.filter((id) => held.waiting.delete(id));
      if (dropped.length === 0) continue;
      await this.#batches.giveBack(held.batch.delivery, dropped);
      await this.#releaseIfDone(held);
    }
  }

  /** Gives back what has waited too long or never will be visited, and forgets what the queue has taken back. */
  async tidy(abandonedHosts: ReadonlySet<string>): Promise<void> {
    for (const held of [...this.#held]) {
      const { isLost, stalls, host } = held.batch.delivery;
      // A job that has stalled is kept, or the count of the workers that its URLs have cost would be lost.
      const isOverdue = stalls === 0 && Date.now() - held.takenAt >= BATCH_MS;
      if (held.waiting.size === 0 || !(isLost || isOverdue || abandonedHosts.has(host))) continue;
      const ids = [...held.waiting.keys()];
      held.waiting.clear();
      if (held.begun.size > 0) await this.#batches.giveBack(held.batch.delivery, ids);
      await this.#releaseIfDone(held);
    }
  }

  #on(host: string | undefined): HeldBatch[] {
    return [...this.#held].filter(({ batch }) => host === undefined || batch.delivery.host === host);
  }

  async #releaseIfDone(held: HeldBatch): Promise<void> {
    if (held.waiting.size + held.begun.size === 0 && this.#held.delete(held))
      await this.#batches.release(held.batch.delivery);
  }
}
