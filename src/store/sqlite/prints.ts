// The fingerprints of stored pages, by which their copies are found.
import type { Print } from '../../model/fingerprint.ts';
import type { Lookalike } from '../store.ts';
import type { Database } from './database.ts';

/** Pages of one large template share keys. Only so many of them are compared. */
const CANDIDATES_PER_KEY = 16;

export function writePrint(db: Database, id: number, { words, kind, keys, sketch }: Print, canonical?: string): void {
  db.run(
    'INSERT OR REPLACE INTO prints VALUES (?, ?, ?, ?, ?, ?)',
    id,
    words,
    kind,
    JSON.stringify(keys),
    canonical,
    sketch,
  );
  for (const key of keys) db.run('INSERT OR IGNORE INTO print_keys VALUES (?, ?)', key, id);
}

export function lookalikes(db: Database, keys: number[], canonical: string | undefined): Lookalike[] {
  const sharing = `SELECT address_id AS id FROM print_keys WHERE key = ? ORDER BY address_id DESC LIMIT ${CANDIDATES_PER_KEY}`;
  const rows = keys.flatMap((key) => db.all<{ id: number }>(sharing, key));
  if (canonical) rows.push(...db.all<{ id: number }>('SELECT id FROM addresses WHERE key = ?', canonical));
  if (rows.length === 0) return [];
  const sql = `SELECT url, key, words, kind, keys, canonical, sketch FROM prints JOIN addresses ON id = address_id
    WHERE id IN (SELECT value FROM json_each(?)) AND outcome = 'stored' ORDER BY id`;
  const found = db.all<Omit<Lookalike, 'keys'> & { keys: string }>(sql, JSON.stringify(rows.map(({ id }) => id)));
  return found.map((row) => ({ ...row, keys: JSON.parse(row.keys) }));
}

/** Makes the stored page with this key a copy of `url`, and so too the pages that were copies of it. */
export function displace(db: Database, key: string, url: string): void {
  const old = db.get<{ id: number; url: string }>('SELECT id, url FROM addresses WHERE key = ?', key);
  if (!old) return;
  db.run(
    `UPDATE addresses SET outcome = 'duplicate', reason = 'duplicate', duplicate_of = ?1, detail = 'It is a copy of ' || ?1
     WHERE id = ?2 OR duplicate_of = ?3`,
    ...[url, old.id, old.url],
  );
  db.run('UPDATE pages SET text = NULL WHERE address_id = ?', old.id);
  for (const table of ['copies', 'prints']) db.run(`DELETE FROM ${table} WHERE address_id = ?`, old.id);
}
