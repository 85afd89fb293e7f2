// The browser tier: runs a page in Chromium, with the crawl's fetcher as its only network.

import { readFileSync } from 'node:fs';
import { packageFile } from '../../base/package.ts';
import { messageOf, NephilaError } from '../../core/errors.ts';
import type { Warning } from '../../core/outcome.ts';
import {
  type LivePage,
  type PageSession,
  type Renderer,
  type Rendering,
  type RenderJob,
  VISIT_CUT_SHORT,
} from '../../core/rendering.ts';
import { EXPLORER } from '../explore/protocol.ts';
import { type OpenPage, PageLost, showPage } from './open-page.ts';
import { createPool, type Lease, type Pool } from './pool.ts';
import { AGENT } from './protocol.ts';
import { OutOfTime } from './watch.ts';

/** How often a page may be lost in the browser that all share, before it gets a last try in one of its own. */
const SHARED_ATTEMPTS = 2;

/** Without a result, the page had to be given up, and a warning says why. */
interface Attempt {
  result?: Pick<Rendering, 'html' | 'url' | 'navigations' | 'session'>;
  warnings: Warning[];
}

let explorerScript: string | undefined;

function liveView(page: OpenPage): LivePage {
  return {
    ask: async (order) => String(await page.evaluate(`${EXPLORER}(${JSON.stringify(order)})`)),
    async settle() {
      if (!(await page.settle({ isLoad: false }))) throw new OutOfTime();
      return page.takeNavigations();
    },
    snapshot: async () => (await page.snapshot()).html,
    capture: page.capture,
    hasFailed: page.hasFailed,
  };
}

const renderingOf = (job: RenderJob, { result, warnings }: Attempt): Rendering => ({
  url: job.url,
  navigations: [],
  ...result,
  warnings,
  missingApis: [],
});

function park(lease: Lease): PageSession {
  let isOver = false;
  function take(): boolean {
    if (isOver) return false;
    isOver = true;
    unpark();
    return true;
  }
  const close = () => void (take() && lease.release(true));
  const unpark = lease.park(close);
  return {
    close,
    async navigate(job) {
      const shown = take() ? await show(lease, job, true).catch(() => job.signal?.throwIfAborted()) : undefined;
      return shown?.result && renderingOf(job, shown);
    },
  };
}

async function attempt(pool: Pool, job: RenderJob): Promise<Attempt> {
  const lease = await pool.lease(job).catch((error) => {
    throw error instanceof NephilaError ? error : new PageLost(messageOf(error).split('\n')[0]);
  });
  return show(lease, job, false);
}

async function show(lease: Lease, job: RenderJob, isRoute: boolean): Promise<Attempt> {
  const { page, load, goToRoute, close } = showPage(lease, job);
  let result: Attempt['result'];
  try {
    if (job.visitor) explorerScript ??= readFileSync(packageFile('dist', 'browser-explorer.js'), 'utf8');
    await (isRoute ? goToRoute() : load(job.visitor && explorerScript ? [explorerScript] : []));
    const hasTimeLeft = await page.settle({ isLoad: true });
    const [snapshot, navigations] = await Promise.all([page.snapshot(), page.takeNavigations()]);
    result = { ...snapshot, navigations };
    if (hasTimeLeft) await job.visitor?.(liveView(page), renderingOf(job, { result, warnings: page.warnings() }));
    const mayKeep = hasTimeLeft && job.keepsOpen?.() === true;
    // It has no network while it is parked, so its timers had better wait.
    if (mayKeep) await page.evaluate(`${AGENT}.slowDown()`);
    const keepsRunning = mayKeep && !lease.isWanted();
    if (keepsRunning) result.session = park(lease);
    return { result, warnings: await close({ keepsRunning }) };
  } catch (error) {
    const warnings = await close();
    job.signal?.throwIfAborted();
    // What the page showed before a visitor's action went wrong still stands.
    if (result) return { result, warnings: [...warnings, VISIT_CUT_SHORT] };
    if (error instanceof OutOfTime) return { warnings };
    throw error;
  }
}

/**
 * `browser` is a program or a remote browser's URL. Nothing starts until the first page, which is rejected with the
 * code `no-browser` when none can be found, started or reached.
 */
export function createBrowserRenderer({ browser }: { browser?: string } = {}): Renderer {
  const shared = createPool(browser);
  let lastResort: Promise<unknown> = Promise.resolve();

  /** One at a time, so that a browser's death does not start a browser for each of its pages. */
  function attemptAlone(job: RenderJob): Promise<Attempt> {
    const own = createPool(browser);
    const outcome = lastResort.then(() => attempt(own, { ...job, keepsOpen: undefined })).finally(own.close);
    lastResort = outcome.catch(() => {});
    return outcome;
  }

  async function persist(job: RenderJob): Promise<Attempt> {
    for (let count = 1; ; count++) {
      try {
        return await (count > SHARED_ATTEMPTS ? attemptAlone(job) : attempt(shared, job));
      } catch (error) {
        job.signal?.throwIfAborted();
        if (!(error instanceof PageLost)) throw error;
        if (count <= SHARED_ATTEMPTS) continue;
        const detail = `The browser failed on the page ${count} times: ${error.message.slice(0, 200)}.`;
        return { warnings: [{ code: 'browser-failed', detail }] };
      }
    }
  }

  return {
    render: async (job) => renderingOf(job, await persist(job)),
    close: async () => void (await Promise.all([shared.close(), lastResort])),
  };
}
