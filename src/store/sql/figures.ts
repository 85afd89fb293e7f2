// The counts and lists that describe a crawl.
import { OUTCOMES } from '../../core/outcome.ts';
import type { Breakdown, OutcomeCounts, PageRepository, SlowPage, UrlCount } from '../store.ts';
import { sqlBrokenLinks } from './broken-links.ts';
import { inBatches, type Sql } from './sql.ts';

const COUNT_BATCH = 5000;

type Figures = Pick<
  PageRepository,
  'counts' | 'urlCounts' | 'warningCounts' | 'breakdown' | 'slowPages' | 'brokenLinks'
>;
type Counted = { name: string; count: number };

const byName = (rows: Counted[]) => Object.fromEntries(rows.map((row) => [row.name, row.count]));

export const sqlFigures = (sql: Sql): Figures => ({
  async counts() {
    const found = byName(await sql.all('SELECT outcome AS name, count FROM totals'));
    return Object.fromEntries(OUTCOMES.map((outcome) => [outcome, found[outcome] ?? 0])) as OutcomeCounts;
  },

  async *urlCounts() {
    const text = `SELECT id, host, outcome, nullif(reason, '') AS reason, count FROM tallies
      WHERE id > ? AND count > 0 ORDER BY id LIMIT ${COUNT_BATCH}`;
    for await (const rows of inBatches<UrlCount & { id: number }>((last) => sql.all(text, last?.id ?? 0))) yield* rows;
  },

  async warningCounts() {
    const counts: Record<string, number> = {};
    const combinations = await sql.all<Counted>(
      `SELECT warning_codes AS name, count(*) AS count FROM pages
       WHERE warning_codes IS NOT NULL AND text IS NOT NULL GROUP BY warning_codes ORDER BY warning_codes`,
    );
    for (const { name, count } of combinations) {
      for (const code of name.split(',')) counts[code] = (counts[code] ?? 0) + count;
    }
    return counts;
  },

  async breakdown() {
    const layers = await sql.all<Breakdown['layers'][number]>(
      `SELECT depth, count(*) FILTER (WHERE outcome = 'stored') AS stored, count(*) FILTER (WHERE outcome = 'pending') AS pending
       FROM addresses WHERE outcome IN ('stored', 'pending') GROUP BY depth ORDER BY depth`,
    );
    const renderers = await sql.all<Counted>(
      'SELECT renderer AS name, count(*) AS count FROM pages WHERE text IS NOT NULL GROUP BY renderer ORDER BY renderer',
    );
    return { layers: layers.map((layer) => ({ ...layer })), renderers: byName(renderers) };
  },

  async slowPages(limit) {
    const text =
      'SELECT url, elapsed_ms AS ms FROM responses JOIN addresses ON id = address_id ORDER BY ms DESC LIMIT ?';
    return (await sql.all<SlowPage>(text, limit)).map((row) => ({ ...row }));
  },

  brokenLinks: sqlBrokenLinks(sql),
});
