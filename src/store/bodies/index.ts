// The store of bodies by their digest. A body is written before the commit that names it, into a table or a bucket.
import { hash } from 'node:crypto';
import { NephilaError } from '../../core/errors.ts';
import { largeBody, SMALL_BODY } from '../sql/bodies.ts';
import { IGNORE, inBatches, type Sql } from '../sql/sql.ts';
import type { Buckets } from './buckets.ts';
import type { Patience } from './s3.ts';

const BATCH = 500;

/** All bodies go in and come out packed. */
export interface Bodies {
  /** Gives their digests. One that the store has is not written again. */
  put(bodies: Uint8Array[]): Promise<string[]>;
  get(digest: string): Promise<Uint8Array | undefined>;
  digests(): AsyncIterable<string>;
  /** From now on, new bodies go under this `s3://` URL. Each of the others is read from where it lies. */
  useBucket(url: string): void;
  setPatience(patience: Patience): void;
  /** Deletes those that nothing names, unless they were put after that time, for a commit that is still to come. */
  collect(before: number): Promise<void>;
}

export const digestOf = (packed: Uint8Array): string => hash('sha256', packed);

const UNUSED = `SELECT digest FROM bodies EXCEPT SELECT digest FROM resources
  ${['body', 'rendered', 'aftermath'].map((part) => `EXCEPT SELECT ${part}_digest FROM copies WHERE ${part}_digest IS NOT NULL`).join(' ')}`;

export function sqlBodies(sql: Sql): Bodies {
  let bucketUrl: string | undefined;
  let patience: Patience | undefined;
  let opened: Promise<Buckets> | undefined;
  const buckets = () => (opened ??= import('./buckets.ts').then(({ Buckets }) => new Buckets(sql)));

  async function rowFor(digest: string, body: Uint8Array) {
    const location = bucketUrl && (await (await buckets()).write(bucketUrl, digest, body, patience));
    return { digest, kept_at: Date.now(), location, body: location ? null : body };
  }

  return {
    async put(bodies) {
      const digests = bodies.map(digestOf);
      const fresh = new Map(digests.map((digest, at) => [digest, bodies[at] as Uint8Array]));
      const touch = 'UPDATE bodies SET kept_at = ? WHERE digest IN (?) RETURNING digest';
      for (const { digest } of await sql.all<{ digest: string }>(touch, Date.now(), digests)) fresh.delete(digest);
      // In one order, so that two workers never wait for each other's rows.
      const rows = [...fresh].sort(([a], [b]) => (a < b ? -1 : 1)).map(([digest, body]) => rowFor(digest, body));
      await sql.insert('bodies', await Promise.all(rows), IGNORE);
      return digests;
    },

    async get(digest) {
      const row = await sql.get<{ location: string | null; body: Uint8Array | null; bodySize: number }>(
        `SELECT location, ${SMALL_BODY} FROM bodies WHERE digest = ?`,
        digest,
      );
      if (!row) return undefined;
      if (row.location === null) return row.body ?? largeBody(sql, 'bodies', 'digest', digest, row.bodySize);
      const body = await (await buckets()).read(row.location, patience);
      // So a store from someone else cannot have another object of this user's read.
      if (digestOf(body) === digest) return body;
      throw new NephilaError('store-failed', 'an object in the bucket is not the body that the store put there');
    },

    async *digests() {
      const text = `SELECT digest FROM bodies WHERE digest > ? ORDER BY digest LIMIT ${BATCH}`;
      for await (const rows of inBatches<{ digest: string }>((last) => sql.all(text, last?.digest ?? '')))
        yield* rows.map(({ digest }) => digest);
    },

    useBucket(url) {
      bucketUrl = url;
    },

    setPatience(given) {
      patience = given;
    },

    async collect(before) {
      await sql.run(`DELETE FROM bodies WHERE kept_at <= ? AND digest IN (${UNUSED})`, before);
      if (await sql.get('SELECT 1 FROM buckets LIMIT 1')) await (await buckets()).sweep(before);
    },
  };
}
