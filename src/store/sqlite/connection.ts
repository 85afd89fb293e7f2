import type { Columns, Connection, Parameter, Sql, Value } from '../sql/sql.ts';
import type { Database } from './database.ts';

const bound = (values: Parameter[]) =>
  values.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value) as Value);

export type Statements = Pick<Database, 'all' | 'get' | 'run' | 'asyncTransaction' | 'close'>;

function sqlOn(db: Statements): Sql {
  const texts = new Map<string, string>();
  const own = (text: string) => {
    if (!texts.has(text)) texts.set(text, text.replace(/\bIN \((\?\d*)\)/g, 'IN (SELECT value FROM json_each($1))'));
    return texts.get(text) as string;
  };
  function runFor(rows: Columns[], textFor: (columns: string[]) => string) {
    if (!rows[0]) return;
    const columns = Object.keys(rows[0]);
    const text = textFor(columns);
    for (const row of rows) db.run(text, ...columns.map((column) => row[column]));
  }

  return {
    all: async (text, ...values) => db.all(own(text), ...bound(values)),
    get: async (text, ...values) => db.get(own(text), ...bound(values)),
    run: async (text, ...values) => db.run(own(text), ...bound(values)),

    insert: async (table, rows, onConflict = '') =>
      runFor(rows, (columns) => `INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => '?')}) ${onConflict}`),

    async insertPairs(table, pairs) {
      const text = `INSERT OR IGNORE INTO ${table} SELECT ?, value FROM json_each(?)`;
      for (const [first, seconds] of pairs) if (seconds.length > 0) db.run(text, first, JSON.stringify(seconds));
    },

    update: async (table, rows) =>
      runFor(rows, (columns) => {
        const changes = columns.flatMap((column, at) => (column === 'id' ? [] : `${column} = ?${at + 1}`));
        return `UPDATE ${table} SET ${changes} WHERE id = ?${columns.indexOf('id') + 1}`;
      }),
  };
}

/** There is one connection, so statements from outside a transaction wait for its end. */
export function connectionTo(db: Statements): Connection & { close(): Promise<void> } {
  const sql = sqlOn(db);
  let open: Promise<unknown> | undefined;
  const between =
    <Values extends unknown[], Result>(work: (...values: Values) => Promise<Result>) =>
    async (...values: Values) => {
      while (open) await open;
      return work(...values);
    };

  async function transact<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    const result = db.asyncTransaction(() => work(sql));
    const end = () => (open = undefined);
    open = result.then(end, end);
    return result;
  }

  return {
    all: between(sql.all) as Sql['all'],
    get: between(sql.get) as Sql['get'],
    run: between(sql.run),
    insert: between(sql.insert),
    insertPairs: between(sql.insertPairs),
    update: between(sql.update),
    transaction: between(transact),
    close: between(async () => db.close()),
  };
}
