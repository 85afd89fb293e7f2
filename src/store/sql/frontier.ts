import type { Frontier, SetAside } from '../../core/frontier.ts';
import type { Outcome } from '../../core/outcome.ts';
import type { Cause, Task } from '../../core/visit.ts';
import { enter } from './enter.ts';
import { type Connection, concurrently } from './sql.ts';
import { rankSign, readValue, writeValue } from './state.ts';
import { GIVEN, UrlBatch } from './url-batch.ts';

const PENDING_AND_FREE = `a.outcome = 'pending' AND a.host = ? AND a.key NOT IN (?)`;
const NO_PARENT = { parentId: null, anchor: null };

export const TASKS = `
  SELECT a.id, a.url, a.key, a.host, a.depth, p.url AS parent, a.anchor, a.rank,
    coalesce(v.attempts, a.attempts) AS attempts, v.cause,
    a.scheme_guessed AS guessed, a.given, a.doubtful, a.unsafe, a.post_type AS type, a.post_body AS body
  FROM addresses a LEFT JOIN addresses p ON p.id = a.parent_id LEFT JOIN revisits v ON v.address_id = a.id`;

export type TaskRow = Omit<Task, 'schemeGuessed'> & {
  cause: Cause | null;
  guessed: number;
  given: number;
  doubtful: number;
  unsafe: number;
  type: string;
  body: Uint8Array | null;
};

export const toTask = (row: TaskRow): Task => ({
  id: row.id,
  url: row.url,
  key: row.key,
  host: row.host,
  depth: row.depth,
  parent: row.parent,
  anchor: row.anchor,
  rank: row.rank,
  attempts: row.attempts,
  schemeGuessed: row.guessed === 1 && !row.cause,
  isDoubtful: row.doubtful === 1,
  isUnsafe: row.unsafe === 1,
  isEntry: row.given === GIVEN.entry,
  revisit: row.cause ?? undefined,
  post: row.body ? { type: row.type, body: row.body } : undefined,
});

const keysOf = (addresses: { key: string }[]) => addresses.map(({ key }) => key);

export const sqlFrontier = (db: Connection): Frontier => ({
  async roots() {
    const rows = await db.all<{ url: string; key: string; given: number }>(
      'SELECT url, key, given FROM addresses INDEXED BY roots WHERE depth = 0 ORDER BY id',
    );
    return rows.map(({ url, key, given }) => ({
      url,
      key,
      given: given === GIVEN.user,
      mayBePrivate: given === GIVEN.user || given === GIVEN.private,
    }));
  },

  addSeeds: (seeds) =>
    db.transaction(async (sql) => {
      const batch = await UrlBatch.load(sql, keysOf(seeds));
      const top = { depth: 0, ...NO_PARENT };
      for (const seed of seeds) {
        const known = batch.find(seed.key);
        const given = GIVEN[seed.borrowed ?? 'user'];
        if (!known) {
          batch.set(batch.add(seed, { ...top, listed: 0 }), { given, scheme_guessed: Number(seed.schemeGuessed) });
          continue;
        }
        batch.set(known, { given, listed: 0, doubtful: 0, score: Math.max(known.score, 0) });
        if (known.depth > 0) batch.moveUp(known, top);
        if (known.outcome === 'skipped' || known.reason === 'private-address') batch.requeue(known);
      }
      await batch.write();
      await batch.moveAll();
    }),

  addListed: (addresses) =>
    concurrently(db, async (sql) => {
      const batch = await UrlBatch.load(sql, keysOf(addresses));
      for (const address of addresses) {
        if (!batch.find(address.key)) enter(batch, address, { depth: 1, ...NO_PARENT, listed: 1 }, address.skip);
      }
      await batch.write();
    }),

  async readOn(host) {
    const text = `SELECT url FROM tallies t JOIN addresses a ON a.id = first_id
      WHERE t.outcome IN ('stored', 'noindex') AND count > 0 ${host === undefined ? '' : 'AND t.host = ?'} LIMIT 1`;
    return (await db.get<{ url: string }>(text, ...(host === undefined ? [] : [host])))?.url;
  },

  async waitingHosts(limit, isBestFirst) {
    const best = `(SELECT min(rank) FROM addresses a WHERE a.host = tallies.host AND a.outcome = 'pending'),`;
    const text = `SELECT host FROM tallies INDEXED BY waiting WHERE outcome = 'pending' AND count > 0
      ORDER BY ${isBestFirst ? best : ''} id LIMIT ?`;
    return (await db.all<{ host: string }>(text, limit)).map((row) => row.host);
  },

  async storedOn(host) {
    const text = `SELECT count FROM tallies WHERE host = ? AND outcome = 'stored'`;
    return (await db.get<{ count: number }>(text, host))?.count ?? 0;
  },

  async next(host, busyKeys, now, most) {
    const first = `${TASKS} WHERE ${PENDING_AND_FREE} AND a.due_at <= ? ORDER BY a.rank, a.id LIMIT ${most}`;
    const rows = await db.all<TaskRow>(first, host, busyKeys, now);
    if (rows.length > 0) return rows.map(toTask);
    const soonest = `SELECT min(a.due_at) AS due FROM addresses a WHERE ${PENDING_AND_FREE}`;
    return (await db.get<{ due: number | null }>(soonest, host, busyKeys))?.due ?? undefined;
  },

  outcomeOf: async (key) =>
    (await db.get<{ outcome: Outcome }>('SELECT outcome FROM addresses WHERE key = ?', key))?.outcome,

  setAside: (afterId, limit) =>
    db.all<SetAside>(
      `SELECT a.id, a.url, a.depth, p.url AS parent, a.reason, r.status, r.content_type AS contentType,
         CASE a.given WHEN ${GIVEN.entry} THEN 1 ELSE 0 END AS isEntry
       FROM addresses a LEFT JOIN addresses p ON p.id = a.parent_id LEFT JOIN responses r ON r.address_id = a.id
       WHERE a.id > ? AND a.outcome IN ('skipped', 'blocked', 'failed', 'duplicate', 'noindex') ORDER BY a.id LIMIT ?`,
      afterId,
      limit,
    ),

  requeue: (ids) =>
    db.transaction(async (sql) => {
      await sql.run(
        `UPDATE addresses SET outcome = 'pending', reason = NULL, detail = NULL, redirect_to = NULL, duplicate_of = NULL,
           attempts = 0, due_at = 0, rank = depth * ? - score WHERE id IN (?)`,
        await rankSign(sql),
        ids,
      );
    }),

  flagUnsafe: (addresses) =>
    concurrently(db, async (sql) => {
      for (const { key, parentId } of addresses) {
        const [ofParent, values] = parentId === undefined ? ['', []] : ['AND parent_id = ?', [parentId]];
        await sql.run(`UPDATE addresses SET unsafe = 1 WHERE key = ? ${ofParent}`, key, ...values);
      }
    }),

  unflaggedAfter: async () => (await readValue<number | null>(db, 'unflaggedAfter')) ?? undefined,

  setUnflaggedAfter: (id) => db.transaction((sql) => writeValue(sql, 'unflaggedAfter', id ?? null)),
});
