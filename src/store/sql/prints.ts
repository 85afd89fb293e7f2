// The fingerprints of stored pages, by which their copies are found.
import type { Print } from '../../model/fingerprint.ts';
import type { Lookalike } from '../store.ts';
import { IGNORE, replace, type Sql } from './sql.ts';

/** Pages of one large template share keys. Only so many of them are compared. */
const CANDIDATES_PER_KEY = 16;

const SHARING = `SELECT address_id FROM (
  SELECT address_id FROM print_keys WHERE key = ? ORDER BY address_id DESC LIMIT ${CANDIDATES_PER_KEY}) AS latest`;

export async function writePrints(sql: Sql, prints: { id: number; print: Print; canonical?: string }[]): Promise<void> {
  const rows = prints.map(({ id, print: { words, kind, keys, sketch }, canonical }) => ({
    address_id: id,
    words,
    kind,
    keys: JSON.stringify(keys),
    canonical,
    sketch,
  }));
  await replace(sql, 'prints', ['address_id'], rows);
  const keys = prints.flatMap(({ id, print }) => print.keys.map((key) => ({ key, address_id: id })));
  await sql.insert('print_keys', keys, IGNORE);
}

/** For pages that are gone, or about to get new ones. */
export async function forgetPrints(sql: Sql, ids: number[]): Promise<void> {
  const text = 'DELETE FROM prints WHERE address_id IN (?) RETURNING address_id AS id, keys';
  for (const { id, keys } of ids.length > 0 ? await sql.all<{ id: number; keys: string }>(text, ids) : [])
    await sql.run('DELETE FROM print_keys WHERE key IN (?) AND address_id = ?', JSON.parse(keys), id);
}

export async function lookalikes(sql: Sql, keys: number[], canonical: string | undefined): Promise<Lookalike[]> {
  const candidates = [...keys.map(() => SHARING), 'SELECT id FROM addresses WHERE key = ?'].join(' UNION ALL ');
  const found = await sql.all<Omit<Lookalike, 'keys'> & { keys: string }>(
    `SELECT url, key, words, kind, keys, canonical, sketch FROM prints JOIN addresses ON id = prints.address_id
     WHERE id IN (${candidates}) AND outcome = 'stored' ORDER BY id`,
    ...keys,
    canonical,
  );
  return found.map((row) => ({ ...row, keys: JSON.parse(row.keys) }));
}

/** Makes the stored page with this key a copy of `url`, and so too the pages that were copies of it. */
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
