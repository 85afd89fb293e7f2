import type { Label, Provenance, SearchIndex } from '../../../core/search-index.ts';
import { type Connection, inBatches } from '../sql.ts';
import { emptyIndex } from './empty.ts';
import { lookupIn } from './inverted/lookup.ts';
import { storedBlocks } from './inverted/stored-blocks.ts';
import { type EntryRow, entriesFrom, unpackAscending, unpackLinks, unpackSections } from './packed.ts';
import { bufferOf, bytesOf, listOf } from './tables.ts';
import { advance, readState, stateValue, writeAnchors, writePages, writeRanks } from './write.ts';

const BATCH = 2000;

export const sqlIndex = (db: Connection): SearchIndex => ({
  ...lookupIn(storedBlocks(db)),
  state: () => readState(db),
  writePages: (batch, next, also) => advance(db, next, also, (sql) => writePages(sql, batch, next.version)),
  writeAnchors: (batch, next, also) => advance(db, next, also, (sql) => writeAnchors(sql, batch, next.version)),
  writeRanks: (ranks, next, also) => advance(db, next, also, (sql) => writeRanks(sql, ranks, next.version)),
  empty: (next, also) => advance(db, next, also, emptyIndex),

  async digests(ids) {
    const rows = await db.all<{ id: number; digest: string }>(
      'SELECT id, digest FROM provenances WHERE id IN (?)',
      ids,
    );
    return new Map(rows.map((row) => [row.id, row.digest]));
  },

  provenances() {
    const text = `SELECT id, origin, boilerplate FROM provenances WHERE id > ? ORDER BY id LIMIT ${BATCH}`;
    return inBatches<Omit<Provenance, 'digest'>>((last) => db.all(text, last?.id ?? 0));
  },

  async *outlinks() {
    const text = `SELECT id, origin, restricted, links FROM outlinks JOIN provenances USING (id)
      WHERE id > ? ORDER BY id LIMIT ${BATCH}`;
    type Row = { id: number; origin: string; restricted: number; links: Uint8Array | null };
    for await (const rows of inBatches<Row>((last) => db.all(text, last?.id ?? 0)))
      yield rows.map((row) => ({ ...row, restricted: row.restricted === 1, links: unpackLinks(row.links) }));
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
    const found = await listOf<EntryRow | number>(
      db,
      `SELECT '[' || string_agg(coalesce(entry, CAST(id AS TEXT)), ',') || ']' AS list FROM entries WHERE version > ?`,
      version,
    );
    return {
      entries: entriesFrom(found.filter((item) => typeof item !== 'number')),
      removed: found.filter((item) => typeof item === 'number'),
    };
  },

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
      offsets: unpackAscending(offsets),
      sections: unpackSections(sections),
    }));
  },
});
