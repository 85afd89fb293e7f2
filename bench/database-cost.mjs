// What a PostgreSQL server spends on one database while a piece of work runs.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';

const SAMPLE_MS = 20;
const TICKS_PER_SECOND = 100;

const TOTALS = `SELECT (tup_inserted + tup_updated + tup_deleted)::float AS rows, pg_database_size(datid)::float AS bytes,
  (pg_current_wal_lsn() - '0/0')::float AS log FROM pg_stat_database WHERE datname = current_database()`;
const WRITE_LOCK_IS_TAKEN = `SELECT FROM pg_locks WHERE locktype = 'advisory' AND granted AND mode = 'ExclusiveLock' AND objid IN (1, 2)`;

/** A process's CPU time, with that of its children that have ended. */
function secondsOf(pid) {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const ticks = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 15);
  return ticks.reduce((sum, count) => sum + Number(count), 0) / TICKS_PER_SECOND;
}

export async function watchDatabase(address, serverPid) {
  const client = new pg.Client({ connectionString: address });
  await client.connect();

  /** The watching connection still runs, so its own cost is left out. */
  async function totals() {
    // The work's connections report their counts as they close.
    await sleep(1000);
    const { rows } = await client.query(`SELECT pid FROM pg_stat_activity WHERE backend_type != 'client backend'`);
    const cpu = rows.reduce((sum, { pid }) => sum + secondsOf(pid), secondsOf(serverPid));
    return { cpu, ...(await client.query(TOTALS)).rows[0] };
  }

  const before = await totals();
  let isWatching = true;
  const lockSeconds = (async () => {
    const began = performance.now();
    let [samples, taken] = [0, 0];
    for (; isWatching; samples++) {
      taken += (await client.query(WRITE_LOCK_IS_TAKEN)).rowCount > 0 ? 1 : 0;
      await sleep(SAMPLE_MS);
    }
    return ((taken / samples) * (performance.now() - began)) / 1000;
  })();

  return {
    async end() {
      isWatching = false;
      const [locked, after] = [await lockSeconds, await totals()];
      await client.end();
      const grown = (name) => after[name] - before[name];
      return {
        cpuSeconds: grown('cpu'),
        lockSeconds: locked,
        rows: grown('rows'),
        logBytes: grown('log'),
        bytes: grown('bytes'),
      };
    },
  };
}
