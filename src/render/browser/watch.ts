// Notices when a page has used up its time, or its tab has crashed or hung.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession } from 'playwright-core';
import { PATIENCE_MS, WATCH_EVERY_MS } from './limits.ts';
import type { Tab } from './tab.ts';

/** The page's scripts have run for as long as they may. */
export class OutOfTime extends Error {}

/** Processor time in milliseconds. The browser answers this even while a script runs. */
export async function cpuOf(cdp: CDPSession): Promise<{ thread: number; process: number }> {
  const { metrics } = await cdp.send('Performance.getMetrics');
  const read = (name: string) => 1000 * (metrics.find((metric) => metric.name === name)?.value ?? 0);
  return { thread: read('ThreadTime'), process: read('ProcessTime') };
}

/** Calls `onLost` if the tab goes or falls silent, until `signal` aborts. Returns the function to call at a sign of life. */
export function watchTab({ page, traffic }: Tab, onLost: (error: Error) => void, signal: AbortSignal): () => void {
  const crashed = () => onLost(new Error('its tab crashed'));
  const closed = () => onLost(new Error('the browser went away'));
  page.on('crash', crashed).on('close', closed);
  // Ticks are counted, not time, so that a crawler that was itself held up blames nobody.
  let silentTicks = 0;
  const ticker = setInterval(() => {
    // A tab says nothing during a synchronous request.
    if (traffic?.isWaiting()) silentTicks = 0;
    else if (++silentTicks * WATCH_EVERY_MS > PATIENCE_MS) onLost(new Error('it hung'));
  }, WATCH_EVERY_MS);
  signal.addEventListener('abort', () => {
    clearInterval(ticker);
    page.off('crash', crashed).off('close', closed);
  });
  return () => {
    silentTicks = 0;
  };
}

/** Resolves when the page's thread has worked for `limitMs`. Rejects when `signal` aborts. */
export async function watchTime(cdp: CDPSession, limitMs: number, onWork: () => void, signal: AbortSignal) {
  let spent = 0;
  for (let last = Infinity; spent <= limitMs; ) {
    if (last < Infinity) await sleep(WATCH_EVERY_MS, undefined, { signal });
    const { thread } = await cpuOf(cdp);
    spent += Math.max(thread - last, 0);
    if (thread - last > WATCH_EVERY_MS / 50) onWork();
    last = thread;
  }
}
