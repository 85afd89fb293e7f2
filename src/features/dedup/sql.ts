import type { StoredFingerprint } from '../../core/fingerprint.ts';
import { unpackSketch } from '../../store/sql/fingerprints.ts';
import type { Sql } from '../../store/sql/sql.ts';

export interface NearDuplicate extends StoredFingerprint {
  url: string;
  key: string;
  /** The key of the URL that it names as its own. */
  canonical?: string | null;
}

/** Pages of one type share keys. Only so many of them are compared. */
const CANDIDATES_PER_KEY = 16;

const SHARING = `SELECT address_id FROM (
  SELECT address_id FROM print_keys WHERE key = ? ORDER BY address_id DESC LIMIT ${CANDIDATES_PER_KEY}) AS latest`;

/** Stored pages that share one of a fingerprint's keys, and the one whose URL has the key `canonical`. */
export async function nearDuplicates(
  sql: Sql,
  keys: number[],
  canonical: string | undefined,
): Promise<NearDuplicate[]> {
  const candidates = [...keys.map(() => SHARING), 'SELECT id FROM addresses WHERE key = ?'].join(' UNION ALL ');
  const found = await sql.all<Omit<NearDuplicate, 'keys' | 'order'> & { keys: string; kind: number }>(
    `SELECT url, key, words, kind, keys, canonical, sketch FROM prints JOIN addresses ON id = prints.address_id
     WHERE id IN (${candidates}) AND outcome = 'stored' ORDER BY id`,
    ...keys,
    canonical,
  );
  return found.map(({ kind, ...row }) => ({
    ...row,
    ...unpackSketch(row.sketch),
    order: kind,
    keys: JSON.parse(row.keys),
  }));
}

/** Makes the stored page with this key a duplicate of `url`, and so too the pages that were duplicates of it. */
export async function displace(sql: Sql, key: string, url: string): Promise<void> {
  const old = await sql.get<{ id: number; url: string }>('SELECT id, url FROM addresses WHERE key = ?', key);
  if (!old) return;
  await sql.run(
    `UPDATE addresses SET outcome = 'duplicate', reason = 'duplicate', duplicate_of = ?, detail = ?
     WHERE id = ? OR duplicate_of = ?`,
    ...[url, `It is a copy of ${url}`, old.id, old.url],
  );
  await sql.run('UPDATE pages SET text = NULL WHERE address_id = ?', old.id);
  for (const table of ['copies', 'prints']) await sql.run(`DELETE FROM ${table} WHERE address_id = ?`, old.id);
}

/** Has the commits of pages with one of these keys take turns. Says whether a stored page has any of them. */
export async function lockContents(sql: Sql, keys: number[]): Promise<boolean> {
  const [, found] = await Promise.all([
    sql.concurrency?.lock(keys.map((key) => `content ${key}`)),
    sql.get('SELECT 1 FROM print_keys WHERE key IN (?) LIMIT 1', keys),
  ]);
  return found !== undefined;
}
