import { EventEmitter } from 'node:events';
import { onOff } from '../config/options/values.ts';
import type { CrawlRequest, RecrawlOrder } from '../config/request.ts';
import type { Partition } from '../core/cluster.ts';
import { usageError, within } from '../core/errors.ts';
import type { Coded, Notify } from '../core/messages.ts';
import type { Outcome } from '../core/outcome.ts';
import type { Progress } from '../core/progress.ts';
import type { PageRecord } from '../core/record.ts';
import { maskMessage } from '../core/secrets/mask.ts';
import { isDatabaseUrl } from '../core/store-location.ts';
import type { Control } from '../pipeline/control.ts';
import { locateCrawl } from '../store/locate.ts';
import { connectStore } from '../store/open.ts';
import type { Committed } from '../store/sql/url-batch.ts';
import type { Store } from '../store/store.ts';
import { FEATURES } from './assemble.ts';
import type { Beginning } from './crawl.ts';
import { runCrawl } from './crawl.ts';
import type { Confirm } from './erase.ts';
import { eraseForFresh } from './fresh.ts';
import { startIndexer } from './indexer.ts';
import { PageFeed } from './page-feed.ts';
import { type Addresses, type CrawlOptions, readRequest } from './request.ts';
import type { Summary } from './summary.ts';
import { temporaryFolder } from './temporary-store.ts';

export interface CrawlEvents {
  start: Beginning;
  /** A page is in the store. */
  page: PageRecord;
  /** A URL was left out by a rule or a guard, or at the page's own wish. */
  skip: PageRecord;
  fail: PageRecord;
  progress: Progress;
  /** Something that concerns no single page, such as a host being paused. */
  notice: string;
  done: Summary;
}

type Listen = <Name extends keyof CrawlEvents>(event: Name, listener: (value: CrawlEvents[Name]) => void) => CrawlRun;

/** A crawl in progress. Iterating it gives the pages that this run stores; leaving the loop early stops it. */
export interface CrawlRun extends AsyncIterable<PageRecord> {
  readonly done: Promise<Summary>;
  on: Listen;
  once: Listen;
  off: Listen;
  /** Ends the run so that it can be resumed. Resolves as `done` does. */
  stop(): Promise<Summary>;
  /**
   * Hears each notice with its code. Neither is masked.
   * @internal
   */
  addListener(event: 'message', listener: (notice: string, coded?: Coded) => void): unknown;
}

const EVENT_OF: Partial<Record<Outcome, keyof CrawlEvents>> = {
  stored: 'page',
  failed: 'fail',
  skipped: 'skip',
  blocked: 'skip',
  noindex: 'skip',
  duplicate: 'skip',
};

interface RunRequest {
  defaultStore?: string;
  /** Asked before `fresh` erases anything. */
  confirm?: Confirm;
  /** Makes it a worker's run. */
  partition?: Partition;
  /** Makes it a refresh. */
  recrawl?: RecrawlOrder;
}

export interface RefreshOptions extends Omit<CrawlOptions, 'refresh' | 'seeds' | 'add' | 'fresh'> {
  /** Every page, and not only those that are due. */
  all?: boolean;
}

/** A URL with no name starts `default`, whatever other crawls there are. A worker is given its crawl's own location. */
const locationOf = async (store: string, { name, partition }: CrawlRequest, create: boolean) =>
  partition || (name === undefined && create) ? store : locateCrawl(store, name, { create });

class ActiveRun extends EventEmitter implements CrawlRun {
  readonly done: Promise<Summary>;
  readonly #feed = new PageFeed();
  #control: Control | undefined;
  #endIndexer: ReturnType<typeof startIndexer> | undefined;
  #leaveStore: (() => Promise<void>) | undefined;
  readonly #stopping = new AbortController();

  constructor(urls: Addresses, options: CrawlOptions, call: RunRequest) {
    super();
    const { signal } = options;
    const stop = () => void this.stop();
    if (signal?.aborted) this.#stopping.abort();
    signal?.addEventListener('abort', stop);
    this.done = this.#execute(urls, options, call)
      .finally(() => {
        signal?.removeEventListener('abort', stop);
        this.#feed.end();
      })
      .then((summary) => {
        this.emit('done', summary);
        return summary;
      });
  }

  stop(): Promise<Summary> {
    this.#stopping.abort();
    this.#control?.stop();
    this.#endIndexer?.('stop');
    return this.done;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<PageRecord, void> {
    // A failure reaches this reader below, so it is not an unhandled one.
    const settled = this.done.catch(() => {});
    try {
      yield* this.#feed.read();
      await this.done;
    } finally {
      this.stop();
      await settled;
    }
  }

  async #execute(
    urls: Addresses,
    options: CrawlOptions,
    { defaultStore, confirm, ...role }: RunRequest,
  ): Promise<Summary> {
    let request: CrawlRequest = { ...(await readRequest(urls, options)), ...role };
    const named = request.store ?? defaultStore;
    const create = !role.recrawl && (request.seeds.length > 0 || Boolean(request.choices.seedsFrom?.length));
    if (named === undefined && !create) throw usageError('give an address to crawl, or a store to resume');
    if (request.detach && !isDatabaseUrl(named ?? ''))
      throw usageError('--detach leaves a crawl to workers, which need --store postgres://…');
    const temporary = named === undefined ? temporaryFolder() : undefined;
    const location = temporary?.path ?? (await locationOf(named as string, request, create));
    if (request.fresh && !temporary)
      request = await eraseForFresh(location, request, { keepsPlan: !create, signal: this.#stopping.signal, confirm });

    const notify: Notify = (notice, coded) => {
      this.emit('notice', maskMessage(notice));
      this.emit('message', notice, coded);
    };
    const store = await connectStore(location, { create, impatience: this.#stopping.signal });
    try {
      for (const feature of FEATURES) this.#leaveStore ??= await feature.join?.(store, request, notify);
      if (!this.#leaveStore) await store.hold();
      // An open connection outlives its folder, so a reader may come to a temporary store after the crawl.
      const kept = temporary && (await connectStore(location));
      this.#feed.begin(async () => kept ?? connectStore(location), await store.repository.lastStoredCursor());
      const summary = await runCrawl(
        store,
        { ...request, isTemporary: temporary !== undefined },
        {
          signal: this.#stopping.signal,
          isHeldBack: () => this.#feed.isBehind,
          onCommit: (committed) => this.#announce(store, committed),
          onProgress: (progress) => this.emit('progress', progress),
          notify,
          onStart: (beginning, control, { isDeferred, address }) => {
            if (!isDeferred && !temporary) this.#endIndexer = startIndexer({ location, address }, notify);
            this.#control = control;
            this.#feed.onRead = () => control.wake();
            if (this.#stopping.signal.aborted) control.stop();
            this.emit('start', { ...beginning, scope: maskMessage(beginning.scope) });
          },
        },
      );
      await this.#leave();
      this.#feed.end(await store.repository.lastStoredCursor());
      if (!this.#stopping.signal.aborted) await this.#endIndexer?.('finish');
      return { store: temporary ? null : store.location, ...summary };
    } finally {
      await this.#leave();
      await this.#endIndexer?.('stop');
      await store.close();
      temporary?.remove();
    }
  }

  async #leave(): Promise<void> {
    const leave = this.#leaveStore;
    this.#leaveStore = undefined;
    await leave?.();
  }

  async #announce({ repository }: Store, { settled }: Committed): Promise<void> {
    this.#feed.add(settled.filter(({ outcome }) => outcome === 'stored').length);
    for (const { id, outcome } of settled) {
      const event = EVENT_OF[outcome];
      if (event && this.listenerCount(event) > 0) this.emit(event, await repository.recordById(id));
    }
  }
}

/** `defaultStore` is used when neither the options nor their config file name one. */
export const startCrawl = (
  urls: Addresses,
  options: CrawlOptions,
  defaultStore?: string,
  confirm?: Confirm,
): CrawlRun => new ActiveRun(urls, options, { defaultStore, confirm });

export const startRecrawl = (options: CrawlOptions, recrawl: RecrawlOrder, defaultStore?: string): CrawlRun =>
  new ActiveRun([], options, { defaultStore, recrawl });

export const startRefresh = ({ all = false, ...options }: RefreshOptions, defaultStore?: string): CrawlRun =>
  startRecrawl(options, { all: within('all', () => onOff.read(all)) }, defaultStore);

export const startWorker = (options: CrawlOptions, partition: Partition): CrawlRun =>
  new ActiveRun([], options, { partition });
