import { hostname } from 'node:os';
import { messageOf, NephilaError, wrongCall } from '../../model/errors.ts';
import { readValue, writeValue } from '../sql/state.ts';
import { sqlStore } from '../sql/store.ts';
import type { Store } from '../store.ts';
import { connectionTo } from './connection.ts';
import { Database } from './database.ts';
import { databaseIn } from './folder.ts';
import { upgrade } from './format.ts';
import { takeLock } from './lock.ts';

const WRITE_PATIENCE_MS = 30_000;

function connect(folder: string, create: boolean): Database {
  const db = new Database(databaseIn(folder, create), WRITE_PATIENCE_MS);
  try {
    upgrade(db, folder);
    return db;
  } catch (error) {
    db.close();
    if (!/not a database/.test(messageOf(error))) throw error;
    throw wrongCall(`${folder} is not a nephila store: its database file is damaged or of another kind`);
  }
}

export function openSqliteStore(folder: string, create: boolean): Store {
  const db = connectionTo(connect(folder, create));
  let unlock: (() => void) | undefined;
  let indexDb: Database | undefined;
  const lastHolder = async () => (await readValue<string>(db, 'holder')) ?? 'another process';

  return {
    location: folder,
    ...sqlStore(db),

    async index() {
      const { connectIndex, sqliteIndex } = await import('./search/index.ts');
      indexDb ??= connectIndex(folder);
      return sqliteIndex(indexDb);
    },

    async hold() {
      unlock = takeLock(folder);
      if (!unlock) {
        throw new NephilaError(
          'store-busy',
          `another crawl holds ${folder}: ${await lastHolder()}; wait for it, or stop it`,
        );
      }
      await writeValue(
        db,
        'holder',
        `process ${process.pid} on ${hostname()}, running since ${new Date().toISOString()}`,
      );
    },

    async holder() {
      const release = takeLock(folder);
      release?.();
      return release ? undefined : lastHolder();
    },

    async close() {
      indexDb?.close();
      await db.close();
      unlock?.();
    },
  };
}
