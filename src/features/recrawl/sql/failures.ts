// Notes why a page failed in a recrawl, until a later one reaches it.
import type { FailureNote } from '../../../core/change.ts';
import type { Visit } from '../../../core/visit.ts';
import { writeNotes } from '../../../store/sql/site-state.ts';
import type { Sql } from '../../../store/sql/sql.ts';

function noteOf({ end, recheck }: Visit): FailureNote {
  const { reason = null, detail = null, response } = recheck?.setback ?? end;
  return { reason, detail, status: response?.status ?? null, isHeld: recheck?.held !== undefined, at: Date.now() };
}

/** A held loss counts, since the page that the store keeps is not what the site shows. */
export async function noteFailures(sql: Sql, visits: Visit[], wasStored: (visit: Visit) => boolean): Promise<void> {
  const keyOf = ({ task }: Visit) => String(task.id);
  const ended = visits.filter(({ recheck }) => recheck).map(keyOf);
  if (ended.length > 0) await sql.run(`DELETE FROM notes WHERE kind = 'failure' AND key IN (?)`, ended);
  const failed = visits.filter((visit) =>
    visit.task.revisit
      ? wasStored(visit) && /^(failed|held)$/.test(visit.recheck?.finding ?? '')
      : visit.end.outcome === 'failed',
  );
  await writeNotes(
    sql,
    failed.map((visit) => ({ kind: 'failure', key: keyOf(visit), value: noteOf(visit) })),
  );
}
