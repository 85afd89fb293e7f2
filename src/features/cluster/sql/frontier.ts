// The frontier as workers share it. `queued` says which job each URL is in. Its key keeps a URL out of two jobs, and
// its reserved rows count against the limits of pages.

import { HOST_FULL } from '../../../frontier/rules.ts';
import { TASKS, type TaskRow, toTask } from '../../../store/sql/frontier.ts';
import type { Sql } from '../../../store/sql/sql.ts';

const CRASHED = '4 workers were lost while they had it, the last two with no other page in hand.';

const IS_UNCLAIMED = 'NOT EXISTS (SELECT FROM queued q WHERE q.digest = key_digest(a.key))';
const IS_FREE = `a.outcome = 'pending' AND ${IS_UNCLAIMED}`;
const DUE_AT = `coalesce((SELECT due_at FROM revisits WHERE address_id = q.address_id),
  (SELECT due_at FROM addresses WHERE id = q.address_id), 0)`;

const firstFree = (columns: string, host: string, limit: string, revisits: boolean) =>
  revisits
    ? `SELECT ${columns} FROM revisits v JOIN addresses a ON a.id = v.address_id
       WHERE v.host = ${host} AND ${IS_UNCLAIMED} ORDER BY v.place, v.address_id LIMIT ${limit}`
    : `SELECT ${columns} FROM addresses a WHERE a.host = ${host} AND ${IS_FREE} ORDER BY a.rank, a.id LIMIT ${limit}`;

/** It is one statement, so that no lock is held over a round trip. */
const cutting = (revisits: boolean) => `
  WITH chosen AS (${firstFree('a.id, a.key', '?1', 'least(?2, room_for(?1, ?3, ?4))', revisits)})
  INSERT INTO queued (digest, address_id, host, job, territory)
  SELECT key_digest(key), id, ?1, ?5, ?6 FROM chosen ORDER BY id ON CONFLICT DO NOTHING`;

const SKIP_IF_FULL = `UPDATE addresses SET outcome = 'skipped', reason = ?3, detail = ?4 WHERE id IN (
  SELECT id FROM addresses a WHERE (SELECT count FROM tallies WHERE host = ?1 AND outcome = 'stored') >= ?2
    AND a.host = ?1 AND ${IS_FREE} FOR UPDATE SKIP LOCKED)`;

const OPEN = `WITH freed AS (DELETE FROM queued WHERE job = ?1 AND NOT is_reserved)
  SELECT t.* FROM queued q, LATERAL (${TASKS} WHERE a.id = q.address_id AND (a.outcome = 'pending' OR v.cause IS NOT NULL)) AS t
  WHERE job = ?1 AND is_reserved AND ${DUE_AT} <= ?2 ORDER BY t.rank, t.id`;

const HOST = `SELECT (SELECT last_value FROM roots_version) AS rootsVersion,
  coalesce((SELECT count FROM tallies WHERE host = ? AND outcome = 'stored'), 0) AS stored`;

const CLAIM = `WITH added AS (
    INSERT INTO queued (digest, address_id, is_reserved, host, job, territory)
    VALUES (key_digest(?1), ?2, false, ?3, ?4, ?5) ON CONFLICT DO NOTHING RETURNING 1)
  SELECT FROM added UNION ALL SELECT FROM queued WHERE digest = key_digest(?1) AND job IN (?6)`;

const FAIL_AS_CRASHED = `WITH fatal AS (DELETE FROM queued WHERE job = ? RETURNING address_id),
  dropped AS (DELETE FROM revisits WHERE address_id IN (SELECT address_id FROM fatal))
  UPDATE addresses SET outcome = 'failed', reason = 'crashed', detail = ?
  WHERE id IN (SELECT address_id FROM fatal) AND outcome = 'pending'`;

const IDLE = `SELECT WHERE NOT EXISTS (SELECT FROM queued WHERE is_reserved) AND NOT EXISTS (SELECT FROM revisits) AND
  NOT EXISTS (SELECT FROM tally_parts t WHERE outcome = 'pending' AND count > 0 AND host NOT IN (?)
    AND EXISTS (SELECT FROM addresses a WHERE a.host = t.host AND a.outcome = 'pending'))`;

const TAKE_IDLE_TURN = `INSERT INTO idle_turn (worker_id) SELECT id FROM workers WHERE id = ? FOR KEY SHARE
  ON CONFLICT (is_taken) DO UPDATE SET is_taken = true WHERE idle_turn.worker_id = excluded.worker_id RETURNING 1`;

/** `url` and `rank` are those of its first URL. Pass the last `cursor` as `after` for the hosts that follow. */
export type WaitingHost = { cursor: number; host: string; url: string; rank: number; pending: number };

export const sharedFrontier = (sql: Sql, workerId: number, territory: string) => ({
  /** Hosts with URLs that are in no job, each perhaps more than once. With `untouched`, only those that no worker is busy with. */
  waitingHosts: ({ after = 0, limit = 1, untouched = false, revisits = false, bestFirst = false }) =>
    sql.all<WaitingHost>(
      `SELECT t.id AS cursor, t.host, first.url, first.rank, t.count AS pending
       FROM tally_parts t, LATERAL (${firstFree('a.url, a.rank', 't.host', '1', revisits)}) AS first
       WHERE ${revisits ? '' : `t.outcome = 'pending' AND`} t.count > 0 AND t.id > ?
         ${untouched ? 'AND NOT EXISTS (SELECT FROM queued q WHERE q.host = t.host AND is_reserved)' : ''}
       ORDER BY ${bestFirst ? 'first.rank,' : ''} t.id LIMIT ?`,
      ...[after, limit],
    ),

  /** Puts a host's first URLs into a job, as many as the limits have room for. A page that is visited again takes none. */
  async cut(job: string, host: string, size: number, limits: [all: number, onHost: number], revisits: boolean) {
    const [most, mostOnHost] = limits.map((limit) => (revisits || limit === Infinity ? null : limit));
    await Promise.all([
      sql.run(cutting(revisits), host, size, most, mostOnHost, job, territory),
      mostOnHost !== null && sql.run(SKIP_IF_FULL, host, mostOnHost, HOST_FULL.reason, HOST_FULL.detail),
    ]);
  },

  /** A job's URLs that are due, and the pages that their host has stored. `rootsVersion` changes with the crawl's seeds. */
  async open(job: string, host: string) {
    const [rows, facts] = await Promise.all([
      sql.all<TaskRow>(OPEN, job, Date.now()),
      sql.get<{ rootsVersion: number; stored: number }>(HOST, host),
    ]);
    return { tasks: rows.map(toTask), rootsVersion: 0, stored: 0, ...facts };
  },

  /** Frees what is left of a job. URLs that are not due stay in it, and take no room. Gives the time of their first. */
  async close(job: string): Promise<number | undefined> {
    const [, later] = await Promise.all([
      sql.run(`DELETE FROM queued q WHERE job = ? AND ${DUE_AT} <= ?`, job, Date.now()),
      sql.all<{ due: number }>(`UPDATE queued q SET is_reserved = false WHERE job = ? RETURNING ${DUE_AT} AS due`, job),
    ]);
    return later.length > 0 ? Math.min(...later.map(({ due }) => due)) : undefined;
  },

  /** Puts each of a job's URLs into one of its own, and gives their ids. It can be done again. */
  async split(job: string): Promise<string[]> {
    await sql.run(`UPDATE queued SET job = job || '-' || address_id WHERE job = ?`, job);
    const rows = await sql.all<{ job: string }>('SELECT DISTINCT job FROM queued WHERE starts_with(job, ?)', job);
    return rows.map((row) => row.job);
  },

  failAsCrashed: (job: string) => sql.run(FAIL_AS_CRASHED, job, CRASHED),

  /** Keeps a redirect's target from other workers until the visit is committed. False if one of them has it. */
  claim: async (job: string, { id, host }: { id: number; host: string }, key: string, ownJobs: string[]) =>
    (await sql.get(CLAIM, key, id, host, job, territory, ownJobs)) !== undefined,

  /** Runs `work` if no batch is out and nothing is pending but on these hosts, and says whether it did. */
  async whenIdle(exceptHosts: string[], work: () => Promise<void>): Promise<boolean> {
    // The turn keeps the others from doing the same, or ending, meanwhile.
    if (!(await sql.get(IDLE, exceptHosts)) || !(await sql.get(TAKE_IDLE_TURN, workerId))) return false;
    try {
      // Whoever had it before may have found more to do.
      const isIdle = (await sql.get(IDLE, exceptHosts)) !== undefined;
      if (isIdle) await work();
      return isIdle;
    } finally {
      await sql.run('DELETE FROM idle_turn WHERE worker_id = ?', workerId);
    }
  },
});
