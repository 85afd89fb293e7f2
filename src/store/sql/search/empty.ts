import type { Sql } from '../sql.ts';
import { INDEX_TABLES } from './tables.ts';
import { readState, writeValue } from './write.ts';

/**
 * Call it in a transaction. The index is then built anew from the journal. Its version goes on rising and each entry
 * leaves a mark, so that a server's view follows.
 */
export async function emptyIndex(sql: Sql): Promise<void> {
  const version = (await readState(sql)).version + 1;
  await sql.run('UPDATE entries SET version = ?, entry = NULL', version);
  for (const [, table] of INDEX_TABLES.matchAll(/CREATE TABLE (\w+)/g))
    if (table !== 'entries') await sql.run(`DELETE FROM ${table}`);
  await writeValue(sql, 'progress', Buffer.from(JSON.stringify({ version, cursor: 0, unweighed: 0, weighed: 0 })));
}
