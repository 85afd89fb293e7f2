// A page that is showing in a tab.
import { messageOf } from '../../core/errors.ts';
import type { Warning } from '../../core/outcome.ts';
import type { Capture } from '../../core/page-actions.ts';
import type { RenderJob } from '../../core/rendering.ts';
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
}

/** The browser or the tab failed, which need not be the page's doing. */
export class PageLost extends Error {}

export interface Showing {
  page: OpenPage;
  /** Starts loading. Each of `initScripts` runs in every frame, before the frame's own scripts. */
  load(initScripts: string[]): Promise<void>;
  /** Gives the tab back, and says why the page may be incomplete. */
  close(): Promise<Warning[]>;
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

  tab.traffic = traffic;
  tab.page.on('pageerror', report.error);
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
      // Errors that a visitor's actions set off say nothing of the page as it loads.
      if (!isLoad) tab.page.off('pageerror', report.error);
      const cpuMs = async () => (await cpuOf(cdp)).process;
      const ask = (source: string) => (isOutOfTime ? lost : evaluate(source));
      const settling = whileAlive(settle({ traffic, evaluate: ask, cpuMs, waitFor: isLoad ? job.waitFor : undefined }));
      for (const warning of await Promise.race([stopped, settling])) if (isLoad) report.warn(warning);
      return !isOutOfTime;
    },
    snapshot: () => whileAlive(takeSnapshot(tab, job.url)),
    capture: (order) => whileAlive(capture(tab, order)),
    async takeNavigations() {
      const noted = await whileAlive(evaluate(`${AGENT}.takeNavigations()`));
      if (Array.isArray(noted)) noted.forEach(report.navigation);
      return report.takeNavigations();
    },
  };

  async function load(initScripts: string[]): Promise<void> {
    const seed = `if (window === top) for (const item of ${JSON.stringify(job.localStorage)}) localStorage.setItem(...item)`;
    for (const source of job.localStorage ? [seed, ...initScripts] : initScripts) {
      scriptIds.push((await cdp.send('Page.addScriptToEvaluateOnNewDocument', { source })).identifier);
    }
    const { errorText } = await cdp.send('Page.navigate', { url: job.url, referrer: job.referrer || undefined });
    if (errorText) throw new Error(errorText);
    watchTime(cdp, job.scriptTimeoutMs, heard, ending.signal).then(runOutOfTime, () => {});
  }

  async function close(): Promise<Warning[]> {
    const isSound = !isLost && !isOutOfTime;
    ending.abort();
    lose(new PageLost('the page is closed'));
    tab.traffic = undefined;
    tab.page.off('pageerror', report.error);
    cdp.off('Page.windowOpen', opened);
    for (const identifier of scriptIds) {
      cdp.send('Page.removeScriptToEvaluateOnNewDocument', { identifier }).catch(() => {});
    }
    const warnings = [...network.close(), ...report.warnings()];
    // The next page waits for a tab to be cleared, which is cheaper than opening another.
    const released = release(isSound);
    if (!job.signal?.aborted) await released;
    return warnings;
  }

  return { page, load: (initScripts) => whileAlive(load(initScripts)), close };
}
