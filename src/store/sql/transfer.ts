// Both stores have the same tables, so a crawl moves between them row by row.
import type { Rows } from '../store.ts';
import { largeBody, SMALL_BODY } from './bodies.ts';
import { type Columns, type Connection, inBatches, type Sql } from './sql.ts';
import { CRAWL_TABLES, columnsOf, definitionOf } from './tables.ts';

/** A row with a body may hold tens of megabytes. */
const ROWS_AT_ONCE = { plain: 2000, withBodies: 20 };

function keyOf(table: string): string[] {
  const [, several, single] = /PRIMARY KEY \((.+?)\)|(\w+) \w+ PRIMARY KEY/.exec(definitionOf(table)) ?? [];
  return (several ?? single ?? '').split(', ');
}

/** Each large body is read, and passed on, by itself. */
async function* withBodies(sql: Sql, table: string, rows: Columns[]): AsyncGenerator<Rows> {
  const [key = ''] = keyOf(table);
  const small: Columns[] = [];
  for (const { bodySize, ...row } of rows) {
    if (row.body) small.push(row);
    else yield { table, rows: [{ ...row, body: await largeBody(sql, table, key, row[key], Number(bodySize)) }] };
  }
  yield { table, rows: small };
}

export async function* dump(sql: Sql, tables = CRAWL_TABLES): AsyncGenerator<Rows> {
  for (const table of tables) {
    const key = keyOf(table);
    const limit = /\b(body|text) BLOB/.test(definitionOf(table)) ? ROWS_AT_ONCE.withBodies : ROWS_AT_ONCE.plain;
    const hasBodies = /\bbody BLOB/.test(definitionOf(table));
    const columns = hasBodies ? columnsOf(table).map((name) => (name === 'body' ? SMALL_BODY : name)) : '*';
    const batches = inBatches<Columns>((last) => {
      const after = last ? `WHERE (${key}) > (${key.map(() => '?')})` : '';
      return sql.all(
        `SELECT ${columns} FROM ${table} ${after} ORDER BY ${key} LIMIT ${limit}`,
        ...(last ? key.map((name) => last[name]) : []),
      );
    });
    for await (const rows of batches) yield* hasBodies ? withBodies(sql, table, rows) : [{ table, rows }];
  }
}

/** It is one transaction, so a copy that is cut off leaves nothing behind. `last` is its closing statement. */
export const load = (db: Connection, read: () => AsyncIterable<Rows>, last?: string): Promise<void> =>
  db.transaction(async (sql) => {
    for (const table of CRAWL_TABLES) await sql.run(`DELETE FROM ${table}`);
    for await (const { table, rows } of read()) await sql.insert(table, rows);
    if (last) await sql.run(last);
  });
