// What the latest refresh found, and the pages that refreshes could not read.
import type { FailureNote, RefreshCounts, RefreshReport } from '../../core/change.ts';
import type { Sql } from './sql.ts';
import { readValue } from './state.ts';

const NOTES = `FROM notes WHERE kind = 'failure'`;

export async function refreshReport(sql: Sql, limit: number, offset: number): Promise<RefreshReport> {
  const round = await readValue<{ startedAt: number; counts: RefreshCounts } | null>(sql, 'round');
  const notes = await sql.all<{ key: string; value: string }>(
    `SELECT key, value ${NOTES} ORDER BY length(key), key LIMIT ? OFFSET ?`,
    ...[limit, offset],
  );
  const pages = await sql.all<{ id: number; url: string; title: string; outcome: string }>(
    `SELECT a.id, a.url, coalesce(p.title, '') AS title, a.outcome
     FROM addresses a LEFT JOIN pages p ON p.address_id = a.id WHERE a.id IN (?) ORDER BY a.id`,
    notes.map(({ key }) => Number(key)),
  );
  const noteOf = new Map(notes.map(({ key, value }) => [Number(key), JSON.parse(value)]));
  return {
    latest: round ? { ...round.counts, startedAt: new Date(round.startedAt).toISOString() } : null,
    total: (await sql.get<{ count: number }>(`SELECT count(*) AS count ${NOTES}`))?.count ?? 0,
    failures: pages.map(({ id, url, title, outcome }) => {
      const note: FailureNote = noteOf.get(id);
      return { url, title, ...note, at: new Date(note.at).toISOString(), isKept: outcome === 'stored' };
    }),
  };
}
