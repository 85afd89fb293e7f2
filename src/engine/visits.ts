// The visits in progress, each from its lease to its commit.

import type { Visit } from '../core/visit.ts';
import { endedAs } from '../core/visit.ts';
import type { Lease } from '../frontier/queue.ts';
import type { Coordinator } from '../pipeline/control.ts';
import type { Committed } from '../store/sql/url-batch.ts';
import { createCommitter } from './committer.ts';
import type { OpenCrawl } from './job.ts';
import type { WorkQueue } from './work-queue.ts';

/** How long pages in progress may take to finish once the crawl is stopping. The rest stay pending. */
const GRACE_MS = 2000;

interface VisitDependencies {
  job: OpenCrawl;
  coordinator: Coordinator;
  work: WorkQueue;
  onCommit(committed: Committed): Promise<void>;
}

export class Visits {
  count = 0;
  /** Those whose page has not arrived yet. */
  fetching = 0;
  readonly #parts: VisitDependencies;
  readonly #commit = createCommitter(
    (visits) => this.#write(visits),
    () => this.count - this.fetching,
  );

  constructor(parts: VisitDependencies) {
    this.#parts = parts;
  }

  async start(lease: Lease): Promise<void> {
    const { job, coordinator, work } = this.#parts;
    let done: Visit | undefined;
    this.count++;
    try {
      done = await coordinator.attend(lease.task, async () => {
        const visit = await this.#visit(lease);
        await this.#commit(visit);
        return visit;
      });
    } catch (error) {
      if (!job.control.abandoning.aborted) job.control.fail(error);
    }
    if (done?.end.outcome === 'stored' && !done.end.displaces) work.stored++;
    this.count--;
    lease.release(done);
    job.control.wake();
  }

  async finish(): Promise<void> {
    const { control, budget } = this.#parts.job;
    const grace = setTimeout(() => {
      // Requests that the budget has paid for are seen to their end.
      if (control.ending === 'max-requests' && budget.inFlight > 0) grace.refresh();
      else control.abandon();
    }, GRACE_MS);
    while (this.count > 0) await control.alarm.sleep();
    clearTimeout(grace);
    control.abandon();
  }

  async #visit({ task, skip, claim, fetched }: Lease): Promise<Visit> {
    const { job, coordinator } = this.#parts;
    const { visit, steps, settings, hooks, control } = job;
    if (skip) return (await hooks.first('skipped', task)) ?? endedAs(task, { outcome: 'skipped', ...skip });
    const signal = control.abandoning;
    let isFetching = true;
    this.fetching++;
    // A page may be fetched several times over, or not at all, and its lease is to hear once.
    const arrived = () => {
      if (!isFetching) return;
      isFetching = false;
      this.fetching--;
      fetched();
      control.wake();
    };
    return visit({
      task,
      signal,
      wants: (kind, url) => settings.at(url).types.some((type) => type === kind),
      async follows(url) {
        const target = await steps.redirectOutlink(url, { task, signal });
        return !target.skip && (await coordinator.claim(task, target)) && claim(target);
      },
      fetched: arrived,
    }).finally(arrived);
  }

  async #write(visits: Visit[]): Promise<void> {
    const { job, coordinator, onCommit } = this.#parts;
    const { hooks, siteState, control } = job;
    await hooks.each('beforeCommit', visits);
    const committed = await coordinator.commit(visits, siteState.takeChanged(), hooks.of('inCommit'));
    await hooks.each('afterCommit', committed);
    control.onHosts(committed.wokenHosts);
    await onCommit(committed);
  }
}
