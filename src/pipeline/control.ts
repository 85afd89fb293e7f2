// How features steer a run, and how several processes share one.

import type { TaskQueue } from '../core/frontier.ts';
import type { Ending } from '../core/progress.ts';
import type { Note } from '../core/site-state.ts';
import type { CanonicalUrl } from '../core/url.ts';
import type { Task, Visit } from '../core/visit.ts';
import type { CommitStep } from '../store/sql/commit.ts';
import type { Committed } from '../store/sql/url-batch.ts';

export interface Control {
  /** Aborts when no more visits are to start. */
  readonly stopping: AbortSignal;
  /** Aborts when the visits in progress are given up. */
  readonly abandoning: AbortSignal;
  /** Hosts that get no visit for now. */
  readonly paused: Set<string>;
  /** Hosts that get no visit for the rest of this run. */
  readonly abandoned: Set<string>;
  /** Revisits go before all else, whatever the limits of pages. */
  readonly isRevisiting: boolean;
  stop(ending?: Ending): void;
  /** Ends the run at once, with this error. */
  fail(error: unknown): void;
  /** Has the scheduler look again. `hosts` have new URLs to visit. */
  wake(hosts?: Iterable<string>): void;
}

export interface Coordinator {
  /** The tasks that are this process's to visit, in place of the store's queues. */
  queue?: TaskQueue;
  commit(visits: Visit[], notes: Note[], steps: CommitStep[]): Promise<Committed>;
  /** Gives the visit once it is committed, or nothing if the URL has passed to another worker. */
  attend(task: Task, visit: () => Promise<Visit>): Promise<Visit | undefined>;
  /** Asks to go on to a redirect's target in this task's visit. Refused when another worker has it. */
  claim(task: Task, target: CanonicalUrl): Promise<boolean>;
  /** Runs `work` if nobody has anything left to do, and otherwise waits a little. */
  whenAllIdle(work: () => Promise<void>): Promise<void>;
  /** No visit is in progress any more. */
  end(): Promise<void>;
}
