import type { ClientBase, QueryResult } from 'pg';
import { type Columns, type Parameter, type Sql, type Value, withoutNul } from '../sql/sql.ts';
import { concurrencyOver } from './concurrency.ts';
import { translate } from './dialect.ts';

/** The protocol allows 65,535 values, and a gigabyte. */
const MOST = { values: 30_000, bytes: 32e6 };

/** Planning a statement costs more than running it on a few rows, so each connection keeps this many, if they are short. */
const PREPARED = { statements: 400, characters: 2000 };

export type Query = (text: string, values?: unknown[]) => Promise<QueryResult>;

const names = new Map<string, string>();

export const queryOn =
  (client: ClientBase): Query =>
  (text, values) => {
    const isWorthKeeping = values && text.length <= PREPARED.characters && names.size < PREPARED.statements;
    if (isWorthKeeping && !names.has(text)) names.set(text, `s${names.size}`);
    return client.query({ name: names.get(text), text, values });
  };

function bindable(value: Parameter): unknown {
  if (typeof value === 'string') return withoutNul(value);
  return Array.isArray(value) ? value.map(bindable) : (value ?? null);
}

/** PostgreSQL's JSON takes neither a NUL nor half of a surrogate pair. */
const toJson = (rows: Columns[]) =>
  JSON.stringify(rows, (_, value) =>
    typeof value === 'string' ? withoutNul(value).replace(/\p{Cs}/gu, '\ufffd') : (value ?? null),
  );

function* inParts(rows: Columns[], columns: string[]): Generator<Value[][]> {
  let part: Value[][] = [];
  let bytes = 0;
  for (const row of rows) {
    const values = columns.map((column) => row[column]);
    for (const value of values) bytes += typeof value === 'number' ? 8 : (value?.length ?? 0);
    if (part.push(values) * columns.length < MOST.values && bytes < MOST.bytes) continue;
    yield part;
    [part, bytes] = [[], 0];
  }
  if (part.length > 0) yield part;
}

/** `write` takes the statements whose results nobody reads. */
export function sqlOver(query: Query, write: (...statement: Parameters<Query>) => Promise<unknown> = query): Sql {
  const read = async (text: string, values: Parameter[]) => (await query(translate(text), values.map(bindable))).rows;
  const plain: Pick<Sql, 'all' | 'get' | 'run'> = {
    all: (text, ...values) => read(text, values),
    get: async (text, ...values) => (await read(text, values))[0],
    run: async (text, ...values) => void (await write(translate(text), values.map(bindable))),
  };
  return {
    ...plain,
    concurrency: concurrencyOver(plain),

    async insert(table, rows, onConflict = '') {
      const columns = Object.keys(rows[0] ?? {});
      for (const part of inParts(rows, columns)) {
        const places = part.map((_, row) => `(${columns.map((_, at) => `$${row * columns.length + at + 1}`)})`);
        await write(`INSERT INTO ${table} (${columns}) VALUES ${places} ${onConflict}`, part.flat().map(bindable));
      }
    },

    async insertPairs(table, pairs) {
      const firsts = [...pairs].flatMap(([first, seconds]) => seconds.map(() => first));
      if (firsts.length === 0) return;
      const text = `INSERT INTO ${table} SELECT * FROM unnest($1::bigint[], $2::bigint[]) ON CONFLICT DO NOTHING`;
      await write(text, [firsts, [...pairs.values()].flat()]);
    },

    async update(table, rows) {
      const changes = Object.keys(rows[0] ?? {}).flatMap((name) => (name === 'id' ? [] : `${name} = given.${name}`));
      if (changes.length === 0) return;
      await write(
        `UPDATE ${table} SET ${changes} FROM json_populate_recordset(NULL::${table}, $1) given WHERE ${table}.id = given.id`,
        [toJson(rows)],
      );
    },
  };
}
