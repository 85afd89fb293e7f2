import type { Outcome, Reason } from './outcome.ts';
import type { Seed } from './seed.ts';
import type { CanonicalUrl } from './url.ts';
import type { Skip, Task } from './visit.ts';

/** A URL that was not stored, and that other options might take. */
export interface SetAside {
  id: number;
  url: string;
  depth: number;
  parent: string | null;
  reason: Reason;
  isEntry: number;
  /** Known when the URL was fetched. */
  contentType: string | null;
  status: number | null;
}

/** The part of a frontier that says what to visit next. */
export type TaskQueue = Pick<Frontier, 'waitingHosts' | 'next'> & Partial<Pick<Frontier, 'storedOn'>>;

/** The frontier's side of a store. */
export interface Frontier {
  /** Depth 0: the URLs that the user gave, and wherever they redirect. */
  roots(): Promise<{ url: string; key: string; given: boolean; mayBePrivate: boolean }[]>;
  addSeeds(seeds: Seed[]): Promise<void>;
  /** Enters at depth 1 those of a sitemap's URLs that are not on record yet. */
  addListed(addresses: (CanonicalUrl & { skip?: Skip })[]): Promise<void>;
  /** The URL of a page that was read, on this host or on any. */
  readOn(host?: string): Promise<string | undefined>;
  /** Hosts with pending URLs, oldest first, or by the best URL of each. */
  waitingHosts(limit: number, isBestFirst?: boolean): Promise<string[]>;
  storedOn(host: string): Promise<number>;
  /** Up to `most` of the host's first pending URLs that are due and not busy; or else when one will be, if ever. */
  next(host: string, busyKeys: string[], now: number, most: number): Promise<Task[] | number | undefined>;
  outcomeOf(key: string): Promise<Outcome | undefined>;
  /** Skipped, blocked, failed, duplicate and noindex URLs in order of id. */
  setAside(afterId: number, limit: number): Promise<SetAside[]>;
  requeue(ids: number[]): Promise<void>;
  /** With a `parentId`, only if it was that page which led to the URL. */
  flagUnsafe(addresses: { key: string; parentId?: number }[]): Promise<void>;
  /** In an upgraded store, the id after which pages have not been read for unsafe links yet. */
  unflaggedAfter(): Promise<number | undefined>;
  setUnflaggedAfter(id: number | undefined): Promise<void>;
}
