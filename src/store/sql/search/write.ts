import {
  type Alongside,
  type AnchorBatch,
  IMPACTS,
  type IndexState,
  OWN_IMPACTS,
  type PageBatch,
  type TermRow,
} from '../../../core/search-index.ts';
import { type Connection, IGNORE, replace, type Sql } from '../sql.ts';
import { bytesOf, type Inversion } from './tables.ts';

export const stateValue = async (sql: Sql, name: string): Promise<Uint8Array | null | undefined> =>
  (await sql.get<{ value: Uint8Array | null }>('SELECT value FROM state WHERE name = ?', name))?.value;

export const writeValue = (sql: Sql, name: string, value: ArrayBufferView): Promise<void> =>
  replace(sql, 'state', ['name'], [{ name, value: bytesOf(value) }]);

export async function readState(sql: Sql): Promise<IndexState> {
  const json = await stateValue(sql, 'progress');
  return json ? JSON.parse(Buffer.from(json).toString()) : { version: 0, cursor: 0, unweighed: 0, weighed: 0 };
}

/** A crawl and a search may both be indexing. The first to write a version wins, and the other reads on from there. */
export const advance = (
  db: Connection,
  next: IndexState,
  alongside: Alongside | undefined,
  work: (sql: Sql) => Promise<void>,
): Promise<boolean> =>
  db.transaction(async (sql) => {
    if ((await readState(sql)).version !== next.version - 1) return false;
    await alongside?.();
    await work(sql);
    await writeValue(sql, 'progress', Buffer.from(JSON.stringify(next)));
    return true;
  });

const inOrder = (rows: TermRow[]) => rows.sort((a, b) => a[0] - b[0]);

async function remove(sql: Sql, inversion: Inversion, ids: number[], version: number): Promise<void> {
  const rows = await sql.all<{ id: number }>('SELECT id FROM details WHERE id IN (?) ORDER BY id', ids);
  const known = rows.map(({ id }) => id);
  if (known.length === 0) return;
  await inversion.dropRows(
    sql,
    known.flatMap((id) => Array.from({ length: OWN_IMPACTS }, (_, impact) => id * IMPACTS + impact)),
  );
  for (const table of ['provenances', 'details', 'outlinks'])
    await sql.run(`DELETE FROM ${table} WHERE id IN (?)`, known);
  await sql.run('UPDATE entries SET version = ?, entry = NULL WHERE id IN (?)', version, known);
}

export async function writePages(sql: Sql, inversion: Inversion, batch: PageBatch, version: number): Promise<void> {
  const { pages, provenances, removed, labels, words } = batch;
  await remove(sql, inversion, [...removed, ...pages.map(({ entry }) => entry.id)], version);
  const entries = pages.map(({ entry }) => ({ id: entry.id, version, entry: JSON.stringify(entry) }));
  const details = pages.map(({ entry, title, offsets, sections, termVector }) => ({
    id: entry.id,
    title,
    offsets: bytesOf(offsets),
    sections: bytesOf(sections),
    term_vector: bytesOf(termVector),
  }));
  const outlinks = pages.map(({ entry, links }) => ({
    id: entry.id,
    site: entry.site,
    restricted: Number(entry.restricted === true),
    links: bytesOf(links),
  }));
  const named = labels.map(([target, hash, text]) => ({ target, hash, text }));
  await replace(sql, 'entries', ['id'], entries);
  await sql.insert('details', details);
  await sql.insert('outlinks', outlinks);
  await replace(
    sql,
    'provenances',
    ['id'],
    provenances.map(({ id, origin, boilerplate, digest }) => ({ id, origin, boilerplate, digest })),
  );
  await sql.insert('labels', named, IGNORE);
  await inversion.countWords(
    sql,
    `{${Array.from(words, ([word, count]) => `${JSON.stringify(word)}:${count}`).join()}}`,
  );
  await inversion.addRows(sql, inOrder(pages.flatMap((page) => page.rows)));
}

export async function writeAnchors(sql: Sql, inversion: Inversion, batch: AnchorBatch): Promise<void> {
  await inversion.dropRows(sql, batch.dropped);
  await inversion.addRows(sql, inOrder(batch.rows));
  await writeValue(sql, 'anchorHashes', batch.anchorHashes);
}
