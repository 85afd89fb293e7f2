import type { DiskMap, NewDiskMap } from '../../core/disk-map.ts';
import { Database } from './database.ts';

const BATCH = 1000;

/** Room to work in, whatever the store. SQLite removes a nameless database's file, however its process ends. */
export function openScratch(): { newDiskMap: NewDiskMap; close(): void } {
  const db = new Database('', 0);
  db.script('PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000; BEGIN');
  let tables = 0;

  function newDiskMap<Value>(): DiskMap<Value> {
    const table = `ledger${tables++}`;
    db.script(`CREATE TABLE ${table} (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, value TEXT NOT NULL)`);
    const insert = `INSERT INTO ${table} (key, value) VALUES (?1, ?2) ON CONFLICT DO`;
    const after = (id = 0) =>
      db.all<{ id: number; value: string }>(
        `SELECT id, value FROM ${table} WHERE id > ? ORDER BY id LIMIT ${BATCH}`,
        id,
      );
    return {
      get(key) {
        const row = db.get<{ value: string }>(`SELECT value FROM ${table} WHERE key = ?`, key);
        return row && JSON.parse(row.value);
      },
      set: (key, value) => void db.run(`${insert} UPDATE SET value = ?2`, key, JSON.stringify(value)),
      add: (key, value) => db.run(`${insert} NOTHING`, key, JSON.stringify(value)) > 0,
      *sorted() {
        const text = `SELECT key, value FROM ${table} WHERE key > ? ORDER BY key LIMIT ${BATCH}`;
        const from = (key = '') => db.all<{ key: string; value: string }>(text, key);
        for (let rows = from(); rows.length > 0; rows = from(rows.at(-1)?.key)) {
          for (const row of rows) yield JSON.parse(row.value);
        }
      },
      *values() {
        for (let rows = after(); rows.length > 0; rows = after(rows.at(-1)?.id)) {
          for (const row of rows) yield JSON.parse(row.value);
        }
      },
    };
  }
  return { newDiskMap, close: () => db.close() };
}
