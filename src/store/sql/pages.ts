// What visits leave besides their URLs: responses, pages, copies and fingerprints.
import { withoutSecretHeaders } from '../../core/secrets/mask.ts';
import type { PageContent, ResponseFacts, UrlOutcome } from '../../core/visit.ts';
import { packQuickly } from '../packing.ts';
import { copyColumns } from './copies.ts';
import { writeFingerprints } from './fingerprints.ts';
import { type Columns, replace, type Sql } from './sql.ts';

export const contentColumns = ({ encoding, warnings, title, links }: PageContent): Columns => ({
  encoding,
  warnings: warnings.length > 0 ? JSON.stringify(warnings) : null,
  warning_codes: [...new Set(warnings.map(({ code }) => code))].sort().join() || null,
  title,
  links: packQuickly(JSON.stringify(links)),
});

export const responseRow = (id: number, response: ResponseFacts): Columns => ({
  address_id: id,
  status: response.status,
  content_type: response.contentType,
  fetched_at: response.fetchedAt,
  elapsed_ms: Math.round(response.elapsedMs),
  headers: JSON.stringify(withoutSecretHeaders(response.headers)),
  restricted: response.restricted ? 1 : 0,
});

/** The page keeps its time and its place in the sequence. */
export async function rewritePage(sql: Sql, id: number, columns: Columns): Promise<void> {
  const changes = Object.keys(columns).map((column) => `${column} = ?`);
  await sql.run(`UPDATE pages SET ${changes} WHERE address_id = ?`, ...Object.values(columns), id);
}

/** `outcomes` are by the id of their URL, in the order in which they were reached. */
export async function writePages(sql: Sql, outcomes: [id: number, UrlOutcome][]): Promise<void> {
  const responses: Columns[] = [];
  const pages = new Map<number, Columns>();
  const copies: Columns[] = [];
  const fingerprints: Parameters<typeof writeFingerprints>[1] = [];
  for (const [id, { response, content, isUnchanged }] of outcomes) {
    if (!response) continue;
    responses.push(responseRow(id, response));
    if (!content) continue;
    const { renderer, packed, fingerprint, canonical } = content;
    const page = { renderer, ...contentColumns(content), text: packed?.text };
    if (isUnchanged) await rewritePage(sql, id, page);
    else pages.set(id, { address_id: id, changed_at: response.fetchedAt, ...page });
    if (!packed) continue;
    copies.push({ address_id: id, fetched_at: response.fetchedAt, ...copyColumns(content) });
    if (fingerprint) fingerprints.push({ id, fingerprint, canonical });
  }
  await replace(sql, 'responses', ['address_id'], responses);
  // A page that is stored again takes a new place in the sequence.
  if (pages.size > 0) await sql.run('DELETE FROM pages WHERE address_id IN (?)', [...pages.keys()]);
  await sql.insert('pages', [...pages.values()]);
  await replace(sql, 'copies', ['address_id'], copies);
  await writeFingerprints(sql, fingerprints);
}
