// A server's indexing, in a thread that lasts while the index is behind.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import type { CrawlIndex } from '../../engine/crawl-index.ts';
import { startThread } from '../../engine/indexer.ts';
import type { UpdateOptions } from '../../search/indexing/update.ts';

/** Searches wait for a thread in its first moments, which is enough for a few new pages. */
const PATIENCE_MS = 5000;

export class BackgroundIndex {
  readonly #isBehind: () => Promise<boolean>;
  readonly #start: () => Promise<Worker>;
  #running: { thread: Promise<Worker>; ended: Promise<void>; waited: Promise<unknown> } | undefined;
  #failure: unknown;

  constructor(location: string, index: CrawlIndex, options: UpdateOptions) {
    this.#isBehind = () => index.isBehind(options);
    this.#start = async () => startThread({ location, once: { isAtRest: await options.isAtRest() } });
  }

  get isBusy(): boolean {
    return this.#running !== undefined;
  }

  /** Throws what the last thread failed with, once. */
  async catchUp(): Promise<void> {
    if (!this.#running && (await this.#isBehind())) this.#running ??= this.#run();
    await this.#running?.waited;
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
  }

  async stop(): Promise<void> {
    const running = this.#running;
    await running?.thread.then(
      (thread) => thread.postMessage('stop'),
      () => {},
    );
    await running?.ended;
  }

  #run() {
    const thread = this.#start();
    const ended = thread
      .then((own) => once(own, 'exit'))
      .then(
        () => undefined,
        (error) => error,
      )
      .then((failure) => {
        this.#failure = failure;
        this.#running = undefined;
      });
    return { thread, ended, waited: Promise.race([ended, sleep(PATIENCE_MS, undefined, { ref: false })]) };
  }
}
