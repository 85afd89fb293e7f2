// The search index in a schema of its own.
import type { IndexSource } from '../../core/search-index.ts';
import { isInStep } from '../sql/search/in-step.ts';
import { sqlIndex } from '../sql/search/index.ts';
import { INDEX_FORMAT, INDEX_TABLES } from '../sql/search/tables.ts';
import type { OpenIndex } from '../sqlite/search.ts';
import { connect, type Postgres } from './connection.ts';
import { translateTables } from './dialect.ts';
import { markVersion, versionOf } from './format.ts';
import type { Layout } from './layout.ts';

const creation = (schema: string) => `DROP SCHEMA IF EXISTS "${schema}" CASCADE; CREATE SCHEMA "${schema}";
  ${translateTables(INDEX_TABLES)} ${markVersion(INDEX_FORMAT)}`;

/** Whether this role may read and write the index, or make it if there is none. A standby takes no write. */
const RIGHTS = `
  SELECT has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') AS reads,
    current_setting('transaction_read_only') = 'off'
      AND coalesce(has_table_privilege(c.oid, 'INSERT'), has_database_privilege(current_database(), 'CREATE')) AS writes
  FROM (SELECT) AS one LEFT JOIN pg_namespace n ON n.nspname = ?
    LEFT JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = 'entries'`;

/** A merge reads a segment a few blocks at a time. With no statistics, each such read would fetch and sort all the rest. */
const withOrderedScans = (db: Postgres): Postgres => ({
  ...db,
  transaction: (work) =>
    db.transaction(async (sql, query) => {
      await query('SET LOCAL enable_bitmapscan = off');
      return work(sql, query);
    }),
});

/** A role that may not write gets a temporary index, unless the store's own has every page. */
export async function openIndex(
  { address, indexSchema, locks }: Layout,
  source: IndexSource,
  isShared: boolean,
  impatience?: AbortSignal,
): Promise<OpenIndex & { db?: Postgres }> {
  const sharers = isShared ? 'indexes' : undefined;
  const db = withOrderedScans(await connect(address, indexSchema, locks.indexWrite, { sharers, impatience }));
  const index = sqlIndex(db);
  try {
    const { reads, writes } = (await db.get<Record<'reads' | 'writes', boolean | null>>(RIGHTS, indexSchema)) ?? {};
    const isCurrent = reads && (await versionOf(db)) === INDEX_FORMAT;
    if (writes && !isCurrent)
      await db.transaction(
        async (sql, query) => (await versionOf(sql)) === INDEX_FORMAT || query(creation(indexSchema)),
      );
    if (writes || (isCurrent && (await isInStep(index, source))))
      return { index: { ...index, isReadOnly: !writes }, db, close: db.close };
  } catch (error) {
    await db.close();
    throw error;
  }
  await db.close();
  return (await import('../sqlite/search.ts')).openTemporaryIndex();
}
