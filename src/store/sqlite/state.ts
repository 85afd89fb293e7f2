import type { Database } from './database.ts';

export function readValue<T>(db: Database, name: string): T | undefined {
  const row = db.get<{ value: string }>('SELECT value FROM state WHERE name = ?', name);
  return row && JSON.parse(row.value);
}

export function writeValue(db: Database, name: string, value: unknown): void {
  db.run('INSERT OR REPLACE INTO state VALUES (?, ?)', name, JSON.stringify(value));
}

/** An address's rank is its layer times this: breadth first takes the lowest layer, depth first the highest. */
export const rankSign = (db: Database): number => readValue<number>(db, 'rankSign') ?? 1;
