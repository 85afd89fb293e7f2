import type { IndexEntry, Label, SearchIndex } from '../../../core/search-index.ts';
import { type Connection, inBatches } from '../sql.ts';
import { emptyIndex } from './empty.ts';
import { bufferOf, bytesOf, type Inversion, listOf } from './tables.ts';
import { advance, readState, stateValue, writeAnchors, writePages, writeValue } from './write.ts';

const BATCH = 2000;
const LAST_CHARACTER = '\u{10ffff}';

export const sqlIndex = (db: Connection, inversion: Inversion): SearchIndex => ({
  state: () => readState(db),
  writePages: (batch, next, also) => advance(db, next, also, (sql) => writePages(sql, inversion, batch, next.version)),
  writeAnchors: (batch, next, also) => advance(db, next, also, (sql) => writeAnchors(sql, inversion, batch)),
  writeRanks: (ranks, next, also) => advance(db, next, also, (sql) => writeValue(sql, 'ranks', ranks)),
  empty: (next, also) => advance(db, next, also, (sql) => emptyIndex(sql, inversion.dropAll)),

  async digests(ids) {
    const rows = await db.all<{ id: number; digest: string }>(
      'SELECT id, digest FROM provenances WHERE id IN (?)',
      ids,
    );
    return new Map(rows.map((row) => [row.id, row.digest]));
  },

  boilerplates: () => db.all('SELECT DISTINCT origin, boilerplate FROM provenances'),

  pagesUnder: (origin, boilerplate) =>
    listOf(
      db,
      'SELECT json_group_array(id) AS list FROM provenances WHERE origin = ? AND boilerplate = ?',
      origin,
      boilerplate,
    ),

  async *outlinks() {
    const text = `SELECT id, site, restricted, links FROM outlinks WHERE id > ? ORDER BY id LIMIT ${BATCH}`;
    type Row = { id: number; site: string; restricted: number; links: Uint8Array | null };
    for await (const rows of inBatches<Row>((last) => db.all(text, last?.id ?? 0))) {
      yield rows.map(({ id, site, restricted, links }) => ({
        id,
        site,
        restricted: restricted === 1,
        links: new Uint32Array(bufferOf(links)),
      }));
    }
  },

  labels() {
    const text = `SELECT json_group_array(json_array(target, hash, text)) AS list
      FROM (SELECT * FROM labels WHERE (target, hash) > (?, ?) ORDER BY target, hash LIMIT ${BATCH}) AS batch`;
    return inBatches<Label>((last) => listOf(db, text, last?.[0] ?? 0, last?.[1] ?? 0));
  },

  staticRanks: async () => ({
    ranks: new Float32Array(bufferOf(await stateValue(db, 'ranks'))),
    anchorHashes: new Uint32Array(bufferOf(await stateValue(db, 'anchorHashes'))),
  }),

  async entriesSince(version) {
    const found = await listOf<IndexEntry | number>(
      db,
      `SELECT '[' || string_agg(coalesce(entry, CAST(id AS TEXT)), ',') || ']' AS list FROM entries WHERE version > ?`,
      version,
    );
    return {
      entries: found.filter((item) => typeof item !== 'number'),
      removed: found.filter((item) => typeof item === 'number'),
    };
  },

  postings: (terms) => inversion.postings(db, terms),

  async termVectors(ids, holding) {
    const filter = holding ? 'AND instr(term_vector, ?) > 0' : '';
    const text = `SELECT id, term_vector AS terms FROM details WHERE id IN (?) ${filter} ORDER BY id`;
    const rows = await db.all<{ id: number; terms: Uint8Array | null }>(
      text,
      ids,
      ...(holding ? [bytesOf(holding)] : []),
    );
    return rows.map(({ id, terms }) => ({ id, termVector: new Uint16Array(bufferOf(terms)) }));
  },

  async details(ids) {
    type Row = { id: number; title: string } & Record<'terms' | 'offsets' | 'sections', Uint8Array | null>;
    const text = 'SELECT id, title, term_vector AS terms, offsets, sections FROM details WHERE id IN (?) ORDER BY id';
    return (await db.all<Row>(text, ids)).map(({ id, title, terms, offsets, sections }) => ({
      id,
      title,
      termVector: new Uint16Array(bufferOf(terms)),
      offsets: new Uint32Array(bufferOf(offsets)),
      sections: new Uint32Array(bufferOf(sections)),
    }));
  },

  wordsFrom: (prefix, limit) =>
    listOf(
      db,
      `SELECT json_group_array(word) AS list FROM (
         SELECT word FROM words WHERE word >= ? AND word < ? ORDER BY pages DESC, word LIMIT ?) AS commonest`,
      ...[prefix, prefix + LAST_CHARACTER, limit],
    ),

  async wordsAmong(words) {
    const rows = await db.all<{ word: string }>(
      'SELECT word FROM words WHERE word IN (?) ORDER BY pages DESC, word',
      words,
    );
    return rows.map(({ word }) => word);
  },
});
