// The only module that knows the SQLite driver.
import { pathToFileURL } from 'node:url';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { messageOf, NephilaError } from '../../core/errors.ts';
import { type Value, withoutNul } from '../sql/sql.ts';
import { restrictToOwner } from './permissions.ts';

const bindable = (value: Value) => (typeof value === 'string' ? withoutNul(value) : (value ?? null));

interface Prepared {
  statement: StatementSyncInstance;
  columns: string[];
}

/** The driver takes half as long again to give a row as an object. */
function named<Row>(columns: string[], values: unknown[]): Row {
  const row: Record<string, unknown> = {};
  for (let at = 0; at < columns.length; at++) row[columns[at] as string] = values[at];
  return row as Row;
}

const RETRY_MS = 5;

/** https://sqlite.org/rescode.html */
const RESULT_CODES = { BUSY: 5, IOERR: 10, CORRUPT: 11, FULL: 13, NOTADB: 26 };

/** Whether a call on a `Database` failed with one of these result codes. */
export function failedWith(error: unknown, ...codes: (keyof typeof RESULT_CODES)[]): boolean {
  const { cause = error } = error as Error;
  return codes.some((code) => RESULT_CODES[code] === (cause as { sqliteCode?: number }).sqliteCode);
}

export class Database {
  readonly #path: string;
  readonly #patience: number;
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, Prepared>();
  #hasWritten = false;

  /**
   * `patience` is how many milliseconds a write waits for another process's. A database with a write-ahead log can
   * be read in a folder that may not be written only while that log is there, or else as `immutable`.
   */
  constructor(path: string, patience: number, access?: 'read-only' | 'immutable') {
    this.#path = path || 'a temporary file';
    this.#patience = patience;
    const location = access === 'immutable' ? new URL('?immutable=1', pathToFileURL(path)) : path;
    this.#connection = this.#guarded(
      () => new DatabaseSync(location, { timeout: patience, readOnly: access !== undefined }),
    );
    // SQLite gives a write-ahead log the rights of its database.
    if (path && !access) restrictToOwner(path);
  }

  script(sql: string): void {
    this.#guarded(() => this.#connection.exec(sql));
  }

  /** Of two that switch a new file at once, SQLite refuses one without waiting, so that one tries again. */
  useWriteAheadLog(): void {
    for (const deadline = Date.now() + this.#patience; ; ) {
      try {
        this.script('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
        return;
      } catch (error) {
        if (!failedWith(error, 'BUSY') || Date.now() >= deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
      }
    }
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: Value[]): number {
    this.#hasWritten ||= !sql.startsWith('PRAGMA');
    return this.#guarded(() => Number(this.#prepared(sql).statement.run(...values.map(bindable)).changes));
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#guarded(() => {
      const { statement, columns } = this.#prepared(sql);
      const row = statement.get(...values.map(bindable));
      return row && named<Row>(columns, row);
    });
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#guarded(() => {
      const { statement, columns } = this.#prepared(sql);
      return statement.all(...values.map(bindable)).map((row) => named<Row>(columns, row));
    });
  }

  transaction<T>(work: () => T): T {
    this.run('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      throw this.#rolledBack(error);
    }
  }

  async asyncTransaction<T>(work: () => Promise<T>): Promise<T> {
    this.run('BEGIN IMMEDIATE');
    try {
      const result = await work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      throw this.#rolledBack(error);
    }
  }

  close(): void {
    this.#statements.clear();
    if (!this.#connection.isOpen) return;
    try {
      // The driver lets go of the file only once its statements are collected, so the log may stay for long.
      if (this.#hasWritten) this.#connection.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // What is in the log is safe there.
    }
    this.#connection.close();
  }

  #rolledBack(error: unknown): unknown {
    if (this.#connection.isTransaction) this.run('ROLLBACK');
    return error;
  }

  #prepared(sql: string): Prepared {
    const known = this.#statements.get(sql);
    if (known) return known;
    const statement = this.#connection.prepare(sql);
    statement.setReturnArrays(true);
    const prepared = { statement, columns: statement.columns().map(({ name }) => name) };
    this.#statements.set(sql, prepared);
    return prepared;
  }

  #guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      const advice = failedWith(error, 'FULL', 'IOERR')
        ? '; make room on the disk, and the same command goes on from here'
        : '';
      const failure = new NephilaError('store-failed', `cannot use ${this.#path}: ${messageOf(error)}${advice}`);
      throw Object.assign(failure, { cause: error });
    }
  }
}
