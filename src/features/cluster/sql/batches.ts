import { urlOf } from '../../../core/url.ts';
import type { Visit } from '../../../core/visit.ts';
import type { Postgres } from '../../../store/postgres/connection.ts';
import { commitVisits, stepAfter } from '../../../store/sql/commit.ts';
import { TASKS, type TaskRow, toTask } from '../../../store/sql/frontier.ts';
import { writeNotes } from '../../../store/sql/site-state.ts';
import type { Sql } from '../../../store/sql/sql.ts';
import type { UrlBatch } from '../../../store/sql/url-batch.ts';
import type { Batch, Batches } from '../types.ts';
import { generateBatches, type Holder, waitingHosts } from './generate.ts';
import type { Jobs } from './job-queue.ts';

const CRASHED = '4 workers were lost while they had it, the last two with no other page in hand.';

const FAIL_AS_CRASHED = `
  WITH fatal AS (DELETE FROM queued WHERE batch = ? AND address_id IN (?) RETURNING address_id),
  dropped AS (DELETE FROM revisits WHERE address_id IN (SELECT address_id FROM fatal))
  UPDATE addresses SET outcome = 'failed', reason = 'crashed', detail = ?
  WHERE id IN (SELECT address_id FROM fatal) AND outcome = 'pending'`;

/** The new lease fences off whoever had the job before. */
const OPEN = `
  WITH own AS (UPDATE queued SET lease = ? WHERE batch = ? RETURNING address_id, is_target)
  SELECT t.* FROM own, LATERAL (${TASKS} WHERE a.id = own.address_id AND (a.outcome = 'pending' OR v.cause IS NOT NULL)) AS t
  WHERE NOT is_target ORDER BY t.rank, t.id`;

const HOST = `SELECT (SELECT last_value FROM roots_version) AS rootsVersion,
  coalesce((SELECT count FROM tallies WHERE host = ? AND outcome = 'stored'), 0) AS stored`;

const CLAIM = `
  WITH added AS (
    INSERT INTO queued (digest, address_id, is_target, host, batch, lease, territory)
    VALUES (key_digest(?1), ?2, true, ?3, ?4, ?5, ?6) ON CONFLICT DO NOTHING RETURNING 1)
  SELECT FROM added UNION ALL SELECT FROM queued WHERE digest = key_digest(?1) AND starts_with(lease, ?7) AND lease != ?7`;

const UNQUEUE = `
  DELETE FROM queued q USING unnest(?::bigint[], ?::text[]) AS own (id, lease)
  WHERE q.address_id = own.id AND q.lease = own.lease
  RETURNING own.id, is_target AS isTarget, EXISTS (SELECT FROM revisits v WHERE v.address_id = own.id) AS isAwaited`;

type Unqueued = { id: number; isTarget: boolean; isAwaited: boolean };

const IDLE = `SELECT WHERE NOT EXISTS (SELECT FROM queued) AND NOT EXISTS (SELECT FROM revisits) AND
  NOT EXISTS (SELECT FROM tally_parts t WHERE outcome = 'pending' AND count > 0 AND host NOT IN (?)
    AND EXISTS (SELECT FROM addresses a WHERE a.host = t.host AND a.outcome = 'pending'))`;

/** If another worker has settled a redirect's target meanwhile, that stands. */
function shortOfSettled(visit: Visit, batch: UrlBatch): Visit {
  const { task, redirects, end } = visit;
  const lastHop = redirects.at(-1);
  const isOpen = /^(pending|skipped|redirect)$/.test(batch.find(end.key)?.outcome ?? 'pending');
  if (!lastHop || task.revisit || end.key === task.key || isOpen) return visit;
  const found = [{ ...urlOf(end), anchor: '', isRedirectTarget: true }];
  return { task, redirects: redirects.slice(0, -1), end: lastHop, found };
}

/** A URL may have been settled meanwhile, as the target of a redirect. */
function stillOwn(visits: Visit[], unqueued: Unqueued[], batch: UrlBatch): Visit[] {
  const own = new Map(unqueued.filter(({ isTarget }) => !isTarget).map((row) => [row.id, row]));
  return visits.filter(({ task }) =>
    task.revisit ? own.get(task.id)?.isAwaited : own.has(task.id) && batch.find(task.key)?.outcome === 'pending',
  );
}

export function batchesOf(db: Postgres, sql: Sql, jobs: Jobs, holder: Holder): Batches {
  const { workerId, territory, leasePrefix } = holder;

  async function takeOne(): Promise<Batch[]> {
    const delivery = await jobs.next();
    if (!delivery) return [];
    const { batchId, lease, host, begunAlone } = delivery;
    const fatal = begunAlone.filter((id, at) => begunAlone.indexOf(id) < at);
    if (fatal.length > 0) await sql.run(FAIL_AS_CRASHED, batchId, fatal, CRASHED);
    const [rows, facts] = await Promise.all([
      sql.all<TaskRow>(OPEN, lease, batchId),
      sql.get<Pick<Batch, 'rootsVersion' | 'stored'>>(HOST, host),
    ]);
    return [{ delivery, tasks: rows.map(toTask), rootsVersion: 0, stored: 0, ...facts }];
  }

  return {
    waitingHosts: (query) => waitingHosts(sql, query),

    async cut(orders, limits) {
      const batches = await generateBatches(sql, holder, orders, limits);
      await jobs.add(batches);
      return batches.length;
    },

    take: async (most) => (await Promise.all(Array.from({ length: most }, takeOne))).flat(),

    claim: async ({ batchId, host, lease }, task, { key }) =>
      (await sql.get(CLAIM, key, task.id, host, batchId, lease, territory, leasePrefix)) !== undefined,

    commit: (visits, leases, notes, steps) =>
      db.concurrently(async (inside) => {
        let own: Visit[] = [];
        const ids = visits.map(({ task }) => task.id);
        const fence = stepAfter(
          () => inside.all<Unqueued>(UNQUEUE, ids, leases),
          async (_, batch, all, unqueued) => {
            own = stillOwn(all, unqueued, batch);
            return { visits: own.map((visit) => shortOfSettled(visit, batch)) };
          },
        );
        const committed = await commitVisits(inside, visits, [fence, ...steps]);
        // All workers on a site write its notes, so these are locked last.
        await writeNotes(inside, notes);
        return { ...committed, accepted: new Set(own.map(({ task }) => task.id)) };
      }),

    async giveBack({ batchId, lease }, urlIds) {
      await sql.run('DELETE FROM queued WHERE batch = ? AND lease = ? AND address_id IN (?)', batchId, lease, urlIds);
    },

    async release({ batchId, lease, finish }) {
      await sql.run('DELETE FROM queued WHERE batch = ? AND lease = ?', batchId, lease);
      finish();
    },

    async whenIdle(exceptHosts, work) {
      if (!(await sql.get(IDLE, exceptHosts))) return false;
      // The turn keeps the others from doing the same, or ending, meanwhile.
      const hasTurn = await sql.get(
        `INSERT INTO idle_turn (worker_id) SELECT id FROM workers WHERE id = ? FOR KEY SHARE
         ON CONFLICT (is_taken) DO UPDATE SET is_taken = true WHERE idle_turn.worker_id = excluded.worker_id RETURNING 1`,
        workerId,
      );
      if (!hasTurn) return false;
      try {
        // Whoever had it before may have found more to do.
        const isIdle = (await sql.get(IDLE, exceptHosts)) !== undefined;
        if (isIdle) await work();
        return isIdle;
      } finally {
        await sql.run('DELETE FROM idle_turn WHERE worker_id = ?', workerId);
      }
    },
  };
}
