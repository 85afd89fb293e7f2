// The search index in a database file of its own.
import { join } from 'node:path';
import { NephilaError } from '../../core/errors.ts';
import type { IndexSource, SearchIndex } from '../../core/search-index.ts';
import { isInStep } from '../sql/search/in-step.ts';
import { sqlIndex } from '../sql/search/index.ts';
import { takeSnapshot, withSnapshot } from '../sql/search/snapshot.ts';
import { INDEX_FORMAT, INDEX_TABLES } from '../sql/search/tables.ts';
import type { Connection } from '../sql/sql.ts';
import { type IndexAtRest, onDemand, stampOf } from './at-rest.ts';
import { connectionTo } from './connection.ts';
import { Database, failedWith } from './database.ts';
import { openInPlace, workingCopy } from './read-only.ts';

const INDEX_FILE = 'index.sqlite';
const WRITE_PATIENCE_MS = 120_000;

const CREATE = `${INDEX_TABLES} PRAGMA user_version = ${INDEX_FORMAT}`;

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

/** Empties an index of any format. Dropping a virtual table drops those that hold its data. */
function create(db: Database): void {
  const tables = db.all<{ name: string }>(`SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rootpage`);
  db.script(tables.map(({ name }) => `DROP TABLE IF EXISTS ${quoted(name)};`).join('') + CREATE);
}

function connect(path: string): Database {
  const db = new Database(path, WRITE_PATIENCE_MS);
  const format = () => db.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  try {
    // They only bear on a new file. Large pages save three writes in four, and a merge's room is given back.
    if (format() !== INDEX_FORMAT) db.script('PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL');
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

const LONG_LIST = 2000;

/** Mapping the file speeds up the queries of a large index. A process that only indexes would just grow by it. */
function indexOver(db: Connection): SearchIndex {
  const index = sqlIndex(db);
  let isMapped = false;
  return {
    ...index,
    async postings(terms) {
      const list = await index.postings(terms);
      if (list.length > LONG_LIST && !isMapped) {
        isMapped = true;
        await db.run('PRAGMA mmap_size = 1000000000');
      }
      return list;
    },
  };
}

export interface OpenIndex {
  index: SearchIndex;
  close(): Promise<void>;
  /** Gives nothing if the note that it was opened with still holds, or if none would. */
  newNote?(): Promise<IndexAtRest | undefined>;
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
    const index = indexOver(db);
    if (await isInStep(index, source)) return { index: { ...index, isReadOnly: true }, close: db.close };
    await db.close();
  }
  return openTemporaryIndex(path);
}

export function openIndex(folder: string): OpenIndex {
  const db = connectionTo(connect(join(folder, INDEX_FILE)));
  return { index: indexOver(db), close: db.close };
}

/** One of many, which is opened no further than need be while its file is untouched. */
export function openIndexAtRest(folder: string, note: IndexAtRest | undefined): OpenIndex {
  const path = join(folder, INDEX_FILE);
  const stampNow = () => stampOf(path)?.concat(` ${INDEX_FORMAT}`);
  const stamp = stampNow();
  if (stamp === undefined) return openIndex(folder);
  const isUntouched = () => stampNow() === stamp;
  const db = connectionTo(onDemand(() => connect(path), { open: () => openInPlace(path, INDEX_FORMAT), isUntouched }));
  const index = indexOver(db);
  const isNoted = note?.stamp === stamp;
  return {
    index: isNoted && note.snapshot ? withSnapshot(index, note.snapshot, isUntouched) : index,
    close: db.close,
    async newNote() {
      if (isNoted || !isUntouched()) return undefined;
      const snapshot = await takeSnapshot(index, db);
      return isUntouched() ? { stamp, snapshot } : undefined;
    },
  };
}
