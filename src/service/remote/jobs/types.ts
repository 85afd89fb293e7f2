import type { LinkRules } from '../../../core/link-rules.ts';
import type { Options } from '../../../engine/options.ts';
import type { ScrapedPage, ScrapeOrder } from '../scrape/types.ts';

export type JobKind = 'crawl' | 'batch';
export type JobStatus = 'scraping' | 'completed' | 'failed' | 'cancelled';
export type JobEventName = 'started' | 'page' | 'completed' | 'failed';

export interface Webhook {
  url: string;
  headers?: Record<string, string>;
  events: JobEventName[];
  /** It comes back in each event. */
  metadata?: unknown;
}

export interface JobOrder {
  kind: JobKind;
  /** As the caller wrote them. */
  urls: string[];
  /** The most pages to give. */
  limit?: number;
  options: Options;
  rules: LinkRules;
  page: ScrapeOrder;
  /** For each page. */
  timeoutMs?: number;
  webhook?: Webhook;
  /** For the face that took the job, to present its pages by. */
  presentation: unknown;
  /** A second job with the same key is the first. */
  idempotencyKey?: string;
}

/** What the store keeps of a job, besides its order. */
export interface JobState {
  status: JobStatus;
  error?: string;
  createdAt: number;
  endedAt?: number;
  isKept?: boolean;
  /** The last stored page that has been looked at, and how many have been given. */
  cursor: number;
  count: number;
  /** How many of its pages the webhook has been sent, and whether its start and its end. */
  posted: { start?: boolean; pages: number; end?: boolean };
  /** Pages that were stored, and whose actions or screenshot then failed. */
  failures: JobFailure[];
}

export interface JobFailure {
  url: string;
  reason: string;
  detail: string;
  at: string | null;
}

export interface JobEvent {
  id: string;
  /** The same when an event is sent again. */
  eventId: string;
  name: JobEventName;
  order: JobOrder;
  page?: ScrapedPage;
  error?: string;
}
