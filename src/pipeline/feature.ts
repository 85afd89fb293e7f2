// What a feature is, and what it is given. `Own` are the settings that its options make.

import type { Choices, CrawlSettings } from '../config/options/core.ts';
import type { OptionTable, SettingsOf } from '../config/options/spec.ts';
import type { CrawlRequest } from '../config/request.ts';
import type { Notify } from '../core/messages.ts';
import type { Reason } from '../core/outcome.ts';
import type { FocusReport } from '../core/progress.ts';
import type { ArchiveReport } from '../core/resource.ts';
import type { Safety } from '../core/safety/index.ts';
import type { SiteState } from '../core/site-state.ts';
import type { UrlOutcome } from '../core/visit.ts';
import type { SiteAccess } from '../fetch/access.ts';
import type { Fetcher } from '../fetch/fetcher.ts';
import type { Politeness } from '../frontier/politeness.ts';
import type { Rules } from '../frontier/rules.ts';
import type { Scope } from '../frontier/scope.ts';
import type { CrawlState, Store } from '../store/store.ts';
import type { Visitor } from './context.ts';
import type { Control } from './control.ts';
import type { FeatureHooks, Hooks } from './hooks.ts';
import type { Parser } from './parser/pool.ts';
import type { Renderers } from './render/renderers.ts';
import type { StepParts, Steps } from './steps.ts';

/** What a job is to do. */
export interface Plan<Own = unknown> {
  /** `seeds` reads the pages of `--seeds-from`. */
  purpose: 'crawl' | 'worker' | 'reprocess' | 'get' | 'seeds';
  /** Without `recrawl`, where there is nothing to visit again. */
  request: CrawlRequest<Own>;
  /** What the store remembered as the job began. Both are empty without a store. */
  earlier: CrawlState;
  remembered: Choices<Own>;
  /** Those of the request, over those that are remembered. */
  choices: Choices<Own>;
  settings: CrawlSettings<Own>;
  /** Nothing that earlier runs stored is to stand, so this one need not go on as they did. */
  isAfresh?: boolean;
}

/** All that belongs to one crawl, or to one `get`. No member changes once it is open. */
export interface Job<Own = unknown> {
  readonly plan: Plan<Own>;
  readonly settings: CrawlSettings<Own>;
  readonly store?: Store;
  /** Aborts when the user stops the job. */
  readonly signal: AbortSignal;
  /** The seeds that this user gave. */
  readonly seeds: URL[];
  readonly access: SiteAccess;
  readonly safety: Safety;
  readonly scope: Scope;
  readonly rules: Rules;
  readonly politeness: Politeness;
  readonly fetcher: Fetcher;
  readonly parser: Parser;
  readonly renderers: Renderers;
  readonly siteState: SiteState;
  readonly hooks: Hooks;
  /** A visit that no feature wraps, and that leaves no record. */
  probe: Visitor;
  /** The steps of a visit, with other parts. */
  stepsWith(parts: Partial<Pick<StepParts, 'fetcher' | 'hooks'>>): Steps;
  /** Fetches a page to learn from, with the job's login, through retries and to wherever it sends its visitor. */
  readApart(url: string, signal: AbortSignal): Promise<UrlOutcome>;
  /** Takes in the seeds that the store has gained. */
  updateRoots(): Promise<void>;
  /** Tells the user something that concerns no single page. */
  notify: Notify;
}

export interface CrawlJob<Own = unknown> extends Job<Own> {
  readonly store: Store;
  readonly control: Control;
}

/** The parts of a summary and of `status` that features fill in. */
export interface FeatureReport {
  focus: FocusReport | null;
  pagesCutAsTraps: number;
  archive: ArchiveReport | null;
}

type Opened = FeatureHooks | undefined | Promise<FeatureHooks | undefined>;

export interface Feature<Table extends OptionTable = OptionTable, Own = SettingsOf<Table>> {
  options?: Table;
  /** For each reason that it gives, the flag that would take such URLs. The summary suggests it. */
  remedies?: Partial<Record<Reason, string>>;
  /** Reads and checks what its options name, before any store is made. It may change the request. */
  read?(request: CrawlRequest<Own>): Promise<void>;
  /** Takes a place in a store, instead of holding all of it. Gives the function that leaves. */
  join?(store: Store, request: CrawlRequest, notify: Job['notify']): Promise<(() => Promise<void>) | undefined>;
  /** Refuses a plan, before anything is written. */
  check?(plan: Plan<Own>): void | Promise<void>;
  /** For every job. */
  open?(job: Job<Own>): Opened;
  /** For a job that has a store. */
  openCrawl?(job: CrawlJob<Own>): Opened;
  /** `reasons` counts the URLs that were not stored. */
  report?(store: Store, reasons: Partial<Record<Reason, number>>): Promise<Partial<FeatureReport>>;
  /** The user has marked a page as useful or not, and no crawl is running. */
  marked?(store: Store, settings: CrawlSettings<Own>): Promise<void>;
  /** When `refresh --watch` next has work. */
  nextRecrawl?(store: Store, plan: Pick<Plan<Own>, 'choices' | 'settings'>, sitemapsReadAt: number): Promise<WatchPlan>;
}

export interface WatchPlan {
  recrawlAt: number;
  sitemapsAt: number;
  /** The shortest pause between two recrawls. */
  leastMs: number;
}

/** Keeps the exact type of a feature's options. */
export const defineFeature = <const Table extends OptionTable = Record<never, never>>(
  feature: Feature<Table>,
): Feature<Table> => feature;
