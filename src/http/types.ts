// What the API sends and takes, for the console.
import type { Change } from '../core/change.ts';
import type { CrawlListing } from '../service/crawls/list.ts';
import type { ChangeCause } from '../service/store/change-cause.ts';

export type { ExportRequest } from '../config/export-request.ts';
export type { ChangeKind, FieldChange, Passage, RefreshReport, RowChange } from '../core/change.ts';
export type { Outcome, Reason, Warning, WarningCode } from '../core/outcome.ts';
export type { FocusReport } from '../core/progress.ts';
export type { Fields, Link, PageKind, PageRecord, RendererName } from '../core/record.ts';
export type { CrawlListing } from '../service/crawls/list.ts';
export type { Erasure } from '../service/crawls/remove.ts';
export type { Message } from '../service/manager/messages.ts';
export type { LiveProgress } from '../service/manager/monitor.ts';
export type { OptionField } from '../service/manager/option-fields.ts';
export type { Rate } from '../service/manager/rate.ts';
export type { ScriptAdditions } from '../service/store/inspect.ts';
export type { BrokenLink, BrokenLinks, Listing, ListingPage, PageList, SiteMap } from '../service/store/listings.ts';
export type { PageDetails } from '../service/store/pages.ts';
export type { Preview } from '../service/store/preview.ts';
export type { Hit, SearchResult } from '../service/store/search.ts';
export type { Status } from '../service/store/status.ts';
export type { ErrorBody } from './errors.ts';

export type ChangeEntry = Change & { cause: ChangeCause | null };

export interface ChangeList {
  total: number;
  changes: ChangeEntry[];
}

export interface CrawlList {
  crawls: CrawlListing[];
  /** The crawl that the server was started for, if it is not for all. */
  only: string | null;
}

export interface Session {
  version: string;
  searchOnly: boolean;
  needsToken: boolean;
  isAdmitted: boolean;
}
