import { withoutPassword } from '../../core/store-location.ts';
import { busyError, lastHolder, noteHolder } from '../sql/holder.ts';
import { emptyIndex } from '../sql/search/empty.ts';
import type { Sql } from '../sql/sql.ts';
import { sqlStore } from '../sql/store.ts';
import { load } from '../sql/transfer.ts';
import type { OpenOptions, Store } from '../store.ts';
import { clusterOf, liveWorkers } from './cluster.ts';
import type { Postgres } from './connection.ts';
import { connect } from './connection.ts';
import { CONTINUE_NUMBERING, upgrade } from './format.ts';
import { LOCK_CLASS, layoutOf } from './layout.ts';
import { openIndex } from './search.ts';

const IS_HELD = `SELECT FROM pg_locks JOIN pg_database d ON d.oid = database
  WHERE locktype = 'advisory' AND classid = ${LOCK_CLASS} AND objid = ? AND datname = current_database()`;

async function rewriteTables(db: Postgres): Promise<void> {
  const tables = await db.all<{ name: string }>(
    'SELECT quote_ident(tablename) AS name FROM pg_tables WHERE schemaname = current_schema()',
  );
  await db.script(`VACUUM (FULL, ANALYZE) ${tables.map(({ name }) => name)}`);
}

export async function openPostgresStore(address: string, options: OpenOptions): Promise<Store> {
  const { create = false, isShared = false, impatience } = options;
  const layout = layoutOf(address);
  const { schema, indexSchema, locks } = layout;
  const location = withoutPassword(address);
  const sharers = isShared ? 'crawls' : undefined;
  const db = await connect(layout.address, schema, locks.write, { sharers, impatience });
  await upgrade(db, schema, location, create).catch(async (error) => {
    await db.close();
    throw error;
  });
  const shared = sqlStore(db);
  let isHolding = false;
  let search: ReturnType<typeof openIndex> | undefined;

  const opened = () => (search ??= openIndex(layout, shared.source, isShared, impatience));
  const soleHolder = async () => ((await db.get(IS_HELD, locks.hold)) ? lastHolder(db) : undefined);

  async function workersNamed(sql: Sql): Promise<string | undefined> {
    const [first, ...others] = await liveWorkers(sql);
    return (
      first && (others.length > 0 ? `${others.length + 1} workers` : `${first.name}, running since ${first.startedAt}`)
    );
  }

  return {
    location,
    ...shared,

    cluster: clusterOf(db, address, async () => (isHolding ? undefined : soleHolder())),

    index: async () => (await opened()).index,

    async hold() {
      await db.hold(locks.hold, async (sql, isTaken) => {
        const other = isTaken ? await workersNamed(sql) : await lastHolder(sql);
        if (other) throw busyError(location, other);
      });
      // A worker that is taken for lost may only be frozen, and is not to commit what it has when it wakes.
      await db.run('DELETE FROM queued');
      isHolding = true;
      await noteHolder(db);
    },

    holder: async () => (await workersNamed(db)) ?? soleHolder(),

    async clear() {
      await shared.clear();
      await db.script('DELETE FROM queued');
    },

    async load(dump) {
      await load(db, dump, CONTINUE_NUMBERING);
      await db.script('ANALYZE addresses, pages, links');
    },

    async purge() {
      const index = (await opened()).db;
      await index?.transaction(emptyIndex);
      for (const own of index ? [index, db] : [db]) await rewriteTables(own);
    },

    forgetSession: () => db.script('DELETE FROM jar; DELETE FROM queued; DELETE FROM hosts; DELETE FROM robots'),

    drop: () => db.script(`DROP SCHEMA IF EXISTS "${schema}", "${indexSchema}" CASCADE`),

    async close() {
      await search?.then((opened) => opened.close()).catch(() => {});
      await db.close();
    },
  };
}
