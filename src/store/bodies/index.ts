// The store of bodies by their digest. A body is written before the commit that names it, into a table or a bucket.
import { hash } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { LRUCache } from 'lru-cache';
import { NephilaError } from '../../core/errors.ts';
import { IGNORE, inBatches, replace, type Sql } from '../sql/sql.ts';
import type { Buckets } from './buckets.ts';
import { foldersOf } from './locations.ts';
import { checked, collectPieces, PIECE_BYTES, readPieces, writePieces } from './pieces.ts';
import type { Patience, Streamed } from './s3.ts';

const BATCH = 500;
/** A lost body is written again by the visit that missed it, or never. */
const MOST_LOST = 2000;

export interface Listed {
  digest: string;
  /** Its object's URL, if it is in a bucket. */
  location: string | null;
}

/** All bodies go in and come out packed. */
export interface Bodies {
  /** Gives their digests. One that the store has is not written again. */
  put(bodies: Uint8Array[]): Promise<string[]>;
  /** For a large one from another store, which is never whole in memory. */
  putStream(digest: string, body: Streamed): Promise<void>;
  /** Has the server copy another store's objects into the bucket that is in use. */
  copyObjects(objects: { digest: string; location: string }[]): Promise<void>;
  get(digest: string): Promise<Uint8Array | undefined>;
  /** The same as a stream. A large one is never whole in memory. */
  open(digest: string): Promise<Streamed | undefined>;
  list(): AsyncIterable<Listed>;
  /** From now on, new bodies go under this `s3://` URL. Each of the others is read from where it lies. */
  useBucket(url: string): void;
  /** For a crawl: it waits for a bucket that is away, and goes on without a body that the bucket has lost. */
  setPatience(patience: Patience): void;
  /** The `s3://` URLs under which the store says that it has objects. */
  bucketUrls(): Promise<string[]>;
  /** Throws unless the buckets of these URLs answer. */
  reach(urls: string[]): Promise<void>;
  /**
   * Deletes those that nothing names, unless they were put after that time, for a commit that is still to come.
   * Objects are deleted only under these URLs and the one in use.
   */
  collect(before: number, urls: string[]): Promise<void>;
}

export const digestOf = (packed: Uint8Array): string => hash('sha256', packed);

const UNUSED = `SELECT digest FROM bodies EXCEPT SELECT digest FROM resources
  ${['body', 'rendered', 'aftermath'].map((part) => `EXCEPT SELECT ${part}_digest FROM copies WHERE ${part}_digest IS NOT NULL`).join(' ')}`;

const lostError = (location: string) =>
  new NephilaError('store-failed', `the store names the object ${location}, which its bucket does not have`);

export function sqlBodies(sql: Sql): Bodies {
  let bucketUrl: string | undefined;
  let patience: Patience | undefined;
  let opened: Promise<Buckets> | undefined;
  const buckets = () => (opened ??= import('./buckets.ts').then(({ Buckets }) => new Buckets(sql)));
  /** The digests of bodies whose objects have been found missing. */
  const lost = new LRUCache<string, true>({ max: MOST_LOST });
  let hasLostAny = false;

  const rowOf = (digest: string) =>
    sql.get<{ location: string | null; body: Uint8Array | null }>(
      'SELECT location, body FROM bodies WHERE digest = ?',
      digest,
    );

  const inPieces = (digest: string) => checked(readPieces(sql, digest), digest, `the body ${digest}`);

  async function get(digest: string): Promise<Uint8Array | undefined> {
    const row = await rowOf(digest);
    if (!row) return undefined;
    const { location } = row;
    if (location === null) return row.body ?? buffer(inPieces(digest));
    const body = await (await buckets()).read(location, digest, patience);
    if (body) return body;
    if (!patience) throw lostError(location);
    if (!hasLostAny)
      patience.notify(`The bucket has lost bodies, such as ${location}. The crawl goes on without them.`);
    hasLostAny = true;
    lost.set(digest, true);
    return undefined;
  }

  async function rowFor(digest: string, body: Uint8Array | Streamed) {
    const row = { digest, kept_at: Date.now(), location: null, body: null };
    if (bucketUrl) return { ...row, location: await (await buckets()).write(bucketUrl, digest, body, patience) };
    if (body instanceof Uint8Array && body.length <= PIECE_BYTES) return { ...row, body };
    await writePieces(sql, digest, body instanceof Uint8Array ? [body] : body.stream);
    return row;
  }

  return {
    async put(bodies) {
      const digests = bodies.map(digestOf);
      const fresh = new Map(digests.map((digest, at) => [digest, bodies[at] as Uint8Array]));
      const touch = 'UPDATE bodies SET kept_at = ? WHERE digest IN (?) RETURNING digest';
      for (const { digest } of await sql.all<{ digest: string }>(touch, Date.now(), digests)) {
        const body = fresh.get(digest) as Uint8Array;
        if (lost.delete(digest)) await replace(sql, 'bodies', ['digest'], [await rowFor(digest, body)]);
        fresh.delete(digest);
      }
      // In one order, so that two workers never wait for each other's rows.
      const rows = [...fresh].sort(([a], [b]) => (a < b ? -1 : 1)).map(([digest, body]) => rowFor(digest, body));
      await sql.insert('bodies', await Promise.all(rows), IGNORE);
      return digests;
    },

    async putStream(digest, body) {
      const row = await rowFor(digest, body).finally(() => body.stream.destroy());
      await sql.insert('bodies', [row], IGNORE);
    },

    async copyObjects(objects) {
      const rows = objects.map(async ({ digest, location: from }) => {
        const location = await (await buckets()).copy(bucketUrl as string, digest, from);
        if (!location) throw lostError(from);
        return { digest, kept_at: Date.now(), location };
      });
      // A copy that is still under way would escape the sweep that follows a failure.
      await Promise.allSettled(rows);
      await sql.insert('bodies', await Promise.all(rows), IGNORE);
    },

    get,

    async open(digest) {
      const row = await rowOf(digest);
      if (!row) return undefined;
      const { location, body } = row;
      if (location) return (await (await buckets()).open(location, digest)) ?? Promise.reject(lostError(location));
      if (body) return { size: body.length, stream: Readable.from([body]) };
      const sum = await sql.get<{ size: number }>(
        'SELECT sum(length(piece)) AS size FROM pieces WHERE digest = ?',
        digest,
      );
      return { size: sum?.size ?? 0, stream: Readable.from(inPieces(digest), { objectMode: false }) };
    },

    async *list() {
      const text = `SELECT digest, location FROM bodies WHERE digest > ? ORDER BY digest LIMIT ${BATCH}`;
      for await (const rows of inBatches<Listed>((last) => sql.all(text, last?.digest ?? ''))) yield* rows;
    },

    useBucket(url) {
      bucketUrl = url;
    },

    setPatience(given) {
      patience = given;
    },

    bucketUrls: async () => [...new Set((await foldersOf(sql)).map(({ url }) => url))],

    async reach(urls) {
      if (urls.length > 0) await (await buckets()).reach(urls);
    },

    async collect(before, urls) {
      await sql.run(`DELETE FROM bodies WHERE kept_at <= ? AND digest IN (${UNUSED})`, before);
      await collectPieces(sql, before);
      const own = bucketUrl ? [...urls, bucketUrl] : urls;
      if (own.length > 0) await (await buckets()).sweep(before, own);
    },
  };
}
