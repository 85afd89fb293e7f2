import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Visit } from '../model/visit.ts';

/** Gathers the visits that end at about the same time into one transaction. Resolves once the visit is written. */
export function createCommitter(write: (visits: Visit[]) => Promise<void>): (visit: Visit) => Promise<void> {
  let gathering: { visits: Visit[]; written: Promise<void> } | undefined;
  let previous: Promise<unknown> = Promise.resolve();
  return (visit) => {
    if (!gathering) {
      const visits: Visit[] = [];
      const written = Promise.all([previous, nextTurn()]).then(() => {
        gathering = undefined;
        return write(visits);
      });
      gathering = { visits, written };
      previous = written.catch(() => {});
    }
    gathering.visits.push(visit);
    return gathering.written;
  };
}
