import { fetchPage, type GetOptions } from './crawl/get.ts';
import type { Reprocessed, ReprocessOptions } from './crawl/reprocess/index.ts';
import { type CrawlRun, startCrawl } from './crawl/run/run.ts';
import type { Addresses, CrawlOptions } from './input/request.ts';
import type { PageRecord } from './model/record.ts';

export type { CrawlEvents, RefreshOptions } from './crawl/run/run.ts';
export type { Progress, Summary } from './crawl/run/summary.ts';
// A type's parts are named through it, as in `Status['workers'][number]`.
export type { Added } from './crawl/stored/add.ts';
export { type CrawlStore, openStore } from './crawl/stored/open-store.ts';
export type { StoreOptions } from './crawl/stored/search.ts';
export type { Status } from './crawl/stored/status.ts';
export type { Change, ChangeList, ChangeQuery, RefreshCounts } from './model/change.ts';
export { type ErrorCode, NephilaError } from './model/errors.ts';
export type { FetchedFile, FileContent } from './model/file.ts';
export type { FocusReport } from './model/focus.ts';
export type { Outcome, Reason, Warning } from './model/outcome.ts';
export type { Plugin, PluginElement, PluginLink, PluginPage, PluginRequest } from './model/plugin.ts';
export type { Fields, Link, PageMeta } from './model/record.ts';
export type { MarkOptions } from './search/engine.ts';
export type { Hit, SearchOptions, SearchResult } from './search/results/request.ts';
export type { Addresses, CrawlOptions, CrawlRun, GetOptions, PageRecord, Reprocessed, ReprocessOptions };

/** Starts a crawl, or resumes the one in `options.store`. To resume, the addresses may be an empty list. */
export function crawl(addresses: Addresses, options: CrawlOptions = {}): CrawlRun {
  return startCrawl(addresses, options);
}

/** One page, with no store. A page that cannot be had still gives a record, whose `outcome` and `detail` say why. */
export async function get(address: string | URL, options: GetOptions = {}): Promise<PageRecord> {
  return (await fetchPage(address, options)).record;
}

/** Extracts a store's pages again, with new rules or plug-ins. Nothing is fetched. */
export async function reprocess(store: string, options: Omit<ReprocessOptions, 'store'> = {}): Promise<Reprocessed> {
  return (await import('./crawl/reprocess/index.ts')).reprocess({ ...options, store });
}
