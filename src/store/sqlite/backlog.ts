import type { Backlog, SetAside } from '../../model/backlog.ts';
import type { Outcome } from '../../model/outcome.ts';
import type { Task } from '../../model/visit.ts';
import type { Database } from './database.ts';
import { moveUp } from './layers.ts';
import { rankSign } from './state.ts';

const PENDING_AND_FREE = `a.outcome = 'pending' AND a.host = ? AND a.key NOT IN (SELECT value FROM json_each(?))`;

type TaskRow = Omit<Task, 'schemeGuessed'> & {
  guessed: number;
  doubtful: number;
  type: string;
  body: Uint8Array | null;
};

const toTask = ({ guessed, doubtful, type, body, ...row }: TaskRow): Task => ({
  ...row,
  schemeGuessed: guessed === 1,
  isDoubtful: doubtful === 1,
  post: body ? { type, body } : undefined,
});

export function requeue(db: Database, id: number): void {
  db.run(
    `UPDATE addresses SET outcome = 'pending', reason = NULL, detail = NULL, redirect_to = NULL, duplicate_of = NULL, attempts = 0, due_at = 0,
       rank = depth * ? - score WHERE id = ?`,
    rankSign(db),
    id,
  );
}

export const sqliteBacklog = (db: Database): Backlog => ({
  async roots() {
    const rows = db.all<{ url: string; key: string; given: number }>(
      'SELECT url, key, given FROM addresses WHERE depth = 0',
    );
    return rows.map((row) => ({ ...row, given: row.given === 1 }));
  },

  async addStarts(starts) {
    db.transaction(() => {
      for (const { url, key, host, schemeGuessed } of starts) {
        const row = db.get<{ id: number; outcome: Outcome; reason: string | null }>(
          `INSERT INTO addresses (key, url, host, given, scheme_guessed, depth, rank, outcome)
             VALUES (?, ?, ?, 1, ?, 0, 0, 'pending')
           ON CONFLICT DO UPDATE SET given = 1, listed = 0, doubtful = 0 RETURNING id, outcome, reason`,
          key,
          url,
          host,
          Number(schemeGuessed),
        );
        if (!row) continue;
        moveUp(db, row.id, { depth: 0, parentId: null, anchor: null });
        if (row.outcome === 'skipped' || row.reason === 'private-address') requeue(db, row.id);
      }
    });
  },

  async addListed(addresses) {
    const sql = `INSERT OR IGNORE INTO addresses (key, url, host, depth, rank, outcome, listed) VALUES (?, ?, ?, 1, ?, 'pending', 1)`;
    db.transaction(() => {
      const rank = rankSign(db);
      for (const { key, url, host } of addresses) db.run(sql, key, url, host, rank);
    });
  },

  async readOn(host) {
    const sql = `SELECT url FROM tallies t JOIN addresses ON id = first_id
      WHERE ${host === undefined ? '? IS NULL' : 't.host = ?'} AND t.outcome IN ('stored', 'noindex') AND count > 0 LIMIT 1`;
    return db.get<{ url: string }>(sql, host)?.url;
  },

  async waitingHosts(limit) {
    const sql = `SELECT host FROM tallies INDEXED BY waiting WHERE outcome = 'pending' AND count > 0 LIMIT ?`;
    return db.all<{ host: string }>(sql, limit).map((row) => row.host);
  },

  async storedOn(host) {
    return (
      db.get<{ count: number }>(`SELECT count FROM tallies WHERE host = ? AND outcome = 'stored'`, host)?.count ?? 0
    );
  },

  async next(host, busyKeys, now) {
    const busy = JSON.stringify(busyKeys);
    const row = db.get<TaskRow>(
      `SELECT a.id, a.url, a.key, a.host, a.depth, p.url AS parent, a.anchor, a.rank, a.attempts,
         a.scheme_guessed AS guessed, a.doubtful, a.post_type AS type, a.post_body AS body
       FROM addresses a LEFT JOIN addresses p ON p.id = a.parent_id
       WHERE ${PENDING_AND_FREE} AND a.due_at <= ? ORDER BY a.rank, a.id LIMIT 1`,
      host,
      busy,
      now,
    );
    if (row) return toTask(row);
    const sql = `SELECT min(a.due_at) AS due FROM addresses a WHERE ${PENDING_AND_FREE}`;
    return db.get<{ due: number | null }>(sql, host, busy)?.due ?? undefined;
  },

  async outcomeOf(key) {
    return db.get<{ outcome: Outcome }>('SELECT outcome FROM addresses WHERE key = ?', key)?.outcome;
  },

  async setAside(afterId, limit) {
    return db.all<SetAside>(
      `SELECT a.id, a.url, a.depth, p.url AS parent, a.reason, r.status, r.content_type AS contentType
       FROM addresses a LEFT JOIN addresses p ON p.id = a.parent_id LEFT JOIN responses r ON r.address_id = a.id
       WHERE a.id > ? AND a.outcome IN ('skipped', 'blocked', 'failed', 'duplicate', 'noindex') ORDER BY a.id LIMIT ?`,
      afterId,
      limit,
    );
  },

  async requeue(ids) {
    db.transaction(() => {
      for (const id of ids) requeue(db, id);
    });
  },
});
