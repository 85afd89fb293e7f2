// The SQL that both databases take. Besides what they share by themselves, each driver understands `?` and `?1`,
// `IN (?)` with a list, `AS camelCase`, and SQLite's `INDEXED BY`. Truth values are kept as 0 and 1.
export type Value = string | number | Uint8Array | null | undefined;
export type Parameter = Value | readonly string[] | readonly number[];

/** Values by column. */
export type Columns = Record<string, Value>;

/** What a database offers whose transactions may run side by side. */
export interface Concurrency {
  /** An id for each of these keys that no URL has yet, in rising order. */
  newIds(keys: string[]): Promise<number[]>;
  /** An expression for a row's version, which changes whenever the row does. */
  version: string;
  /** Locks the URLs with these ids. If one no longer has its version, the transaction begins again. */
  expectUnchanged(versions: Map<number, number>): Promise<unknown>;
  /** Takes turns with other transactions that give one of these names. */
  lock(names: string[]): Promise<unknown>;
  /** Adds to the numbers in a value of `state`, whatever others add meanwhile. */
  addToValue(name: string, numbers: object): Promise<unknown>;
  /** See `lastWithoutGap` below. */
  lastWithoutGap(table: string, column: string, after: number): Promise<number>;
}

export interface Sql {
  concurrency?: Concurrency;
  all<Row>(text: string, ...values: Parameter[]): Promise<Row[]>;
  get<Row>(text: string, ...values: Parameter[]): Promise<Row | undefined>;
  run(text: string, ...values: Parameter[]): Promise<unknown>;
  /** Inserts rows that all have the same columns. `onConflict` must not come to change one row twice. */
  insert(table: string, rows: Columns[], onConflict?: string): Promise<void>;
  /** Inserts into a table of two numbers a row for each key and each of its values, unless it is there. */
  insertPairs(table: string, pairs: Map<number, number[]>): Promise<void>;
  /** Sets the other columns of the rows with these `id`s. All have the same columns, and no bytes. */
  update(table: string, rows: (Columns & { id: number })[]): Promise<void>;
}

export interface Connection extends Sql {
  /**
   * It runs with no other beside it, across all processes. `work` must use only the `sql` that it is given, and may be
   * run again if the connection is lost.
   */
  transaction<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
  /** See `concurrently` below. */
  concurrently?<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
  /** For short statements. Those that are made at the same time share a round trip. */
  pipelined?: Sql;
}

/**
 * A transaction that runs beside others of its kind, where the database allows. What it has read may change before it
 * ends, and it is run again if it conflicts with another. A write may fail only at the next read, or at the end.
 */
export const concurrently = <T>(db: Connection, work: (sql: Sql) => Promise<T>): Promise<T> =>
  db.concurrently ? db.concurrently(work) : db.transaction(work);

/**
 * Rows are numbered as they are written, and commits may land in another order. A reader who keeps only the last
 * number that it saw, `after`, misses nothing if it reads no further than this one.
 */
export const lastWithoutGap = async (sql: Sql, table: string, column: string, after: number): Promise<number> =>
  sql.concurrency?.lastWithoutGap(table, column, after) ?? Number.MAX_SAFE_INTEGER;

/** Neither database keeps a NUL in text. */
export const withoutNul = (text: string): string => (text.includes('\0') ? text.replaceAll('\0', '\ufffd') : text);

export const IGNORE = 'ON CONFLICT DO NOTHING';

/** Inserts rows, or replaces those with the same `key` columns. Of rows that share a key, the last counts. */
export function replace(sql: Sql, table: string, key: string[], rows: Columns[]): Promise<void> {
  const others = Object.keys(rows[0] ?? {}).filter((column) => !key.includes(column));
  const latest = new Map(rows.map((row) => [key.map((column) => row[column]).join('\n'), row]));
  const changes = others.map((column) => `${column} = excluded.${column}`);
  // Transactions that lock rows in one order cannot deadlock.
  const ordered = sql.concurrency ? [...latest].sort(([a], [b]) => (a < b ? -1 : 1)) : [...latest];
  return sql.insert(
    table,
    ordered.map(([, row]) => row),
    `ON CONFLICT (${key}) DO UPDATE SET ${changes}`,
  );
}

/** Reads a long list a batch at a time. `read` is given the last row so far. */
export async function* inBatches<Row>(read: (last: Row | undefined) => Promise<Row[]>): AsyncGenerator<Row[]> {
  for (let rows = await read(undefined); rows.length > 0; rows = await read(rows.at(-1))) yield rows;
}
