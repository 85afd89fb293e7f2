// Both stores have the same tables, so a crawl moves between them row by row.
import type { Rows } from '../store.ts';
import { type Columns, type Connection, inBatches, type Sql } from './sql.ts';
import { CRAWL_TABLES, definitionOf } from './tables.ts';

/** A row with a body may hold tens of megabytes. */
const ROWS_AT_ONCE = { plain: 2000, withBodies: 20 };

function keyOf(table: string): string[] {
  const [, several, single] = /PRIMARY KEY \((.+?)\)|(\w+) \w+ PRIMARY KEY/.exec(definitionOf(table)) ?? [];
  return (several ?? single ?? '').split(', ');
}

export async function* dump(sql: Sql): AsyncGenerator<Rows> {
  for (const table of CRAWL_TABLES) {
    const key = keyOf(table);
    const limit = /\b(body|text) BLOB/.test(definitionOf(table)) ? ROWS_AT_ONCE.withBodies : ROWS_AT_ONCE.plain;
    const batches = inBatches<Columns>((last) => {
      const after = last ? `WHERE (${key}) > (${key.map(() => '?')})` : '';
      return sql.all(
        `SELECT * FROM ${table} ${after} ORDER BY ${key} LIMIT ${limit}`,
        ...(last ? key.map((name) => last[name]) : []),
      );
    });
    for await (const rows of batches) yield { table, rows };
  }
}

/** It is one transaction, so a copy that is cut off leaves nothing behind. `last` is its closing statement. */
export const load = (db: Connection, read: () => AsyncIterable<Rows>, last?: string): Promise<void> =>
  db.transaction(async (sql) => {
    for (const table of CRAWL_TABLES) await sql.run(`DELETE FROM ${table}`);
    for await (const { table, rows } of read()) await sql.insert(table, rows);
    if (last) await sql.run(last);
  });
