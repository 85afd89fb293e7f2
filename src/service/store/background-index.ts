// A server's indexing, in a thread that lasts while searches keep finding the index behind.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import type { CrawlIndex } from '../../engine/crawl-index.ts';
import { type IndexerOrder, startThread } from '../../engine/indexer.ts';
import type { UpdateOptions } from '../../search/indexing/update.ts';

/** Searches wait for a round in its first moments, which is enough for a few new pages. */
const PATIENCE_MS = 5000;
/** During a crawl the next search will need the thread too, and starting it takes longer than those pages. */
const IDLE_MS = 10_000;

export class BackgroundIndex {
  readonly #location: string;
  readonly #index: CrawlIndex;
  readonly #options: UpdateOptions;
  #thread: { worker: Worker; ended: Promise<unknown> } | undefined;
  #idle: NodeJS.Timeout | undefined;
  #round: { ended: Promise<void>; waited: Promise<unknown> } | undefined;
  #failure: unknown;
  #isStopped = false;

  constructor(location: string, index: CrawlIndex, options: UpdateOptions) {
    this.#location = location;
    this.#index = index;
    this.#options = options;
  }

  get isBusy(): boolean {
    return this.#round !== undefined;
  }

  /** Throws what the last round failed with, once. */
  async catchUp(): Promise<void> {
    if (!this.#round && (await this.#index.isBehind(this.#options))) this.#round ??= this.#startRound();
    await this.#round?.waited;
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#endThread();
    await this.#round?.ended;
  }

  #startRound() {
    const ended = this.#sync()
      .catch((error) => {
        this.#failure = error;
      })
      .then(() => {
        this.#round = undefined;
      });
    return { ended, waited: Promise.race([ended, sleep(PATIENCE_MS, undefined, { ref: false })]) };
  }

  async #sync(): Promise<void> {
    clearTimeout(this.#idle);
    const order: IndexerOrder = (await this.#options.isAtRest()) ? 'finish' : 'sync';
    if (this.#isStopped) return;
    this.#thread ??= this.#startThread();
    const { worker, ended } = this.#thread;
    worker.postMessage(order);
    await Promise.race([once(worker, 'message'), ended]);
    if (this.#thread) this.#idle = setTimeout(() => this.#endThread(), IDLE_MS);
  }

  #startThread() {
    const worker = startThread({ location: this.#location, isOnDemand: true });
    const ended = once(worker, 'exit').finally(() => {
      if (this.#thread?.worker === worker) this.#thread = undefined;
    });
    // Between rounds nobody waits for it, and the next round starts another.
    ended.catch(() => {});
    return { worker, ended };
  }

  async #endThread(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    clearTimeout(this.#idle);
    thread?.worker.postMessage('stop' satisfies IndexerOrder);
    await thread?.ended.catch(() => {});
  }
}
