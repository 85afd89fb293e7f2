// Each page's schedule, and the queue of those that are to be visited again. A page has no schedule until it is needed.

import type { Cause } from '../../../core/visit.ts';
import { pack, unpack } from '../../../store/packing.ts';
import { TASKS, type TaskRow, toTask } from '../../../store/sql/frontier.ts';
import { type Connection, concurrently, IGNORE, replace, type Sql } from '../../../store/sql/sql.ts';
import { readValue, writeValue } from '../../../store/sql/state.ts';
import { firstWait } from '../schedule.ts';
import type { Earlier, Recrawl, Revisits, Scheduled } from '../types.ts';

/** After so many hints in a row that led to no change, a page's `lastmod` is no longer believed. */
const FALSE_HINTS = 2;

/** URLs that carry a version or a time are never asked for again. */
const RESOURCES_KEPT_MS = 90 * 86_400_000;

const CHECKED_AT = 'coalesce(s.checked_at, r.fetched_at, 0)';

/** What met a wall when it was first asked for is due at once, as after an outage. */
const FAILURES = `CASE WHEN s.checked_at IS NOT NULL THEN s.failures
  WHEN a.reason IN ('wall', 'login') THEN 1
  WHEN EXISTS (SELECT 1 FROM pages w WHERE w.address_id = a.id AND w.warning_codes LIKE '%wall%') THEN 1 ELSE 0 END`;

/** Compressed. No wall says more. */
const SHORT_TEXT_BYTES = 4000;

/** What was fetched or tried. A copy has no schedule: it is checked after its original. */
const IS_REVISITED = `(a.outcome IN ('stored', 'gone', 'failed', 'noindex', 'redirect')
  OR a.reason IN ('robots', 'robots-unreachable', 'off-topic', 'page-dropped', 'not-kept')
  OR (a.reason = 'type' AND r.content_type LIKE '%html%'))`;

export const SCHEDULES = `
  SELECT a.id, a.key, a.url, a.host, s.wait, ${CHECKED_AT} AS checkedAt, ${FAILURES} AS failures, s.lastmod,
    coalesce(s.false_hints, 0) AS falseHints, CASE WHEN ${IS_REVISITED} THEN 1 ELSE 0 END AS isRevisited
  FROM addresses a LEFT JOIN schedules s ON s.address_id = a.id LEFT JOIN responses r ON r.address_id = a.id`;

export type ScheduleRow = Scheduled & { key: string; lastmod: number | null; falseHints: number; isRevisited: number };

/** Steps from host to host in the index, however many URLs each has. */
const HOSTS = `
  WITH RECURSIVE found (host) AS (
    SELECT min(host) FROM revisits
    UNION ALL SELECT (SELECT min(v.host) FROM revisits v WHERE v.host > found.host) FROM found WHERE host IS NOT NULL)
  SELECT host FROM found WHERE host IS NOT NULL LIMIT ?`;

export const readRecrawl = async (sql: Sql): Promise<Recrawl | undefined> =>
  (await readValue<Recrawl | null>(sql, 'round')) ?? undefined;

export const queueRevisits = (sql: Sql, pages: Scheduled[], cause: Cause): Promise<void> =>
  sql.insert(
    'revisits',
    pages.map(({ id, host, checkedAt }) => ({ address_id: id, host, place: checkedAt, cause })),
    cause === 'reread' ? 'ON CONFLICT (address_id) DO UPDATE SET cause = excluded.cause' : IGNORE,
  );

async function hint(sql: Sql, ...[entries, mayQueue]: Parameters<Revisits['hint']>): Promise<void> {
  const times = new Map(entries.map(({ key, lastmod }) => [key, lastmod]));
  const rows = await sql.all<ScheduleRow>(`${SCHEDULES} WHERE a.key IN (?)`, [...times.keys()]);
  const moved = rows.filter(({ key, lastmod }) => lastmod === null || (mayQueue && lastmod !== times.get(key)));
  await replace(
    sql,
    'schedules',
    ['address_id'],
    moved.map(({ id, key }) => ({ address_id: id, lastmod: times.get(key) })),
  );
  const isHinted = ({ key, lastmod, checkedAt, falseHints, isRevisited }: ScheduleRow) =>
    isRevisited && falseHints < FALSE_HINTS && (lastmod !== null || (times.get(key) ?? 0) > checkedAt);
  if (mayQueue) await queueRevisits(sql, moved.filter(isHinted), 'hint');
}

async function earlier(sql: Sql, id: number): Promise<Earlier | undefined> {
  const row = await sql.get<
    Omit<Earlier, 'headers' | 'warnings' | 'restricted'> & {
      headers: string;
      warnings: string;
      restricted: number | null;
      state: string | null;
    }
  >(
    `SELECT a.outcome, a.reason, coalesce(s.failures, 0) AS failures, r.status, coalesce(r.headers, '{}') AS headers,
       coalesce(r.content_type, '') AS contentType, coalesce(r.fetched_at, 0) AS fetchedAt, r.restricted,
       coalesce(p.renderer, 'none') AS renderer, coalesce(p.title, '') AS title,
       coalesce(p.warnings, '[]') AS warnings, p.text, p.links, h.kind AS held, h.state
     FROM addresses a LEFT JOIN responses r ON r.address_id = a.id LEFT JOIN pages p ON p.address_id = a.id
       LEFT JOIN schedules s ON s.address_id = a.id LEFT JOIN held_changes h ON h.address_id = a.id
     WHERE a.id = ?`,
    id,
  );
  if (!row) return undefined;
  const { state, headers, warnings, restricted, ...rest } = row;
  return {
    ...rest,
    headers: JSON.parse(headers),
    warnings: JSON.parse(warnings),
    restricted: Boolean(restricted),
    isReleased: state === 'released',
  };
}

export const sqlRevisits = (db: Connection): Revisits => ({
  waitingHosts: async (limit) => (await db.all<{ host: string }>(HOSTS, limit)).map(({ host }) => host),

  async next(host, busyKeys, now, most) {
    const free = 'v.host = ? AND a.key NOT IN (?)';
    const first = `${TASKS} WHERE ${free} AND v.due_at <= ? ORDER BY v.place, v.address_id LIMIT ${most}`;
    const rows = await db.all<TaskRow>(first, host, busyKeys, now);
    if (rows.length > 0) return rows.map(toTask);
    const soonest = `SELECT min(v.due_at) AS due FROM revisits v JOIN addresses a ON a.id = v.address_id WHERE ${free}`;
    return (await db.get<{ due: number | null }>(soonest, host, busyKeys))?.due ?? undefined;
  },

  scheduled: ({ afterId, limit, until, every }) =>
    db.all<Scheduled>(
      `${SCHEDULES} WHERE a.id > ?1 AND ${IS_REVISITED} AND (${FAILURES} > 0 OR ${CHECKED_AT} + ?2 <= ?3
         OR ${CHECKED_AT} + coalesce(s.wait, ?4) <= ?3) ORDER BY a.id LIMIT ?5`,
      ...[afterId, every, until, firstWait(every), limit],
    ),

  queue: (pages, cause) => db.transaction((sql) => queueRevisits(sql, pages, cause)),
  hint: (entries, mayQueue) => db.transaction((sql) => hint(sql, entries, mayQueue)),
  waiting: async () => (await db.get<{ count: number }>('SELECT count(*) AS count FROM revisits'))?.count ?? 0,
  waitingOn: async (host) => (await db.all<TaskRow>(`${TASKS} WHERE v.host = ? LIMIT 200`, host)).map(toTask),
  earlier: (id) => earlier(db, id),

  shortOrRemoved: (afterId, limit) =>
    db.all(
      `SELECT a.id, a.url, a.host, NULL AS wait, 0 AS checkedAt, 0 AS failures, p.title, p.text
       FROM addresses a JOIN pages p ON p.address_id = a.id
       WHERE a.id > ? AND ((a.outcome = 'stored' AND length(p.text) < ${SHORT_TEXT_BYTES})
         OR a.outcome = 'redirect'
         OR (a.outcome = 'noindex' AND EXISTS (SELECT 1 FROM changes c WHERE c.address_id = a.id)))
       ORDER BY a.id LIMIT ?`,
      afterId,
      limit,
    ),

  async resource(key) {
    const row = await db.get<{ headers: string; body: Uint8Array }>(
      'SELECT headers, body FROM answers WHERE key = ?',
      key,
    );
    return row && { headers: JSON.parse(row.headers), body: new Uint8Array(unpack(row.body)) };
  },

  keepResources(resources) {
    const rows = Array.from(resources, ([key, { headers, body }]) => ({
      key,
      kept_at: Date.now(),
      headers: JSON.stringify(headers),
      body: pack(body),
    }));
    return concurrently(db, (sql) => replace(sql, 'answers', ['key'], rows));
  },

  beginRecrawl: (keepVersions, looksForWalls) =>
    db.transaction(async (sql) => {
      await sql.run('DELETE FROM answers WHERE kept_at < ?', Date.now() - RESOURCES_KEPT_MS);
      const counts = { added: 0, changed: 0, unchanged: 0, gone: 0, failed: 0 };
      const walls = looksForWalls ? 0 : undefined;
      await writeValue(sql, 'round', { startedAt: Date.now(), keepVersions, counts, walls } satisfies Recrawl);
    }),

  latestRecrawl: () => readRecrawl(db),
  posted: async () => (await readValue<number | null>(db, 'posted')) ?? undefined,
  notePosted: (id) => db.transaction((sql) => writeValue(sql, 'posted', id ?? null)),
});
