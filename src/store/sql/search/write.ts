import type { Alongside, AnchorBatch, IndexState, PageBatch } from '../../../core/search-index.ts';
import { type Connection, IGNORE, replace, type Sql } from '../sql.ts';
import { mergeIfDue } from './inverted/merge.ts';
import { tombstoneFor } from './inverted/posting-list.ts';
import { addSegment } from './inverted/segments.ts';
import { entryRow, packAscending, packLinks, packSections } from './packed.ts';
import { bytesOf } from './tables.ts';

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

/** Gives those of the pages that the index had. */
async function remove(sql: Sql, ids: number[], version: number): Promise<number[]> {
  const known = (await sql.all<{ id: number }>('SELECT id FROM outlinks WHERE id IN (?)', ids)).map(({ id }) => id);
  if (known.length === 0) return known;
  for (const table of ['provenances', 'details', 'outlinks'])
    await sql.run(`DELETE FROM ${table} WHERE id IN (?)`, known);
  await sql.run('UPDATE entries SET version = ?, entry = NULL WHERE id IN (?)', version, known);
  return known;
}

export async function writePages(sql: Sql, batch: PageBatch, version: number): Promise<void> {
  const { pages, provenances, removed, labels, dictionary } = batch;
  const replaced = await remove(sql, [...removed, ...pages.map(({ id }) => id)], version);
  const entries = pages.map(({ id, entry }) => ({ id, version, entry: JSON.stringify(entryRow(entry)) }));
  const details = pages.map(({ id, title, offsets, sections, termVector }) => ({
    id,
    title,
    offsets: packAscending(offsets),
    sections: packSections(sections),
    term_vector: bytesOf(termVector),
  }));
  const outlinks = pages.map(({ id, entry, links }) => ({
    id,
    restricted: Number(entry.restricted === true),
    links: packLinks(links),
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
  const tombstones = replaced.map((id) => tombstoneFor(id, false));
  await addSegment(sql, version, dictionary, pages, tombstones);
  await mergeIfDue(sql, version, 'growing');
}

export async function writeAnchors(sql: Sql, batch: AnchorBatch, version: number): Promise<void> {
  const tombstones = batch.dropped.map((id) => tombstoneFor(id, true));
  await addSegment(sql, version, batch.dictionary, batch.pages, tombstones);
  await mergeIfDue(sql, version, 'growing');
  await writeValue(sql, 'anchorHashes', batch.anchorHashes);
}

export async function writeRanks(sql: Sql, ranks: Float32Array, version: number): Promise<void> {
  await writeValue(sql, 'ranks', ranks);
  await mergeIfDue(sql, version, 'settled');
}
