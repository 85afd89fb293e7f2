import { canonicalizePage } from '../../core/url.ts';
import type { UrlOutcome } from '../../core/visit.ts';
import { packJson } from '../../store/packing.ts';
import { forgetFingerprints } from '../../store/sql/fingerprints.ts';
import type { Sql } from '../../store/sql/sql.ts';

export type StoredWall = Pick<UrlOutcome, 'url' | 'reason' | 'detail'>;

/** Fails a page that was stored before it was known to be a wall, and its duplicates with it. */
export async function failStoredWall(sql: Sql, { url, reason, detail }: StoredWall): Promise<void> {
  const failed = await sql.all<{ id: number }>(
    `UPDATE addresses SET outcome = 'failed', reason = ?, detail = ?, duplicate_of = NULL
     WHERE (key = ? AND outcome = 'stored') OR duplicate_of = ? RETURNING id`,
    ...[reason, detail, canonicalizePage(new URL(url)).key, url],
  );
  const ids = failed.map(({ id }) => id);
  if (ids.length === 0) return;
  await sql.run(`UPDATE pages SET title = '', text = NULL, links = ? WHERE address_id IN (?)`, packJson([]), ids);
  await sql.run('DELETE FROM copies WHERE address_id IN (?)', ids);
  await forgetFingerprints(sql, ids);
}
