// The URLs that lead nowhere, and the pages that link to them.
import type { BrokenLink, PageRepository } from '../store.ts';
import type { Sql } from './sql.ts';

/**
 * `holders` pairs each URL that meets the condition with the pages that link to it. Where a link leads through
 * redirects, the page to mend is the one that links to the first. Links have no index by their target, so redirects are
 * followed forwards, and the links are read once.
 */
export const withHolders = (condition: string): string => `
  WITH RECURSIVE ways (start, id) AS (
    SELECT id, id FROM addresses a WHERE outcome = 'redirect' OR ${condition}
    UNION SELECT w.start, l.target_id FROM ways w JOIN addresses r ON r.id = w.id JOIN links l ON l.source_id = w.id
      WHERE r.outcome = 'redirect'),
  ends AS MATERIALIZED (SELECT w.start, w.id FROM ways w JOIN addresses a ON a.id = w.id WHERE ${condition}),
  leading_there AS MATERIALIZED (SELECT source_id, target_id FROM links WHERE target_id + 0 IN (SELECT start FROM ends)),
  holders AS MATERIALIZED (
    SELECT DISTINCT e.id, l.source_id FROM leading_there l JOIN ends e ON e.start = l.target_id
      JOIN addresses s ON s.id = l.source_id WHERE s.outcome <> 'redirect' AND l.source_id <> e.id)`;

/** No page led to a seed or to a sitemap's URL, so these stay for as long as they fail. */
const WITH_BROKEN = `${withHolders(`a.outcome IN ('failed', 'gone')`)},
  broken AS (SELECT id FROM holders
    UNION SELECT id FROM addresses WHERE outcome = 'failed' AND (depth = 0 OR parent_id IS NULL))`;

type Row = Omit<BrokenLink, 'foundOn' | 'foundOnCount'> & { holder: string | null; holders: number | null };

async function mayHaveAny(sql: Sql): Promise<boolean> {
  return (await sql.get(`SELECT count FROM totals WHERE outcome IN ('failed', 'gone') AND count > 0`)) !== undefined;
}

export const sqlBrokenLinks = (sql: Sql): Pick<PageRepository, 'brokenLinks' | 'brokenLinkCount'> => ({
  async brokenLinkCount() {
    if (!(await mayHaveAny(sql))) return 0;
    return (await sql.get<{ count: number }>(`${WITH_BROKEN} SELECT count(*) AS count FROM broken`))?.count ?? 0;
  },

  async brokenLinks({ limit, offset, holders }) {
    if (!(await mayHaveAny(sql))) return [];
    const rows = await sql.all<Row>(
      `${WITH_BROKEN},
       shown AS MATERIALIZED (SELECT id FROM broken ORDER BY id LIMIT ? OFFSET ?),
       numbered AS (SELECT id, source_id, row_number() OVER (PARTITION BY id ORDER BY source_id) AS place,
         count(*) OVER (PARTITION BY id) AS holders FROM holders WHERE id IN (SELECT id FROM shown))
       SELECT a.id, a.url, a.reason, a.detail, r.status, s.url AS holder, n.holders
       FROM shown JOIN addresses a ON a.id = shown.id LEFT JOIN responses r ON r.address_id = a.id
         LEFT JOIN numbered n ON n.id = a.id AND n.place <= ? LEFT JOIN addresses s ON s.id = n.source_id
       ORDER BY a.id, n.place`,
      ...[limit, offset, holders],
    );
    const links = new Map<number, BrokenLink>();
    for (const { holder, holders: count, ...row } of rows) {
      const link = links.get(row.id) ?? { ...row, foundOn: [], foundOnCount: count ?? 0 };
      if (holder) link.foundOn.push(holder);
      links.set(row.id, link);
    }
    return [...links.values()];
  },
});
