// The places where features take part. Those of one name are called in the order of `engine/assemble.ts`.

import type { StorageItems } from '../core/access.ts';
import type { FetchResponse, HeaderMap } from '../core/fetch.ts';
import type { FetchedFile, FileContent } from '../core/file.ts';
import type { Fingerprint } from '../core/fingerprint.ts';
import type { SetAside, TaskQueue } from '../core/frontier.ts';
import type { Warning } from '../core/outcome.ts';
import type { PluginLink } from '../core/plugin.ts';
import type { Ending, Progress } from '../core/progress.ts';
import type { PageRecord } from '../core/record.ts';
import type { PageRequest, PageResponse } from '../core/rendering.ts';
import type { Redactor } from '../core/secrets/known.ts';
import type { Outlink, Revision, Skip, Task, Visit } from '../core/visit.ts';
import type { CommitStep } from '../store/sql/commit.ts';
import type { Committed } from '../store/sql/url-batch.ts';
import type { CrawlState } from '../store/store.ts';
import type { Content, FinalPage, ReadPage } from './content.ts';
import type { VisitContext, Visitor } from './context.ts';
import type { Coordinator } from './control.ts';
import type { ParseResult } from './parser/parse.ts';

type HookResult<Value> = Value | undefined | Promise<Value | undefined>;

export interface ScriptReport {
  warnings: Warning[];
  /** `isEmpty` says that the page has next to no text after its scripts. */
  amend(content: Content, isEmpty: boolean): void;
}

export interface ScriptWatcher {
  hear(request: PageRequest, response: PageResponse | undefined): void;
  report(): Promise<ScriptReport>;
}

/** In the order of a visit. */
export interface VisitHooks {
  /** Wraps the visit. The first feature is the outermost. */
  around(context: VisitContext, next: Visitor): Promise<Visit>;
  /** May change the request for a page or a file. */
  request(url: URL, signal: AbortSignal): HookResult<{ url: URL; headers?: HeaderMap }>;
  /** Whether `readFile` may read what the crawl would otherwise leave out. With no type, only extensions count. */
  canRead(url: URL, contentType?: string): boolean;
  readFile(file: FetchedFile, signal: AbortSignal): HookResult<FileContent>;
  /** Whether the parser is to hash this page's lines. */
  wantsLines(url: URL): HookResult<boolean>;
  skipsScripts(url: URL, served: ParseResult): boolean;
  /** Whether every page's scripts are to run in a load of its own, and leave all that they fetched in its `loaded`. */
  archives(): boolean;
  localStorage(url: URL): StorageItems | undefined;
  /** Hears the headers of each request that has a secret, and the cookies that its response sets. */
  credentials(headers: HeaderMap, cookieLines: string[]): void;
  /** Takes the crawl's secrets out of what is read and stored of a page. Nothing, where it has none. */
  redactor(url: URL, isRestricted: boolean): Redactor | undefined;
  watchScripts(url: URL): ScriptWatcher | undefined;
  /** May end the visit, where what came is not the page that was asked for. */
  screen(page: ReadPage, context: VisitContext): HookResult<Visit>;
  /** One more rule on which URLs to follow. */
  filter(url: URL): Skip | undefined;
  link(link: PluginLink, signal: AbortSignal): HookResult<Pick<Outlink, 'skip' | 'score'>>;
  /** May change a page that is about to be stored, or drop it. A probe does not come here. */
  process(page: FinalPage, context: VisitContext): HookResult<Skip>;
  /** May replace the result of a visit. `error` is its response, if that was an error. */
  review(visit: Visit, error?: FetchResponse): HookResult<Visit>;
}

/** In the order of a run. */
export interface CrawlHooks {
  /** Whether a URL that was set aside is now worth another try. */
  readmits(row: SetAside, url: URL): boolean;
  /** A stored page has a new fingerprint, after an upgrade. */
  refingerprinted(record: PageRecord, fingerprint: Fingerprint): Promise<void>;
  /** The run is accepted, and is about to be put on record. A worker does not come here. */
  begin(): Promise<void>;
  /** Shares the crawl with other processes. */
  coordinator(): Promise<Coordinator>;
  /** Before the first visit. */
  start(): Promise<void>;
  /** Another worker has logged in, and this one now has its cookies. */
  sessionShared(): void;
  /** Leaves out a URL just before its first visit. */
  filterTask(url: URL, task: Task): HookResult<Skip>;
  /** What becomes of a task that the rules leave out. */
  skipped(task: Task): HookResult<Visit>;
  /** Judges visits against all that came before, and changes them in place. Batches come one at a time. */
  beforeCommit(visits: Visit[]): Promise<void>;
  inCommit: CommitStep;
  afterCommit(committed: Committed): Promise<void>;
  /** Nothing is left to take, but from hosts that the run has given up. */
  drained(): Promise<void>;
  /** Links have led as far as they go. Returns whether there may be more to visit now. */
  idle(): Promise<boolean>;
  /** `idle` has returned true. */
  frontierGrew(): Promise<void>;
  /** A sitemap dates these URLs. `isAgain` says that it has been read before. */
  dated(entries: { key: string; lastmod: number }[], isAgain: boolean): Promise<void>;
  /** For work that is no visit. If the host is down, waits until it is back or given up, and returns true. */
  waitOut(url: URL): Promise<boolean>;
  recrawlProgress(): HookResult<Progress['refresh']>;
  /** After the last visit. */
  end(ending: Ending): Promise<void>;
  /** Stored pages have been extracted again, and are about to be written. */
  beforeRevise(revisions: Revision[]): Promise<void>;
  afterRevise(): Promise<void>;
  close(): void;
}

/** What is new in this run, beside its options. */
export interface Changes {
  login?: boolean;
  /** The same bytes may now be read in another way. */
  reading?: boolean;
}

type AllHooks = VisitHooks & CrawlHooks;
type Name = keyof AllHooks;
type Result<Hook extends Name> = Awaited<ReturnType<AllHooks[Hook]>> | undefined;

/** What one feature adds to a job. */
export interface FeatureHooks extends Partial<AllHooks> {
  changes?: Changes;
  /** For the store to remember. */
  state?: CrawlState;
  /** The queue of URLs to visit again, which go before the frontier's. */
  revisits?: TaskQueue;
}

export class Hooks {
  readonly features: FeatureHooks[];
  readonly #byName = new Map<Name, unknown[]>();

  constructor(features: FeatureHooks[] = []) {
    this.features = features;
  }

  add(feature: FeatureHooks): void {
    this.features.push(feature);
    this.#byName.clear();
  }

  of<Hook extends Name>(name: Hook): AllHooks[Hook][] {
    const hooks = this.#byName.get(name) ?? this.features.flatMap((feature): unknown => feature[name] ?? []);
    this.#byName.set(name, hooks);
    return hooks as AllHooks[Hook][];
  }

  async each<Hook extends Name>(name: Hook, ...values: Parameters<AllHooks[Hook]>): Promise<void> {
    for (const hook of this.of(name)) await Reflect.apply(hook, undefined, values);
  }

  /** The first result that is truthy. */
  async first<Hook extends Name>(name: Hook, ...values: Parameters<AllHooks[Hook]>): Promise<Result<Hook>> {
    for (const hook of this.of(name)) {
      const result = await Reflect.apply(hook, undefined, values);
      if (result) return result;
    }
    return undefined;
  }

  /** The same, for hooks that do not wait. */
  find<Hook extends Name>(name: Hook, ...values: Parameters<AllHooks[Hook]>): Result<Hook> {
    for (const hook of this.of(name)) {
      const result = Reflect.apply(hook, undefined, values);
      if (result) return result;
    }
    return undefined;
  }

  hasChanged(what: keyof Changes): boolean {
    return this.features.some(({ changes }) => changes?.[what]);
  }

  get revisits(): TaskQueue | undefined {
    return this.features.find(({ revisits }) => revisits)?.revisits;
  }
}
