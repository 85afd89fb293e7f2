// The resources that archived pages need, and which page needs which.
import { type ArchiveReport, isKept, type MissingResource, type Resource } from '../../core/resource.ts';
import type { Bodies } from '../bodies/index.ts';
import { type Columns, IGNORE, replace, type Sql } from './sql.ts';

/** What one page needs. */
export interface Needs {
  /** Its markup and its style sheets name these. */
  named: Resource[];
  /** Its scripts asked for these besides. Absent if those on record still hold. */
  scripted?: Resource[];
}

type Row = Omit<MissingResource, 'post'> & {
  postType: string | null;
  postBody: Uint8Array | null;
  status: number;
  headers: string;
  contentType: string;
  digest: string | null;
};

/** One whose body has been collected counts as never fetched. */
const RESOURCES = `
  SELECT r.key, url, destination, method, fetched_at AS fetchedAt, post_type AS postType, post_body AS postBody,
    status, headers, content_type AS contentType, digest, reason, detail
  FROM resources r WHERE (digest IS NULL OR EXISTS (SELECT 1 FROM bodies b WHERE b.digest = r.digest))`;

function fromRow({ postType, postBody, status, headers, contentType, digest, reason, detail, ...row }: Row): Resource {
  const request = { ...row, post: postBody ? { type: postType ?? '', body: postBody } : undefined };
  return digest === null
    ? { ...request, reason, detail }
    : { ...request, status, headers: JSON.parse(headers), contentType, digest };
}

function toRow(resource: Resource): Columns {
  const { key, url, destination, method, fetchedAt, post } = resource;
  const [kept, missing] = isKept(resource) ? [resource] : [undefined, resource];
  return {
    key,
    url,
    destination,
    method,
    fetched_at: fetchedAt,
    status: kept?.status,
    content_type: kept?.contentType,
    digest: kept?.digest,
    reason: missing?.reason,
    detail: missing?.detail,
    headers: kept && JSON.stringify(kept.headers),
    post_type: post?.type,
    post_body: post?.body,
  };
}

export async function resourceByKey(sql: Sql, key: string): Promise<Resource | undefined> {
  const row = await sql.get<Row>(`${RESOURCES} AND r.key = ?`, key);
  return row && fromRow(row);
}

export const isArchived = async (sql: Sql, id: number): Promise<boolean> =>
  Boolean(await sql.get('SELECT 1 FROM archived WHERE address_id = ?', id));

export async function resourcesOf(sql: Sql, id: number): Promise<Resource[] | undefined> {
  if (!(await isArchived(sql, id))) return undefined;
  const text = `${RESOURCES} AND r.key IN (SELECT resource FROM needs WHERE address_id = ?) ORDER BY url, fetched_at`;
  return (await sql.all<Row>(text, id)).map(fromRow);
}

/** `pages` are by the id of their URL. Call it in their transaction. */
export async function writeNeeds(sql: Sql, pages: Map<number, Needs>): Promise<void> {
  if (pages.size === 0) return;
  const all = [...pages.values()].flatMap(({ named, scripted = [] }) => [...named, ...scripted]);
  // In one order, so that two workers never wait for each other's rows.
  const resources = [...new Set(all)].sort((a, b) => (a.key < b.key ? -1 : 1));
  await replace(sql, 'resources', ['key'], resources.map(toRow));
  await sql.run(
    'DELETE FROM needs WHERE address_id IN (?) AND (by_script = 0 OR address_id IN (?))',
    [...pages.keys()],
    [...pages].flatMap(([id, { scripted }]) => (scripted ? id : [])),
  );
  const rows = [...pages].flatMap(([id, { named, scripted = [] }]) =>
    [named, scripted].flatMap((list, isScripted) =>
      list.map(({ key }) => ({ address_id: id, resource: key, by_script: isScripted })),
    ),
  );
  await sql.insert('needs', rows, IGNORE);
  await sql.insert(
    'archived',
    Array.from(pages.keys(), (id) => ({ address_id: id })),
    IGNORE,
  );
}

/** From now on these pages count as stored without their resources. */
export async function forgetNeeds(sql: Sql, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  for (const table of ['needs', 'archived']) await sql.run(`DELETE FROM ${table} WHERE address_id IN (?)`, ids);
}

export const hasArchivedPages = async (sql: Sql): Promise<boolean> =>
  Boolean(await sql.get('SELECT 1 FROM archived LIMIT 1'));

/** Deletes the resources and the bodies that no stored page or duplicate needs, of those that were fetched by then. */
export async function collectUnused(sql: Sql, bodies: Bodies, before: number, buckets: string[]): Promise<void> {
  const isUsed = ['bodies', 'pieces', 'buckets', 'resources', 'archived'].map(
    (table) => `EXISTS (SELECT 1 FROM ${table})`,
  );
  if (!(await sql.get(`SELECT 1 WHERE ${isUsed.join(' OR ')}`))) return;
  const gone = `SELECT address_id FROM archived JOIN addresses a ON a.id = address_id WHERE a.outcome <> 'duplicate'
    EXCEPT SELECT address_id FROM copies`;
  for (const table of ['needs', 'archived']) await sql.run(`DELETE FROM ${table} WHERE address_id IN (${gone})`);
  await sql.run(
    'DELETE FROM resources WHERE fetched_at <= ? AND key IN (SELECT key FROM resources EXCEPT SELECT resource FROM needs)',
    before,
  );
  await bodies.collect(before, buckets);
}

export async function archiveReport(sql: Sql): Promise<ArchiveReport | null> {
  const rows = await sql.all<{ reason: string | null; count: number }>(
    `SELECT reason, count(*) AS count FROM resources WHERE destination <> 'document' GROUP BY reason ORDER BY 2 DESC`,
  );
  if (rows.length === 0) return null;
  return {
    kept: rows.find(({ reason }) => reason === null)?.count ?? 0,
    missing: Object.fromEntries(rows.flatMap(({ reason, count }) => (reason === null ? [] : [[reason, count]]))),
  };
}
