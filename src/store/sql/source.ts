import { TrackedBoilerplate, withoutBoilerplate } from '../../core/boilerplate.ts';
import type { IndexSource, SourcePage } from '../../core/search-index.ts';
import { withoutSiteName } from '../../core/site-name.ts';
import { canonicalizePage } from '../../core/url.ts';
import { READ_AT_ONCE, unpackJson, unpackText } from '../packing.ts';
import { boilerplatesOf, shortKey } from './site-state.ts';
import { lastWithoutGap, replace, type Sql } from './sql.ts';

type SourceRow = Pick<SourcePage, 'id' | 'url' | 'title' | 'contentType'> & {
  headers: string;
  restricted: number;
  topics: string | null;
  text: Uint8Array;
  links?: Uint8Array;
};

const pagesWith = (links: boolean) => `
  SELECT a.id, a.url, p.title, p.text, ${links ? 'p.links,' : ''} r.content_type AS contentType, r.headers, r.restricted,
    j.topics
  FROM addresses a JOIN pages p ON p.address_id = a.id JOIN responses r ON r.address_id = a.id
    LEFT JOIN judgements j ON j.address_id = a.id
  WHERE a.id IN (?) AND a.outcome = 'stored' AND p.text IS NOT NULL ORDER BY a.id`;

async function idsOf(sql: Sql, keys: string[]): Promise<Map<string, number>> {
  const rows = await sql.all<{ key: string; id: number }>('SELECT key, id FROM addresses WHERE key IN (?)', keys);
  return new Map(rows.map(({ key, id }) => [key, id]));
}

/** The rows are read at once, and each is unpacked when it is asked for. */
async function readPages(sql: Sql, ids: number[], links: boolean): Promise<Map<number, () => SourcePage>> {
  const rows = await sql.all<SourceRow>(pagesWith(links), ids);
  const boilerplateFor = await boilerplatesOf(
    sql,
    rows.map(({ url }) => url),
  );
  const unpacked = ({ headers, links: packedLinks, ...row }: SourceRow): SourcePage => {
    const boilerplate = new TrackedBoilerplate(boilerplateFor(row.url));
    const text = withoutBoilerplate(unpackText(row.text), boilerplate);
    return {
      ...row,
      ...text,
      ownTitle: withoutSiteName(row.title, text, boilerplate),
      lastModified: JSON.parse(headers)['last-modified'] ?? null,
      restricted: Boolean(row.restricted),
      topics: JSON.parse(row.topics ?? '[]'),
      packedLinks,
      links: () => (packedLinks ? unpackJson(packedLinks) : []),
      boilerplate,
    };
  };
  return new Map(rows.map((row) => [row.id, () => unpacked(row)]));
}

/** Those of the first `ids` whose packed texts are not too much to read at once. */
async function readableAtOnce(sql: Sql, ids: number[]): Promise<number[]> {
  const text = 'SELECT address_id AS id, length(text) AS size FROM pages WHERE address_id IN (?)';
  const sizes = new Map((await sql.all<{ id: number; size: number }>(text, ids)).map(({ id, size }) => [id, size]));
  let bytes = 0;
  return ids.filter((id) => {
    const fits = bytes < READ_AT_ONCE.bytes;
    bytes += sizes.get(id) ?? 0;
    return fits;
  });
}

export const sqlSource = (sql: Sql): IndexSource => ({
  async changesAfter(cursor, limit) {
    const text =
      'SELECT cursor, address_id AS id FROM journal WHERE cursor > ? AND cursor <= ? ORDER BY cursor LIMIT ?';
    const last = await lastWithoutGap(sql, 'journal', 'cursor', cursor);
    return last > cursor ? sql.all(text, cursor, last, limit) : [];
  },

  pages: async (ids, { links = false } = {}) =>
    Array.from((await readPages(sql, ids, links)).values(), (unpacked) => unpacked()),

  async somePages(ids, { links = false } = {}) {
    const readable = await readableAtOnce(sql, ids);
    const found = await readPages(sql, readable, links);
    const pages: SourcePage[] = [];
    let taken = 0;
    for (let characters = 0; taken < readable.length && characters < READ_AT_ONCE.characters; taken++) {
      const page = found.get(readable[taken] as number)?.();
      if (page) pages.push(page);
      characters += page?.fullText.length ?? 0;
    }
    return { pages, taken };
  },

  boilerplatesOf: (origins) => boilerplatesOf(sql, origins),

  idsOf: (keys) => idsOf(sql, keys),

  async aliases() {
    const rows = await sql.all<{ id: number; url: string | null }>(
      `SELECT id, coalesce(redirect_to, duplicate_of) AS url FROM addresses WHERE outcome IN ('redirect', 'duplicate')`,
    );
    const named = rows.flatMap(({ id, url }) =>
      url && URL.canParse(url) ? { id, key: canonicalizePage(new URL(url)).key } : [],
    );
    const ids = await idsOf(
      sql,
      named.map(({ key }) => key),
    );
    return named.flatMap(({ id, key }): [number, number][] => {
      const to = ids.get(key);
      return to === undefined ? [] : [[id, to]];
    });
  },

  async marks(query) {
    const text = `SELECT address_id AS id, query, useful FROM marks WHERE query IN ('', ?) ORDER BY query, id`;
    const rows = await sql.all<{ id: number; query: string; useful: number }>(text, shortKey(query));
    return rows.map((row) => ({ id: row.id, query: row.query && query, useful: Boolean(row.useful) }));
  },

  async clearMark(id, query) {
    await sql.run('DELETE FROM marks WHERE query = ? AND address_id = ?', shortKey(query), id);
  },

  mark: ({ id, query, useful }) =>
    replace(
      sql,
      'marks',
      ['query', 'address_id'],
      [{ query: shortKey(query), address_id: id, useful: Number(useful), marked_at: Date.now() }],
    ),
});
