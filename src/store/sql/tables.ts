// The tables of both stores, in SQLite's words. Each database's own `format.ts` adds its triggers.
import { usageError } from '../../core/errors.ts';

/** Step n takes a store from format n to n + 1. A released step is never edited: add another. */
export const TABLE_STEPS = [
  `CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

  CREATE TABLE addresses (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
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
  CREATE INDEX roots ON addresses (id) WHERE depth = 0;
  CREATE INDEX children ON addresses (parent_id);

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
    warning_codes TEXT,
    title TEXT NOT NULL,
    links BLOB NOT NULL,
    text BLOB
  );
  CREATE INDEX warned ON pages (warning_codes) WHERE warning_codes IS NOT NULL AND text IS NOT NULL;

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

  CREATE TABLE judgements (
    address_id INTEGER PRIMARY KEY,
    relevance REAL NOT NULL,
    warmth REAL NOT NULL,
    run INTEGER NOT NULL,
    has_data INTEGER NOT NULL,
    topics TEXT NOT NULL,
    traits BLOB NOT NULL
  );
  CREATE TABLE leads (address_id INTEGER PRIMARY KEY, boost REAL NOT NULL, lead TEXT NOT NULL);

  CREATE TABLE schedules (
    address_id INTEGER PRIMARY KEY,
    wait INTEGER,
    checked_at INTEGER,
    failures INTEGER NOT NULL DEFAULT 0,
    lastmod INTEGER,
    false_hints INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE revisits (
    address_id INTEGER PRIMARY KEY,
    host TEXT NOT NULL,
    place INTEGER NOT NULL,
    cause TEXT NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    due_at INTEGER NOT NULL DEFAULT 0
  );
  CREATE INDEX revisits_in_turn ON revisits (host, place, address_id);
  CREATE TABLE answers (key TEXT PRIMARY KEY, kept_at INTEGER NOT NULL, headers TEXT NOT NULL, body BLOB NOT NULL);
  CREATE INDEX answers_by_age ON answers (kept_at);

  CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    address_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    at INTEGER NOT NULL,
    title TEXT NOT NULL,
    detail TEXT,
    restricted INTEGER NOT NULL,
    differences BLOB
  );
  CREATE INDEX changes_of ON changes (address_id, id);
  CREATE INDEX changes_since ON changes (at);
  CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    address_id INTEGER NOT NULL,
    changed_at INTEGER NOT NULL,
    fetched_at INTEGER NOT NULL,
    replaced_at INTEGER NOT NULL,
    restricted INTEGER NOT NULL,
    title TEXT NOT NULL,
    text BLOB NOT NULL
  );
  CREATE INDEX versions_of ON versions (address_id, id);

  CREATE TABLE journal (cursor INTEGER PRIMARY KEY AUTOINCREMENT, address_id INTEGER NOT NULL UNIQUE);

  CREATE TABLE totals (outcome TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE tallies (
    id INTEGER PRIMARY KEY,
    host TEXT NOT NULL,
    outcome TEXT NOT NULL,
    reason TEXT NOT NULL,
    count INTEGER NOT NULL,
    first_id INTEGER NOT NULL,
    UNIQUE (host, outcome, reason)
  );
  CREATE INDEX waiting ON tallies (id) WHERE outcome = 'pending' AND count > 0;`,

  `ALTER TABLE addresses ADD COLUMN unsafe INTEGER NOT NULL DEFAULT 0;
  INSERT INTO state SELECT 'unflaggedAfter', '0' FROM addresses LIMIT 1;

  CREATE TABLE held_changes (
    address_id INTEGER PRIMARY KEY,
    host TEXT NOT NULL,
    kind TEXT NOT NULL,
    cause TEXT NOT NULL,
    state TEXT NOT NULL
  );
  CREATE INDEX held_on ON held_changes (host, state);

  CREATE TABLE job_pages (place INTEGER PRIMARY KEY, address_id INTEGER NOT NULL, page BLOB NOT NULL);
  CREATE TABLE tracked_pages (key TEXT PRIMARY KEY, seen_at INTEGER NOT NULL, markdown BLOB NOT NULL);
  CREATE INDEX tracked_by_age ON tracked_pages (seen_at);

  CREATE TABLE bodies (digest TEXT PRIMARY KEY, kept_at INTEGER NOT NULL, location TEXT, body BLOB);
  CREATE TABLE pieces (digest TEXT, place INTEGER, kept_at INTEGER NOT NULL, piece BLOB NOT NULL, PRIMARY KEY (digest, place));
  CREATE TABLE buckets (folder TEXT PRIMARY KEY) WITHOUT ROWID;
  ALTER TABLE copies ADD COLUMN fetched_at INTEGER;
  ALTER TABLE copies ADD COLUMN body_digest TEXT;
  ALTER TABLE copies ADD COLUMN rendered_digest TEXT;
  ALTER TABLE copies ADD COLUMN aftermath_digest TEXT;

  CREATE TABLE resources (
    key TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    destination TEXT NOT NULL,
    method TEXT NOT NULL,
    fetched_at INTEGER NOT NULL,
    status INTEGER,
    content_type TEXT,
    digest TEXT,
    reason TEXT,
    detail TEXT,
    headers TEXT,
    post_type TEXT,
    post_body BLOB
  );
  CREATE TABLE archived (address_id INTEGER PRIMARY KEY);
  CREATE TABLE needs (
    address_id INTEGER,
    resource TEXT,
    by_script INTEGER NOT NULL,
    PRIMARY KEY (address_id, resource)
  ) WITHOUT ROWID;`,
];

export const FORMAT_VERSION = TABLE_STEPS.length;

export function refuseIfNewer(version: number, location: string): void {
  if (version <= FORMAT_VERSION) return;
  throw usageError(
    `${location} has store format ${version}, and this nephila reads up to ${FORMAT_VERSION}; upgrade nephila`,
  );
}

const ALL_TABLES = TABLE_STEPS.flatMap((step) =>
  [...step.matchAll(/CREATE TABLE (\w+)/g)].map(([, name]) => `${name}`),
);

/** The tables that triggers fill. */
const DERIVED_TABLES = ['journal', 'totals', 'tallies'];

/** These tell of objects outside the store, so they are emptied and copied only through `Bodies`. */
const BODY_TABLES = ['bodies', 'pieces', 'buckets'];

export const CRAWL_TABLES = ALL_TABLES.filter((table) => ![...DERIVED_TABLES, ...BODY_TABLES].includes(table));

export const definitionOf = (table: string): string =>
  new RegExp(`CREATE TABLE ${table} [^;]*`).exec(TABLE_STEPS.join(';'))?.[0] ?? '';

export function columnsOf(table: string): string[] {
  const statements = TABLE_STEPS.join(';').match(new RegExp(`(CREATE|ALTER) TABLE ${table} [^;]*`, 'g')) ?? [];
  return statements.join().match(/\w+(?= (INTEGER|TEXT|REAL|BLOB))/g) ?? [];
}
