import { wrongCall } from '../../model/errors.ts';
import type { Database } from './database.ts';

/** "NEPH", which tells our files from other SQLite databases. */
const APPLICATION_ID = 0x4e455048;

const tally = (row: 'old' | 'new', change: number) => `
  INSERT INTO tallies VALUES (${row}.host, ${row}.outcome, coalesce(${row}.reason, ''), ${change}, ${row}.id)
    ON CONFLICT DO UPDATE SET count = count + ${change};
  INSERT INTO totals VALUES (${row}.outcome, ${change}) ON CONFLICT DO UPDATE SET count = count + ${change};`;

const enterInJournal = (id: string) => `
  DELETE FROM journal WHERE address_id = ${id};
  INSERT INTO journal (address_id) VALUES (${id});`;

/** Step n takes a store from format n to n + 1. A released step is never edited: add another. */
const MIGRATIONS = [
  `CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

  CREATE TABLE addresses (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    url TEXT NOT NULL,
    host TEXT NOT NULL,
    given INTEGER NOT NULL DEFAULT 0,
    scheme_guessed INTEGER NOT NULL DEFAULT 0,
    depth INTEGER NOT NULL,
    parent_id INTEGER,
    anchor TEXT,
    rank REAL NOT NULL,
    score REAL NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    due_at INTEGER NOT NULL DEFAULT 0,
    outcome TEXT NOT NULL,
    reason TEXT,
    detail TEXT,
    redirect_to TEXT,
    duplicate_of TEXT,
    listed INTEGER NOT NULL DEFAULT 0,
    doubtful INTEGER NOT NULL DEFAULT 0,
    post_type TEXT,
    post_body BLOB
  );
  CREATE INDEX pending ON addresses (host, rank, id) WHERE outcome = 'pending';
  CREATE INDEX copies_of ON addresses (duplicate_of) WHERE duplicate_of IS NOT NULL;
  CREATE INDEX roots ON addresses (id) WHERE depth = 0;

  CREATE TABLE responses (
    address_id INTEGER PRIMARY KEY,
    status INTEGER NOT NULL,
    content_type TEXT NOT NULL,
    fetched_at INTEGER NOT NULL,
    elapsed_ms INTEGER NOT NULL,
    headers TEXT NOT NULL,
    restricted INTEGER NOT NULL
  );

  CREATE TABLE pages (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    address_id INTEGER NOT NULL UNIQUE,
    renderer TEXT NOT NULL,
    encoding TEXT,
    changed_at INTEGER NOT NULL,
    warnings TEXT,
    title TEXT NOT NULL,
    links BLOB NOT NULL,
    text BLOB
  );

  CREATE TABLE copies (address_id INTEGER PRIMARY KEY, body BLOB NOT NULL, rendered BLOB, aftermath BLOB);

  CREATE TABLE prints (
    address_id INTEGER PRIMARY KEY,
    words INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    keys TEXT NOT NULL,
    canonical TEXT,
    sketch BLOB NOT NULL
  );
  CREATE TABLE print_keys (key INTEGER, address_id INTEGER, PRIMARY KEY (key, address_id)) WITHOUT ROWID;

  CREATE TABLE notes (kind TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, key)) WITHOUT ROWID;

  CREATE TABLE links (source_id INTEGER, target_id INTEGER, PRIMARY KEY (source_id, target_id)) WITHOUT ROWID;

  CREATE TABLE marks (
    query TEXT,
    address_id INTEGER,
    useful INTEGER NOT NULL,
    marked_at INTEGER NOT NULL,
    PRIMARY KEY (query, address_id)
  ) WITHOUT ROWID;

  CREATE TABLE journal (cursor INTEGER PRIMARY KEY AUTOINCREMENT, address_id INTEGER NOT NULL UNIQUE);
  CREATE TRIGGER page_added AFTER INSERT ON pages BEGIN ${enterInJournal('new.address_id')} END;
  CREATE TRIGGER page_revised AFTER UPDATE OF title, links, text ON pages BEGIN ${enterInJournal('new.address_id')} END;
  CREATE TRIGGER page_deleted AFTER DELETE ON pages BEGIN ${enterInJournal('old.address_id')} END;
  CREATE TRIGGER page_lost_or_regained AFTER UPDATE OF outcome ON addresses
    WHEN (old.outcome = 'stored') != (new.outcome = 'stored') AND new.id IN (SELECT address_id FROM pages)
    BEGIN ${enterInJournal('new.id')} END;

  CREATE TABLE totals (outcome TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE tallies (
    host TEXT NOT NULL,
    outcome TEXT NOT NULL,
    reason TEXT NOT NULL,
    count INTEGER NOT NULL,
    first_id INTEGER NOT NULL,
    UNIQUE (host, outcome, reason)
  );
  CREATE INDEX waiting ON tallies (outcome) WHERE outcome = 'pending' AND count > 0;
  CREATE TRIGGER tally_added AFTER INSERT ON addresses BEGIN ${tally('new', 1)} END;
  CREATE TRIGGER tally_changed AFTER UPDATE OF outcome, reason, host ON addresses
    BEGIN ${tally('old', -1)} ${tally('new', 1)} END;`,
];

export const FORMAT_VERSION = MIGRATIONS.length;

const pragma = (db: Database, name: string) => db.get<Record<string, number>>(`PRAGMA ${name}`)?.[name] ?? 0;

/** Brings a new or older database to the current format, and refuses any other. */
export function upgrade(db: Database, folder: string): void {
  const isBlank = () => db.get('SELECT 1 FROM sqlite_schema') === undefined;
  if (!isBlank() && pragma(db, 'application_id') !== APPLICATION_ID) {
    throw wrongCall(`${folder} is not a nephila store: its database belongs to another program`);
  }
  const version = pragma(db, 'user_version');
  if (version > FORMAT_VERSION) {
    throw wrongCall(
      `${folder} has store format ${version}, and this nephila reads up to ${FORMAT_VERSION}; upgrade nephila`,
    );
  }
  // With a write-ahead log, a commit survives a killed process, and readers never wait for the crawl.
  db.script('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000');
  if (version === FORMAT_VERSION) return;
  db.transaction(() => {
    for (const step of MIGRATIONS.slice(pragma(db, 'user_version'))) db.script(step);
    db.script(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT_VERSION}`);
  });
}
