// One browser and its tabs. The browser starts with the first page, and again whenever it is lost.
import type { RenderJob } from '../../core/rendering.ts';
import { inTime } from './in-time.ts';
import { MAX_TABS, PAGES_PER_TAB, PATIENCE_MS, START_MS } from './limits.ts';
import { type Connection, connect } from './program/connect.ts';
import { openTab, type Tab } from './tab.ts';

export interface Lease {
  tab: Tab;
  /** A tab that is not `sound` is closed, and its browser too if that has hung. Call it once. */
  release(sound: boolean): Promise<void>;
  /** Whether another page waits for a tab. */
  isWanted(): boolean;
  /** The tab idles until the returned function is called. If another page needs it first, `onWanted` must release it. */
  park(onWanted: () => void): () => void;
}

export interface Pool {
  lease(job: RenderJob): Promise<Lease>;
  close(): Promise<void>;
}

interface Kept {
  tab: Tab;
  key: string;
  pages: number;
  connection: Connection;
}

/** A tab keeps scripts in its memory cache, so it serves only pages that would be given the same ones. */
const keyOf = ({ isolation, identity, url, userAgent, locale }: RenderJob) =>
  JSON.stringify([isolation, identity, new URL(url).origin, userAgent, locale]);

export function createPool(named: string | undefined): Pool {
  const queue: (() => void)[] = [];
  const parked = new Set<() => void>();
  let idle: Kept[] = [];
  let leased = 0;
  let current: Promise<Connection> | undefined;
  let closed = false;

  /** A failure to start stands, so that every page gets the same answer at once. */
  async function liveConnection(): Promise<Connection> {
    if (closed) throw new Error('the browser is closed');
    current ??= connect(named);
    const asked = current;
    const connection = await asked;
    if (connection.browser.isConnected()) return connection;
    if (current === asked && !closed) current = connection.close().then(() => connect(named));
    return liveConnection();
  }

  async function take(job: RenderJob): Promise<Kept> {
    const connection = await liveConnection();
    const key = keyOf(job);
    idle = idle.filter((kept) => kept.connection === connection);
    const index = idle.findLastIndex((kept) => kept.key === key);
    if (index >= 0) return idle.splice(index, 1)[0] as Kept;
    if (leased + idle.length > MAX_TABS) void idle.shift()?.tab.close();
    try {
      return { tab: await inTime(openTab(connection.browser, job), START_MS), key, pages: 0, connection };
    } catch (error) {
      await connection.check();
      throw error;
    }
  }

  async function giveBack(kept: Kept, origin: string, sound: boolean): Promise<void> {
    const succeeds = (work: Promise<void>) =>
      inTime(work, PATIENCE_MS).then(
        () => true,
        () => false,
      );
    if (closed) return;
    if (sound && ++kept.pages < PAGES_PER_TAB && (await succeeds(kept.tab.clear(origin)))) idle.push(kept);
    else await Promise.all([succeeds(kept.tab.close()), kept.connection.check()]);
  }

  function passSlotOn(): void {
    const next = queue.shift();
    if (next) next();
    else leased--;
  }

  return {
    async lease(job) {
      if (leased < MAX_TABS) leased++;
      else {
        const slot = new Promise<void>((resolve) => queue.push(resolve));
        [...parked][0]?.();
        await slot;
      }
      try {
        job.signal?.throwIfAborted();
        const kept = await take(job);
        return {
          tab: kept.tab,
          release: (sound) => giveBack(kept, new URL(job.url).origin, sound).then(passSlotOn),
          isWanted: () => queue.length > 0,
          park(onWanted) {
            parked.add(onWanted);
            return () => void parked.delete(onWanted);
          },
        };
      } catch (error) {
        passSlotOn();
        throw error;
      }
    },
    async close() {
      closed = true;
      await (await current?.catch(() => undefined))?.close();
    },
  };
}
