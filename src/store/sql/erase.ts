// Takes pages, or all of a crawl, out of its tables. Call each in a transaction.
import { forgetFingerprints } from './fingerprints.ts';
import { type Columns, inBatches, type Sql } from './sql.ts';
import { writeValue } from './state.ts';
import { CRAWL_TABLES } from './tables.ts';
import { GIVEN } from './url-batch.ts';

const BATCH = 2000;

const BY_ADDRESS = [
  'responses',
  'pages',
  'copies',
  'archived',
  'needs',
  'marks',
  'judgements',
  'leads',
  'schedules',
  'revisits',
  'changes',
  'versions',
  'held_changes',
  'job_pages',
];

export interface Matched {
  id: number;
  url: string;
  outcome: string;
}

/** The URLs that pass a test, of those that have been fetched or wait to be. */
export async function* matching(sql: Sql, test: (url: URL) => boolean): AsyncGenerator<Matched[]> {
  const text = `SELECT id, url, outcome FROM addresses a WHERE id > ?
    AND (outcome <> 'skipped' OR EXISTS (SELECT 1 FROM responses WHERE address_id = a.id)) ORDER BY id LIMIT ${BATCH}`;
  for await (const rows of inBatches<Matched>((last) => sql.all(text, last?.id ?? 0)))
    yield rows.filter(({ url }) => test(new URL(url)));
}

/** Each URL stays on record, with the reason `removed`. */
export async function erasePages(sql: Sql, matched: Matched[], detail: string): Promise<void> {
  if (matched.length === 0) return;
  const ids = matched.map(({ id }) => id);
  await sql.run(
    `UPDATE addresses SET outcome = 'skipped', reason = 'removed', detail = ?, redirect_to = NULL, duplicate_of = NULL,
       anchor = NULL WHERE id IN (?)`,
    detail,
    ids,
  );
  // A copy has its original's title, and nothing to stand for any more.
  const copies = await sql.all<{ id: number }>(
    `UPDATE addresses SET outcome = 'pending', reason = NULL, detail = NULL, duplicate_of = NULL, attempts = 0, due_at = 0
     WHERE duplicate_of IN (?) RETURNING id`,
    matched.map(({ url }) => url),
  );
  await sql.run(
    'DELETE FROM pages WHERE address_id IN (?)',
    copies.map(({ id }) => id),
  );
  for (const table of BY_ADDRESS) await sql.run(`DELETE FROM ${table} WHERE address_id IN (?)`, ids);
  await forgetFingerprints(sql, ids);
  await sql.run(`DELETE FROM notes WHERE kind = 'failure' AND key IN (?)`, ids.map(String));
  // The texts of their links are their words too, and so may be the data that they loaded.
  await sql.run('DELETE FROM leads WHERE address_id IN (SELECT target_id FROM links WHERE source_id IN (?))', ids);
  await sql.run('UPDATE addresses SET anchor = NULL WHERE parent_id IN (?)', ids);
  await sql.run('DELETE FROM links WHERE source_id IN (?)', ids);
  await sql.run('DELETE FROM answers');
  // A page type may quote a few words that scripts added to its pages. It is learnt again.
  await sql.run(`DELETE FROM notes WHERE kind = 'template' AND value LIKE ?`, '%"trifles":["%');
}

/** Forgets every URL. The journal stays, and tells the search index what has gone. */
export async function clearUrls(sql: Sql): Promise<void> {
  const tables = [...CRAWL_TABLES.filter((table) => table !== 'state'), 'tallies', 'totals'];
  for (const table of tables) await sql.run(`DELETE FROM ${table}`);
  await writeValue(sql, 'round', null);
}

export async function eraseCrawl(sql: Sql): Promise<void> {
  await clearUrls(sql);
  // The signatures say in which buckets the user may delete, which is still to be done.
  await sql.run(
    `DELETE FROM state WHERE name <> 'holder' AND (name <> 'signatures' OR NOT EXISTS (SELECT 1 FROM buckets))`,
  );
}

/** Once an erased crawl's objects are gone. */
export async function forgetBuckets(sql: Sql): Promise<void> {
  await sql.run('DELETE FROM buckets WHERE NOT EXISTS (SELECT 1 FROM bodies)');
  await sql.run(
    `DELETE FROM state WHERE name = 'signatures' AND NOT EXISTS (SELECT 1 FROM state WHERE name = 'crawl')`,
  );
}

/** Leaves the user's seeds, pending, and who has signed for them. */
export async function eraseAllButSeeds(sql: Sql): Promise<void> {
  const seeds = await sql.all<Columns>(
    `SELECT id, key, url, host, given, scheme_guessed, depth FROM addresses WHERE depth = 0 AND given = ${GIVEN.user}`,
  );
  await clearUrls(sql);
  await sql.run(`DELETE FROM state WHERE name NOT IN ('holder', 'signatures')`);
  await sql.insert(
    'addresses',
    seeds.map((seed) => ({ ...seed, rank: 0, outcome: 'pending' })),
  );
}
