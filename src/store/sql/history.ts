// The log of changes, and pages' earlier versions.

import { withoutBoilerplate } from '../../core/boilerplate.ts';
import type { Change, ChangeFilter, Differences, History, Version } from '../../core/change.ts';
import { unpackJson, unpackText } from '../packing.ts';
import { refreshReport } from './refresh-report.ts';
import { boilerplatesOf } from './site-state.ts';
import { lastWithoutGap, type Parameter, type Sql } from './sql.ts';
import { readValue } from './state.ts';

type ChangeRow = Pick<Change, 'id' | 'kind' | 'url' | 'title' | 'detail'> & {
  at: number;
  restricted: number;
  differences: Uint8Array | null;
};

type VersionRow = Pick<Version, 'url' | 'title'> &
  Record<'changedAt' | 'fetchedAt' | 'replacedAt' | 'restricted', number> & { text: Uint8Array };

/** A page that is restricted now has much of its earlier text, and a store of format 1 marked a change by its result alone. */
const RESTRICTED = `CASE WHEN c.restricted = 1
  OR EXISTS (SELECT 1 FROM responses r WHERE r.address_id = c.address_id AND r.restricted = 1)
  OR EXISTS (SELECT 1 FROM versions v WHERE v.address_id = c.address_id AND v.replaced_at = c.at AND v.restricted = 1)
  THEN 1 ELSE 0 END`;

const iso = (ms: number) => new Date(ms).toISOString();

function whereOf({ since, urlId, kind, afterId = 0, beforeId }: ChangeFilter): [string, Parameter[]] {
  const tests = Object.entries({
    'c.id > ?': afterId,
    'c.id < ?': beforeId,
    'c.at >= ?': since,
    'c.address_id = ?': urlId,
    'c.kind = ?': kind,
  }).filter(([, value]) => value !== undefined);
  return [tests.map(([test]) => test).join(' AND '), tests.map(([, value]) => value)];
}

function toChange({ id, kind, at, url, title, detail, restricted, differences }: ChangeRow): Change {
  const shown = differences
    ? unpackJson<Differences>(differences)
    : { text: [], fields: [], isCut: kind === 'changed' };
  return { id, kind, at: iso(at), url, title, detail, restricted: restricted === 1, ...shown };
}

export const sqlHistory = (sql: Sql): History => ({
  hasBegun: async () => Boolean(await readValue(sql, 'round')),

  report: ({ limit, offset }) => refreshReport(sql, limit, offset),

  async count(filter) {
    const [where, values] = whereOf(filter);
    const text = `SELECT count(*) AS count FROM changes c WHERE ${where}`;
    return (await sql.get<{ count: number }>(text, ...values))?.count ?? 0;
  },

  async changes(filter, { limit, offset = 0, oldestFirst }) {
    const { afterId = 0, beforeId = Number.MAX_SAFE_INTEGER } = filter;
    const last = await lastWithoutGap(sql, 'changes', 'id', afterId);
    const [where, values] = whereOf(last < beforeId ? { ...filter, beforeId: last + 1 } : filter);
    const rows = await sql.all<ChangeRow>(
      `SELECT c.id, c.kind, c.at, a.url, c.title, c.detail, ${RESTRICTED} AS restricted, c.differences
       FROM changes c JOIN addresses a ON a.id = c.address_id
       WHERE ${where} ORDER BY c.id ${oldestFirst ? 'ASC' : 'DESC'} LIMIT ? OFFSET ?`,
      ...[...values, limit, offset],
    );
    return rows.map(toChange);
  },

  async pageKindOf(changeId) {
    const row = await sql.get<{ text: Uint8Array | null }>(
      `SELECT coalesce((SELECT p.text FROM pages p WHERE p.address_id = c.address_id),
         (SELECT v.text FROM versions v WHERE v.address_id = c.address_id ORDER BY v.id DESC LIMIT 1)) AS text
       FROM changes c WHERE c.id = ?`,
      changeId,
    );
    return row?.text ? unpackText(row.text).kind : undefined;
  },

  async textsSince(urlId, since) {
    const rows = await sql.all<Pick<VersionRow, 'url' | 'changedAt' | 'text'>>(
      `SELECT a.url, v.changed_at AS changedAt, v.text FROM versions v JOIN addresses a ON a.id = v.address_id
       WHERE v.address_id = ? AND v.replaced_at >= ? ORDER BY v.id`,
      ...[urlId, since],
    );
    const boilerplateFor = await boilerplatesOf(
      sql,
      rows.map(({ url }) => url),
    );
    return rows.map(({ url, changedAt, text: packed }) => {
      const { markdown, text, places } = withoutBoilerplate(unpackText(packed), boilerplateFor(url));
      return { changedAt, markdown, text, places };
    });
  },

  async versions(urlId) {
    const rows = await sql.all<VersionRow>(
      `SELECT a.url, v.changed_at AS changedAt, v.fetched_at AS fetchedAt, v.replaced_at AS replacedAt, v.title, v.text,
         v.restricted
       FROM versions v JOIN addresses a ON a.id = v.address_id WHERE v.address_id = ? ORDER BY v.id`,
      urlId,
    );
    const boilerplateFor = await boilerplatesOf(
      sql,
      rows.map(({ url }) => url),
    );
    return rows.map(({ url, title, ...row }) => {
      const { text, fields = {}, rows = [] } = withoutBoilerplate(unpackText(row.text), boilerplateFor(url));
      const times = { changedAt: iso(row.changedAt), fetchedAt: iso(row.fetchedAt), replacedAt: iso(row.replacedAt) };
      return { url, ...times, title, fields, rows, text, restricted: row.restricted === 1 };
    });
  },
});
