import { hostname } from 'node:os';
import { messageOf, NephilaError, wrongCall } from '../../model/errors.ts';
import type { CrawlState, Store } from '../store.ts';
import { sqliteArchive } from './archive.ts';
import { sqliteBacklog } from './backlog.ts';
import { commitRevisions, commitVisits } from './commit.ts';
import { Database } from './database.ts';
import { databaseIn } from './folder.ts';
import { upgrade } from './format.ts';
import { takeLock } from './lock.ts';
import { sqliteSource } from './source.ts';
import { rankSign, readValue, writeValue } from './state.ts';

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
  const db = connect(folder, create);
  let unlock: (() => void) | undefined;
  let indexDb: Database | undefined;
  const lastHolder = () => readValue<string>(db, 'holder') ?? 'another process';

  return {
    location: folder,
    backlog: sqliteBacklog(db),
    archive: sqliteArchive(db),
    source: sqliteSource(db),

    async index() {
      const { connectIndex, sqliteIndex } = await import('./search/index.ts');
      indexDb ??= connectIndex(folder);
      return sqliteIndex(indexDb);
    },

    async hold() {
      unlock = takeLock(folder);
      if (!unlock) {
        throw new NephilaError('store-busy', `another crawl holds ${folder}: ${lastHolder()}; wait for it, or stop it`);
      }
      writeValue(db, 'holder', `process ${process.pid} on ${hostname()}, running since ${new Date().toISOString()}`);
    },

    async holder() {
      const release = takeLock(folder);
      release?.();
      return release ? undefined : lastHolder();
    },

    readState: async () => readValue<CrawlState>(db, 'crawl') ?? {},
    writeState: async (state) => writeValue(db, 'crawl', state),

    async setStrategy(strategy) {
      const sign = strategy === 'dfs' ? -1 : 1;
      if (sign === rankSign(db)) return;
      db.transaction(() => {
        writeValue(db, 'rankSign', sign);
        db.run('UPDATE addresses SET rank = depth * ? - score', sign);
      });
    },

    commit: async (visits, notes = []) => commitVisits(db, visits, notes),

    revise: async (revisions, notes = []) => commitRevisions(db, revisions, notes),

    async clear() {
      const tables = [
        'notes',
        'marks',
        'prints',
        'print_keys',
        'links',
        'copies',
        'pages',
        'responses',
        'addresses',
        'tallies',
        'totals',
      ];
      db.transaction(() => db.script(tables.map((table) => `DELETE FROM ${table};`).join('')));
    },

    async close() {
      indexDb?.close();
      db.close();
      unlock?.();
    },
  };
}
