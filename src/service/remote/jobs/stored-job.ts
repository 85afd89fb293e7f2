// A job as its crawl's store holds it: the order, the state, and the pages that it has given, in order.
import { LINK_RULES } from '../../../core/link-rules.ts';
import { keyedHash } from '../../../core/secrets/user-key.ts';
import { packJson, unpack } from '../../../store/packing.ts';
import type { Sql } from '../../../store/sql/sql.ts';
import { readValue, writeValue } from '../../../store/sql/state.ts';
import type { Store } from '../../../store/store.ts';
import type { ScrapedPage } from '../scrape/types.ts';
import { write } from '../writes.ts';
import { seal, unseal } from './seal.ts';
import type { JobOrder, JobState } from './types.ts';

export class StoredJob {
  readonly id: string;
  readonly store: Store;
  readonly order: JobOrder;

  private constructor(id: string, store: Store, order: JobOrder) {
    this.id = id;
    this.store = store;
    this.order = order;
  }

  /** With `earlier`, the job goes on from that state under a new order. */
  static async create(id: string, store: Store, order: JobOrder, earlier?: JobState): Promise<StoredJob> {
    const blank = { createdAt: Date.now(), cursor: 0, count: 0, posted: { pages: 0 }, failures: [] };
    const { error: _, endedAt: __, ...rest } = { ...blank, ...earlier };
    const state: JobState = { ...rest, status: 'scraping', posted: { ...rest.posted, end: false } };
    await write(store, async (sql) => {
      await writeValue(sql, LINK_RULES, order.rules);
      await writeValue(sql, 'jobOrder', seal(id, order));
      await writeValue(sql, 'job', state);
    });
    return new StoredJob(id, store, order);
  }

  /** Gives nothing for a crawl that is no job of this user's. */
  static async open(id: string, store: Store): Promise<StoredJob | undefined> {
    const order = unseal<JobOrder>(id, await readValue(store.db, 'jobOrder'));
    return order && new StoredJob(id, store, order);
  }

  async state(sql: Sql = this.store.db): Promise<JobState> {
    return (await readValue<JobState>(sql, 'job')) as JobState;
  }

  /** `change` gives nothing to leave it as it is. Returns whether it changed. */
  update(
    change: (state: JobState, sql: Sql) => Partial<JobState> | undefined | Promise<Partial<JobState> | undefined>,
  ) {
    return write(this.store, async (sql) => {
      const state = await this.state(sql);
      const changed = await change(state, sql);
      if (changed) await writeValue(sql, 'job', { ...state, ...changed });
      return changed !== undefined;
    });
  }

  /** Does nothing if another server of the store has moved on from `from` meanwhile. */
  async addPages(pages: [addressId: number, ScrapedPage][], from: JobState, changes: Partial<JobState>): Promise<void> {
    const rows = pages.map(([id, page], at) => ({ place: from.count + at + 1, address_id: id, page: packJson(page) }));
    await this.update(async ({ cursor, count, status }, sql) => {
      if (cursor !== from.cursor || count !== from.count || status !== 'scraping') return undefined;
      await sql.insert('job_pages', rows);
      return { ...changes, count: count + rows.length };
    });
  }

  /** The pages that follow the first `skip`. They end early with the one that passes `characters`. */
  async pages(skip: number, limit: number, characters = Infinity): Promise<{ pages: ScrapedPage[]; last: number }> {
    const pages: ScrapedPage[] = [];
    let [last, size] = [skip, 0];
    while (pages.length < limit && size < characters) {
      const query = 'SELECT place, page FROM job_pages WHERE place > ? ORDER BY place LIMIT 1';
      const row = await this.store.db.get<{ place: number; page: Uint8Array }>(query, last);
      if (!row) break;
      const text = unpack(row.page).toString();
      pages.push(JSON.parse(text));
      [last, size] = [row.place, size + text.length];
    }
    return { pages, last };
  }

  /** For a job that needs them no more. */
  async forgetSecrets(): Promise<void> {
    const { page, webhook: _, ...rest } = this.order;
    const order = { ...rest, page: { ...page, fetching: {} }, terms: termsOf(this.order) };
    await write(this.store, (sql) => writeValue(sql, 'jobOrder', seal(this.id, order)));
  }
}

/** The same for two orders whose pages are fetched and read alike. */
export const termsOf = (order: JobOrder & { terms?: string }): string =>
  order.terms ?? keyedHash('job', JSON.stringify([order.page, order.presentation]));
