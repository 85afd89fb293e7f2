import type { Note } from '../../core/site-state.ts';
import { sqlBodies } from '../bodies/index.ts';
import type { CrawlState, Store } from '../store.ts';
import { commitVisits } from './commit.ts';
import { clearUrls } from './erase.ts';
import { replaceFingerprints } from './fingerprints.ts';
import { sqlFrontier } from './frontier.ts';
import { sqlHistory } from './history.ts';
import { sqlListings } from './listings.ts';
import { sqlPageRepository } from './page-repository.ts';
import { collectUnused } from './resources.ts';
import { commitRevisions } from './revise.ts';
import { writeNotes } from './site-state.ts';
import { sqlSource } from './source.ts';
import type { Connection, Sql } from './sql.ts';
import { rankSign, readValue, writeValue } from './state.ts';
import { dump, load } from './transfer.ts';

/** What each kind of database does in its own way. */
type Particular = 'location' | 'index' | 'hold' | 'holder' | 'purge' | 'forgetSession' | 'drop' | 'close';

export function sqlStore(db: Connection): Omit<Store, Particular> {
  const bodies = sqlBodies(db);
  const withNotes = <T>(notes: Note[], work: (sql: Sql) => Promise<T>) =>
    db.transaction(async (sql) => {
      await writeNotes(sql, notes);
      return work(sql);
    });

  return {
    frontier: sqlFrontier(db),
    repository: sqlPageRepository(db, bodies),
    bodies,
    source: sqlSource(db),
    listings: sqlListings(db),
    history: sqlHistory(db),
    db,

    readState: async () => (await readValue<CrawlState>(db, 'crawl')) ?? {},
    writeState: (state) => writeValue(db, 'crawl', state),

    async readSignatures() {
      return [await readValue(db, 'signatures')].flat().filter((signature) => typeof signature === 'string');
    },
    writeSignatures: (signatures) => writeValue(db, 'signatures', signatures),

    async setStrategy(strategy) {
      const sign = { bfs: 1, dfs: -1, best: 0 }[strategy];
      if (sign === (await rankSign(db))) return;
      await db.transaction(async (sql) => {
        await writeValue(sql, 'rankSign', sign);
        // Each URL gets back the score that plug-ins gave it.
        await sql.run(`UPDATE addresses SET score = (SELECT boost FROM leads WHERE address_id = addresses.id)
          WHERE id IN (SELECT address_id FROM leads)`);
        await sql.run('DELETE FROM leads');
        await sql.run('UPDATE addresses SET rank = depth * ? - score', sign);
      });
    },

    commit: (visits, notes = [], steps = []) => withNotes(notes, (sql) => commitVisits(sql, visits, steps)),
    revise: (revisions, notes = []) => withNotes(notes, (sql) => commitRevisions(sql, revisions)),
    replaceFingerprints: (fingerprints, notes = []) =>
      withNotes(notes, (sql) => replaceFingerprints(sql, fingerprints)),

    dump: (tables) => dump(db, tables),
    load: (read) => load(db, read),

    collect: (before, buckets = []) => collectUnused(db, bodies, before, buckets),
    clear: () => db.transaction(clearUrls),
  };
}
