import type { NoteKind } from '../../model/notebook.ts';
import { OUTCOMES, type Outcome } from '../../model/outcome.ts';
import type { PageRecord } from '../../model/record.ts';
import { type LineCounts, templateFinder } from '../../model/template.ts';
import { unpack, unpackJson } from '../packing.ts';
import { type RecordParts, toRecord } from '../record.ts';
import type { Archive, Breakdown, OutcomeCounts, SlowPage, Tally } from '../store.ts';
import type { Database } from './database.ts';
import { lookalikes } from './prints.ts';

type Row = Omit<RecordParts, 'headers' | 'warnings' | 'links'> & {
  sequence: number;
  headers: string | null;
  warnings: string | null;
  links: Uint8Array | null;
};

const HOLDERS_SHOWN = 3;
const TALLY_BATCH = 5000;

const RECORDS = `
  SELECT a.id, a.url, a.outcome, a.reason, a.detail, a.redirect_to AS redirectTo, a.duplicate_of AS duplicateOf, a.depth, parent.url AS parent, a.anchor,
    r.status, r.headers, r.restricted, r.content_type AS contentType, r.fetched_at AS fetchedAt,
    p.sequence, p.renderer, p.encoding, p.changed_at AS changedAt, p.warnings, p.title, p.links, p.text AS packedText
  FROM addresses a
    LEFT JOIN pages p ON p.address_id = a.id
    LEFT JOIN responses r ON r.address_id = a.id
    LEFT JOIN addresses parent ON parent.id = a.parent_id`;

function recall(db: Database, kind: NoteKind, key: string): unknown {
  const row = db.get<{ value: string }>('SELECT value FROM notes WHERE kind = ? AND key = ?', kind, key);
  return row && JSON.parse(row.value);
}

/** Gives a function that makes records, each less its site's template as that is known now. */
function recordMaker(db: Database): (row: Row) => PageRecord {
  const templateFor = templateFinder((origin) => recall(db, 'lines', origin) as LineCounts | undefined);
  return (row) =>
    toRecord(
      {
        ...row,
        headers: row.headers ? JSON.parse(row.headers) : undefined,
        warnings: row.warnings ? JSON.parse(row.warnings) : undefined,
        links: row.links ? unpackJson(row.links) : undefined,
      },
      row.packedText ? templateFor(row.url) : undefined,
    );
}

const byName = (rows: { name: string; count: number }[]) =>
  Object.fromEntries(rows.map((row) => [row.name, row.count]));

export const sqliteArchive = (db: Database): Archive => ({
  async storedAfter(after, limit) {
    const sql = `${RECORDS} WHERE p.sequence > ? AND a.outcome = 'stored' ORDER BY p.sequence LIMIT ?`;
    const fromRow = recordMaker(db);
    return db.all<Row>(sql, after, limit).map((row) => ({ cursor: row.sequence, record: fromRow(row) }));
  },

  async allAfter(after, limit) {
    const sql = `${RECORDS} WHERE a.id > ? ORDER BY a.id LIMIT ?`;
    const fromRow = recordMaker(db);
    return db.all<Row>(sql, after, limit).map((row) => ({ cursor: row.id, record: fromRow(row) }));
  },

  async lastStoredCursor() {
    return db.get<{ last: number | null }>('SELECT max(sequence) AS last FROM pages')?.last ?? 0;
  },

  async recordById(id) {
    const row = db.get<Row>(`${RECORDS} WHERE a.id = ?`, id);
    return row && recordMaker(db)(row);
  },

  async recordByKey(key) {
    const row = db.get<Row>(`${RECORDS} WHERE a.key = ?`, key);
    return row && recordMaker(db)(row);
  },

  async copyOf(id) {
    const row = db.get<{ body: Uint8Array; rendered: Uint8Array | null; aftermath: Uint8Array | null }>(
      'SELECT body, rendered, aftermath FROM copies WHERE address_id = ?',
      id,
    );
    if (!row) return undefined;
    const rendered = row.rendered ? unpack(row.rendered).toString() : undefined;
    return { body: unpack(row.body), rendered, aftermath: row.aftermath ? unpackJson(row.aftermath) : undefined };
  },

  async counts() {
    const found = byName(db.all<{ name: Outcome; count: number }>('SELECT outcome AS name, count FROM totals'));
    return Object.fromEntries(OUTCOMES.map((outcome) => [outcome, found[outcome] ?? 0])) as OutcomeCounts;
  },

  async *tallies() {
    const sql = `SELECT rowid AS id, host, outcome, nullif(reason, '') AS reason, count FROM tallies
      WHERE rowid > ? AND count > 0 ORDER BY rowid LIMIT ${TALLY_BATCH}`;
    for (let rows = db.all<Tally & { id: number }>(sql, 0); rows.length > 0; rows = db.all(sql, rows.at(-1)?.id)) {
      yield* rows;
    }
  },

  async warningCounts() {
    return byName(
      db.all(`SELECT value ->> 'code' AS name, count(DISTINCT sequence) AS count
        FROM pages, json_each(warnings) WHERE warnings IS NOT NULL AND text IS NOT NULL GROUP BY name`),
    );
  },

  async breakdown() {
    const layers = db.all<Breakdown['layers'][number]>(
      `SELECT depth, sum(outcome = 'stored') AS stored, sum(outcome = 'pending') AS pending
       FROM addresses WHERE outcome IN ('stored', 'pending') GROUP BY depth ORDER BY depth`,
    );
    const sql = 'SELECT renderer AS name, count(*) AS count FROM pages WHERE text IS NOT NULL GROUP BY renderer';
    return { layers: layers.map((layer) => ({ ...layer })), renderers: byName(db.all(sql)) };
  },

  slowPages: async (limit) =>
    db
      .all<SlowPage>(
        'SELECT url, elapsed_ms AS ms FROM responses JOIN addresses ON id = address_id ORDER BY ms DESC LIMIT ?',
        limit,
      )
      .map((row) => ({ ...row })),

  lookalikes: async (keys, canonical) => lookalikes(db, keys, canonical),

  recall: async (kind, key) => recall(db, kind, key),

  async *notes(kind) {
    const sql = `SELECT key, value FROM notes WHERE kind = ? AND key > ? ORDER BY key LIMIT ${TALLY_BATCH}`;
    for (
      let rows = db.all<{ key: string; value: string }>(sql, kind, '');
      rows.length > 0;
      rows = db.all(sql, kind, rows.at(-1)?.key)
    ) {
      for (const { key, value } of rows) yield { kind, key, value: JSON.parse(value) };
    }
  },

  async brokenLinks(limit) {
    const sql = `SELECT id, url, detail FROM addresses WHERE outcome = 'failed' ORDER BY id LIMIT ?`;
    const broken = db.all<{ id: number; url: string; detail: string }>(sql, limit);
    if (broken.length === 0) return [];
    // Where the link led through a redirect, the page to mend is the one that links to the redirect.
    const holders = db.all<{ id: number; url: string }>(
      `SELECT id, url FROM (
         SELECT target_id AS id, coalesce(parent.url, a.url) AS url,
           row_number() OVER (PARTITION BY target_id ORDER BY source_id) AS place
         FROM links JOIN addresses a ON a.id = source_id
           LEFT JOIN addresses parent ON parent.id = a.parent_id AND a.outcome = 'redirect'
         WHERE target_id IN (SELECT value FROM json_each(?))
       ) WHERE place <= ${HOLDERS_SHOWN}`,
      JSON.stringify(broken.map((row) => row.id)),
    );
    const holdersOf = (id: number) => new Set(holders.filter((row) => row.id === id).map((row) => row.url));
    return broken.map(({ id, url, detail }) => ({ url, detail, foundOn: [...holdersOf(id)] }));
  },
});
