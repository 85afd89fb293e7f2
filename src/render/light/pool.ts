import { onAbort } from '../../base/abort.ts';
import { createLauncher } from '../../base/confine/launch.ts';
import type { RenderJob } from '../../core/rendering.ts';
import { COSTLY_PAGES, LARGE_PAGES, PAGES_PER_PROCESS } from './limits.ts';
import { OPTIMISING_SANDBOX, SANDBOX } from './program.ts';
import { Sandbox } from './sandbox.ts';
import type { Ending } from './session.ts';

interface Waiter {
  job: RenderJob;
  needs: Needs;
  alone: boolean;
  settle(ending: Ending | Promise<Ending>): void;
}

export interface Pool {
  /** One attempt at a page: `alone` in a new process that takes no other. */
  run(job: RenderJob, alone: boolean): Promise<Ending>;
  /** Starts a process for pages that need no login, ahead of the first. */
  warmUp(locale: string): void;
  close(): Promise<void>;
}

interface Needs extends Pick<RenderJob, 'isolation' | 'locale'> {
  optimises: boolean;
}

/** A process has one default locale and one set of flags, so those part pages too. */
const keyOf = ({ isolation, locale, optimises }: Needs) => JSON.stringify([isolation, locale, optimises]);

/** Makes the function that takes each page's length, and says whether pages are large. They change sides seldom, as that starts a process. */
export function watchLengths(): (length: number) => boolean {
  let [pages, mean, until] = [0, 0, 0];
  return (length) => {
    mean += (length - mean) / Math.min(++pages, LARGE_PAGES.recent);
    if (mean >= LARGE_PAGES.length) until = pages + LARGE_PAGES.next;
    return pages <= until;
  };
}

/** Up to `size` processes take pages. As many again may be finishing their last ones. */
export function createPool(size: number, onUnconfined?: () => void): Pool {
  const launch = createLauncher(SANDBOX, onUnconfined);
  const launchOptimising = createLauncher(OPTIMISING_SANDBOX, onUnconfined);
  const areLarge = watchLengths();
  const keys = new Map<Sandbox, string>();
  const waiting: Waiter[] = [];
  let closed = false;
  let endedSinceCostly = Infinity;

  function noteCost(cpuMs: number): void {
    endedSinceCostly = cpuMs >= COSTLY_PAGES.cpuMs ? 0 : endedSinceCostly + 1;
  }

  /** Costly pages gain nothing from company: each holds its memory for longer, and explores what another is about to. */
  const isFree = (sandbox: Sandbox) => (endedSinceCostly < COSTLY_PAGES.cheaper ? sandbox.isIdle : !sandbox.isBusy);

  function place({ job, needs, alone }: Waiter): Sandbox | undefined {
    const key = keyOf(needs);
    // Once pages have moved to a process that optimises, the one where they began may have no more to do.
    const plain = needs.optimises && keyOf({ ...needs, optimises: false });
    for (const [sandbox, its] of keys) if (its === plain && sandbox.pages === 0) sandbox.retire();
    const alive = [...keys.keys()].filter((sandbox) => !sandbox.ended);
    const open = alive.filter((sandbox) => !sandbox.retiring).sort((a, b) => a.load - b.load || a.pages - b.pages);
    const ours = open.filter((sandbox) => keys.get(sandbox) === key);
    const best = alone ? undefined : (ours.find(isFree) ?? ours[0]);
    const full = open.length >= size;
    const crowded = alive.length >= 2 * size;
    // Running apps are spread over the cores, and then stay together: a new process would have to optimise them anew.
    const wantsOwn = job.isLongLived && !full && !crowded && ours.length < size - 1 && best?.pages !== 0;
    const hasRoom = best && (job.isLongLived || isFree(best)) && best.load < PAGES_PER_PROCESS;
    if (hasRoom && !wantsOwn) return best;
    if (best && full) return undefined;
    if (crowded) return undefined;
    if (full && !alone) open[0]?.retire();
    const sandbox = start(needs);
    sandbox.retiring = alone;
    return sandbox;
  }

  function start(needs: Needs): Sandbox {
    const sandbox: Sandbox = new Sandbox(
      (listener) => (needs.optimises ? launchOptimising : launch)(needs.locale, listener),
      () =>
        void Promise.resolve().then(() => {
          if (sandbox.ended) void sandbox.end().then(() => keys.delete(sandbox));
          dispatch();
        }),
    );
    keys.set(sandbox, keyOf(needs));
    return sandbox;
  }

  function dispatch(): void {
    for (let next = waiting[0]; next; next = waiting[0]) {
      if (next.job.signal?.aborted) next.settle({ kind: 'aborted' });
      else if (closed)
        next.settle({ kind: 'suspect', fault: 'sandbox-failed', detail: 'it was closed', certain: true });
      else {
        const sandbox = place(next);
        if (!sandbox) return;
        next.settle(sandbox.run(next.job, noteCost));
      }
      waiting.shift();
    }
  }

  return {
    run: (job, alone) =>
      new Promise((resolve) => {
        const stopListening = onAbort(job.signal, () => resolve({ kind: 'aborted' }));
        const settle: Waiter['settle'] = (ending) => {
          stopListening();
          resolve(ending);
        };
        const { isolation, locale, html, isLongLived = false } = job;
        const optimises = areLarge(html.length) || isLongLived;
        waiting.push({ job, needs: { isolation, locale, optimises }, alone, settle });
        dispatch();
      }),
    warmUp: (locale) => void start({ isolation: '', locale, optimises: false }),
    async close() {
      closed = true;
      await Promise.all([...keys.keys()].map((sandbox) => sandbox.end()));
    },
  };
}
