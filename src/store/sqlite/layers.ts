import { isWebUrl, toAddress } from '../../model/address.ts';
import type { Link } from '../../model/record.ts';
import { unpackJson } from '../packing.ts';
import type { Database } from './database.ts';
import { rankSign } from './state.ts';

export interface Place {
  depth: number;
  parentId: number | null;
  anchor: string | null;
}

/** The text of the first link to each address on a stored page. */
function anchorsOn(db: Database, pageId: number): Map<string, string> {
  const page = db.get<{ links: Uint8Array }>('SELECT links FROM pages WHERE address_id = ?', pageId);
  const links = page ? unpackJson<Link[]>(page.links) : [];
  const parsed = links.map((link) => ({ url: new URL(link.url), text: link.text })).filter(({ url }) => isWebUrl(url));
  return new Map(parsed.reverse().map(({ url, text }) => [toAddress(url).key, text]));
}

/**
 * Gives an address a shorter path from the start, and passes that on to all that lies below it. Concurrent visits and
 * depth-first order often find the longer path first. Returns the hosts whose pending addresses changed.
 */
export function moveUp(db: Database, firstId: number, firstPlace: Place): string[] {
  const sign = rankSign(db);
  const hosts: string[] = [];
  const moves: [number, Place][] = [[firstId, firstPlace]];
  for (const [id, place] of moves) {
    const moved = db.get<{ host: string; outcome: string; reason: string | null }>(
      `UPDATE addresses SET depth = ?1, parent_id = ?2, anchor = ?3, rank = ?1 * ?4 - score WHERE id = ?5 AND depth > ?1
       RETURNING host, outcome, reason`,
      place.depth,
      place.parentId,
      place.anchor,
      sign,
      id,
    );
    if (!moved) continue;
    // The frontier checks the depth again when the address's turn comes.
    if (moved.reason === 'depth') {
      db.run(`UPDATE addresses SET outcome = 'pending', reason = NULL, detail = NULL WHERE id = ?`, id);
    }
    if (moved.reason === 'depth' || moved.outcome === 'pending') hosts.push(moved.host);

    const redirects = moved.outcome === 'redirect';
    const depth = redirects ? place.depth : place.depth + 1;
    const below = db.all<{ id: number; key: string }>(
      `SELECT a.id, a.key FROM links JOIN addresses a ON a.id = target_id
       WHERE source_id = ? AND a.depth > ? AND a.reason IS NOT 'nofollow'`,
      id,
      depth,
    );
    const anchors = below.length > 0 && !redirects ? anchorsOn(db, id) : undefined;
    for (const child of below) {
      moves.push([child.id, redirects ? place : { depth, parentId: id, anchor: anchors?.get(child.key) ?? '' }]);
    }
  }
  return hosts;
}
