// A large body lies in the database in pieces, since neither SQLite nor PostgreSQL streams one value.
import { createHash } from 'node:crypto';
import { NephilaError } from '../../core/errors.ts';
import { inBatches, type Sql } from '../sql/sql.ts';

export const PIECE_BYTES = 2_000_000;

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Holds the last chunk back until the digest is known to be right. */
export async function* checked(chunks: Chunks, digest: string, name: string): AsyncGenerator<Uint8Array> {
  const sum = createHash('sha256');
  let last: Uint8Array | undefined;
  for await (const chunk of chunks) {
    if (last) yield last;
    sum.update(chunk);
    last = chunk;
  }
  if (!last || sum.digest('hex') !== digest) throw damaged(name);
  yield last;
}

export const damaged = (name: string): NephilaError =>
  new NephilaError('store-failed', `${name} is not the body that the store put there`);

/** They are written before the body's own row, and collected if that never comes. */
export async function writePieces(sql: Sql, digest: string, chunks: Chunks): Promise<void> {
  const piece = Buffer.allocUnsafe(PIECE_BYTES);
  let [place, filled] = [0, 0];
  async function flush(): Promise<void> {
    const row = { digest, place: place++, kept_at: Date.now(), piece: piece.subarray(0, filled) };
    await sql.insert('pieces', [row], 'ON CONFLICT (digest, place) DO UPDATE SET kept_at = excluded.kept_at');
    filled = 0;
  }
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      const part = chunk.subarray(at, at + PIECE_BYTES - filled);
      piece.set(part, filled);
      [at, filled] = [at + part.length, filled + part.length];
      if (filled === PIECE_BYTES) await flush();
    }
  }
  if (filled > 0) await flush();
}

export async function* readPieces(sql: Sql, digest: string): AsyncGenerator<Uint8Array> {
  const text = 'SELECT place, piece FROM pieces WHERE digest = ? AND place > ? ORDER BY place LIMIT 1';
  const batches = inBatches<{ place: number; piece: Uint8Array }>((last) => sql.all(text, digest, last?.place ?? -1));
  for await (const rows of batches) yield* rows.map(({ piece }) => piece);
}

export const collectPieces = (sql: Sql, before: number): Promise<unknown> =>
  sql.run(
    'DELETE FROM pieces WHERE digest IN (SELECT digest FROM pieces EXCEPT SELECT digest FROM bodies) AND kept_at <= ?',
    before,
  );
