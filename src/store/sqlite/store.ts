import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { usageError } from '../../core/errors.ts';
import { busyError, lastHolder, noteHolder } from '../sql/holder.ts';
import { sqlStore } from '../sql/store.ts';
import { FORMAT_VERSION } from '../sql/tables.ts';
import type { Store } from '../store.ts';
import { noteOf, onDemand, readAtRest, removeAtRest, stampOf, writeAtRest } from './at-rest.ts';
import { discard } from './catalogue.ts';
import { connectionTo } from './connection.ts';
import { Database, failedWith } from './database.ts';
import { databaseIn } from './folder.ts';
import { upgrade } from './format.ts';
import { takeLock } from './lock.ts';
import { isReadOnly, openInPlace, workingCopy } from './read-only.ts';
import type { OpenIndex } from './search.ts';

const WRITE_PATIENCE_MS = 30_000;

function connect(path: string, folder: string): Database {
  const db = new Database(path, WRITE_PATIENCE_MS);
  try {
    upgrade(db, folder);
    return db;
  } catch (error) {
    db.close();
    if (!failedWith(error, 'NOTADB')) throw error;
    throw usageError(`${folder} is not a nephila store: its database file is damaged or of another kind`);
  }
}

/** One of an older format is upgraded in a copy, which then takes no more writes than the store itself would. */
function connectToRead(path: string, folder: string): { database: Database; remove?(): void } {
  const inPlace = openInPlace(path, FORMAT_VERSION);
  if (inPlace) return { database: inPlace };
  const copy = workingCopy(path);
  const database = connect(join(copy.folder, basename(path)), folder);
  database.script('PRAGMA query_only = ON');
  return { database, remove: copy.remove };
}

/** With `isOneOfMany`, its databases are opened only when need be. */
export function openSqliteStore(folder: string, create: boolean, isOneOfMany = false): Store {
  const path = databaseIn(folder, create);
  const mayWrite = !isReadOnly(path);
  const stamp = mayWrite && isOneOfMany ? stampOf(path) : undefined;
  const note = stamp === undefined ? undefined : readAtRest(path, stamp);
  const deferred = note && onDemand(() => connect(databaseIn(folder, false), folder));
  const { database, remove } = mayWrite
    ? { database: deferred ?? connect(path, folder), remove: undefined }
    : connectToRead(path, folder);
  const db = connectionTo(database);
  const shared = sqlStore(db);
  const atRest = () => (deferred?.isOpen() === false && stampOf(path) === stamp ? note : undefined);
  let unlock: (() => void) | undefined;
  let search: Promise<OpenIndex> | undefined;

  async function openSearch(): Promise<OpenIndex> {
    const { openIndex, openIndexAtRest, openIndexToRead } = await import('./search.ts');
    if (!mayWrite) return openIndexToRead(folder, shared.source);
    return isOneOfMany ? openIndexAtRest(folder, note?.index) : openIndex(folder);
  }

  async function leaveNote(own: string, opened: OpenIndex | undefined): Promise<void> {
    const index = await opened?.newNote?.();
    if (index || !note) writeAtRest(path, { ...(note ?? (await noteOf(own, db))), index });
  }

  return {
    location: folder,
    isReadOnly: !mayWrite,
    ...shared,

    source: {
      ...shared.source,
      changesAfter: async (cursor, limit) =>
        cursor >= (atRest()?.cursor ?? Infinity) ? [] : shared.source.changesAfter(cursor, limit),
      marks: async (query) => (atRest()?.hasMarks === false ? [] : shared.source.marks(query)),
    },

    async index() {
      search ??= openSearch().catch((error) => {
        search = undefined;
        throw error;
      });
      return (await search).index;
    },

    async hold() {
      if (!mayWrite) throw usageError(`${folder} may only be read; to change it, work on a copy`);
      unlock = takeLock(folder);
      if (!unlock) throw busyError(folder, await lastHolder(db));
      await noteHolder(db);
    },

    async holder() {
      if (!mayWrite) return undefined;
      const release = takeLock(folder);
      release?.();
      return release ? undefined : lastHolder(db);
    },

    async purge() {
      removeAtRest(path);
      await this.index();
      const { emptyIndex } = await import('../sql/search/empty.ts');
      const index = connectionTo(new Database(join(folder, 'index.sqlite'), WRITE_PATIENCE_MS));
      try {
        await index.transaction(emptyIndex);
        for (const file of [index, db]) {
          await file.run('VACUUM');
          const { busy } = (await file.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')) ?? {};
          if (busy) throw busyError(folder, 'a long read keeps its old pages');
        }
      } finally {
        await index.close();
      }
    },

    forgetSession: async () => rmSync(join(folder, 'session.json'), { force: true }),

    async drop() {
      // Windows renames no folder that has an open file.
      if (process.platform === 'win32') await this.close();
      discard(folder);
    },

    async close() {
      const opened = await search?.catch(() => {});
      // Without a note, the next search only takes longer.
      if (stamp !== undefined) await leaveNote(stamp, opened ?? undefined).catch(() => {});
      await opened?.close();
      await db.close();
      remove?.();
      unlock?.();
    },
  };
}
