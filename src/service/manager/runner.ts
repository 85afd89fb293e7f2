// This server's runs of one crawl, of which there is one at a time.

import type { RecrawlOrder } from '../../config/request.ts';
import { NephilaError } from '../../core/errors.ts';
import type { CrawlOptions } from '../../engine/request.ts';
import type { CrawlRun, Progress } from '../crawl.ts';
import { type Message, messageIn, toMessage } from './messages.ts';

const NOTICES_KEPT = 5;

export interface RunRequest {
  urls: string[];
  options: CrawlOptions;
  /** Makes it a refresh, of what is due or of every page. */
  refresh?: RecrawlOrder;
}

export class CrawlRunner {
  readonly #crawl: { store: string; name: string };
  readonly #onError: (error: unknown) => void;
  #run: CrawlRun | undefined;
  #ended: Promise<unknown> = Promise.resolve();
  /** A store keeps no secret, so a pause keeps the request that had them. */
  #paused: RunRequest | undefined;
  #current: RunRequest | undefined;
  #isStopping = false;
  /** Why the last run ended, if it failed. */
  error: Message | null = null;
  notices: Message[] = [];
  /** What the last run has found, if it is a refresh. */
  refresh: Progress['refresh'] = null;

  constructor(crawl: { store: string; name: string }, onError: (error: unknown) => void) {
    this.#crawl = crawl;
    this.#onError = onError;
  }

  get state(): 'running' | 'stopping' | 'paused' | undefined {
    if (this.#run) return this.#isStopping ? 'stopping' : 'running';
    return this.#paused && 'paused';
  }

  /** Resolves once the crawl is under way, and rejects if it does not get that far. */
  async start(request: RunRequest): Promise<void> {
    const { startCrawl, startRecrawl } = await import('../../engine/run.ts');
    if (this.#run) throw new NephilaError('store-busy', 'a crawl is running; pause or stop it first');
    const options = { ...request.options, ...this.#crawl };
    const run = request.refresh ? startRecrawl(options, request.refresh) : startCrawl(request.urls, options);
    let hasBegun = false;
    this.#run = run;
    this.#current = request;
    this.#isStopping = false;
    this.error = null;
    this.notices = [];
    this.refresh = null;
    const follow = ({ refresh }: Pick<Progress, 'refresh'>) => {
      this.refresh = refresh;
    };
    run.on('progress', follow).on('done', follow);
    run.addListener('message', (notice, coded) => {
      this.notices = [...this.notices, toMessage(notice, coded)].slice(-NOTICES_KEPT);
    });
    this.#ended = run.done
      .catch((error) => hasBegun && this.#recordFailure(error))
      .finally(() => {
        this.#run = undefined;
        this.#current = undefined;
      });
    await Promise.race([new Promise((resolve) => run.once('start', resolve)), this.#ended.then(() => run.done)]);
    hasBegun = true;
    this.#paused = undefined;
  }

  get isRunning(): boolean {
    return this.#run !== undefined;
  }

  /** The last run was told to stop. */
  get wasStopped(): boolean {
    return this.#isStopping;
  }

  /** Resolves when the run that is under way has ended. */
  get ended(): Promise<unknown> {
    return this.#ended;
  }

  resume(): Promise<void> {
    return this.start(this.#paused ?? { urls: [], options: {} });
  }

  async pause(): Promise<void> {
    if (!this.#run) throw new NephilaError('store-busy', 'this server is running no crawl');
    const [run, request] = [this.#run, this.#current];
    await this.stop();
    const summary = await run.done.catch(() => undefined);
    if (!request || summary?.finishedAt !== null) return;
    // A plain crawl carries a refresh on, where the same request would begin another.
    const { refresh: _, fresh: __, ...options } = request.options;
    this.#paused = { urls: request.urls, options };
  }

  async stop(): Promise<void> {
    this.#paused = undefined;
    this.#isStopping = true;
    this.#run?.stop();
    await this.#ended;
  }

  #recordFailure(error: unknown): void {
    const isExpected = error instanceof NephilaError;
    if (!isExpected) this.#onError(error);
    this.error = isExpected
      ? messageIn(error)
      : toMessage("the crawl failed; the server's log says why", { code: 'internal' });
  }
}
