import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Sql } from '../../store/sql/sql.ts';
import type { Store } from '../../store/store.ts';

/**
 * A transaction beside a crawl that this thread runs. SQLite waits for a lock by blocking the thread, so it must not
 * begin while the crawl's is open, and none is open between two turns of the event loop.
 */
export async function write<T>({ db }: Store, work: (sql: Sql) => Promise<T>): Promise<T> {
  await nextTurn();
  return db.transaction(work);
}
