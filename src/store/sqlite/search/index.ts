import type { Entry, Label, Placing, SearchIndex } from '../../../model/search.ts';
import type { Database } from '../database.ts';
import { bufferOf } from './format.ts';
import { readState, stateValue, writeGraph, writePages } from './write.ts';

export { connectIndex } from './format.ts';

const BATCH = 2000;
const LISTED = '(SELECT value FROM json_each(?))';

/** In quotes, nothing is syntax to FTS5. */
const quoted = (terms: string[]) => `"${terms.join(' ').replaceAll('"', '""')}"`;

function expressionOf({ phrases, distance, titleOnly }: Placing): string {
  const listed = phrases.map(quoted).join(' ');
  return `${titleOnly ? 'title : ' : ''}${phrases.length > 1 ? `NEAR(${listed}, ${Math.trunc(distance)})` : listed}`;
}

/** One JSON text crosses into JavaScript many times faster than as many rows. */
function listOf<T>(db: Database, sql: string, ...values: (string | number)[]): T[] {
  return JSON.parse(db.get<{ list: string }>(sql, ...values)?.list ?? '[]');
}

const matching = (db: Database, table: string, expression: string) =>
  new Uint32Array(listOf<number>(db, `SELECT json_group_array(rowid) AS list FROM ${table}(?)`, expression));

export const sqliteIndex = (db: Database): SearchIndex => ({
  state: async () => readState(db),
  writePages: async (batch, next) => writePages(db, batch, next),
  writeGraph: async (batch, next) => writeGraph(db, batch, next),

  async digests(ids) {
    const sql = `SELECT id, digest FROM provenances WHERE id IN ${LISTED}`;
    return new Map(db.all<{ id: number; digest: string }>(sql, JSON.stringify(ids)).map((row) => [row.id, row.digest]));
  },

  templates: async () => db.all('SELECT DISTINCT origin, template FROM provenances'),

  pagesUnder: async (origin, template) =>
    listOf(
      db,
      'SELECT json_group_array(id) AS list FROM provenances WHERE origin = ? AND template = ?',
      origin,
      template,
    ),

  async *outlinks() {
    const sql = `SELECT id, site, links FROM outlinks WHERE id > ? ORDER BY id LIMIT ${BATCH}`;
    type Row = { id: number; site: string; links: Uint8Array | null };
    for (let rows = db.all<Row>(sql, 0); rows.length > 0; rows = db.all(sql, rows.at(-1)?.id)) {
      yield rows.map(({ id, site, links }) => ({ id, site, links: new Uint32Array(bufferOf(links)) }));
    }
  },

  async *labels() {
    const sql = `SELECT json_group_array(json_array(target, hash, text)) AS list
      FROM (SELECT * FROM labels WHERE (target, hash) > (?, ?) ORDER BY target, hash LIMIT ${BATCH})`;
    for (let rows = listOf<Label>(db, sql, 0, 0); rows.length > 0; ) {
      yield rows;
      rows = listOf(db, sql, ...(rows.at(-1) as Label).slice(0, 2));
    }
  },

  standing: async () => ({
    ranks: new Float32Array(bufferOf(stateValue(db, 'ranks'))),
    anchorPrints: new Uint32Array(bufferOf(stateValue(db, 'anchorPrints'))),
  }),

  async entriesSince(version) {
    const sql = `SELECT '[' || group_concat(coalesce(entry, id)) || ']' AS list FROM entries WHERE version > ?`;
    const found = listOf<Entry | number>(db, sql, version);
    return {
      entries: found.filter((item) => typeof item !== 'number'),
      removed: found.filter((item) => typeof item === 'number'),
    };
  },

  postings: async (term) => matching(db, 'terms', quoted([term])),

  pagesWith: async (placing) => matching(db, 'positions', expressionOf(placing)),

  async details(ids) {
    const sql = `SELECT id, title, trail, landmarks FROM details WHERE id IN ${LISTED}`;
    const rows = db.all<{ id: number; title: string } & Record<'trail' | 'landmarks', Uint8Array | null>>(
      sql,
      JSON.stringify(ids),
    );
    return rows.map(({ id, title, trail, landmarks }) => ({
      id,
      title,
      trail: new Uint16Array(bufferOf(trail)),
      landmarks: new Uint32Array(bufferOf(landmarks)),
    }));
  },

  async wordsFrom(prefix, limit) {
    const sql = `SELECT json_group_array(word) AS list FROM (
      SELECT word FROM words WHERE word >= ?1 AND word < ?1 || char(1114111) ORDER BY pages DESC, word LIMIT ?2)`;
    return listOf(db, sql, prefix, limit);
  },

  async wordsAmong(words) {
    const sql = `SELECT word FROM words WHERE word IN ${LISTED} ORDER BY pages DESC, word`;
    return db.all<{ word: string }>(sql, JSON.stringify(words)).map(({ word }) => word);
  },
});
