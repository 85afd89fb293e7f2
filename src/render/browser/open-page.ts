// A page that is showing in a tab.
import { messageOf } from '../../core/errors.ts';
import type { Warning } from '../../core/outcome.ts';
import type { Capture } from '../../core/page-actions.ts';
import type { RenderJob } from '../../core/rendering.ts';
import { EXPLORER, type Order } from '../explore/protocol.ts';
import { capture } from './capture.ts';
import { inTime } from './in-time.ts';
import { LAST_WORD_MS } from './limits.ts';
import { createTraffic } from './network/traffic.ts';
import type { Lease } from './pool.ts';
import { AGENT } from './protocol.ts';
import { createReport } from './report.ts';
import { settle } from './settle.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';
import { cpuOf, OutOfTime, watchTab, watchTime } from './watch.ts';

/** Its methods reject once the page is lost or called off. Let that pass: the renderer knows what to do about it. */
export interface OpenPage {
  /** Waits until the page has nothing more to show. False once its time is up, when only a snapshot is worth taking. */
  settle(how: { isLoad: boolean }): Promise<boolean>;
  snapshot(): Promise<Snapshot>;
  capture(order: Capture): Promise<string>;
  /** Runs an expression among the page's own scripts, and awaits it. The result is plain data, and untrusted. */
  evaluate(source: string): Promise<unknown>;
  /** Where scripts have tried to take the visitor since the last call. */
  takeNavigations(): Promise<string[]>;
  /** What its scripts have given cause for as it loaded. */
  warnings(): Warning[];
  /** Whether a script has thrown since then. */
  hasFailed(): boolean;
}

/** The browser or the tab failed, which need not be the page's doing. */
export class PageLost extends Error {}

export interface Showing {
  page: OpenPage;
  /** Starts loading. Each of `initScripts` runs in every frame, before the frame's own scripts. */
  load(initScripts: string[]): Promise<void>;
  /** In place of `load`: takes the app that the tab is running to the job's URL. */
  goToRoute(): Promise<void>;
  /** Says why the page may be incomplete. Gives the tab back, unless the page is to be kept running. */
  close(how?: { keepsRunning: boolean }): Promise<Warning[]>;
}

export function showPage({ tab, release }: Lease, job: RenderJob): Showing {
  const { cdp } = tab;
  const network = job.openNetwork();
  const report = createReport(job.url);
  const traffic = createTraffic(job, network, report.navigation);
  const ending = new AbortController();
  const scriptIds: string[] = [];
  let isOutOfTime = false;
  let isLost = false;
  let isLoaded = false;
  let hasFailed = false;
  let lose = (_error: unknown) => {};
  const lost = new Promise<never>((_, reject) => {
    lose = reject;
  });
  lost.catch(() => {
    isLost = true;
  });

  const loseTab = (error: unknown) => lose(new PageLost(messageOf(error).split('\n')[0]));
  /** A command fails when its tab does, a moment before the event that says how. */
  function whileAlive<T>(work: Promise<T>): Promise<T> {
    const blame = (error: unknown) => {
      setTimeout(loseTab, 100, error);
      return lost;
    };
    return Promise.race([lost, work.catch(blame)]);
  }
  const callOff = () => lose(job.signal?.reason);
  const opened = ({ url }: { url: string }) => report.navigation(url);

  function onError(error: Error): void {
    // Errors that a visitor's actions set off say nothing of the page as it loads.
    if (isLoaded) hasFailed = true;
    else report.error(error);
  }

  tab.traffic = traffic;
  tab.page.on('pageerror', onError);
  cdp.on('Page.windowOpen', opened);
  job.signal?.addEventListener('abort', callOff, { signal: ending.signal });
  if (job.signal?.aborted) callOff();
  const heard = watchTab(tab, loseTab, ending.signal);

  async function evaluate(expression: string): Promise<unknown> {
    const evaluating = cdp.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
    const { result, exceptionDetails } = await whileAlive(evaluating);
    heard();
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  function runOutOfTime(): void {
    if (ending.signal.aborted) return;
    isOutOfTime = true;
    const detail = `The page's scripts were stopped after running for ${job.scriptTimeoutMs / 1000} s.`;
    report.warn({ code: 'script-timeout', detail });
    // A page that is between tasks, and parsed to its end, can still be read as it stands.
    const stop = async () => {
      await cdp.send('Emulation.setScriptExecutionDisabled', { value: true });
      if ((await evaluate('document.readyState')) === 'loading') throw new OutOfTime();
    };
    inTime(stop(), LAST_WORD_MS).then(timeIsUp, () => lose(new OutOfTime()));
  }
  let timeIsUp = () => {};
  const stopped = new Promise<Warning[]>((resolve) => {
    timeIsUp = () => resolve([]);
  });

  const page: OpenPage = {
    evaluate,
    async settle({ isLoad }) {
      isLoaded = !isLoad;
      const cpuMs = async () => (await cpuOf(cdp)).process;
      const ask = (source: string) => (isOutOfTime ? lost : evaluate(source));
      const settling = whileAlive(settle({ traffic, evaluate: ask, cpuMs, waitFor: isLoad ? job.waitFor : undefined }));
      for (const warning of await Promise.race([stopped, settling])) if (isLoad) report.warn(warning);
      return !isOutOfTime;
    },
    snapshot: () => whileAlive(takeSnapshot(tab, job)),
    capture: (order) => whileAlive(capture(tab, order)),
    warnings: report.warnings,
    hasFailed: () => hasFailed,
    async takeNavigations() {
      const noted = await whileAlive(evaluate(`${AGENT}.takeNavigations()`));
      if (Array.isArray(noted)) noted.forEach(report.navigation);
      return report.takeNavigations();
    },
  };

  const startClock = () => void watchTime(cdp, job.scriptTimeoutMs, heard, ending.signal).then(runOutOfTime, () => {});

  async function load(initScripts: string[]): Promise<void> {
    const seed = `if (window === top) for (const item of ${JSON.stringify(job.localStorage)}) localStorage.setItem(...item)`;
    for (const source of job.localStorage ? [seed, ...initScripts] : initScripts) {
      scriptIds.push((await cdp.send('Page.addScriptToEvaluateOnNewDocument', { source })).identifier);
    }
    traffic.expectPage();
    const { errorText } = await cdp.send('Page.navigate', { url: job.url, referrer: job.referrer || undefined });
    if (errorText) throw new Error(errorText);
    startClock();
  }

  async function goToRoute(): Promise<void> {
    startClock();
    const order: Order = { do: 'route', url: job.url, time: Date.now() };
    if ((await evaluate(`${EXPLORER}(${JSON.stringify(JSON.stringify(order))})`)) !== 'true')
      throw new PageLost('it would not go to the route');
  }

  async function close({ keepsRunning = false } = {}): Promise<Warning[]> {
    const isSound = !isLost && !isOutOfTime;
    ending.abort();
    lose(new PageLost('the page is closed'));
    tab.traffic = undefined;
    tab.page.off('pageerror', onError);
    cdp.off('Page.windowOpen', opened);
    for (const identifier of scriptIds) {
      cdp.send('Page.removeScriptToEvaluateOnNewDocument', { identifier }).catch(() => {});
    }
    const warnings = [...network.close(), ...report.warnings()];
    if (keepsRunning) return warnings;
    // The next page waits for a tab to be cleared, which is cheaper than opening another.
    const released = release(isSound);
    if (!job.signal?.aborted) await released;
    return warnings;
  }

  return { page, load: (initScripts) => whileAlive(load(initScripts)), goToRoute, close };
}
