// An advisory lock that outlasts transactions. It belongs to a session, and so is lost with its connection.
import type { Pool, PoolClient } from 'pg';
import { LOCK_CLASS } from './layout.ts';

export class SessionLock {
  readonly #pool: Pool;
  readonly #number: number;
  #client: PoolClient | undefined;

  constructor(pool: Pool, number: number) {
    this.#pool = pool;
    this.#number = number;
  }

  /** As far as this process has heard. */
  get isHeld(): boolean {
    return this.#client !== undefined;
  }

  /** Whether the server says that it is ours, still or from now on. */
  async take(): Promise<boolean> {
    if (await this.#client?.query('SELECT').catch(() => this.release())) return true;
    const client = await this.#pool.connect();
    const { rowCount } = await client
      .query(`SELECT WHERE pg_try_advisory_lock(${LOCK_CLASS}, ${this.#number})`)
      .catch((error) => {
        client.release(true);
        throw error;
      });
    if (rowCount) this.#client = client.once('error', () => this.#client === client && this.release());
    else client.release();
    return this.isHeld;
  }

  release(): void {
    this.#client?.release(true);
    this.#client = undefined;
  }
}
