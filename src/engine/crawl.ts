// One run of a crawl, in a store that the caller holds or has joined.

import { untilHours } from '../base/hours.ts';
import type { CrawlRequest } from '../config/request.ts';
import type { Progress } from '../core/progress.ts';
import type { Control, Coordinator } from '../pipeline/control.ts';
import type { Job } from '../pipeline/feature.ts';
import type { Store } from '../store/store.ts';
import { begin } from './begin.ts';
import { collectAfterCrawl } from './collect.ts';
import type { OpenCrawl } from './job.ts';
import type { Consumer } from './scheduler.ts';
import { schedule } from './scheduler.ts';
import { refuseIfUnreachable } from './seeds.ts';
import type { Summary } from './summary.ts';
import { reviewOf } from './summary.ts';

const PROGRESS_EVERY_MS = 200;

export interface Beginning {
  /** In words. */
  scope: string;
  stored: number;
  pending: number;
}

export interface Observer extends Consumer, Pick<Job, 'signal' | 'notify'> {
  onStart(beginning: Beginning, control: Control, indexing: { isDeferred: boolean; address?: string }): void;
  onProgress(progress: Progress): void;
}

const alone = ({ commit }: Store): Coordinator => ({
  commit,
  attend: (_, visit) => visit(),
  claim: async () => true,
  whenAllIdle: (work) => work(),
  end: async () => {},
});

async function progressOf({ store, hooks, budget }: OpenCrawl, storedBefore: number, began: number): Promise<Progress> {
  const counts = await store.repository.counts();
  const refresh = (await hooks.first('recrawlProgress')) ?? null;
  const added = refresh?.added ?? counts.stored - storedBefore;
  const seconds = (performance.now() - began) / 1000;
  return { ...counts, added, requests: budget.sent, seconds, pagesPerSecond: added / seconds, refresh };
}

export async function runCrawl(
  store: Store,
  request: CrawlRequest,
  observer: Observer,
): Promise<Omit<Summary, 'store'>> {
  const began = performance.now();
  const { job, state } = await begin(store, request, observer);
  const { settings, scope, hooks, control } = job;
  let ticker: NodeJS.Timeout | undefined;
  try {
    const { stored, pending } = await store.repository.counts();
    const shared = await hooks.first('coordinator');
    const { hours, deferIndex, index: address } = settings.overall;
    observer.onStart({ scope: scope.describe(), stored, pending }, control, {
      isDeferred: deferIndex || request.detach,
      address,
    });
    if (pending > 0 && untilHours(hours) > 0)
      job.notify(`Waiting for the hours ${hours}, local time.`, {
        code: 'waiting-hours',
        values: { hours: String(hours) },
      });
    // The next tick waits for this one, which waits while a database is out of reach.
    const tick = () =>
      progressOf(job, stored, began)
        .then(observer.onProgress)
        .then(() => ticker?.refresh(), control.fail);
    ticker = setTimeout(tick, PROGRESS_EVERY_MS);

    const ending = request.detach ? 'detached' : await schedule(job, shared ?? alone(store), observer);
    const progress = await progressOf(job, stored, began);
    observer.onProgress(progress);
    if (!request.partition) await refuseIfUnreachable(store);
    await hooks.each('end', ending);

    const isOver = ending === 'finished' || ending === 'max-pages';
    if (isOver) await collectAfterCrawl(store, job.notify);
    const finishedAt = isOver ? (progress.requests === 0 && state.finishedAt) || new Date().toISOString() : undefined;
    // Other workers may have finished the crawl that this one leaves, or changed its options.
    if (!shared) await store.writeState({ ...state, finishedAt, ending });
    else if (isOver) await store.writeState({ ...(await store.readState()), finishedAt, ending });
    else if (!request.partition) await store.writeState({ ...(await store.readState()), ending });
    return {
      ...progress,
      ending,
      finishedAt: finishedAt ?? null,
      alreadyFinished: state.finishedAt !== undefined && !request.detach && progress.requests === 0,
      ...(await reviewOf(store, scope)),
    };
  } finally {
    clearTimeout(ticker);
    ticker = undefined;
    await job.close();
  }
}
