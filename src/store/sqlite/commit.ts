import type { Address } from '../../model/address.ts';
import type { Outcome, Reason } from '../../model/outcome.ts';
import type { Discovery, Skip, Verdict, Visit } from '../../model/visit.ts';
import { packJson } from '../packing.ts';
import type { Committed } from '../store.ts';
import { requeue } from './backlog.ts';
import type { Database } from './database.ts';
import { moveUp, type Place } from './layers.ts';
import { rankSign } from './state.ts';

/** Reasons that depend on the link that led to an address, so that another link may admit it. */
const BY_THE_LINK: readonly (Reason | null)[] = ['scope', 'depth', 'nofollow'];

interface Batch extends Committed {
  db: Database;
  sign: number;
}

/** Makes sure that an address is on record, at `place` or nearer the start. Returns its id. */
function enter(batch: Batch, address: Address, place: Place, skip?: Skip): number {
  const { db } = batch;
  const known = db.get<{ id: number; depth: number; reason: Reason | null }>(
    'SELECT id, depth, reason FROM addresses WHERE key = ?',
    address.key,
  );
  if (!known) {
    const outcome: Outcome = skip ? 'skipped' : 'pending';
    const id = db.insert(
      `INSERT INTO addresses (key, url, host, depth, parent_id, anchor, rank, outcome, reason, detail)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[address.key, address.url, address.host, place.depth, place.parentId, place.anchor],
      ...[place.depth * batch.sign, outcome, skip?.reason, skip?.detail],
    );
    if (skip) batch.settled.push({ id, outcome });
    else batch.wokenHosts.add(address.host);
    return id;
  }

  if (!skip && BY_THE_LINK.includes(known.reason)) {
    db.run(
      'UPDATE addresses SET depth = ?, parent_id = ?, anchor = ? WHERE id = ?',
      ...[place.depth, place.parentId, place.anchor, known.id],
    );
    requeue(db, known.id);
    batch.wokenHosts.add(address.host);
  } else if (place.depth < known.depth && (!skip || skip.reason === known.reason)) {
    for (const host of moveUp(db, known.id, place)) batch.wokenHosts.add(host);
  }
  return known.id;
}

function writeVerdict(batch: Batch, id: number, verdict: Verdict): void {
  const { db } = batch;
  const { address, outcome, response, content, retryAt } = verdict;
  const waits = outcome === 'pending';
  db.run(
    `UPDATE addresses SET url = ?, outcome = ?, reason = ?, detail = ?, redirect_to = ?, due_at = ?, attempts = attempts + ?
     WHERE id = ?`,
    ...[address.url, outcome, waits ? null : verdict.reason, verdict.detail, verdict.redirectTo],
    ...[Math.ceil(retryAt ?? 0), Number(waits), id],
  );
  if (waits) batch.wokenHosts.add(address.host);
  else batch.settled.push({ id, outcome });

  if (!response) return;
  const { status, contentType, fetchedAt, elapsedMs, headers, restricted } = response;
  db.run(
    'INSERT OR REPLACE INTO responses VALUES (?, ?, ?, ?, ?, ?, ?)',
    ...[id, status, contentType, fetchedAt, Math.round(elapsedMs), JSON.stringify(headers), restricted ? 1 : 0],
  );

  if (!content) return;
  const { renderer, encoding, warnings, title, links, packed } = content;
  db.run(
    `INSERT OR REPLACE INTO pages (address_id, renderer, encoding, changed_at, warnings, title, links, text)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[id, renderer, encoding, fetchedAt, warnings.length > 0 ? JSON.stringify(warnings) : null],
    ...[title, packJson(links), packed?.text],
  );
  if (packed) db.run('INSERT OR REPLACE INTO copies VALUES (?, ?, ?)', id, packed.body, packed.rendered);
}

function writeLinks(db: Database, sourceId: number, targetIds: number[]): void {
  db.run('DELETE FROM links WHERE source_id = ?', sourceId);
  if (targetIds.length === 0) return;
  db.run('INSERT OR IGNORE INTO links SELECT ?, value FROM json_each(?)', sourceId, JSON.stringify(targetIds));
}

function placeOf(db: Database, id: number): Place {
  const place = db.get<Place>('SELECT depth, parent_id AS parentId, anchor FROM addresses WHERE id = ?', id);
  if (!place) throw new Error(`address ${id} is not in the store`);
  return place;
}

function writeVisit(batch: Batch, { task, redirects, end, found }: Visit): void {
  const { db } = batch;
  let id = task.id;
  let key = task.key;
  for (const verdict of [...redirects, end]) {
    if (verdict.address.key !== key) {
      const targetId = enter(batch, verdict.address, placeOf(db, id));
      writeLinks(db, id, [targetId]);
      [id, key] = [targetId, verdict.address.key];
    }
    writeVerdict(batch, id, verdict);
  }

  // The page may have moved up while it was being visited; the frontier will check its links' depth again.
  const own = placeOf(db, id);
  const skipOf = ({ skip }: Discovery) => (skip?.reason === 'depth' && own.depth < task.depth ? undefined : skip);
  const placeFor = ({ standsIn, anchor }: Discovery) =>
    standsIn ? own : { depth: own.depth + 1, parentId: id, anchor };
  const targetIds = found.map((discovery) => enter(batch, discovery, placeFor(discovery), skipOf(discovery)));
  writeLinks(db, id, targetIds);
}

export function commitVisits(db: Database, visits: Visit[]): Committed {
  return db.transaction(() => {
    const batch: Batch = { db, sign: rankSign(db), wokenHosts: new Set(), settled: [] };
    for (const visit of visits) writeVisit(batch, visit);
    // A redirect chain that comes back to an address settles it twice, and the last word counts.
    const settled = [...new Map(batch.settled.map((entry) => [entry.id, entry])).values()];
    return { wokenHosts: batch.wokenHosts, settled };
  });
}
