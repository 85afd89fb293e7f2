import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { type Boilerplate, boilerplateOf, type LineCounts } from '../../core/boilerplate.ts';
import type { Note, NoteKind } from '../../core/site-state.ts';
import { inBatches, replace, type Sql } from './sql.ts';

const BATCH = 5000;
/** PostgreSQL indexes at most 2,700 bytes. */
const LONGEST_KEY = 600;

export const shortKey = (key: string): string =>
  key.length <= LONGEST_KEY ? key : `${key.slice(0, LONGEST_KEY)}…${createHash('sha1').update(key).digest('hex')}`;

export async function recall(sql: Sql, kind: NoteKind, key: string): Promise<unknown> {
  const row = await sql.get<{ value: string }>(
    'SELECT value FROM notes WHERE kind = ? AND key = ?',
    kind,
    shortKey(key),
  );
  return row && JSON.parse(row.value);
}

export async function* notesOf(sql: Sql, kind: NoteKind): AsyncGenerator<Note> {
  const text = `SELECT key, value FROM notes WHERE kind = ? AND key > ? ORDER BY key LIMIT ${BATCH}`;
  for await (const rows of inBatches<{ key: string; value: string }>((last) => sql.all(text, kind, last?.key ?? ''))) {
    for (const { key, value } of rows) yield { kind, key, value: JSON.parse(value) };
  }
}

export function writeNotes(sql: Sql, notes: Note[]): Promise<void> {
  const rows = notes.map(({ kind, key, value }) => ({ kind, key: shortKey(key), value: JSON.stringify(value) }));
  return replace(sql, 'notes', ['kind', 'key'], rows);
}

const NONE: Boilerplate = new Set();
/** By origin, with the note that it was made from. Every search reads it, and it seldom changes. */
const known = new LRUCache<string, { note: string; boilerplate: Boilerplate }>({ max: 200 });

function boilerplateIn(origin: string, note: string): Boilerplate {
  const last = known.get(origin);
  const boilerplate = last?.note === note ? last.boilerplate : boilerplateOf(JSON.parse(note) as LineCounts);
  known.set(origin, { note, boilerplate });
  return boilerplate;
}

/** Gives the boilerplate of each of these pages' sites, as it is known now. */
export async function boilerplatesOf(sql: Sql, urls: string[]): Promise<(url: string) => Boilerplate> {
  const origins = [...new Set(urls.map((url) => new URL(url).origin))];
  const text = `SELECT key, value FROM notes WHERE kind = 'lines' AND key IN (?)`;
  const rows = origins.length > 0 ? await sql.all<{ key: string; value: string }>(text, origins) : [];
  const found = new Map(rows.map(({ key, value }) => [key, boilerplateIn(key, value)]));
  return (url) => found.get(new URL(url).origin) ?? NONE;
}
