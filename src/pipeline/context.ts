import type { FetchResponse, HeaderMap } from '../core/fetch.ts';
import type { Renderer, Rendering, RenderJob } from '../core/rendering.ts';
import type { ResourceKind } from '../core/resource-type.ts';
import type { Task, Visit } from '../core/visit.ts';

/** What the store has of a URL that is visited again. */
export interface Cached {
  /** Its scripts ran the time before, and so they do again. */
  isScripted: boolean;
  validators?: HeaderMap;
  /** Makes it a 304 if the store's page stands as it is, and otherwise a response to read. */
  recognise?(response: FetchResponse): Promise<FetchResponse>;
}

/** How the caller steers one visit. */
export interface VisitContext {
  task: Task;
  signal: AbortSignal;
  wants(kind: ResourceKind, url: URL): boolean;
  /** Whether to go on to a redirect's target now. */
  follows(target: URL): Promise<boolean>;
  /** The last request for the page itself has ended. */
  fetched?(): void;
  /** It is made to learn from, and leaves no record. Its page is read even if it asks not to be indexed. */
  isProbe?: boolean;
  cached?: Cached;
  /** Runs the page in place of the explorer, even if it has no scripts. */
  drive?(renderer: Pick<Renderer, 'render'>, job: RenderJob, name: 'light' | 'browser'): Promise<Rendering>;
  /** Hears of each step, for `get --verbose`. */
  trace?(line: string): void;
}

export type Visitor = (context: VisitContext) => Promise<Visit>;
