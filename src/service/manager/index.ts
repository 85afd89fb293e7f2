// A store and its crawls, kept open for remote callers. What they ask for is checked here, whichever way it came.

import { setMaxListeners } from 'node:events';
import { readCrawlName } from '../../config/crawl-name.ts';
import { isMap } from '../../config/options/read.ts';
import { NephilaError, usageError, within } from '../../core/errors.ts';
import { DEFAULT_CRAWL, withoutPassword } from '../../core/store-location.ts';
import type { Options } from '../../engine/options.ts';
import { locateCrawl } from '../../store/locate.ts';
import { withStore } from '../../store/open.ts';
import { listingsIn } from '../crawls/list.ts';
import { type OpenCrawl, OpenCrawls } from '../crawls/open.ts';
import { type RemoveOptions, remove } from '../crawls/remove.ts';
import { addSeeds, seedsToAdd } from '../store/add.ts';
import { storeServiceOf } from '../store/index.ts';
import type { StoreOptions } from '../store/search.ts';
import { createMonitor } from './monitor.ts';
import { fieldOf } from './option-fields.ts';
import { offeredOptions, type RemotePolicy, readOptions, urlsIn } from './remote-options.ts';
import { refusePrivate, refuseToShareSecrets } from './remote-seeds.ts';
import { CrawlRunner, type RunRequest } from './runner.ts';
import { noteIntent, startTimers } from './timers.ts';

interface ManagerOptions extends StoreOptions {
  /** Otherwise it only reads: it makes no store, and has no timers. */
  mayCrawl: boolean;
  policy: RemotePolicy;
  /** Told of a failure that is a bug. */
  onError(error: unknown): void;
}

interface StartRequest {
  name?: string;
  urls: string[];
  add?: boolean;
  fresh?: boolean;
  options?: unknown;
}

function createManager(crawls: OpenCrawls, { name: only, mayCrawl, policy, onError }: ManagerOptions) {
  const runners = new Map<string, CrawlRunner>();
  const monitors = new WeakMap<OpenCrawl, ReturnType<typeof createMonitor>>();
  /** Runs whose end is yet to be noted in their stores. */
  const unsettled = new Set<Promise<void>>();
  let isClosing = false;

  const get = (name: string | undefined) => crawls.get(name, { orDefault: true });

  function runnerOf(name: string): CrawlRunner {
    const runner = runners.get(name) ?? new CrawlRunner({ store: crawls.location, name }, onError);
    runners.set(name, runner);
    return runner;
  }

  async function monitorOf(name: string | undefined) {
    const crawl = await get(name);
    const monitor = monitors.get(crawl) ?? createMonitor(crawl.store, runnerOf(crawl.name));
    monitors.set(crawl, monitor);
    return monitor;
  }

  const progress = (name?: string) => crawls.despiteRemovals(async () => (await monitorOf(name)).progress());

  /** A run that the server's own end cuts off stays on record, and is resumed by its next start. */
  async function launch(name: string, request?: RunRequest): Promise<void> {
    const runner = runnerOf(name);
    await (request ? runner.start(request) : runner.resume());
    const { ended } = runner;
    const { store } = await get(name);
    await noteIntent(store, 'running');
    const settled = ended
      .then(() =>
        isClosing || runner.isRunning ? undefined : noteIntent(store, runner.wasStopped ? 'halted' : undefined),
      )
      .catch(() => {})
      .finally(() => unsettled.delete(settled));
    unsettled.add(settled);
  }

  async function checked(urls: string[], given: unknown = {}): Promise<Options> {
    const options = within('options', () => readOptions(given, policy));
    await refusePrivate([...urls, ...urlsIn(options)], policy);
    return options;
  }

  const stopTimers = mayCrawl ? startTimers({ crawls, runnerOf, launch, onError }) : undefined;

  return {
    /** With no password. */
    location: withoutPassword(crawls.location),
    /** The one crawl that it is for, if it is not for all. */
    only,
    engine: crawls.engine,
    /** For `service/remote/`, which makes its own checks. */
    unchecked: { crawls, runnerOf, launch },
    despiteRemovals: <T>(work: () => Promise<T>) => crawls.despiteRemovals(work),
    storeOf: async (name?: string) => storeServiceOf(await get(name)),
    progress,
    status: async (name?: string) => (await monitorOf(name)).status(),
    rate: async (name?: string) => (await monitorOf(name)).rate(),

    /** Rejects if the store does not answer. */
    check: () => crawls.despiteRemovals(async () => (await get((await crawls.names())[0])).store.repository.counts()),

    async list() {
      const listings = (await listingsIn(crawls.catalogue)).filter(({ name }) => name === (only ?? name));
      return listings.map((listing) => ({ ...listing, state: runners.get(listing.name)?.state ?? listing.state }));
    },

    /** Resolves once the crawl is under way. With no URL, it goes on under the new options. */
    async start({ name: given = only, urls, add, fresh, options }: StartRequest) {
      const request = { urls, options: { ...(await checked(urls, options)), add, fresh } };
      const name = urls.length > 0 ? readCrawlName(given ?? DEFAULT_CRAWL) : (await get(given)).name;
      if (name !== (only ?? name)) throw usageError(`this server is for the crawl "${only}" alone`);
      if (add && (await crawls.names()).includes(name)) await refuseToShareSecrets(urls, (await get(name)).store);
      await launch(name, request);
      return progress(name);
    },

    async refresh({ name: given, all, options }: { name?: string; all: boolean; options?: unknown }) {
      const { name } = await get(given);
      await launch(name, { urls: [], options: await checked([], options), refresh: { all } });
      return progress(name);
    },

    async control(action: 'pause' | 'resume' | 'stop', given?: string) {
      const { name } = await get(given);
      const { state, isOurs } = await progress(name);
      if (state === 'running' && !isOurs)
        throw new NephilaError('store-busy', 'another process runs this crawl; stop it there');
      await (action === 'resume' ? launch(name) : runnerOf(name)[action]());
      return progress(name);
    },

    async add(urls: string[], name?: string) {
      const { store } = await get(name);
      await refusePrivate(urls, policy);
      await refuseToShareSecrets(urls, store);
      return addSeeds(store, seedsToAdd(urls));
    },

    async remove(options: RemoveOptions) {
      const { name } = await get(options.name);
      const erasure = await remove(crawls.location, { ...options, name });
      // It may hold the secrets of a pause.
      if (options.all) await runnerOf(name).stop();
      return erasure;
    },

    /** The options that a caller may set, with the values that the crawl remembers. */
    async options(name?: string, isBlank = false) {
      const { options, secrets = [] } = isBlank ? {} : await (await get(name)).store.readState();
      const remembered = isMap(options) ? options : {};
      // A seed's password goes by its origin.
      const lost = secrets.map((secret) => (secret.includes('://') ? 'auth' : secret));
      return offeredOptions(policy).map(([option, spec]) =>
        fieldOf(option, spec, remembered[option], lost.includes(option)),
      );
    },

    /** Stops the crawls that it runs, so that they can be resumed, and closes the store. */
    async close() {
      isClosing = true;
      const stopAll = () => Promise.all([...runners.values()].map((runner) => runner.stop()));
      // A timer may be waiting for a run to begin, or about to begin one.
      await Promise.all([stopTimers?.(), stopAll()]);
      await stopAll();
      await Promise.all(unsettled);
      await crawls.close();
    },
  };
}

export type Manager = ReturnType<typeof createManager>;

export async function openManager(location: string, options: ManagerOptions): Promise<Manager> {
  if (options.mayCrawl) {
    const own = await locateCrawl(location, readCrawlName(options.name ?? DEFAULT_CRAWL), { create: true });
    await withStore(own, { create: true }, async () => {});
  }
  // Each of hundreds of crawls listens to it.
  const serving = new AbortController();
  setMaxListeners(0, serving.signal);
  const crawls = await OpenCrawls.open(location, { ...options, indexInBackground: true, impatience: serving.signal });
  try {
    // An empty search reads the file of words and starts to bring the index up to date, so the first real one is quick.
    await crawls.engine.search('');
  } catch (error) {
    await crawls.close();
    throw error;
  }
  serving.abort();
  return createManager(crawls, options);
}
