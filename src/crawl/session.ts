import type { CrawlRequest } from '../input/request.ts';
import { NephilaError } from '../model/errors.ts';
import { untilHours } from '../model/hours.ts';
import type { Store } from '../store/store.ts';
import { begin, failedStarts } from './begin.ts';
import { Loop, type LoopHooks } from './loop.ts';
import { leftOutOf, type Progress, type Summary } from './summary.ts';

const PROGRESS_EVERY_MS = 200;

export interface Beginning {
  /** In words. */
  scope: string;
  stored: number;
  pending: number;
}

export interface SessionHooks extends LoopHooks {
  onStart(beginning: Beginning, loop: Loop, defersIndex: boolean): void;
  onProgress(progress: Progress): void;
  onNotice(notice: string): void;
}

async function refuseIfUnreachable(store: Store): Promise<void> {
  const [first, ...others] = (await failedStarts(store)) ?? [];
  if (!first) return;
  const what = others.length > 0 ? `any of ${others.length + 1} start addresses; the first is ${first.url}` : first.url;
  throw new NephilaError('unreachable', `could not fetch ${what}: ${first.detail}`);
}

/** One run of a crawl, in a store that the caller holds. */
export async function runSession(
  store: Store,
  request: CrawlRequest,
  hooks: SessionHooks,
): Promise<Omit<Summary, 'store'>> {
  const began = performance.now();
  const { archive } = store;
  const { stages, state } = await begin(store, request, hooks.onNotice);
  let ticker: NodeJS.Timeout | undefined;
  try {
    const before = await archive.counts();
    const measure = async (): Promise<Progress> => {
      const counts = await archive.counts();
      const added = counts.stored - before.stored;
      const seconds = (performance.now() - began) / 1000;
      return { ...counts, added, requests: stages.budget.sent, seconds, pagesPerSecond: added / seconds };
    };

    const loop = new Loop(store, stages, hooks);
    const { hours, deferIndex } = stages.settings.overall;
    hooks.onStart({ scope: stages.scope.describe(), stored: before.stored, pending: before.pending }, loop, deferIndex);
    if (before.pending > 0 && untilHours(hours) > 0) hooks.onNotice(`Waiting for the hours ${hours}, local time.`);
    ticker = setInterval(() => measure().then(hooks.onProgress).catch(loop.fail), PROGRESS_EVERY_MS);
    const ending = await loop.run();
    const progress = await measure();
    hooks.onProgress(progress);
    await refuseIfUnreachable(store);

    const isOver = ending === 'finished' || ending === 'max-pages';
    const finishedAt = isOver ? (progress.requests === 0 && state.finishedAt) || new Date().toISOString() : undefined;
    await store.writeState({ ...state, finishedAt });
    return {
      ...progress,
      ending,
      finishedAt: finishedAt ?? null,
      alreadyFinished: state.finishedAt !== undefined && progress.requests === 0,
      warnings: await archive.warningCounts(),
      leftOut: await leftOutOf(archive, stages.scope),
    };
  } finally {
    clearInterval(ticker);
    await stages.close();
  }
}
