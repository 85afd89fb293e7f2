import type { PageRecord } from '../../core/record.ts';
import type { Bodies } from '../bodies/index.ts';
import { READ_AT_ONCE, unpack, unpackJson, unpackStream } from '../packing.ts';
import { type RecordParts, toRecord } from '../record.ts';
import type { PageRepository } from '../store.ts';
import { rawContentOf, servedBodyOf } from './copies.ts';
import { sqlFigures } from './figures.ts';
import { resourcesOf } from './resources.ts';
import { boilerplatesOf, notesOf, recall } from './site-state.ts';
import { type Connection, lastWithoutGap, type Parameter, type Sql } from './sql.ts';
import { urlKeysOf } from './url-keys.ts';

type RecordRow = Omit<RecordParts, 'headers' | 'warnings' | 'links' | 'topics'> & {
  topics: string | null;
  sequence: number;
  headers: string | null;
  warnings: string | null;
  links: Uint8Array | null;
};

const RECORDS = `
  SELECT a.id, a.url, a.outcome, a.reason, a.detail, a.redirect_to AS redirectTo, a.duplicate_of AS duplicateOf,
    a.depth, parent.url AS parent, a.anchor,
    r.status, r.headers, r.restricted, r.content_type AS contentType, r.fetched_at AS fetchedAt,
    p.sequence, p.renderer, p.encoding, p.changed_at AS changedAt, p.warnings, p.title, p.links, p.text AS packedText,
    j.relevance, j.topics
  FROM addresses a
    LEFT JOIN pages p ON p.address_id = a.id
    LEFT JOIN responses r ON r.address_id = a.id
    LEFT JOIN judgements j ON j.address_id = a.id
    LEFT JOIN addresses parent ON parent.id = a.parent_id`;

/** The rows are read at once, and each is unpacked as it is taken. */
async function readRecords(sql: Sql, rest: string, values: Parameter[]) {
  const rows = await sql.all<RecordRow>(`${RECORDS} ${rest}`, ...values);
  const boilerplateFor = await boilerplatesOf(
    sql,
    rows.flatMap((row) => (row.packedText ? row.url : [])),
  );
  function* unpacked() {
    for (const row of rows) {
      const parts = {
        ...row,
        headers: row.headers ? JSON.parse(row.headers) : undefined,
        warnings: row.warnings ? JSON.parse(row.warnings) : undefined,
        topics: row.topics ? JSON.parse(row.topics) : undefined,
        links: row.links ? unpackJson<PageRecord['links']>(row.links) : undefined,
      };
      yield { sequence: row.sequence, record: toRecord(parts, row.packedText ? boilerplateFor(row.url) : undefined) };
    }
  }
  return unpacked();
}

/** Records, each less its site's boilerplate as that is known now. `rest` may name `a`, `p` and `r`. */
export async function records(
  sql: Sql,
  rest: string,
  ...values: Parameter[]
): Promise<{ sequence: number; record: PageRecord }[]> {
  return [...(await readRecords(sql, rest, values))];
}

/** As `records`, but large pages end the list early. */
const someRecords: typeof records = async (sql, rest, ...values) => {
  const found = [];
  let characters = 0;
  for (const entry of await readRecords(sql, rest, values)) {
    found.push(entry);
    characters += entry.record.fullText?.length ?? 0;
    if (characters >= READ_AT_ONCE.characters) break;
  }
  return found;
};

export const sqlPageRepository = (sql: Connection, bodies: Bodies): PageRepository => ({
  ...sqlFigures(sql),

  async storedAfter(after, limit, since = 0) {
    const found = await someRecords(
      sql,
      `WHERE p.sequence > ? AND p.sequence <= ? AND a.outcome = 'stored' AND p.changed_at >= ? ORDER BY p.sequence LIMIT ?`,
      after,
      await lastWithoutGap(sql, 'pages', 'sequence', after),
      since,
      limit,
    );
    return found.map(({ sequence, record }) => ({ cursor: sequence, record }));
  },

  async allAfter(after, limit, since = 0) {
    const found = await someRecords(
      sql,
      'WHERE a.id > ? AND coalesce(p.changed_at, 0) >= ? ORDER BY a.id LIMIT ?',
      after,
      since,
      limit,
    );
    return found.map(({ record }) => ({ cursor: record.id, record }));
  },

  lastStoredCursor: async () =>
    (await sql.get<{ last: number | null }>('SELECT max(sequence) AS last FROM pages'))?.last ?? 0,

  recordById: async (id) => (await records(sql, 'WHERE a.id = ?', id))[0]?.record,
  recordByKey: async (key) => (await records(sql, 'WHERE a.key = ?', key))[0]?.record,

  rawContentOf: (id) => rawContentOf(sql, bodies, id),
  servedBodyOf: (id) => servedBodyOf(sql, bodies, id),
  resourcesOf: (id) => resourcesOf(sql, id),

  async bodyOf({ digest }) {
    const packed = await bodies.get(digest);
    return packed && unpack(packed);
  },

  async streamOf({ digest }) {
    const packed = await bodies.open(digest);
    return packed && unpackStream(packed.stream);
  },

  urlKeys: () => urlKeysOf(sql),
  recall: (kind, key) => recall(sql.pipelined ?? sql, kind, key),
  notes: (kind) => notesOf(sql, kind),
});
