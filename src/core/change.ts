// What refreshing finds, and what a store keeps of it.
import type { PageFilter } from './page-filter.ts';
import type { Fields, PageKind, PageRecord } from './record.ts';
import type { SectionedText } from './sections.ts';

export const CHANGE_KINDS = ['added', 'changed', 'gone', 'moved'] as const;

export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** One place where the text differs, with the words on either side. Each part holds its own spaces. */
export interface Passage {
  before: string;
  removed: string;
  added: string;
  after: string;
}

/** Rows go by the name `rows`, with only those that left or came. */
export interface FieldChange {
  name: string;
  before: unknown;
  after: unknown;
}

/** A row that came has no `before`, and one that went no `after`. */
export interface RowChange {
  key: string;
  before: Fields | null;
  after: Fields | null;
}

export interface Differences {
  text: Passage[];
  fields: FieldChange[];
  /** With `--row-key`. A row that has only moved to another page is not among them. */
  rows?: RowChange[];
  /** There is more than is shown. */
  isCut: boolean;
}

export interface Change extends Differences {
  /** Later changes have higher ones. */
  id: number;
  kind: ChangeKind;
  /** When it was seen, in ISO 8601. */
  at: string;
  url: string;
  title: string;
  /** Why the page is gone, or where it has moved from. */
  detail: string | null;
  /** The page was fetched with a login. */
  restricted: boolean;
}

export interface ChangeQuery extends PageFilter {
  /** A date, milliseconds since 1970, a time in ISO 8601, or an age such as `7d`. */
  since?: Date | number | string;
  url?: string | URL;
  kind?: ChangeKind;
  /** 100 by default. */
  limit?: number;
  offset?: number;
}

export interface ChangeList {
  total: number;
  /** The newest first. */
  changes: Change[];
}

/** The pages of one recrawl. A `failed` page keeps what it had, and one that moved is `gone` and `added`. */
export type RefreshCounts = Record<Exclude<ChangeKind, 'moved'> | 'unchanged' | 'failed', number>;

/** The note of the kind `failure`, by a URL's id. */
export interface FailureNote extends Pick<PageRecord, 'reason' | 'detail' | 'status'> {
  /** It seems gone or rewritten, and is kept until a later refresh agrees. */
  isHeld: boolean;
  at: number;
}

export interface RefreshReport {
  /** Null in a store that was never refreshed. */
  latest: (RefreshCounts & { startedAt: string }) | null;
  total: number;
  /** The URLs whose latest visit in a refresh failed. A stored page `isKept` as it was. */
  failures: (Omit<FailureNote, 'at'> & { url: string; title: string; at: string; isKept: boolean })[];
}

/** A page as it was from one change to the next. */
export interface Version {
  url: string;
  changedAt: string;
  /** When it was last seen. */
  fetchedAt: string;
  /** Null for the one that the store holds now. */
  replacedAt: string | null;
  title: string;
  fields: Fields;
  rows: Fields[];
  text: string;
  restricted: boolean;
}

/** What a version's sections are read from. `changedAt` is in milliseconds. */
export type EarlierText = SectionedText & { changedAt: number };

export interface ChangeFilter {
  since?: number;
  urlId?: number;
  kind?: ChangeKind;
  /** Only those with ids between these. */
  afterId?: number;
  beforeId?: number;
}

/** The side of a store that remembers what its pages were. */
export interface History {
  /** Whether the store has been recrawled, from when on its changes are logged. */
  hasBegun(): Promise<boolean>;
  report(range: { limit: number; offset: number }): Promise<RefreshReport>;
  count(filter: ChangeFilter): Promise<number>;
  changes(filter: ChangeFilter, range: { limit: number; offset?: number; oldestFirst?: boolean }): Promise<Change[]>;
  /** The kind of the page that a change is of, or of its last version if it is gone. */
  pageKindOf(changeId: number): Promise<PageKind | undefined>;
  /** The earlier versions of a page, the oldest first. */
  versions(urlId: number): Promise<Version[]>;
  /** Those that were replaced at a time or after it. */
  textsSince(urlId: number, since: number): Promise<EarlierText[]>;
}
