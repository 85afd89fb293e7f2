// A job may be delivered twice, so a visit is written only if it can take its URL out of that job.
import type { Note } from '../../../core/site-state.ts';
import { urlOf } from '../../../core/url.ts';
import type { Visit } from '../../../core/visit.ts';
import type { Postgres } from '../../../store/postgres/connection.ts';
import { type CommitStep, commitVisits, stepAfter } from '../../../store/sql/commit.ts';
import { writeNotes } from '../../../store/sql/site-state.ts';
import type { UrlBatch } from '../../../store/sql/url-batch.ts';

const UNQUEUE = `
  DELETE FROM queued q USING unnest(?::bigint[], ?::text[]) AS own (id, job) WHERE q.address_id = own.id AND q.job = own.job
  RETURNING own.id, is_reserved AS isReserved, EXISTS (SELECT FROM revisits v WHERE v.address_id = own.id) AS isAwaited`;

type Unqueued = { id: number; isReserved: boolean; isAwaited: boolean };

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
  const own = new Map(unqueued.filter(({ isReserved }) => isReserved).map((row) => [row.id, row]));
  return visits.filter(({ task }) =>
    task.revisit ? own.get(task.id)?.isAwaited : own.has(task.id) && batch.find(task.key)?.outcome === 'pending',
  );
}

/** `jobs` are those of the visits. `accepted` are the visits that were written. */
export const commitQueued = (db: Postgres, visits: Visit[], jobs: string[], notes: Note[], steps: CommitStep[]) =>
  db.concurrently(async (sql) => {
    let accepted: Visit[] = [];
    const ids = visits.map(({ task }) => task.id);
    const fence = stepAfter(
      () => sql.all<Unqueued>(UNQUEUE, ids, jobs),
      async (_, batch, all, unqueued) => {
        accepted = stillOwn(all, unqueued, batch);
        return { visits: accepted.map((visit) => shortOfSettled(visit, batch)) };
      },
    );
    const committed = await commitVisits(sql, visits, [fence, ...steps]);
    // All workers on a site write its notes, so these are locked last.
    await writeNotes(sql, notes);
    return { ...committed, accepted };
  });
