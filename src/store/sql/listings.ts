import type { Listing, ListingFilter, ListingRange, Listings } from '../listings.ts';
import { holdersOf } from './broken-links.ts';
import type { Parameter, Sql } from './sql.ts';

const JOINS = {
  p: 'LEFT JOIN pages p ON p.address_id = a.id',
  r: 'LEFT JOIN responses r ON r.address_id = a.id',
  j: 'LEFT JOIN judgements j ON j.address_id = a.id',
};

const ORDERS: Record<ListingRange['sort'], string> = {
  id: 'a.id',
  url: 'a.url',
  depth: 'a.depth',
  fetchedAt: 'r.fetched_at',
  relevance: 'j.relevance',
};

/** The condition of the index of pages with warnings. */
const WARNED = 'warning_codes IS NOT NULL AND text IS NOT NULL';

/** Only the tables that `clauses` name, as a join costs a look-up for each URL. */
const from = (clauses: string) =>
  [
    'FROM addresses a',
    ...Object.entries(JOINS).flatMap(([name, join]) => (new RegExp(`\\b${name}\\.`).test(clauses) ? join : [])),
    clauses,
  ].join(' ');

function whereOf(filter: ListingFilter): [clause: string, values: Parameter[]] {
  const { text, parentId, warning } = filter;
  const compared: [string, Parameter][] = [
    ['a.outcome IN (?)', filter.outcomes],
    ['a.reason = ?', filter.reason],
    ['a.host = ?', filter.host],
    ['a.depth = ?', filter.depth],
    ['a.parent_id = ?', parentId ?? undefined],
    ['p.renderer = ?', filter.renderer],
    [
      `a.id IN (SELECT address_id FROM pages WHERE ${WARNED} AND ',' || warning_codes || ',' LIKE ?)`,
      warning && `%,${warning},%`,
    ],
  ];
  const given = compared.filter(([, value]) => value !== undefined);
  const [tests, values] = [given.map(([test]) => test), given.map(([, value]) => value)];
  if (parentId === null) tests.push('a.parent_id IS NULL');
  if (text) {
    // A URL keeps what is not ASCII in escapes. SQLite's `lower` knows only ASCII, so both sides go through it.
    const spellings = [text.replace(/[^!-~]+/g, encodeURIComponent), text];
    tests.push(`(lower(a.url) LIKE lower(?) ESCAPE '\\' OR lower(p.title) LIKE lower(?) ESCAPE '\\')`);
    values.push(...spellings.map((spelling) => `%${spelling.replace(/[\\%_]/g, '\\$&')}%`));
  }
  return [tests.length > 0 ? `WHERE ${tests.join(' AND ')}` : '', values];
}

/** In the order of `ids`. */
async function listingsOf(sql: Sql, ids: number[]): Promise<Listing[]> {
  if (ids.length === 0) return [];
  const rows = await sql.all<Omit<Listing, 'fetchedAt'> & { fetchedAt: number | null }>(
    `SELECT a.id, a.url, coalesce(p.title, '') AS title, a.outcome, a.reason, a.detail, a.depth, r.status, p.renderer,
       r.fetched_at AS fetchedAt, j.relevance, a.parent_id AS parentId, a.anchor
     FROM addresses a ${Object.values(JOINS).join(' ')} WHERE a.id IN (?)`,
    ids,
  );
  const broods = await sql.all<{ id: number; children: number; skipped: number }>(
    `SELECT parent_id AS id, count(*) AS children, count(*) FILTER (WHERE outcome = 'skipped') AS skipped
     FROM addresses WHERE parent_id IN (?) GROUP BY parent_id`,
    ids,
  );
  const byId = new Map(rows.map((row) => [row.id, row]));
  const broodOf = new Map(broods.map((brood) => [brood.id, brood]));
  return ids
    .flatMap((id) => byId.get(id) ?? [])
    .map((row) => ({
      ...row,
      fetchedAt: row.fetchedAt ? new Date(row.fetchedAt).toISOString() : null,
      children: broodOf.get(row.id)?.children ?? 0,
      skippedChildren: broodOf.get(row.id)?.skipped ?? 0,
    }));
}

/** Triggers keep a tally by these, so counting by them reads no URL. */
const TALLIED = ['outcomes', 'reason', 'host'];

async function countOf(sql: Sql, filter: ListingFilter): Promise<number> {
  const [where, values] = whereOf(filter);
  const isTallied = Object.entries(filter).every(([name, value]) => value === undefined || TALLIED.includes(name));
  const text = isTallied
    ? `SELECT CAST(sum(a.count) AS bigint) AS total FROM tallies a ${where}`
    : `SELECT count(*) AS total ${from(where)}`;
  return (await sql.get<{ total: number | null }>(text, ...values))?.total ?? 0;
}

/** What has no value to sort by comes last, and so first when the list is read `fromEnd`. */
async function idsOf(sql: Sql, filter: ListingFilter, range: ListingRange, fromEnd = false): Promise<number[]> {
  const { sort, descending, limit, offset } = range;
  const [where, values] = whereOf(filter);
  const direction = descending === fromEnd ? 'ASC' : 'DESC';
  const first = sort === 'id' ? '' : `${ORDERS[sort]} ${direction} NULLS ${fromEnd ? 'FIRST' : 'LAST'},`;
  const text = `SELECT a.id ${from(`${where} ORDER BY ${first} a.id ${direction}`)} LIMIT ? OFFSET ?`;
  const ids = (await sql.all<{ id: number }>(text, ...values, limit, offset)).map(({ id }) => id);
  return fromEnd ? ids.reverse() : ids;
}

async function find(sql: Sql, filter: ListingFilter, range: ListingRange): Promise<[total: number, ids: number[]]> {
  const { limit, offset } = range;
  if (offset === 0) {
    const ids = await idsOf(sql, filter, range);
    return [ids.length < limit ? ids.length : await countOf(sql, filter), ids];
  }
  const total = await countOf(sql, filter);
  if (offset >= total) return [total, []];
  // A sort holds every row that it passes over, so it starts from the nearer end.
  const fromEnd = offset > total / 2;
  const count = Math.min(limit, total - offset);
  const part = { ...range, limit: count, offset: fromEnd ? total - offset - count : offset };
  return [total, await idsOf(sql, filter, part, fromEnd)];
}

export const sqlListings = (sql: Sql): Listings => ({
  async list(filter, range) {
    const [total, ids] = await find(sql, filter, range);
    return { total, rows: await listingsOf(sql, ids) };
  },

  async linksTo(id, limit, offset) {
    const found = await holdersOf(sql, [id], Math.max(limit, 1), offset);
    const ids = found.slice(0, limit).map(({ holderId }) => holderId);
    return { total: found[0]?.total ?? 0, rows: await listingsOf(sql, ids) };
  },

  async linksAmong(ids, limit) {
    if (ids.length === 0) return [];
    // The sum keeps SQLite from looking up every pair of ids.
    const rows = await sql.all<{ source: number; target: number }>(
      `SELECT source_id AS source, target_id AS target FROM links
       WHERE source_id IN (?) AND target_id + 0 IN (?) AND source_id != target_id ORDER BY source_id, target_id LIMIT ?`,
      ...[ids, ids, limit],
    );
    return rows.map(({ source, target }) => [source, target]);
  },

  responsesBySecond: (limit) =>
    sql.all(
      'SELECT fetched_at / 1000 AS "second", count(*) AS count FROM responses GROUP BY 1 ORDER BY 1 DESC LIMIT ?',
      limit,
    ),
});
