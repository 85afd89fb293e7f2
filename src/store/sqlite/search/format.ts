// The index has a database of its own: its writes never hold the crawl up, and it can always be made again.
import { join } from 'node:path';
import { messageOf, NephilaError } from '../../../model/errors.ts';
import { Database } from '../database.ts';

/** Raise this with any change to the tables or to analysis. An index of another format is emptied and built again. */
const FORMAT = 2;
const WRITE_PATIENCE_MS = 120_000;

/** Terms come already analysed and parted by spaces, so FTS5 must only leave them whole. */
const OURS = `content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#._'"`;

const TABLES = {
  state: 'TABLE state (name TEXT PRIMARY KEY, value NOT NULL)',
  entries: 'TABLE entries (id INTEGER PRIMARY KEY, version INTEGER NOT NULL, entry TEXT)',
  provenances: 'TABLE provenances (id INTEGER PRIMARY KEY, origin TEXT, template INTEGER, digest TEXT)',
  details: 'TABLE details (id INTEGER PRIMARY KEY, title TEXT NOT NULL, landmarks BLOB, trail BLOB)',
  outlinks: 'TABLE outlinks (id INTEGER PRIMARY KEY, site TEXT NOT NULL, links BLOB)',
  labels: 'TABLE labels (target INTEGER, hash INTEGER, text TEXT, PRIMARY KEY (target, hash)) WITHOUT ROWID',
  words: 'TABLE words (word TEXT PRIMARY KEY, pages INTEGER NOT NULL) WITHOUT ROWID',
  terms: `VIRTUAL TABLE terms USING fts5(list, detail = none, ${OURS})`,
  positions: `VIRTUAL TABLE positions USING fts5(text, title, ${OURS})`,
};

const CREATE = `
  ${Object.entries(TABLES)
    .map(([name, table]) => `DROP TABLE IF EXISTS ${name}; CREATE ${table};`)
    .join('')}
  CREATE INDEX entries_by_version ON entries (version);
  CREATE INDEX by_template ON provenances (origin, template);
  INSERT INTO terms (terms, rank) VALUES ('hashsize', 16000000), ('automerge', 8);
  INSERT INTO positions (positions, rank) VALUES ('hashsize', 16000000), ('automerge', 8);
  PRAGMA user_version = ${FORMAT}`;

export function connectIndex(folder: string): Database {
  const path = join(folder, 'index.sqlite');
  const db = new Database(path, WRITE_PATIENCE_MS);
  const isCurrent = () => db.get<{ user_version: number }>('PRAGMA user_version')?.user_version === FORMAT;
  try {
    db.script('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16000');
    db.script('PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 64000000; PRAGMA mmap_size = 1000000000');
    if (!isCurrent()) db.transaction(() => isCurrent() || db.script(CREATE));
    return db;
  } catch (error) {
    db.close();
    if (!/not a database|malformed/.test(messageOf(error))) throw error;
    throw new NephilaError('store-failed', `${path} is damaged; delete it, and the next search builds it again`);
  }
}

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array | null =>
  byteLength > 0 ? new Uint8Array(buffer, byteOffset, byteLength) : null;

/** A copy, since a typed array must start at a multiple of its items' size. */
export const bufferOf = (bytes: Uint8Array | null | undefined): ArrayBuffer => new Uint8Array(bytes ?? []).buffer;
