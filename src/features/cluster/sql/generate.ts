// Batches are cut from the frontier, which is the truth about what is left to do. `queued` marks the URLs that are in
// a job. Its key keeps a URL out of two, and its rows count against the limits of pages.

import { randomUUID } from 'node:crypto';
import type { Sql } from '../../../store/sql/sql.ts';
import type { Batches, BatchOrder, WaitingHost } from '../types.ts';
import type { BatchJob, Jobs } from './job-queue.ts';

export interface Holder {
  workerId: number;
  /** Its partition. Each has a queue of its own. */
  territory: string;
  /** Every lease of this worker begins with it. It is the whole lease of what it has cut, and nobody has taken yet. */
  leasePrefix: string;
}

const ADDED_WITHIN_MS = 5000;

const IS_UNCLAIMED = 'NOT EXISTS (SELECT FROM queued q WHERE q.digest = key_digest(a.key))';
const IS_FREE = `a.outcome = 'pending' AND ${IS_UNCLAIMED}`;
const firstDue = (columns: string, host: string, now: string, limit: string, revisits = false) =>
  revisits
    ? `SELECT ${columns} FROM revisits v JOIN addresses a ON a.id = v.address_id
       WHERE v.host = ${host} AND v.due_at <= ${now} AND ${IS_UNCLAIMED} ORDER BY v.place, v.address_id LIMIT ${limit}`
    : `SELECT ${columns} FROM addresses a WHERE a.host = ${host} AND a.due_at <= ${now} AND ${IS_FREE} ORDER BY a.rank, a.id LIMIT ${limit}`;

/** A host may come more than once, since its count may be in parts. */
export const waitingHosts = (
  sql: Sql,
  { after, limit, untouched, revisits, bestFirst }: Parameters<Batches['waitingHosts']>[0],
) =>
  sql.all<WaitingHost>(
    `SELECT t.id AS cursor, t.host, first.url, first.rank, t.count AS pending
     FROM tally_parts t, LATERAL (${firstDue('a.url, a.rank', 't.host', '?1', '1', revisits)}) AS first
     WHERE ${revisits ? '' : `t.outcome = 'pending' AND`} t.count > 0 AND t.id > ?2
       ${untouched ? 'AND NOT EXISTS (SELECT FROM queued q WHERE q.host = t.host)' : ''}
     ORDER BY ${bestFirst ? 'first.rank,' : ''} t.id LIMIT ?3`,
    ...[Date.now(), after, limit],
  );

const SKIP_IF_FULL = `UPDATE addresses SET outcome = 'skipped', reason = ?3, detail = ?4 WHERE id IN (
  SELECT id FROM addresses a WHERE (SELECT count FROM tallies WHERE host = ?1 AND outcome = 'stored') >= ?2
    AND a.host = ?1 AND ${IS_FREE} FOR UPDATE SKIP LOCKED)`;

const cut = (revisits?: boolean) => `
  WITH chosen AS (${firstDue('a.id, a.key', '?1', '?2', 'least(?3, room_for(?1, ?4, ?5))', revisits)})
  INSERT INTO queued (digest, address_id, host, batch, lease, territory)
  SELECT key_digest(key), id, ?1, ?6::uuid, ?7, ?8 FROM chosen ORDER BY id ON CONFLICT DO NOTHING RETURNING address_id`;

/** Each batch is cut by one statement, so that no lock is held over a round trip. */
export async function generateBatches(
  sql: Sql,
  { leasePrefix, territory }: Holder,
  ...[orders, { maxPages, hostFull, revisits }]: Parameters<Batches['cut']>
): Promise<BatchJob[]> {
  // A page that is visited again takes no more room.
  const limit = (most: number) => (revisits || most === Infinity ? null : most);
  async function cutOne({ host, size, maxPages: mostOnHost }: BatchOrder): Promise<BatchJob[]> {
    const batchId = randomUUID();
    const [chosen] = await Promise.all([
      sql.all(
        cut(revisits),
        host,
        Date.now(),
        size,
        limit(maxPages),
        limit(mostOnHost),
        batchId,
        leasePrefix,
        territory,
      ),
      limit(mostOnHost) !== null && sql.run(SKIP_IF_FULL, host, mostOnHost, hostFull.reason, hostFull.detail),
    ]);
    return chosen.length > 0 ? [{ batchId, host }] : [];
  }
  return (await Promise.all(orders.map(cutOne))).flat();
}

/**
 * A worker may be lost between cutting a batch and adding its job, so old batches are added again: the queue ignores
 * a job that it has. The URLs of a queue that has no worker left go back to the frontier.
 */
export async function queueAgain(sql: Sql, jobs: Jobs, { territory }: Holder): Promise<void> {
  const old = await sql.all<BatchJob>(
    `WITH unserved AS (DELETE FROM queued WHERE territory NOT IN (SELECT territory FROM workers))
     SELECT DISTINCT batch AS batchId, host FROM queued WHERE territory = ? AND queued_at < now_ms() - ${ADDED_WITHIN_MS}`,
    territory,
  );
  await jobs.add(old);
}
