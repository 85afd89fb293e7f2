// One worker's place in a crawl. Its row says whose the hosts' slots and the partitions are, and what `status` shows.
import { hostname } from 'node:os';
import type { Partition } from '../../../core/cluster.ts';
import { splitLocation, withoutPassword } from '../../../core/store-location.ts';
import { LEASE_MS, liveWorkers } from '../../../store/postgres/cluster.ts';
import { busyError } from '../../../store/sql/holder.ts';
import type { Cluster } from '../../../store/store.ts';
import { sharedFrontier } from './frontier.ts';
import { jarIn, robotsIn, sharedSlotsOf } from './shared.ts';

/** A worker that was taken for lost comes back under its own id. */
const REPORT = `INSERT INTO workers VALUES (?, ?, ?, now_ms(), now_ms(), ?, ?)
  ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at, stored = excluded.stored, rate = excluded.rate`;

const PULSE = `SELECT (SELECT last_value FROM roots_version) AS rootsVersion, (SELECT now_ms() - started_at FROM run) AS runMs`;

/** Their slots lapse with them. When the server has just come back, no worker has had the chance to report yet. */
const DROP_LOST = `DELETE FROM workers
  WHERE seen_at < now_ms() - ${LEASE_MS} AND pg_postmaster_start_time() < now() - interval '${LEASE_MS} ms'`;

/** Their queue has no worker left, or is empty and so has lost their job. */
const FREE_ORPHANS = `DELETE FROM queued
  WHERE territory NOT IN (SELECT territory FROM workers) OR (territory = ? AND queued_at < now_ms() - ${LEASE_MS})`;

const IS_LIVE = `SELECT FROM workers WHERE id = ? AND seen_at >= now_ms() - ${LEASE_MS}`;

async function refuseIfHeld({ url, soleHolder }: Cluster): Promise<void> {
  const holder = await soleHolder();
  if (holder) throw busyError(withoutPassword(url), holder);
}

async function enrol(cluster: Cluster, partition: Partition) {
  const { db } = cluster;
  const crawl = splitLocation(cluster.url).name;
  const sql = db.newPipeline();
  const { id = 0 } = (await sql.get<{ id: number }>(`SELECT nextval('worker_ids') AS id`)) ?? {};
  const territory = JSON.stringify(partition);
  const jobs = await (await import('./job-queue.ts')).openJobs(db, `${crawl} ${territory}`);
  const identity = [id, `process ${process.pid} on ${hostname()}`, territory];
  await sql.run(REPORT, ...identity, 0, 0);

  return {
    db,
    jobs,
    frontier: sharedFrontier(sql, id, territory),
    slots: sharedSlotsOf(db.pipelined, id),
    jar: jarIn(db),
    robots: robotsIn(db.pipelined),

    /** Call it every few seconds. `runMs` is the time since `crawl` was last called. */
    async report({ stored, rate }: { stored: number; rate: number }) {
      const [wasLive] = await Promise.all([sql.get(IS_LIVE, id), sql.run(REPORT, ...identity, stored, rate)]);
      // While it was taken for lost, a command may have taken the store for itself.
      if (!wasLive) await refuseIfHeld(cluster);
      const [pulse, workers] = await Promise.all([
        sql.get<{ rootsVersion: number; runMs: number }>(PULSE),
        liveWorkers(sql),
        sql.run(DROP_LOST),
        jobs.isEmpty().then((isEmpty) => sql.run(FREE_ORPHANS, isEmpty ? territory : null)),
      ]);
      return { rootsVersion: 0, runMs: 0, ...pulse, workers };
    },

    async leave() {
      // If this fails, the others find the worker gone by themselves.
      await db
        .run('DELETE FROM workers WHERE id = ?', id)
        .then(() => db.run(FREE_ORPHANS, null))
        .catch(() => {});
      await jobs.close();
    },
  };
}

export type Member = Awaited<ReturnType<typeof enrol>>;

/** Throws while a command has the store to itself. */
export async function join(cluster: Cluster, partition: Partition): Promise<Member> {
  const member = await enrol(cluster, partition);
  try {
    await refuseIfHeld(cluster);
    return member;
  } catch (error) {
    await member.leave();
    throw error;
  }
}

/** Starts the counts of requests and time anew, and forgets robots.txt files and, if asked, cookies. */
export const startRun = ({ db }: Cluster, forgetsCookies: boolean): Promise<void> =>
  db.script(`UPDATE run SET started_at = now_ms(); SELECT setval('requests', 1, false); DELETE FROM robots;
    ${forgetsCookies ? 'DELETE FROM jar' : ''}`);
