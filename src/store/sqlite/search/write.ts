import {
  type GraphBatch,
  type IndexState,
  OWN_SLOTS,
  type PageBatch,
  SLOTS,
  type TermRow,
} from '../../../model/search.ts';
import type { Database } from '../database.ts';
import { bytesOf } from './format.ts';

export const stateValue = <T>(db: Database, name: string): T | undefined =>
  db.get<{ value: T }>('SELECT value FROM state WHERE name = ?', name)?.value;

export function readState(db: Database): IndexState {
  const json = stateValue<string>(db, 'progress');
  return json ? JSON.parse(json) : { version: 0, cursor: 0, unweighed: 0, weighed: 0 };
}

/** A crawl and a search may both be indexing. The first to write a version wins, and the other reads on from there. */
function advance(db: Database, next: IndexState, work: () => void): boolean {
  return db.transaction(() => {
    if (readState(db).version !== next.version - 1) return false;
    work();
    db.run(`INSERT OR REPLACE INTO state VALUES ('progress', ?)`, JSON.stringify(next));
    return true;
  });
}

/** FTS5 writes a new segment whenever a row's id is lower than the last one's. */
function insertRows(db: Database, rows: TermRow[]): void {
  for (const row of rows.sort((a, b) => a[0] - b[0])) db.run('INSERT INTO terms (rowid, list) VALUES (?, ?)', ...row);
}

function remove(db: Database, ids: number[], version: number): void {
  const known = ids.filter((id) => db.get('SELECT 1 FROM details WHERE id = ?', id)).sort((a, b) => a - b);
  for (const id of known) {
    for (let slot = 0; slot < OWN_SLOTS; slot++) db.run('DELETE FROM terms WHERE rowid = ?', id * SLOTS + slot);
    db.run('DELETE FROM positions WHERE rowid = ?', id);
  }
  for (const id of known) {
    for (const table of ['provenances', 'details', 'outlinks']) db.run(`DELETE FROM ${table} WHERE id = ?`, id);
    db.run('UPDATE entries SET version = ?, entry = NULL WHERE id = ?', version, id);
  }
}

export const writePages = (db: Database, batch: PageBatch, next: IndexState): boolean =>
  advance(db, next, () => {
    const { pages, provenances, removed, labels, words } = batch;
    remove(db, [...removed, ...pages.map(({ entry }) => entry.id)], next.version);
    for (const { entry, title, trail, landmarks, links } of pages) {
      db.run('INSERT OR REPLACE INTO entries VALUES (?, ?, ?)', entry.id, next.version, JSON.stringify(entry));
      db.run('INSERT INTO details VALUES (?, ?, ?, ?)', entry.id, title, bytesOf(landmarks), bytesOf(trail));
      db.run('INSERT INTO outlinks VALUES (?, ?, ?)', entry.id, entry.site, bytesOf(links));
    }
    for (const { id, origin, template, digest } of provenances) {
      db.run('INSERT OR REPLACE INTO provenances VALUES (?, ?, ?, ?)', id, origin, template, digest);
    }
    for (const label of labels) db.run('INSERT OR IGNORE INTO labels VALUES (?, ?, ?)', ...label);
    db.run(
      `INSERT INTO words SELECT key, value FROM json_each(?) WHERE true ORDER BY key
       ON CONFLICT DO UPDATE SET pages = pages + excluded.pages`,
      `{${Array.from(words, ([word, count]) => `${JSON.stringify(word)}:${count}`).join()}}`,
    );
    for (const { entry, positions } of pages) {
      db.run('INSERT INTO positions (rowid, text, title) VALUES (?, ?, ?)', entry.id, positions.text, positions.title);
    }
    insertRows(
      db,
      pages.flatMap((page) => page.rows),
    );
  });

export const writeGraph = (db: Database, batch: GraphBatch, next: IndexState): boolean =>
  advance(db, next, () => {
    for (const row of batch.dropped) db.run('DELETE FROM terms WHERE rowid = ?', row);
    insertRows(db, batch.rows);
    for (const name of ['ranks', 'anchorPrints'] as const) {
      db.run(`INSERT OR REPLACE INTO state VALUES (?, coalesce(?, x''))`, name, bytesOf(batch[name]));
    }
  });
