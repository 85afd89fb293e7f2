import type { Link } from '../../core/record.ts';
import { canonicalize, isWebUrl } from '../../core/url.ts';
import { unpackJson } from '../packing.ts';
import type { Sql } from './sql.ts';

/** These share their round trips. */
const MOVES_AT_ONCE = 200;

export interface CrawlPosition {
  depth: number;
  parentId: number | null;
  anchor: string | null;
}

/** The text of the first link to each URL on a stored page. */
async function anchorsOn(sql: Sql, pageId: number): Promise<Map<string, string>> {
  const page = await sql.get<{ links: Uint8Array }>('SELECT links FROM pages WHERE address_id = ?', pageId);
  const links = page ? unpackJson<Link[]>(page.links) : [];
  const parsed = links.map((link) => ({ url: new URL(link.url), text: link.text })).filter(({ url }) => isWebUrl(url));
  return new Map(parsed.reverse().map(({ url, text }) => [canonicalize(url).key, text]));
}

type Move = [id: number, CrawlPosition];

/** Returns the moves that follow from this one, and adds to `hosts`. */
async function moveOne(sql: Sql, [id, place]: Move, sign: number, hosts: string[]): Promise<Move[]> {
  const moved = await sql.get<{ host: string; outcome: string; reason: string | null }>(
    `UPDATE addresses SET depth = ?1, parent_id = ?2, anchor = ?3, rank = ?4 - score WHERE id = ?5 AND depth > ?1
     RETURNING host, outcome, reason`,
    ...[place.depth, place.parentId, place.anchor, place.depth * sign, id],
  );
  if (!moved) return [];
  // The frontier checks the depth again when the URL's turn comes.
  if (moved.reason === 'depth') {
    await sql.run(`UPDATE addresses SET outcome = 'pending', reason = NULL, detail = NULL WHERE id = ?`, id);
  }
  if (moved.reason === 'depth' || moved.outcome === 'pending') hosts.push(moved.host);

  const redirects = moved.outcome === 'redirect';
  const depth = redirects ? place.depth : place.depth + 1;
  const below = await sql.all<{ id: number; key: string }>(
    `SELECT a.id, a.key FROM links JOIN addresses a ON a.id = target_id
     WHERE source_id = ? AND a.depth > ? AND a.reason IS DISTINCT FROM 'nofollow'`,
    id,
    depth,
  );
  const anchors = below.length > 0 && !redirects ? await anchorsOn(sql, id) : undefined;
  return below.map((child) => [
    child.id,
    redirects ? place : { depth, parentId: id, anchor: anchors?.get(child.key) ?? '' },
  ]);
}

/**
 * Gives URLs a shorter path from the start, and passes that on to all that lies below them. Concurrent visits and
 * depth-first order often find the longer path first. Returns the hosts whose pending URLs changed.
 */
export async function moveUp(sql: Sql, first: Move[], sign: number): Promise<string[]> {
  const hosts: string[] = [];
  const atOnce = sql.concurrency ? MOVES_AT_ONCE : 1;
  const moves = [...first];
  for (let done = 0; done < moves.length; ) {
    const some = moves.slice(done, done + atOnce);
    done += some.length;
    if (sql.concurrency) some.sort(([a], [b]) => a - b);
    const next = await Promise.all(some.map((move) => moveOne(sql, move, sign, hosts)));
    for (const move of next.flat()) moves.push(move);
  }
  return hosts;
}
