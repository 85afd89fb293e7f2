// Turns the pages that a job's crawl stores into what its caller asked for, once each.
import { compilePathPatterns } from '../../../config/path-patterns.ts';
import { messageOf, NephilaError } from '../../../core/errors.ts';
import { PageFault } from '../../../core/page-fault.ts';
import type { PageRecord } from '../../../core/record.ts';
import { parseSeed } from '../../../core/seed.ts';
import { canonicalize, siteOf } from '../../../core/url.ts';
import { CallError } from '../errors.ts';
import type { Scraper } from '../scrape/index.ts';
import { needsOwnVisit } from '../scrape/options.ts';
import type { ScrapedPage } from '../scrape/types.ts';
import type { StoredJob } from './stored-job.ts';
import type { JobFailure } from './types.ts';

const BATCH = { read: 32, visited: 4 };
const VISIT_TIMEOUT_MS = 120_000;
const MAX_FAILURES = 1000;

export function createCollector(job: StoredJob, scraper: Scraper, signal: AbortSignal) {
  const { store, order } = job;
  const { kind, urls, limit = Infinity, rules, page: wanted, timeoutMs = VISIT_TIMEOUT_MS } = order;
  const typed = new Map(urls.map((url) => [parseSeed(url).key, url]));
  const reasonAgainst = compilePathPatterns(rules);
  const visitsAgain = needsOwnVisit(wanted.fetching);

  /** The URL that the caller gave for a page, which may have redirected. */
  async function sourceOf({ url, depth }: PageRecord): Promise<string> {
    const seen = new Set<string>();
    for (let at: string | undefined = url; at && depth === 0 && !seen.has(at); ) {
      const own = typed.get(canonicalize(new URL(at)).key);
      if (own) return own;
      seen.add(at);
      const query = 'SELECT url FROM addresses INDEXED BY roots WHERE depth = 0 AND redirect_to = ?';
      at = (await store.db.get<{ url: string }>(query, at))?.url as string | undefined;
    }
    return url;
  }

  async function pageOf(record: PageRecord): Promise<ScrapedPage | JobFailure> {
    const sourceUrl = await sourceOf(record);
    try {
      if (!visitsAgain || record.outcome !== 'stored')
        return await scraper.read({ record, copy: () => store.repository.rawContentOf(record.id) }, sourceUrl, wanted);
      // The caller's headers are for the hosts that the caller named.
      const isOwnHost = urls.some((url) => siteOf(parseSeed(url).host) === siteOf(new URL(record.url).host));
      const own = isOwnHost ? wanted : { ...wanted, fetching: { ...wanted.fetching, headers: undefined } };
      return { ...(await scraper.scrape(record.url, own, { signal, timeoutMs })), sourceUrl, isCached: undefined };
    } catch (error) {
      const isOfPage = error instanceof CallError || error instanceof NephilaError || error instanceof PageFault;
      if (!isOfPage || signal.aborted || (error instanceof CallError && error.fault === 'busy')) throw error;
      const reason = error instanceof CallError ? error.fault : 'unreadable';
      return { url: record.url, reason, detail: messageOf(error), at: new Date().toISOString() };
    }
  }

  async function give(records: PageRecord[], from: Awaited<ReturnType<StoredJob['state']>>, cursor: number) {
    const results = await Promise.all(records.map(async (record) => [record.id, await pageOf(record)] as const));
    const pages = results.flatMap(([id, page]): [number, ScrapedPage][] => ('markdown' in page ? [[id, page]] : []));
    const failures = results.flatMap(([, page]) => ('markdown' in page ? [] : [page]));
    await job.addPages(pages, from, { cursor, failures: [...from.failures, ...failures].slice(0, MAX_FAILURES) });
  }

  return {
    /** Until it has caught up with the crawl. */
    async collect(): Promise<void> {
      for (;;) {
        const state = await job.state();
        if (state.status !== 'scraping' || signal.aborted) return;
        const batch = await store.repository.storedAfter(state.cursor, visitsAgain ? BATCH.visited : BATCH.read);
        const cursor = batch.at(-1)?.cursor;
        if (cursor === undefined) return;
        // A start address that the patterns leave out is read only for its links.
        const records = batch.map(({ record }) => record).filter(({ url }) => !reasonAgainst(new URL(url)));
        await give(records.slice(0, Math.max(limit - state.count, 0)), state, cursor);
      }
    },

    /** A batch gives a page for each URL that was answered, with an error too. */
    async collectErrorPages(): Promise<void> {
      if (kind !== 'batch') return;
      const query = `SELECT id FROM addresses WHERE outcome = 'failed' AND reason = 'http-status'
        AND id NOT IN (SELECT address_id FROM job_pages) ORDER BY id`;
      const rows = await store.db.all<{ id: number }>(query);
      const records = await Promise.all(rows.map(({ id }) => store.repository.recordById(id)));
      const state = await job.state();
      await give(
        records.flatMap((record) => record ?? []),
        state,
        state.cursor,
      );
    },
  };
}
