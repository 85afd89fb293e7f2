// The URLs that lead nowhere, and the pages that link to a URL. Links have no index by their target, so redirects are
// followed forwards, and each query reads the links once.
import type { BrokenLink, PageRepository } from '../store.ts';
import type { Sql } from './sql.ts';

/** `ends` has each URL that meets the condition, as the `id` of itself and of every redirect that leads to it. */
const withEnds = (condition: string) => `
  WITH RECURSIVE ways (start, id) AS (
    SELECT id, id FROM addresses a WHERE outcome = 'redirect' OR ${condition}
    UNION SELECT w.start, l.target_id FROM ways w JOIN addresses r ON r.id = w.id JOIN links l ON l.source_id = w.id
      WHERE r.outcome = 'redirect'),
  ends AS (SELECT w.start, w.id, a.outcome, a.depth, a.parent_id
    FROM ways w JOIN addresses a ON a.id = w.id WHERE ${condition})`;

/**
 * Where a link leads through redirects, the page to mend is the one that links to the first. The sum keeps PostgreSQL
 * from reading the links once for each target, and the bounds let it pass over most of them in the index.
 */
const LINKS_TO = `FROM links l
  WHERE l.target_id BETWEEN ? AND ? AND l.target_id + 0 IN (?)
    AND (SELECT outcome FROM addresses WHERE id = l.source_id) <> 'redirect'`;

/** The parameters of `LINKS_TO`. */
function targetsIn(ends: { start: number }[]) {
  const ids = ends.map(({ start }) => start).sort((a, b) => a - b);
  return [ids[0], ids.at(-1), ids];
}

interface Holder {
  id: number;
  holderId: number;
  url: string;
  /** How many the URL has. */
  total: number;
}

/** A range of the pages that link to each of some URLs. */
export async function holdersOf(sql: Sql, ids: number[], limit: number, offset = 0): Promise<Holder[]> {
  const WITH = withEnds('a.id IN (?)');
  const ends = await sql.all<{ start: number }>(`${WITH} SELECT start FROM ends`, ids, ids);
  // The window joins links to their ends by sorting, as PostgreSQL is told to join only by indexes.
  return sql.all<Holder>(
    `${WITH},
     joined AS (SELECT source_id, max(id) OVER (PARTITION BY start) AS id FROM (
       SELECT start, id, NULL AS source_id FROM ends UNION ALL SELECT l.target_id, NULL, l.source_id ${LINKS_TO}) AS parts),
     numbered AS (SELECT id, source_id, row_number() OVER (PARTITION BY id ORDER BY source_id) AS place,
       count(*) OVER (PARTITION BY id) AS total FROM joined WHERE source_id <> id GROUP BY id, source_id)
     SELECT n.id, n.source_id AS holderId, h.url, n.total FROM numbered n JOIN addresses h ON h.id = n.source_id
     WHERE n.place > ? AND n.place <= ? ORDER BY n.id, n.place`,
    ...[ids, ids, ...targetsIn(ends), offset, offset + limit],
  );
}

/**
 * No page led to a seed or to a sitemap's URL, so these stay for as long as they fail. Most others are still linked from
 * the page on which they were found, and the links are read only for the rest.
 */
async function brokenIds(sql: Sql): Promise<number[]> {
  if (!(await sql.get(`SELECT count FROM totals WHERE outcome IN ('failed', 'gone') AND count > 0`))) return [];
  const ends = await sql.all<{ start: number; id: number; stays: number }>(
    `${withEnds(`a.outcome IN ('failed', 'gone')`)}
     SELECT start, id, CASE WHEN outcome = 'failed' AND (depth = 0 OR parent_id IS NULL) THEN 1 ELSE coalesce((
       SELECT 1 FROM addresses s JOIN addresses p ON p.id = s.parent_id
         JOIN links l ON l.source_id = p.id AND l.target_id = s.id
       WHERE s.id = ends.start AND p.outcome <> 'redirect'), 0) END AS stays FROM ends`,
  );
  const staying = new Set(ends.flatMap(({ id, stays }) => (stays ? id : [])));
  const rest = ends.filter(({ id }) => !staying.has(id));
  const query = `SELECT DISTINCT l.target_id AS id ${LINKS_TO}`;
  const targets = rest.length > 0 ? await sql.all<{ id: number }>(query, ...targetsIn(rest)) : [];
  const linked = new Set(targets.map(({ id }) => id));
  return [...new Set(ends.flatMap(({ start, id, stays }) => (stays || linked.has(start) ? id : [])))].sort(
    (a, b) => a - b,
  );
}

export const sqlBrokenLinks =
  (sql: Sql): PageRepository['brokenLinks'] =>
  async ({ limit, offset, holders: most }) => {
    const all = await brokenIds(sql);
    const ids = all.slice(offset, offset + limit);
    if (ids.length === 0) return { total: all.length, links: [] };
    const rows = await sql.all<Omit<BrokenLink, 'foundOn' | 'foundOnCount'>>(
      `SELECT a.id, a.url, a.reason, a.detail, r.status
       FROM addresses a LEFT JOIN responses r ON r.address_id = a.id WHERE a.id IN (?) ORDER BY a.id`,
      ids,
    );
    const holders = await holdersOf(sql, ids, most);
    const links = rows.map((row) => {
      const own = holders.filter(({ id }) => id === row.id);
      return { ...row, foundOn: own.map(({ url }) => url), foundOnCount: own[0]?.total ?? 0 };
    });
    return { total: all.length, links };
  };
