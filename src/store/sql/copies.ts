// A page's raw content, which is in its row or among the bodies.
import { Readable } from 'node:stream';
import type { PageContent, RawContent } from '../../core/visit.ts';
import type { Bodies } from '../bodies/index.ts';
import { pack, unpack, unpackJson, unpackStream } from '../packing.ts';
import { largeBody, SMALL_BODY } from './bodies.ts';
import type { Columns, Sql } from './sql.ts';

export const COPY_PARTS = ['body', 'rendered', 'aftermath'] as const;

/** The column `body` takes no null. */
const NO_BODY = pack('');

/** The columns of a copy whose parts are among the bodies. */
export const byDigests = (body: string, rendered?: string, aftermath?: string): Columns => ({
  body: NO_BODY,
  rendered: null,
  aftermath: null,
  body_digest: body,
  rendered_digest: rendered,
  aftermath_digest: aftermath,
});

export function copyColumns({ packed, digests }: PageContent): Columns {
  const { body, rendered, artefacts } = packed ?? {};
  return digests
    ? byDigests(digests.body, digests.rendered, digests.artefacts)
    : { body, rendered, aftermath: artefacts, body_digest: null, rendered_digest: null, aftermath_digest: null };
}

export type ServedBody = Pick<RawContent, 'fetchedAt'> & { body: Readable };

type Part = (typeof COPY_PARTS)[number];
type Row = Record<Part, Uint8Array | null> &
  Record<`${Part}_digest`, string | null> & { bodySize: number; fetchedAt: number | null };

export async function rawContentOf(sql: Sql, bodies: Bodies, id: number): Promise<RawContent | undefined> {
  const row = await sql.get<Row>(
    `SELECT ${SMALL_BODY}, rendered, aftermath, body_digest, rendered_digest, aftermath_digest, fetched_at AS fetchedAt
     FROM copies WHERE address_id = ?`,
    id,
  );
  if (!row) return undefined;
  row.body ??= await largeBody(sql, 'copies', 'address_id', id, row.bodySize);
  const [body, rendered, artefacts] = await Promise.all(
    COPY_PARTS.map((part) => {
      const digest = row[`${part}_digest`];
      return digest === null ? row[part] : bodies.get(digest);
    }),
  );
  if (!body) return undefined;
  return {
    body: unpack(body),
    rendered: rendered ? unpack(rendered).toString() : undefined,
    artefacts: artefacts ? unpackJson(artefacts) : undefined,
    fetchedAt: row.fetchedAt ?? undefined,
  };
}

export async function servedBodyOf(sql: Sql, bodies: Bodies, id: number): Promise<ServedBody | undefined> {
  const row = await sql.get<Row>(
    `SELECT ${SMALL_BODY}, body_digest, fetched_at AS fetchedAt FROM copies WHERE address_id = ?`,
    id,
  );
  if (!row) return undefined;
  const packed =
    row.body_digest === null
      ? Readable.from([row.body ?? (await largeBody(sql, 'copies', 'address_id', id, row.bodySize))])
      : (await bodies.open(row.body_digest))?.stream;
  return packed && { body: unpackStream(packed), fetchedAt: row.fetchedAt ?? undefined };
}
