// Joins search to a store.
import { quoted, usageError } from '../../core/errors.ts';
import type { UrlKeys } from '../../core/secrets/url-keys.ts';
import { splitLocation } from '../../core/store-location.ts';
import { CrawlIndex } from '../../engine/crawl-index.ts';
import type { Backend } from '../../search/backend.ts';
import type { SearchedCrawl } from '../../search/corpus.ts';
import type { Store } from '../../store/store.ts';
import { BackgroundIndex } from './background-index.ts';
import { findPage } from './pages.ts';

export type { MarkOptions } from '../../search/engine.ts';
export type { Hit, SearchOptions, SearchResult } from '../../search/results/request.ts';

export interface StoreOptions {
  /** The crawl to open. Without it, searches span all crawls, and all else means `default`, or the only one. */
  name?: string;
  /** A file of the user's own words and synonyms, for searches. */
  words?: string;
  /** For the `public`, a search has no restricted page, and the secrets in its URLs are masked. */
  audience?: 'members' | 'public';
  /** The `public` finds restricted pages after all, and gets their titles and links. */
  showRestricted?: boolean;
  /** Told how many pages a search has indexed so far, where it has some to index first. */
  onIndexing?(pages: number): void;
  /** For a server: another thread indexes, and a search waits for it only a moment. */
  indexInBackground?: boolean;
}

const MAX_HOPS = 10;
const BUSY_FOR_MS = 10_000;

/** A redirect or a duplicate stands for the page that it leads to. */
export async function storedPageId(store: Store, url: string | URL): Promise<number> {
  let record = await findPage(store, url);
  for (let hops = 0; record && hops < MAX_HOPS; hops++) {
    if (record.outcome === 'stored' || record.reason === 'off-topic') return record.id;
    const next = record.redirectTo ?? record.duplicateOf;
    if (!next) break;
    record = await findPage(store, next);
  }
  throw usageError(`${quoted(String(url))} is not a stored page${record ? `: its outcome is ${record.outcome}` : ''}`, {
    code: 'not-stored',
  });
}

/** Finding the lock taken costs a wait, so that result is kept for a while. */
function idleCheck(store: Store): () => Promise<boolean> {
  let busyUntil = 0;
  return async () => {
    if ((await store.readState()).finishedAt) return true;
    if (Date.now() < busyUntil) return false;
    if ((await store.holder()) === undefined) return true;
    busyUntil = Date.now() + BUSY_FOR_MS;
    return false;
  };
}

export interface CrawlSearch {
  /** Indexes what is new. Make one call at a time. */
  current(): Promise<SearchedCrawl>;
  close(): Promise<void>;
}

export async function openCrawlSearch(store: Store, location: string, options: StoreOptions): Promise<CrawlSearch> {
  const index = await CrawlIndex.open(store);
  const updating = { isAtRest: idleCheck(store), onProgress: options.onIndexing };
  const background =
    options.indexInBackground && !index.isTemporary ? new BackgroundIndex(location, index, updating) : undefined;
  // They stand for as long as the index does.
  const keys = new WeakMap<Backend, UrlKeys>();
  return {
    async current() {
      if (background) await background.catchUp();
      else if (await index.isBehind(updating)) await index.sync(updating);
      const backend = await index.backend();
      return {
        name: splitLocation(location).name,
        backend,
        source: store.source,
        pageId: (url) => storedPageId(store, url),
        async urlKeys() {
          const own = keys.get(backend) ?? (await store.repository.urlKeys());
          keys.set(backend, own);
          return own;
        },
        isIndexing: background?.isBusy === true,
      };
    },

    async close() {
      await background?.stop();
      await index.close();
    },
  };
}
