// Opening a database takes longer than searching a small crawl, and a search may span hundreds. For as long as its files
// are untouched, an index is read with no log or lock, and a note has what a search asks of every crawl.
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Snapshot } from '../sql/search/snapshot.ts';
import type { Sql } from '../sql/sql.ts';
import { FORMAT_VERSION } from '../sql/tables.ts';
import type { Statements } from './connection.ts';
import type { Database } from './database.ts';

const AT_REST_FILE = 'at-rest.json';
/** Some file systems keep times no finer, so a later write might leave a younger file's time as it is. */
const CLOCK_TICK_MS = 2000;

export interface AtRest {
  stamp: string;
  /** The journal's last. */
  cursor: number;
  hasMarks: boolean;
  index?: IndexAtRest;
}

export interface IndexAtRest {
  stamp: string;
  /** If it is small. */
  snapshot?: Snapshot;
}

/** Differs after any write. There is none while some lie in the log, or the last was only just made. */
export function stampOf(database: string): string | undefined {
  if (statSync(`${database}-wal`, { throwIfNoEntry: false })?.size) return undefined;
  const file = statSync(database, { throwIfNoEntry: false });
  const isSettled = file && Date.now() - file.ctimeMs > CLOCK_TICK_MS;
  return isSettled ? [FORMAT_VERSION, file.ino, file.size, file.ctimeMs].join(' ') : undefined;
}

/**
 * A database that `open` is called for only when need be. Until then `unlocked` is opened and read in its place, and an
 * answer counts if the file `isUntouched` afterwards.
 */
export function onDemand(open: () => Database, unlocked?: { open(): Database | undefined; isUntouched(): boolean }) {
  let db: Database | undefined;
  let reader: Database | undefined;
  let isClosed = false;
  function opened(): Database {
    if (isClosed && !db) throw new Error('the store is closed');
    reader?.close();
    db ??= open();
    return db;
  }
  function read<Rows>(query: (db: Database) => Rows): Rows {
    if (db || isClosed || !unlocked) return query(opened());
    try {
      reader ??= unlocked.open();
      const rows = reader && query(reader);
      if (reader && unlocked.isUntouched()) return rows as Rows;
    } catch {
      // It may have been read in the middle of a write. If not, the error comes again.
    }
    return query(opened());
  }
  const statements: Statements = {
    all: (...given) => read((own) => own.all(...given)),
    get: (...given) => read((own) => own.get(...given)),
    run: (...given) => opened().run(...given),
    asyncTransaction: (work) => opened().asyncTransaction(work),
    close() {
      isClosed = true;
      (db ?? reader)?.close();
    },
  };
  return { ...statements, isOpen: () => db !== undefined };
}

const noteFor = (database: string) => join(dirname(database), AT_REST_FILE);

/** Gives nothing unless it is of the file with this stamp. */
export function readAtRest(database: string, stamp: string): AtRest | undefined {
  try {
    const note = JSON.parse(readFileSync(noteFor(database), 'utf8')) as AtRest;
    return note.stamp === stamp ? note : undefined;
  } catch {
    return undefined;
  }
}

/** `stamp` was taken before the database was opened. */
export async function noteOf(stamp: string, sql: Sql): Promise<AtRest> {
  const { cursor = 0, marks } = (await sql.get<{ cursor: number; marks: number }>(
    'SELECT (SELECT coalesce(max(cursor), 0) FROM journal) AS cursor, EXISTS (SELECT 1 FROM marks) AS marks',
  )) ?? { marks: 1 };
  return { stamp, cursor, hasMarks: marks === 1 };
}

/** A note has words of pages, so it goes when they are erased. */
export const removeAtRest = (database: string): void => rmSync(noteFor(database), { force: true });

export function writeAtRest(database: string, note: AtRest): void {
  if (stampOf(database) !== note.stamp) return;
  writeFileSync(noteFor(database), JSON.stringify(note), { mode: 0o600 });
  // Another process may have erased pages meanwhile.
  if (stampOf(database) !== note.stamp) removeAtRest(database);
}
