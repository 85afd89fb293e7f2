// All that the command line, the server and the library do with an open store.

import type { ExportRequest } from '../../config/export-request.ts';
import type { ChangeList, ChangeQuery, RefreshCounts } from '../../core/change.ts';
import type { PageRecord } from '../../core/record.ts';
import type { Addresses } from '../../engine/request.ts';
import type { Engine } from '../../search/engine.ts';
import { withStore } from '../../store/open.ts';
import type { Store } from '../../store/store.ts';
import type { RefreshOptions } from '../crawl.ts';
import { type OpenCrawl, OpenCrawls } from '../crawls/open.ts';
import { type Added, addSeeds, seedsToAdd } from './add.ts';
import { feedOf, listChanges } from './change-log.ts';
import { listingsOf } from './listings.ts';
import { detailsOf, findPage, recordsIn } from './pages.ts';
import type { StoreOptions } from './search.ts';
import { type Status, statusOf } from './status.ts';

/** A store opened for reading. It may be read while a crawl writes to it. */
export interface CrawlStore extends Engine {
  /** The stored pages, or with `all` every URL. */
  pages(options?: { all?: boolean }): AsyncGenerator<PageRecord, void>;
  /** One URL's record, however the URL is spelled. */
  page(url: string | URL): Promise<PageRecord | undefined>;
  status(): Promise<Status>;
  /** Visits the pages that are due again, with the options that the store remembers and any that are given. */
  refresh(options?: Omit<RefreshOptions, 'store' | 'name'>): Promise<RefreshCounts>;
  /** The pages that refreshing has found added, changed or gone. */
  changes(query?: ChangeQuery): Promise<ChangeList>;
  /** More seeds, also while a crawl runs. */
  add(urls: Addresses): Promise<Added>;
  close(): Promise<void>;
}

/** `own` gives the crawl that all but search means. */
function crawlStoreOf(crawls: OpenCrawls, own: () => Promise<OpenCrawl>): CrawlStore {
  const store = async () => (await own()).store;
  const using = <T>(work: (store: Store) => Promise<T>) => crawls.despiteRemovals(async () => work(await store()));
  const page: CrawlStore['page'] = (url) => using((open) => findPage(open, url));
  return {
    ...crawls.engine,
    async *pages({ all = false } = {}) {
      yield* recordsIn((await store()).repository, all);
    },
    page,
    status: () => using(statusOf),
    async refresh(given) {
      const { countsOf, startRefresh } = await import('../crawl.ts');
      return countsOf(await startRefresh({ ...given, store: crawls.location, name: (await own()).name }).done);
    },
    changes: (query = {}) => using((open) => listChanges(open, query, page)),
    add: (urls) => using((open) => addSeeds(open, seedsToAdd(urls))),
    close: () => crawls.close(),
  };
}

export async function openStore(location: string, options: StoreOptions = {}): Promise<CrawlStore> {
  const crawls = await OpenCrawls.open(location, options);
  return crawlStoreOf(crawls, () => crawls.get());
}

/**
 * What the command line and the server read of one crawl.
 * @internal
 */
export function storeServiceOf({ store, location }: Pick<OpenCrawl, 'store' | 'location'>) {
  const changes = (query: ChangeQuery) => listChanges(store, query, (url) => findPage(store, url));
  return {
    ...listingsOf(store),
    status: () => statusOf(store),
    changes,
    refreshReport: store.history.report,
    preview: async (url: string, rules: { field?: unknown; rows?: unknown }) =>
      (await import('./preview.ts')).previewOf(store, url, rules),
    details: (url: string) => detailsOf(store, url),
    pageById: (id: number) => store.repository.recordById(id),
    rawContent: (id: number) => store.repository.rawContentOf(id),
    servedBody: store.repository.servedBodyOf,
    resourcesOf: store.repository.resourcesOf,
    bodyOf: store.repository.bodyOf,
    download: async (request: ExportRequest, signal: AbortSignal) =>
      (await import('./download.ts')).exportDownload(location, request, signal),
    feed: async (query: ChangeQuery) => feedOf(store, (await changes(query)).changes),
  };
}

/** @internal */
export type StoreService = ReturnType<typeof storeServiceOf>;

/** @internal */
export const withStoreService = <T>(location: string, work: (store: StoreService) => Promise<T>): Promise<T> =>
  withStore(location, {}, (store) => work(storeServiceOf({ store, location })));
