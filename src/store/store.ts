import type { Readable } from 'node:stream';
import type { History } from '../core/change.ts';
import type { WorkerInfo } from '../core/cluster.ts';
import type { StoredFingerprint } from '../core/fingerprint.ts';
import type { Frontier } from '../core/frontier.ts';
import type { Outcome, Reason, WarningCode } from '../core/outcome.ts';
import type { Ending } from '../core/progress.ts';
import type { PageRecord, RendererName } from '../core/record.ts';
import type { KeptResource, Resource } from '../core/resource.ts';
import type { IndexSource, SearchIndex } from '../core/search-index.ts';
import type { UrlKeys } from '../core/secrets/url-keys.ts';
import type { Note, NoteKind, Recall } from '../core/site-state.ts';
import type { RawContent, Revision, Visit, Withdrawal } from '../core/visit.ts';
import type { Bodies } from './bodies/index.ts';
import type { Listings } from './listings.ts';
import type { Postgres } from './postgres/connection.ts';
import type { CommitStep } from './sql/commit.ts';
import type { ServedBody } from './sql/copies.ts';
import type { Connection } from './sql/sql.ts';
import type { Committed } from './sql/url-batch.ts';

/** What a store remembers of its crawl. */
export interface CrawlState {
  /** The user's choices, in the form that the options schema reads. */
  options?: unknown;
  /** The names of the choices that were left out of `options` for being secret. */
  secrets?: string[];
  /** The plug-ins that it runs with, by name, each with a hash of its code. */
  plugins?: Record<string, string>;
  /** The pages of `--seeds-from` that a run was stopped from reading. */
  unreadSeedPages?: string[];
  /** The `FINGERPRINT_VERSION` of its pages; absent for the first. */
  fingerprints?: number;
  /** Set until new rules have reached every page: the options from before, and the id of the last page that was read. */
  reprocessing?: { from: unknown; after?: number };
  startedAt?: string;
  /** Set while nothing is left to do under the remembered options. */
  finishedAt?: string;
  /** How the last run ended. A worker that leaves early does not count. */
  ending?: Ending;
}

export type OutcomeCounts = Record<Outcome, number>;

export interface UrlCount {
  host: string;
  outcome: Outcome;
  reason: Reason | null;
  count: number;
}

export interface Breakdown {
  layers: { depth: number; stored: number; pending: number }[];
  renderers: Partial<Record<RendererName, number>>;
}

export interface BrokenLink extends Pick<PageRecord, 'id' | 'url' | 'reason' | 'status'> {
  detail: string;
  /** The first of the `foundOnCount` pages that link to it, directly or through redirects. */
  foundOn: string[];
  foundOnCount: number;
}

export interface BrokenLinks {
  total: number;
  links: BrokenLink[];
}

export interface SlowPage {
  url: string;
  ms: number;
}

/**
 * The reading side of a store. Lists come a batch at a time, so that no reader holds a crawl up. Large pages make a
 * batch short, so only an empty one ends a list.
 */
export interface PageRepository {
  /** Stored pages in the order in which they were stored. A `cursor` passed as `after` gives what follows it. */
  storedAfter(after: number, limit: number, changedSince?: number): Promise<{ cursor: number; record: PageRecord }[]>;
  /** Every URL, in the order in which it was found. */
  allAfter(after: number, limit: number, changedSince?: number): Promise<{ cursor: number; record: PageRecord }[]>;
  lastStoredCursor(): Promise<number>;
  recordById(id: number): Promise<PageRecord | undefined>;
  recordByKey(key: string): Promise<PageRecord | undefined>;
  rawContentOf(id: number): Promise<RawContent | undefined>;
  /** The body as it was served, unpacked as it is read. */
  servedBodyOf(id: number): Promise<ServedBody | undefined>;
  /** What a page needs besides itself. Nothing for one that was stored without `--archive`. */
  resourcesOf(id: number): Promise<Resource[] | undefined>;
  bodyOf(resource: KeptResource): Promise<Uint8Array | undefined>;
  /** The same, unpacked as it is read. */
  streamOf(resource: KeptResource): Promise<Readable | undefined>;
  counts(): Promise<OutcomeCounts>;
  /** Counts for each host, outcome and reason. */
  urlCounts(): AsyncIterable<UrlCount>;
  /** How many stored pages carry each kind of warning. */
  warningCounts(): Promise<Partial<Record<WarningCode, number>>>;
  breakdown(): Promise<Breakdown>;
  /** The URLs that failed or are gone and are still linked, and the failed ones that were given or are in a sitemap. */
  brokenLinks(range: { limit: number; offset: number; holders: number }): Promise<BrokenLinks>;
  slowPages(limit: number): Promise<SlowPage[]>;
  /** What the keys in the URLs of public pages are. It reads every URL. */
  urlKeys(): Promise<UrlKeys>;
  recall: Recall;
  notes(kind: NoteKind): AsyncIterable<Note>;
}

export interface Rows {
  table: string;
  rows: Record<string, string | number | Uint8Array | null | undefined>[];
}

/** The side of a database that several workers can share. */
export interface Cluster {
  readonly db: Postgres;
  /** With its password. */
  readonly url: string;
  /** Names the command that has the store to itself, if one does. */
  soleHolder(): Promise<string | undefined>;
  workers(): Promise<WorkerInfo[]>;
  /** No URL is in any worker's job. */
  isIdle(): Promise<boolean>;
  runStartedAt(): Promise<number>;
  /** Whether this process is the one that keeps the search index in step. Ask before each round. */
  claimIndexing(): Promise<boolean>;
}

/** What a list of crawls shows of each. */
export interface Overview {
  name: string;
  /** The first few seeds. */
  urls: string[];
  outcomes: OutcomeCounts;
  state: CrawlState;
  isRunning: boolean;
  /** An erasure was cut off before it had cleared the files. */
  owesPurge: boolean;
}

export interface CrawlEntry {
  name: string;
  /** It differs from that of an earlier crawl of the same name, for as long as that one is open. */
  id: string;
}

/** The crawls of a store. */
export interface Catalogue {
  /** `default` first, if it has been laid out, and the others by name. */
  entries(): Promise<CrawlEntry[]>;
  overviews(names: string[]): Promise<Overview[]>;
  /** Whether it is known to be a store, though it may have no crawl now. */
  hasHadCrawls(): Promise<boolean>;
  /** Deletes what is left of crawls that were dropped. */
  sweep(): Promise<void>;
  close(): Promise<void>;
}

/** One crawl. */
export interface Store {
  /** As it may be shown: a database's URL has no password here. */
  readonly location: string;
  /** Set for a folder that this user may not write. */
  readonly isReadOnly?: boolean;
  /** Present where several workers can share the crawl. */
  readonly cluster?: Cluster;
  readonly frontier: Frontier;
  readonly repository: PageRepository;
  readonly bodies: Bodies;
  readonly source: IndexSource;
  readonly listings: Listings;
  readonly history: History;
  /** For the SQL of features. */
  readonly db: Connection;
  /** Opens the search index, which is empty at first. It closes with the store. */
  index(): Promise<SearchIndex>;
  /** Becomes the store's one crawler until `close`, or throws an error that names the crawler that has it. */
  hold(): Promise<void>;
  /** Names the crawler that holds the store, if one does. */
  holder(): Promise<string | undefined>;
  readState(): Promise<CrawlState>;
  writeState(state: CrawlState): Promise<void>;
  /** What each user who has crawled the store has signed. */
  readSignatures(): Promise<string[]>;
  writeSignatures(signatures: string[]): Promise<void>;
  setStrategy(strategy: 'bfs' | 'dfs' | 'best'): Promise<void>;
  /** Writes each page together with the links found on it: all of them or none. */
  commit(visits: Visit[], notes?: Note[], steps?: CommitStep[]): Promise<Committed>;
  /** Replaces what was read out of pages. Their copies, their times and their order stay as they are. */
  revise(revisions: (Revision | Withdrawal)[], notes?: Note[]): Promise<Committed>;
  /** Gives stored pages new fingerprints, and changes nothing else of them. */
  replaceFingerprints(
    fingerprints: { id: number; fingerprint: StoredFingerprint; canonical?: string }[],
    notes?: Note[],
  ): Promise<void>;
  /** All of the crawl but its `bodies`, or some of its tables, for another store to `load`. */
  dump(tables?: string[]): AsyncIterable<Rows>;
  /** Fills an empty store, wholly or not at all. */
  load(dump: () => AsyncIterable<Rows>): Promise<void>;
  /** Deletes the resources and the bodies that no page needs, of those that were written by that time. See `Bodies`. */
  collect(before: number, buckets?: string[]): Promise<void>;
  /** Forgets every URL. */
  clear(): Promise<void>;
  /** Empties the search index, and writes all files anew, so that they hold nothing of what has been deleted. */
  purge(): Promise<void>;
  /** Forgets the cookies, and what workers had in hand or knew of hosts. */
  forgetSession(): Promise<void>;
  /** Takes a named crawl out of its store, in one step. Only `close` may follow. */
  drop(): Promise<void>;
  close(): Promise<void>;
}

export interface OpenOptions {
  create?: boolean;
  /** It will not be held, and so may share its connections with the store's other crawls, or open them late. */
  isShared?: boolean;
  /** Once it has aborted, a database that is out of reach is an error at once. */
  impatience?: AbortSignal;
}
