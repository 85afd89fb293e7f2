// What workers keep in common so as to look like one visitor: each host's turns, cookies and robots.txt.
import { createHash } from 'node:crypto';
import type { Rest, RobotsCache, SlotTerms } from '../../../core/cluster.ts';
import { TICKET_BITS } from '../../../store/postgres/cluster-tables.ts';
import type { Postgres } from '../../../store/postgres/connection.ts';
import { replace, type Sql } from '../../../store/sql/sql.ts';

const TICKETS = 2 ** TICKET_BITS;
const MOST_SLOTS = 2 ** 30;

export function sharedSlotsOf(db: Sql, workerId: number) {
  const slotOf = (ticket: number) => workerId * TICKETS + (ticket % TICKETS);
  return {
    /** 0 if the slot is granted, else the milliseconds to wait; or `spent` when the run has made `maxRequests`. */
    async take(
      host: string,
      ticket: number,
      { slots, gapMs }: SlotTerms,
      maxRequests: number,
    ): Promise<number | 'spent'> {
      const { wait = 0 } =
        (await db.get<{ wait: number }>(
          'SELECT take_turn(?, ?, ?, ?, ?) AS wait',
          ...[host, slotOf(ticket), Math.min(slots, MOST_SLOTS), Math.ceil(gapMs)],
          maxRequests < Infinity ? maxRequests : null,
        )) ?? {};
      return wait < 0 ? 'spent' : wait;
    },

    async end(host: string, ticket: number, { restMs, backoffMs }: Rest) {
      await db.run('SELECT end_turn(?, ?, ?, ?)', host, slotOf(ticket), Math.ceil(restMs), Math.ceil(backoffMs));
    },
  };
}

export type SealedCookie = { id: string; sealed: Uint8Array };

export const jarIn = (db: Postgres) => ({
  salt: async () => (await db.get<{ salt: string }>('SELECT salt FROM run'))?.salt ?? '',

  changedAfter: (version: number) =>
    db.all<SealedCookie & { version: number }>(
      'SELECT id, sealed, version FROM jar WHERE version > ? ORDER BY version',
      version,
    ),

  put: (cookies: SealedCookie[]) =>
    db.concurrently(async (sql) => {
      // Versions must become visible in their order.
      await sql.concurrency?.lock(['jar']);
      await sql.insert(
        'jar',
        cookies.map(({ id, sealed }) => ({ id, sealed })),
        'ON CONFLICT (id) DO UPDATE SET sealed = excluded.sealed, version = excluded.version',
      );
    }),
});

const digest = (key: string) => createHash('sha1').update(key).digest('base64');

export const robotsIn = (db: Sql): RobotsCache => ({
  async get(key) {
    const row = await db.get<{ value: string }>('SELECT value FROM robots WHERE key = ?', digest(key));
    return row && JSON.parse(row.value);
  },

  put: (key, value) => replace(db, 'robots', ['key'], [{ key: digest(key), value: JSON.stringify(value) }]),
});
