import type { Frontier, TaskQueue } from '../../core/frontier.ts';
import type { Task } from '../../core/visit.ts';

/** Some of one host's pending URLs. */
export interface Batch {
  job: string;
  host: string;
  /** Those that have not been begun, by id. */
  waiting: Map<number, Task>;
  /** The pages that the host had stored when the batch was taken. */
  stored: number;
  /** From then on it ends as soon as none of its visits is in progress. */
  endsAt: number;
}

/** The batches that a worker holds. To its scheduler, they are the whole frontier. */
export class LocalQueue implements TaskQueue {
  readonly #held = new Map<Batch, { begun: Set<number>; end(): void }>();

  get jobs(): string[] {
    return this.#on().map(({ job }) => job);
  }

  /** How many URLs have not been begun, on one host or on all. */
  waiting(host?: string): number {
    return this.#on(host).reduce((sum, { waiting }) => sum + waiting.size, 0);
  }

  /** Resolves when the batch has ended. */
  hold(batch: Batch): Promise<void> {
    return new Promise((end) => {
      this.#held.set(batch, { begun: new Set(), end });
      this.#endIfDone(batch);
    });
  }

  readonly waitingHosts = async (): Promise<string[]> => [
    ...new Set(this.#on().flatMap(({ host, waiting }) => (waiting.size > 0 ? host : []))),
  ];

  /** Room for these URLs is reserved, so the count need not be the latest. */
  readonly storedOn = async (host: string): Promise<number> => this.#on(host).at(-1)?.stored ?? 0;

  /** One at a time, since a batch may end at any moment. */
  readonly next: Frontier['next'] = async (host, busyKeys) => {
    const task = this.#on(host)
      .flatMap(({ waiting }) => [...waiting.values()])
      .find(({ key }) => !busyKeys.includes(key));
    return task && [task];
  };

  /** Gives nothing if the URL's batch has ended since it was handed out. */
  async during<T>(id: number, visit: () => Promise<T>): Promise<T | undefined> {
    const batch = this.#on().find(({ waiting }) => waiting.delete(id));
    if (!batch) return undefined;
    const begun = this.#held.get(batch)?.begun.add(id);
    return visit().finally(() => begun?.delete(id) && this.#endIfDone(batch));
  }

  /** Of a visit in progress. */
  jobOf(id: number): string {
    return [...this.#held].find(([, { begun }]) => begun.has(id))?.[0].job ?? '';
  }

  /** Forgets waiting URLs, and ends the batches that are done or overdue. */
  drop(isUnwanted: (task: Task, batch: Batch) => boolean): void {
    for (const batch of this.#on()) {
      for (const task of batch.waiting.values()) if (isUnwanted(task, batch)) batch.waiting.delete(task.id);
      this.#endIfDone(batch);
    }
  }

  #on(host?: string): Batch[] {
    return [...this.#held.keys()].filter((batch) => host === undefined || batch.host === host);
  }

  #endIfDone(batch: Batch): void {
    const held = this.#held.get(batch);
    if (held?.begun.size !== 0 || (batch.waiting.size > 0 && Date.now() < batch.endsAt)) return;
    this.#held.delete(batch);
    held.end();
  }
}
