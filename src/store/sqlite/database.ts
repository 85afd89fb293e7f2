// The only module that knows the SQLite driver.
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { messageOf, NephilaError } from '../../model/errors.ts';

export type Parameter = string | number | Uint8Array | null | undefined;

/** The driver would cut a string at its first NUL. */
const bindable = (value: Parameter) =>
  typeof value === 'string' && value.includes('\0') ? value.replaceAll('\0', '\ufffd') : (value ?? null);

export const isBusy = (error: unknown): boolean => /database is locked/.test(messageOf(error));

export class Database {
  readonly #path: string;
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();

  /** `patience` is how many milliseconds a write waits for another process's. */
  constructor(path: string, patience: number) {
    this.#path = path || 'a temporary file';
    this.#connection = this.#guarded(() => new DatabaseSync(path, { timeout: patience }));
  }

  script(sql: string): void {
    this.#guarded(() => this.#connection.exec(sql));
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: Parameter[]): number {
    return this.#guarded(() => Number(this.#prepared(sql).run(...values.map(bindable)).changes));
  }

  /** Returns the new row's id. */
  insert(sql: string, ...values: Parameter[]): number {
    return this.#guarded(() => Number(this.#prepared(sql).run(...values.map(bindable)).lastInsertRowid));
  }

  get<Row>(sql: string, ...values: Parameter[]): Row | undefined {
    return this.#guarded(() => this.#prepared(sql).get(...values.map(bindable)));
  }

  all<Row>(sql: string, ...values: Parameter[]): Row[] {
    return this.#guarded(() => this.#prepared(sql).all(...values.map(bindable)));
  }

  transaction<T>(work: () => T): T {
    this.run('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      if (this.#connection.isTransaction) this.run('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.#statements.clear();
    if (this.#connection.isOpen) this.#connection.close();
  }

  #prepared(sql: string): StatementSyncInstance {
    const known = this.#statements.get(sql);
    if (known) return known;
    const statement = this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      const advice = /disk/.test(messageOf(error))
        ? '; make room on the disk, and the same command goes on from here'
        : '';
      throw new NephilaError('store-failed', `cannot use ${this.#path}: ${messageOf(error)}${advice}`);
    }
  }
}
