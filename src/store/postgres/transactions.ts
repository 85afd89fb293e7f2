// Transactions on one connection. Statements are pipelined: each is sent without waiting for the answer to the last.
import type { ClientBase } from 'pg';
import type { Sql } from '../sql/sql.ts';
import { LOCK_CLASS } from './layout.ts';
import { type Query, queryOn, sqlOver } from './statements.ts';

/** A transaction that has lost to others this often runs alone, and so cannot lose again. */
const MOST_CONFLICTS = 5;

/** A row that changed since it was read, a key that another entered first, or a deadlock. */
const isConflict = (error: unknown) => /^(40001|23505|40P01)$/.test((error as { code?: string }).code ?? '');

export type Work<T> = (sql: Sql, query: Query) => Promise<T>;

/** Waits for all transactions that hold `lock` to end, and holds back the others. */
export async function runAlone<T>(client: ClientBase, lock: number, work: Work<T>): Promise<T> {
  const query = queryOn(client);
  await query(`BEGIN; SELECT pg_advisory_xact_lock(${LOCK_CLASS}, ${lock})`);
  const value = await work(sqlOver(query), query);
  await query('COMMIT');
  return value;
}

/** Only reads are waited for, so the last writes travel with the commit, and lock their rows for no round trip. */
async function tryBesideOthers<T>(client: ClientBase, lock: number, work: Work<T>): Promise<T> {
  const answers: Promise<unknown>[] = [];
  const errors: unknown[] = [];
  let isOver = false;
  const query: Query = (text, values) => {
    if (isOver || errors.length > 0) throw new Error('the transaction has ended');
    const answer = queryOn(client)(text, values);
    answers.push(answer.catch((error) => errors.push(error)));
    return answer;
  };
  const send = async (text: string, values?: unknown[]) => void query(text, values);
  try {
    await send(`BEGIN; SELECT pg_advisory_xact_lock_shared(${LOCK_CLASS}, ${lock})`);
    const value = await work(sqlOver(query, send), query);
    // A statement that the driver could not send has failed by then. The server would commit the rest without it.
    await new Promise((resolve) => process.nextTick(resolve));
    await query('COMMIT');
    if (errors.length === 0) return value;
  } catch (error) {
    errors.push(error);
  }
  isOver = true;
  await Promise.all(answers);
  // The later ones say only that the transaction has failed.
  throw errors[0];
}

export async function runBesideOthers<T>(client: ClientBase, lock: number, work: Work<T>): Promise<T> {
  for (let conflicts = 0; conflicts < MOST_CONFLICTS; conflicts++) {
    try {
      return await tryBesideOthers(client, lock, work);
    } catch (error) {
      if (!isConflict(error)) throw error;
      await client.query('ROLLBACK');
    }
  }
  return runAlone(client, lock, work);
}
