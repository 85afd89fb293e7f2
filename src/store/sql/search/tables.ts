// The search index is kept apart from the crawl: its writes never hold the crawl up, and it can always be made again.
import type { Sql } from '../sql.ts';

/** Raise this with any change to the tables or to analysis. An index of another format is emptied and built again. */
export const INDEX_FORMAT = 8;

export const INDEX_TABLES = `
  CREATE TABLE state (name TEXT PRIMARY KEY, value BLOB);
  CREATE TABLE entries (id INTEGER PRIMARY KEY, version INTEGER NOT NULL, entry TEXT);
  CREATE INDEX entries_by_version ON entries (version);
  CREATE TABLE provenances (id INTEGER PRIMARY KEY, origin TEXT, boilerplate INTEGER, digest TEXT);
  CREATE TABLE details (id INTEGER PRIMARY KEY, title TEXT NOT NULL, offsets BLOB, sections BLOB, term_vector BLOB);
  CREATE TABLE outlinks (id INTEGER PRIMARY KEY, restricted INTEGER NOT NULL, links BLOB);
  CREATE TABLE labels (target INTEGER, hash INTEGER, text TEXT, PRIMARY KEY (target, hash)) WITHOUT ROWID;
  CREATE TABLE segments (id INTEGER PRIMARY KEY, bytes INTEGER, highest_page INTEGER, tombstones BLOB);
  CREATE TABLE blocks (segment INTEGER, last_term TEXT, terms BLOB, lists BLOB, PRIMARY KEY (segment, last_term));`;

/** One JSON text crosses into JavaScript many times faster than as many rows. */
export async function listOf<T>(sql: Sql, text: string, ...values: (string | number | string[])[]): Promise<T[]> {
  return JSON.parse((await sql.get<{ list: string | null }>(text, ...values))?.list ?? '[]');
}

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array | null =>
  byteLength > 0 ? new Uint8Array(buffer, byteOffset, byteLength) : null;

/** Bytes that share their buffer are copied, since a typed array must start at a multiple of its items' size. */
export const bufferOf = (bytes: Uint8Array | null | undefined): ArrayBuffer =>
  (bytes && bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes ?? [])).buffer as ArrayBuffer;
