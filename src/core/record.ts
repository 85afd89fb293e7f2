import type { Outcome, Reason, Warning } from './outcome.ts';

export type RendererName = 'none' | 'light' | 'browser';

export const PAGE_KINDS = ['article', 'manual', 'thread', 'list', 'document'] as const;

export type PageKind = (typeof PAGE_KINDS)[number];

/** Of a link's text. */
export const MAX_ANCHOR_LENGTH = 300;

export interface Link {
  /** Absolute, with its fragment. */
  url: string;
  text: string;
  inScope: boolean;
  /** Whether the link stood in the page as served, came from its scripts, or took a visitor's action. */
  via: 'html' | 'script' | 'action';
}

/** What a page says about itself. Only what it says is present. */
export interface PageMeta {
  description?: string;
  keywords?: string[];
  /** Those that an article is filed under. */
  tags?: string[];
  author?: string;
  /** ISO 8601, with a time and a zone only where the page gives them. */
  published?: string;
  modified?: string;
  /** A BCP 47 tag. */
  language?: string;
  canonical?: string;
  /** By property, without `og:`. */
  openGraph?: Record<string, string>;
  jsonLd?: unknown[];
  /** Documents, media and plug-ins have more. */
  [name: string]: unknown;
}

/** JSON values by name. */
export type Fields = Record<string, unknown>;

/** What is known of one URL. Fields that its outcome leaves without a value are `null` or empty. */
export interface PageRecord {
  id: number;
  url: string;
  outcome: Outcome;
  reason: Reason | null;
  detail: string | null;
  redirectTo: string | null;
  duplicateOf: string | null;
  warnings: Warning[];
  depth: number;
  parent: string | null;
  anchor: string | null;
  status: number | null;
  headers: Record<string, string>;
  contentType: string | null;
  encoding: string | null;
  fetchedAt: string | null;
  changedAt: string | null;
  renderer: RendererName | null;
  kind: PageKind | null;
  title: string;
  text: string;
  markdown: string;
  fullText: string;
  links: Link[];
  meta: PageMeta;
  fields: Fields;
  rows: Fields[];
  /** From 0 to 1, in a topic crawl. */
  relevance: number | null;
  /** The named topics that it belongs to. */
  topics: string[];
  /** It was fetched with a login, and so may not be for everyone's eyes. */
  restricted: boolean;
}
