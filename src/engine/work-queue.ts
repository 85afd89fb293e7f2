// Where the scheduler gets its tasks. Revisits go first, so that new pages are judged against a store that is up to
// date, and take the room of gone ones.

import { Queue } from '../frontier/queue.ts';
import { reconsider } from '../frontier/reconsider.ts';
import type { Coordinator } from '../pipeline/control.ts';
import type { Job } from '../pipeline/feature.ts';
import type { OpenCrawl } from './job.ts';

export const haveRevisits = async ({ hooks }: Pick<Job, 'hooks'>): Promise<boolean> =>
  ((await hooks.revisits?.waitingHosts(1))?.length ?? 0) > 0;

export class WorkQueue {
  /** Pages in the store. */
  stored = 0;
  /** Links have led as far as they go, and no feature has more. */
  isExhausted = false;
  readonly #job: OpenCrawl;
  readonly #coordinator: Coordinator;
  #queue: Queue;

  constructor(job: OpenCrawl, coordinator: Coordinator) {
    this.#job = job;
    this.#coordinator = coordinator;
    this.#queue = this.#newQueue();
    job.control.onHosts = (hosts) => this.#queue.wake(hosts);
  }

  take(): ReturnType<Queue['take']> {
    return this.#queue.take();
  }

  async turnTo(isRevisiting: boolean): Promise<void> {
    this.stored = (await this.#job.store.repository.counts()).stored;
    this.#job.control.isRevisiting = isRevisiting;
    this.#queue = this.#newQueue();
  }

  /** Call it when `take` has nothing. It finds more to do, or ends the run. */
  async refill(): Promise<void> {
    const { hooks, control } = this.#job;
    await hooks.each('drained');
    const revisitsWait = await haveRevisits(this.#job);
    if (revisitsWait !== control.isRevisiting) await this.turnTo(revisitsWait);
    else await this.#coordinator.whenAllIdle(async () => (revisitsWait ? undefined : this.#widenOrFinish()));
  }

  async #widenOrFinish(): Promise<void> {
    const { store, scope, rules, settings, hooks, control } = this.#job;
    // A seed that redirected may have brought into scope what other pages had already linked to.
    if (scope.takeWidened()) await reconsider(store.frontier, { before: settings, now: settings, scope, rules });
    else if (await hooks.first('idle')) await hooks.each('frontierGrew');
    else {
      this.isExhausted = true;
      control.stop('finished');
    }
  }

  #newQueue(): Queue {
    const { store, settings, scope, rules, politeness, hooks, control, roots, updateRoots } = this.#job;
    const {
      waitingHosts,
      next,
      storedOn = store.frontier.storedOn,
    } = this.#coordinator.queue ?? (control.isRevisiting ? hooks.revisits : undefined) ?? store.frontier;
    return new Queue({
      frontier: { ...store.frontier, waitingHosts, next, storedOn },
      settings,
      scope,
      rules,
      politeness,
      pauses: control,
      filter: (url, task) => hooks.first('filterTask', url, task),
      admitSeed: async (url) => (roots.has(url) ? undefined : updateRoots()),
    });
  }
}
