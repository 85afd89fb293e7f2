// The crawls that other programs start, and the limits on them.
import { readCrawlName } from '../../config/crawl-name.ts';
import { usageError } from '../../core/errors.ts';
import { LINK_RULES } from '../../core/link-rules.ts';
import type { Seed } from '../../core/seed.ts';
import { locateCrawl } from '../../store/locate.ts';
import { withStore } from '../../store/open.ts';
import { readValue, writeValue } from '../../store/sql/state.ts';
import type { Store } from '../../store/store.ts';
import type { Manager } from '../manager/index.ts';
import { CallError } from './errors.ts';
import type { Guard } from './guard.ts';
import { write } from './writes.ts';

const MOST = { running: 10, inStore: 500 };
const LONGEST_NAME = 48;

const nameFor = ({ url }: Seed) =>
  url
    .replace(/^\w+:\/\/(www\.)?/, '')
    .replace(/[^a-z\d]+/gi, '-')
    .slice(0, LONGEST_NAME)
    .replace(/^-|-$/g, '')
    .toLowerCase();

export function createRemoteCrawls(manager: Manager, guard: Guard) {
  const { only } = manager;
  const { crawls, runnerOf, launch } = manager.unchecked;
  const started = new Set<string>();
  let starting = 0;

  /** Lays the crawl out, unless it is there. */
  async function storeOf(name: string): Promise<Store> {
    if (name !== (only ?? name)) throw usageError(`this server is for the crawl "${only}" alone`);
    const names = await crawls.names();
    if (!names.includes(name)) {
      if (names.length >= MOST.inStore)
        throw new CallError('busy', `the store has ${MOST.inStore} crawls; remove some, or wait for jobs to expire`);
      await withStore(await locateCrawl(crawls.location, name, { create: true }), { create: true }, async () => {});
    }
    return (await crawls.get(name)).store;
  }

  /** `start` is to leave the crawl running. */
  async function withPlace<T>(name: string, start: () => Promise<T>, { isResumed = false } = {}): Promise<T> {
    for (const other of started) if (!runnerOf(other).isRunning) started.delete(other);
    if (!isResumed && !started.has(name) && started.size + starting >= MOST.running)
      throw new CallError('busy', `${MOST.running} jobs are running; try again when one has ended`);
    starting++;
    try {
      return await start();
    } finally {
      starting--;
      started.add(name);
    }
  }

  /** Starts a crawl that is kept. The same call again resumes it, or refreshes it once it has finished. */
  async function crawlSite({ url, name: given = only, maxPages }: { url: string; name?: string; maxPages: number }) {
    const seed = guard.page(url);
    if (seed.account) throw usageError('a crawl that is started here takes no password');
    await guard.lookUp(seed.url);
    const name = readCrawlName(given ?? nameFor(seed));
    const isThere = (await crawls.names()).includes(name);
    const earlier = isThere ? (await crawls.get(name)).store : undefined;
    const roots = (await earlier?.frontier.roots()) ?? [];
    // The user's own crawl may have a login, and is the user's to change.
    if (earlier && roots.length > 0) {
      const isOwn = (await readValue(earlier.db, LINK_RULES)) && !(await earlier.readState()).secrets?.length;
      if (!isOwn || !roots.some(({ key }) => key === seed.key))
        throw usageError(`the store has another crawl named "${name}"; choose a new name`);
    }
    if (runnerOf(name).isRunning) return name;
    await withPlace(name, async () => {
      const store = await storeOf(name);
      if (roots.length === 0) await write(store, (sql) => writeValue(sql, LINK_RULES, {}));
      const refresh = (await store.readState()).finishedAt !== undefined || undefined;
      await launch(name, { urls: [url], options: guard.options({ maxPages, refresh }) });
    });
    return name;
  }

  return { storeOf, withPlace, crawlSite };
}

export type RemoteCrawls = ReturnType<typeof createRemoteCrawls>;
