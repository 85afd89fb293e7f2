import { toAddress } from '../../model/address.ts';
import type { Source, SourcePage } from '../../model/search.ts';
import { type LineCounts, type Template, templateFinder, withoutTemplate } from '../../model/template.ts';
import type { PageText } from '../../model/visit.ts';
import { unpackJson } from '../packing.ts';
import type { Database } from './database.ts';

type Row = Pick<SourcePage, 'id' | 'url' | 'title' | 'contentType' | 'lastModified'> & {
  restricted: number;
  text: Uint8Array;
  links: Uint8Array | null;
};

const PAGES = `
  SELECT a.id, a.url, p.title, p.text, iif(?2, p.links, NULL) AS links,
    r.content_type AS contentType, r.headers ->> 'last-modified' AS lastModified, r.restricted
  FROM addresses a JOIN pages p ON p.address_id = a.id JOIN responses r ON r.address_id = a.id
  WHERE a.id IN (SELECT value FROM json_each(?1)) AND a.outcome = 'stored' AND p.text IS NOT NULL ORDER BY a.id`;

const keyOf = (template: Template) => [...template].reduce((sum, line) => sum + line, 0);

const templatesIn = (db: Database) =>
  templateFinder((origin) => {
    const row = db.get<{ value: string }>(`SELECT value FROM notes WHERE kind = 'lines' AND key = ?`, origin);
    return row && (JSON.parse(row.value) as LineCounts);
  });

const idOf = (db: Database, key: string) => db.get<{ id: number }>('SELECT id FROM addresses WHERE key = ?', key)?.id;

export const sqliteSource = (db: Database): Source => ({
  changesAfter: async (cursor, limit) =>
    db.all('SELECT cursor, address_id AS id FROM journal WHERE cursor > ? ORDER BY cursor LIMIT ?', cursor, limit),

  async pages(ids, { links = false } = {}) {
    const templateFor = templatesIn(db);
    return db.all<Row>(PAGES, JSON.stringify(ids), Number(links)).map((row) => {
      const template = templateFor(row.url);
      return {
        ...row,
        ...withoutTemplate(unpackJson<PageText>(row.text), template),
        restricted: Boolean(row.restricted),
        links: row.links ? unpackJson(row.links) : [],
        template: keyOf(template),
      };
    });
  },

  templateOf: async (origin) => keyOf(templatesIn(db)(origin)),

  async idsOf(keys) {
    const sql = 'SELECT key, id FROM addresses WHERE key IN (SELECT value FROM json_each(?))';
    return new Map(db.all<{ key: string; id: number }>(sql, JSON.stringify(keys)).map(({ key, id }) => [key, id]));
  },

  async aliases() {
    const sql = `SELECT id, coalesce(redirect_to, duplicate_of) AS url FROM addresses
      WHERE outcome IN ('redirect', 'duplicate')`;
    return db.all<{ id: number; url: string | null }>(sql).flatMap(({ id, url }): [number, number][] => {
      const to = url && URL.canParse(url) ? idOf(db, toAddress(new URL(url)).key) : undefined;
      return to === undefined ? [] : [[id, to]];
    });
  },

  async marks(query) {
    const sql = `SELECT address_id AS id, query, useful FROM marks WHERE query IN ('', ?) ORDER BY query`;
    const rows = db.all<{ id: number; query: string; useful: number }>(sql, query);
    return rows.map((row) => ({ ...row, useful: Boolean(row.useful) }));
  },

  async mark({ id, query, useful }) {
    db.run('INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?)', query, id, Number(useful), Date.now());
  },
});
