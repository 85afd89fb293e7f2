// The browser tier: runs a page in Chromium, with the crawl's gate as its only network.
import { messageOf, NephilaError } from '../../model/errors.ts';
import type { Warning } from '../../model/outcome.ts';
import type { Renderer, Rendering, RenderJob } from '../../model/rendering.ts';
import { type OpenPage, PageLost, showPage } from './open-page.ts';
import { createPool, type Pool } from './pool.ts';
import { OutOfTime } from './watch.ts';

/** How often a page may be lost in the browser that all share, before it gets a last try in one of its own. */
const SHARED_ATTEMPTS = 2;

export interface Driver<Result> {
  /** Each runs in every frame, before the frame's own scripts. */
  initScripts?: string[];
  /** Gets the page as it starts to load. It is called again, with a fresh page, if the browser fails under it. */
  drive(page: OpenPage): Promise<Result>;
}

/** Without a result, the page had to be given up, and a warning says why. */
export interface Driven<Result> {
  result?: Result;
  warnings: Warning[];
}

/** Both ways to use a page also reject, with the code `no-browser`, when none can be found, started or reached. */
export interface BrowserRenderer extends Renderer {
  withPage<Result>(job: RenderJob, driver: Driver<Result>): Promise<Driven<Result>>;
}

async function attempt<Result>(pool: Pool, job: RenderJob, driver: Driver<Result>): Promise<Driven<Result>> {
  const lease = await pool.lease(job).catch((error) => {
    throw error instanceof NephilaError ? error : new PageLost(messageOf(error).split('\n')[0]);
  });
  const { page, load, close } = showPage(lease, job);
  try {
    await load(driver.initScripts ?? []);
    const result = await driver.drive(page);
    return { result, warnings: await close() };
  } catch (error) {
    const warnings = await close();
    if (error instanceof OutOfTime) return { warnings };
    throw error;
  }
}

async function readWhenSettled(page: OpenPage) {
  await page.settle();
  const [snapshot, navigations] = await Promise.all([page.snapshot(), page.takeNavigations()]);
  return { ...snapshot, navigations };
}

/** `browser` is a program or a remote browser's address. Nothing starts until the first page. */
export function createBrowserRenderer({ browser }: { browser?: string } = {}): BrowserRenderer {
  const shared = createPool(browser);
  let lastResort: Promise<unknown> = Promise.resolve();

  /** One at a time, so that a browser's death does not start a browser for each of its pages. */
  function attemptAlone<Result>(job: RenderJob, driver: Driver<Result>): Promise<Driven<Result>> {
    const own = createPool(browser);
    const outcome = lastResort.then(() => attempt(own, job, driver)).finally(own.close);
    lastResort = outcome.catch(() => {});
    return outcome;
  }

  async function withPage<Result>(job: RenderJob, driver: Driver<Result>): Promise<Driven<Result>> {
    for (let count = 1; ; count++) {
      try {
        return await (count > SHARED_ATTEMPTS ? attemptAlone(job, driver) : attempt(shared, job, driver));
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
    withPage,
    async render(job): Promise<Rendering> {
      const { result, warnings } = await withPage(job, { drive: readWhenSettled });
      return { url: job.url, navigations: [], ...result, warnings, missingApis: [] };
    },
    close: async () => void (await Promise.all([shared.close(), lastResort])),
  };
}
