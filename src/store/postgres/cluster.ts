// What a database knows of the workers that share it.
import type { Partition, WorkerInfo } from '../../core/cluster.ts';
import type { Sql } from '../sql/sql.ts';
import type { Cluster } from '../store.ts';
import type { Postgres } from './connection.ts';
import { layoutOf } from './layout.ts';

/** A worker that has not been heard of for this long is lost. */
export const LEASE_MS = 15_000;

type WorkerRow = Pick<WorkerInfo, 'id' | 'name' | 'stored' | 'rate'> & {
  partition: string;
  started: number;
  seen: number;
};

export async function liveWorkers(db: Sql): Promise<WorkerInfo[]> {
  const rows = await db.all<WorkerRow>(
    `SELECT id, name, territory AS partition, started_at AS started, seen_at AS seen, stored, rate FROM workers
     WHERE seen_at >= now_ms() - ${LEASE_MS} ORDER BY id`,
  );
  return rows.map(({ partition, started, seen, ...row }) => ({
    ...row,
    startedAt: new Date(started).toISOString(),
    seenAt: new Date(seen).toISOString(),
    ...(JSON.parse(partition) as Partition),
  }));
}

export function clusterOf(db: Postgres, url: string, soleHolder: Cluster['soleHolder']): Cluster {
  return {
    db,
    url,
    soleHolder,
    workers: () => liveWorkers(db),
    isIdle: async () => !(await db.get('SELECT 1 FROM queued LIMIT 1')),
    runStartedAt: async () => (await db.get<{ at: number }>('SELECT started_at AS at FROM run'))?.at ?? 0,
    claimIndexing: () => db.claim(layoutOf(url).locks.indexer),
  };
}
