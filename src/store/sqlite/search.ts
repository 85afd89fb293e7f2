// The search index in a database file of its own, with FTS5 as its inverted index.
import { join } from 'node:path';
import { NephilaError } from '../../core/errors.ts';
import type { IndexSource, SearchIndex } from '../../core/search-index.ts';
import { isInStep } from '../sql/search/in-step.ts';
import { sqlIndex } from '../sql/search/index.ts';
import { INDEX_FORMAT, INDEX_TABLES, type Inversion } from '../sql/search/tables.ts';
import type { Sql } from '../sql/sql.ts';
import { onDemand, stampOf } from './at-rest.ts';
import { connectionTo } from './connection.ts';
import { Database, failedWith } from './database.ts';
import { openInPlace, workingCopy } from './read-only.ts';

const INDEX_FILE = 'index.sqlite';
const WRITE_PATIENCE_MS = 120_000;

/** Terms come already analysed and parted by spaces, so FTS5 must only leave them whole. */
const CREATE = `${INDEX_TABLES}
  CREATE VIRTUAL TABLE terms USING fts5(
    list, detail = none, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#._-:>=^~'");
  INSERT INTO terms (terms, rank) VALUES ('hashsize', 16000000), ('automerge', 16), ('crisismerge', 32);
  PRAGMA user_version = ${INDEX_FORMAT}`;

/** In quotes, nothing is syntax to FTS5. */
const quoted = (term: string) => `"${term.replaceAll('"', '""')}"`;

/** Reads a JSON list of whole numbers, in a fraction of the time that `JSON.parse` takes for a common word's. */
function numbersIn(list: Uint8Array, count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let at = 1, found = 0, number = 0; found < count; at++) {
    const digit = (list[at] as number) - 0x30;
    if (digit >= 0 && digit <= 9) number = number * 10 + digit;
    else {
      numbers[found++] = number;
      number = 0;
    }
  }
  return numbers;
}

const LONG_LIST = 2000;
const mapped = new WeakSet<Sql>();

async function postings(sql: Sql, terms: string[]): Promise<Uint32Array> {
  const text = 'SELECT count(*) AS count, CAST(json_group_array(rowid) AS BLOB) AS list FROM terms(?)';
  const { count, list } = (await sql.get(text, terms.map(quoted).join(' OR '))) as { count: number; list: Uint8Array };
  // Mapping the file speeds up the queries of a large index. A process that only indexes would just grow by it.
  if (count > LONG_LIST && !mapped.has(sql)) {
    mapped.add(sql);
    await sql.run('PRAGMA mmap_size = 1000000000');
  }
  return numbersIn(list, count);
}

export const FTS5: Inversion = {
  dropAll: `INSERT INTO terms (terms) VALUES ('delete-all')`,
  addRows: (sql, rows) =>
    sql.insert(
      'terms',
      rows.map(([rowid, list]) => ({ rowid, list })),
    ),
  async dropRows(sql, ids) {
    for (const id of ids) await sql.run('DELETE FROM terms WHERE rowid = ?', id);
  },
  async countWords(sql, counts) {
    await sql.run(
      `INSERT INTO words SELECT key, value FROM json_each(?) WHERE true ORDER BY key
       ON CONFLICT DO UPDATE SET pages = pages + excluded.pages`,
      counts,
    );
  },
  postings,
};

/** Empties an index of any format. Dropping a virtual table drops those that hold its data. */
function create(db: Database): void {
  const tables = db.all<{ name: string }>(`SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rootpage`);
  db.script(tables.map(({ name }) => `DROP TABLE IF EXISTS ${quoted(name)};`).join('') + CREATE);
}

function connect(path: string): Database {
  const db = new Database(path, WRITE_PATIENCE_MS);
  const format = () => db.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  try {
    // It only bears on a new file, where it saves three writes in four.
    db.script('PRAGMA page_size = 16384');
    db.useWriteAheadLog();
    db.script('PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 64000000');
    const found = format();
    if (found !== INDEX_FORMAT) db.transaction(() => format() === INDEX_FORMAT || create(db));
    // An earlier format's room is given back.
    if (found !== INDEX_FORMAT && found !== 0) db.script('VACUUM');
    return db;
  } catch (error) {
    db.close();
    if (!failedWith(error, 'NOTADB', 'CORRUPT')) throw error;
    throw new NephilaError('store-failed', `${path} is damaged; delete it, and the next search builds it again`);
  }
}

export interface OpenIndex {
  index: SearchIndex;
  close(): Promise<void>;
}

/** An index that lasts until it is closed, for a store that may only be read. It starts from the one at `path`. */
export function openTemporaryIndex(path?: string): OpenIndex {
  const { folder, remove } = workingCopy(path);
  const { index, close } = openIndex(folder);
  return { index: { ...index, isTemporary: true }, close: () => close().finally(remove) };
}

export async function openIndexToRead(folder: string, source: IndexSource): Promise<OpenIndex> {
  const path = join(folder, INDEX_FILE);
  const found = openInPlace(path, INDEX_FORMAT);
  if (found) {
    const db = connectionTo(found);
    const index = sqlIndex(db, FTS5);
    if (await isInStep(index, source)) return { index: { ...index, isReadOnly: true }, close: db.close };
    await db.close();
  }
  return openTemporaryIndex(path);
}

export function openIndex(folder: string, isOneOfMany = false): OpenIndex {
  const path = join(folder, INDEX_FILE);
  const stamp = isOneOfMany ? stampOf(path) : undefined;
  const atRest = stamp === undefined ? undefined : openInPlace(path, INDEX_FORMAT);
  const db = connectionTo(
    atRest ? onDemand(() => connect(path), { db: atRest, isUntouched: () => stampOf(path) === stamp }) : connect(path),
  );
  return { index: sqlIndex(db, FTS5), close: db.close };
}
