// The SQL that both databases take. Besides what they share by themselves, each driver understands `?` and `?1`,
// `IN (?)` with a list, `AS camelCase`, and SQLite's `INDEXED BY`. Truth values are kept as 0 and 1.
export type Value = string | number | Uint8Array | null | undefined;
export type Parameter = Value | readonly string[] | readonly number[];

/** Values by column. */
export type Columns = Record<string, Value>;

export interface Sql {
  all<Row>(text: string, ...values: Parameter[]): Promise<Row[]>;
  get<Row>(text: string, ...values: Parameter[]): Promise<Row | undefined>;
  /** Returns how many rows changed. */
  run(text: string, ...values: Parameter[]): Promise<number>;
  /** Inserts rows that all have the same columns. `onConflict` must not come to change one row twice. */
  insert(table: string, rows: Columns[], onConflict?: string): Promise<void>;
  /** Inserts into a table of two numbers a row for each key and each of its values, unless it is there. */
  insertPairs(table: string, pairs: Map<number, number[]>): Promise<void>;
  /** Sets the other columns of the rows with these `id`s. All have the same columns, and no bytes. */
  update(table: string, rows: (Columns & { id: number })[]): Promise<void>;
}

export interface Connection extends Sql {
  /**
   * Transactions run one at a time, across all processes. `work` must use only the `sql` that it is given, and may be
   * run again if the connection is lost.
   */
  transaction<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
}

/** Neither database keeps a NUL in text. */
export const withoutNul = (text: string): string => (text.includes('\0') ? text.replaceAll('\0', '\ufffd') : text);

export const IGNORE = 'ON CONFLICT DO NOTHING';

/** Inserts rows, or replaces those with the same `key` columns. Of rows that share a key, the last counts. */
export function replace(sql: Sql, table: string, key: string[], rows: Columns[]): Promise<void> {
  const others = Object.keys(rows[0] ?? {}).filter((column) => !key.includes(column));
  const latest = new Map(rows.map((row) => [key.map((column) => row[column]).join('\n'), row]));
  const changes = others.map((column) => `${column} = excluded.${column}`);
  return sql.insert(table, [...latest.values()], `ON CONFLICT (${key}) DO UPDATE SET ${changes}`);
}

/** Reads a long list a batch at a time. `read` is given the last row so far. */
export async function* inBatches<Row>(read: (last: Row | undefined) => Promise<Row[]>): AsyncGenerator<Row[]> {
  for (let rows = await read(undefined); rows.length > 0; rows = await read(rows.at(-1))) yield rows;
}
