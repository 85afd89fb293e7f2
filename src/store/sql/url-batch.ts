import type { FormBody } from '../../core/fetch.ts';
import type { Outcome, Reason } from '../../core/outcome.ts';
import type { CanonicalUrl } from '../../core/url.ts';
import { type CrawlPosition, moveUp } from './depths.ts';
import type { Columns, Sql } from './sql.ts';
import { rankSign } from './state.ts';

/** Who gave a URL: the user, a directory at a public or a private address, or a feed among the seeds. */
export const GIVEN = { public: 0, user: 1, private: 2, entry: 3 };

/** The columns of a URL that decide what a new link to it does. */
export interface Known {
  id: number;
  key: string;
  depth: number;
  outcome: Outcome;
  reason: Reason | null;
  given: number;
  listed: number;
  doubtful: number;
  unsafe: number;
  score: number;
}

/** How a URL was come by. */
export interface Way extends CrawlPosition {
  /** No link leads here from a seed, only a sitemap. */
  listed: number;
  doubtful?: number;
  isEntry?: boolean;
}

export interface Committed {
  /** Hosts that gained pending URLs. */
  wokenHosts: Set<string>;
  /** The URLs that reached an outcome, in order. */
  settled: { id: number; outcome: Outcome }[];
}

const UNSETTLED = { reason: null, detail: null, redirect_to: null, duplicate_of: null };

type Versioned = Known & { version: number };

/** Gives the ids for those of the keys that are new, one by one. */
async function idsFor(sql: Sql, keys: string[]): Promise<() => number> {
  if (sql.concurrency) {
    const ids = (await sql.concurrency.newIds(keys)).reverse();
    return () => ids.pop() as number;
  }
  // Transactions take turns, so the next ids are this one's.
  let last = (await sql.get<{ id: number | null }>('SELECT max(id) AS id FROM addresses'))?.id ?? 0;
  return () => ++last;
}

/** The URLs that one transaction touches: read in one query, changed in memory, and written in a few. */
export class UrlBatch {
  /** Hosts whose pending URLs are more, or in another order. */
  readonly wokenHosts = new Set<string>();
  /** The outcomes that URLs reached, by id. Where a redirect comes back to a URL, the last word counts. */
  readonly #settled = new Map<number, Outcome>();
  readonly #sql: Sql;
  readonly #known: Map<string, Known>;
  readonly #sign: number;
  readonly #newId: () => number;
  /** By id, as they were read. */
  readonly #versions: Map<number, number>;
  readonly #added = new Map<number, Columns>();
  readonly #changed = new Map<number, Columns & { id: number }>();
  readonly #moves: [number, CrawlPosition][] = [];

  private constructor(sql: Sql, rows: Versioned[], sign: number, newId: () => number) {
    this.#sql = sql;
    this.#known = new Map(rows.map((row) => [row.key, row]));
    this.#versions = new Map(sql.concurrency && rows.map(({ id, version }) => [id, version]));
    this.#sign = sign;
    this.#newId = newId;
  }

  static async load(sql: Sql, keys: Iterable<string>): Promise<UrlBatch> {
    const wanted = [...new Set(keys)];
    const text = `SELECT id, key, depth, outcome, reason, given, listed, doubtful, unsafe, score,
      ${sql.concurrency?.version ?? 0} AS version FROM addresses WHERE key IN (?)`;
    // Ids go first: a key that another enters meanwhile then leaves one over, and not one short.
    const [newId, rows, sign] = await Promise.all([
      idsFor(sql, wanted),
      sql.all<Versioned>(text, wanted),
      rankSign(sql),
    ]);
    return new UrlBatch(sql, rows, sign, newId);
  }

  find(key: string): Known | undefined {
    return this.#known.get(key);
  }

  /** Enters a new URL as pending. */
  add({ key, url, host, post }: CanonicalUrl & { post?: FormBody }, way: Way): Known {
    const { depth, parentId, anchor, listed, doubtful = 0 } = way;
    const id = this.#newId();
    const row = {
      id,
      key,
      url,
      host,
      depth,
      parent_id: parentId,
      anchor,
      rank: depth * this.#sign,
      listed,
      doubtful,
      unsafe: 0,
      post_type: post?.type,
      post_body: post?.body,
      given: way.isEntry ? GIVEN.entry : GIVEN.public,
      scheme_guessed: 0,
      score: 0,
      attempts: 0,
      due_at: 0,
      outcome: 'pending',
      reason: null,
      detail: null,
      redirect_to: null,
      duplicate_of: null,
    } satisfies Known & Columns;
    this.#known.set(key, row);
    this.#added.set(id, row);
    return row;
  }

  set(known: Known, columns: Columns): void {
    const { id } = Object.assign(known, columns);
    const row = this.#added.get(id) ?? this.#changed.get(id) ?? { id };
    Object.assign(row, columns);
    if ('depth' in columns || 'score' in columns) Object.assign(row, { rank: known.depth * this.#sign - known.score });
    if (!this.#added.has(id)) this.#changed.set(id, row as Columns & { id: number });
  }

  settle(known: Known, columns: Columns & { outcome: Outcome }): void {
    this.set(known, columns);
    this.#settled.set(known.id, columns.outcome);
  }

  requeue(known: Known): void {
    this.set(known, { outcome: 'pending', ...UNSETTLED, attempts: 0, due_at: 0, depth: known.depth });
  }

  /** Takes effect in `moveAll`, once the links that lead on from it are written. */
  moveUp(known: Known, place: CrawlPosition): void {
    this.#moves.push([known.id, place]);
  }

  get committed(): Committed {
    return { wokenHosts: this.wokenHosts, settled: Array.from(this.#settled, ([id, outcome]) => ({ id, outcome })) };
  }

  async write(): Promise<void> {
    const { concurrency } = this.#sql;
    const added = [...this.#added.values()];
    if (concurrency) {
      await concurrency.expectUnchanged(new Map([...this.#versions].filter(([id]) => this.#changed.has(id))));
      // Transactions that enter keys in one order cannot deadlock.
      added.sort((a, b) => (String(a.key) < String(b.key) ? -1 : 1));
    }
    await this.#sql.insert('addresses', added);
    const byColumns = new Map<string, (Columns & { id: number })[]>();
    for (const row of this.#changed.values()) {
      const columns = Object.keys(row).join();
      const alike = byColumns.get(columns) ?? [];
      byColumns.set(columns, alike);
      alike.push(row);
    }
    for (const rows of byColumns.values()) await this.#sql.update('addresses', rows);
  }

  async moveAll(): Promise<void> {
    for (const host of await moveUp(this.#sql, this.#moves, this.#sign)) this.wokenHosts.add(host);
  }
}
