// The crawls in a database.
import { CRAWL_NAME, crawlLocation, DEFAULT_CRAWL } from '../../core/store-location.ts';
import { type OverviewRow, overviewColumns, toOverview } from '../sql/overview.ts';
import type { Catalogue, Overview } from '../store.ts';
import { LEASE_MS } from './cluster.ts';
import { connect } from './connection.ts';
import { DEFAULT_SCHEMA, layoutOf, SCHEMA_PREFIX } from './layout.ts';

/** A statement locks each table that it reads, and the server has room for only so many locks. */
const CRAWLS_AT_ONCE = 50;

const SCHEMAS = `SELECT n.nspname AS schema, n.oid::text AS id FROM pg_namespace n
  WHERE (nspname = '${DEFAULT_SCHEMA}' OR starts_with(nspname, '${SCHEMA_PREFIX}')) AND has_schema_privilege(n.oid, 'USAGE')
  ORDER BY nspname COLLATE "C"`;

export async function databaseCatalogue(store: string, impatience?: AbortSignal): Promise<Catalogue> {
  const { address, locks } = layoutOf(store);
  const db = await connect(address, DEFAULT_SCHEMA, locks.write, { sharers: 'crawls', impatience });
  const select = (name: string) => {
    const { schema } = layoutOf(crawlLocation(store, name));
    return `SELECT '${name}' AS name, ${overviewColumns(`"${schema}".`)},
      EXISTS (SELECT FROM "${schema}".workers WHERE seen_at >= extract(epoch FROM now()) * 1000 - ${LEASE_MS}) AS isRunning`;
  };
  return {
    entries: async () =>
      (await db.all<{ schema: string; id: string }>(SCHEMAS))
        .map(({ schema, id }) => ({ name: schema.slice(SCHEMA_PREFIX.length) || DEFAULT_CRAWL, id }))
        .filter(({ name }) => CRAWL_NAME.test(name)),

    async overviews(names) {
      const found: Overview[] = [];
      for (let at = 0; at < names.length; at += CRAWLS_AT_ONCE) {
        const text = names
          .slice(at, at + CRAWLS_AT_ONCE)
          .map(select)
          .join(' UNION ALL ');
        const rows = await db.all<OverviewRow & { name: string; isRunning: boolean }>(text);
        found.push(...rows.map((row) => toOverview(row.name, row, row.isRunning)));
      }
      return found;
    },

    hasHadCrawls: async () => (await db.get(`SELECT FROM pg_namespace WHERE nspname = 'nephila_queue'`)) !== undefined,
    sweep: async () => {},
    close: db.close,
  };
}
