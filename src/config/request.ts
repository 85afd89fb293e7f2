import type { BrowserState } from '../core/access.ts';
import type { Partition } from '../core/cluster.ts';
import type { Plugin } from '../core/plugin.ts';
import type { Seed } from '../core/seed.ts';
import type { Choices } from './options/core.ts';

/** All that the user asked for, read from arguments and files, and checked. */
export interface CrawlRequest<Own = unknown> {
  seeds: Seed[];
  choices: Choices<Own>;
  /** The `user:password` of seeds, by origin. */
  passwords: Record<string, string>;
  /** Those that were given as objects. */
  plugins?: readonly Plugin[];
  store?: string;
  /** Of a crawl in that store. */
  name?: string;
  /** The crawl is erased first. */
  fresh?: boolean;
  /**
   * The jobs of one run pass their session on in this, so that a code which works once is not sent again,
   * and the seeds that `--seeds-from` has given.
   */
  relay?: { session?: BrowserState; borrowed?: Seed[] };
  add: boolean;
  detach: boolean;
  /** Set where the store's pages are to be visited again. */
  recrawl?: RecrawlOrder;
  /** Set for a `worker`. */
  partition?: Partition;
  /** The store ends with the run. */
  isTemporary?: boolean;
}

/** What a run is asked to refresh. */
export interface RecrawlOrder {
  /** Every page, and not only those that are due. */
  all: boolean;
  /** It is one round of many. */
  isWatched?: boolean;
  skipsSitemaps?: boolean;
}
