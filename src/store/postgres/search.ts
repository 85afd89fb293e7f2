// The search index in a schema of its own, with GIN as its inverted index. Terms come already analysed.
import type { IndexSource } from '../../core/search-index.ts';
import { isInStep } from '../sql/search/in-step.ts';
import { sqlIndex } from '../sql/search/index.ts';
import { INDEX_FORMAT, INDEX_TABLES, type Inversion, listOf } from '../sql/search/tables.ts';
import type { OpenIndex } from '../sqlite/search.ts';
import { connect, type Postgres } from './connection.ts';
import { translateTables } from './dialect.ts';
import { markVersion, versionOf } from './format.ts';
import type { Layout } from './layout.ts';

const TERMS = `string_to_array(list, ' ')`;

const creation = (schema: string) => `DROP SCHEMA IF EXISTS "${schema}" CASCADE; CREATE SCHEMA "${schema}";
  ${translateTables(`${INDEX_TABLES}
    CREATE TABLE terms (id INTEGER PRIMARY KEY, list TEXT NOT NULL);`)}
  CREATE INDEX by_term ON terms USING gin ((${TERMS}));
  ${markVersion(INDEX_FORMAT)}`;

export const GIN: Inversion = {
  dropAll: 'DELETE FROM terms',
  addRows: (sql, rows) =>
    sql.insert(
      'terms',
      rows.map(([id, list]) => ({ id, list })),
    ),
  async dropRows(sql, ids) {
    await sql.run('DELETE FROM terms WHERE id IN (?)', ids);
  },
  async countWords(sql, counts) {
    await sql.run(
      `INSERT INTO words SELECT key, value::bigint FROM json_each_text(?) ON CONFLICT (word) DO UPDATE SET pages = words.pages + excluded.pages`,
      counts,
    );
  },
  postings: async (sql, terms) =>
    new Uint32Array(
      await listOf<number>(sql, `SELECT json_agg(id) AS list FROM terms WHERE ${TERMS} && ?`, terms),
    ).sort(),
};

/** Whether this role may read and write the index, or make it if there is none. A standby takes no write. */
const RIGHTS = `
  SELECT has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') AS reads,
    current_setting('transaction_read_only') = 'off'
      AND coalesce(has_table_privilege(c.oid, 'INSERT'), has_database_privilege(current_database(), 'CREATE')) AS writes
  FROM (SELECT) AS one LEFT JOIN pg_namespace n ON n.nspname = ?
    LEFT JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = 'terms'`;

/** A role that may not write gets a temporary index, unless the store's own has every page. */
export async function openIndex(
  { address, indexSchema, locks }: Layout,
  source: IndexSource,
  isShared: boolean,
): Promise<OpenIndex & { db?: Postgres }> {
  const db = await connect(address, indexSchema, locks.indexWrite, isShared ? 'indexes' : undefined);
  const index = sqlIndex(db, GIN);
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
