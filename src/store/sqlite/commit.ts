import type { Address } from '../../model/address.ts';
import type { Note } from '../../model/notebook.ts';
import type { Outcome, Reason } from '../../model/outcome.ts';
import type { Discovery, Revision, Skip, Verdict, Visit } from '../../model/visit.ts';
import { packJson } from '../packing.ts';
import type { Committed } from '../store.ts';
import { requeue } from './backlog.ts';
import type { Database } from './database.ts';
import { moveUp, type Place } from './layers.ts';
import { displace, writePrint } from './prints.ts';
import { rankSign } from './state.ts';

/** Reasons that depend on the link that led to an address, so that another link may admit it. */
const BY_THE_LINK: readonly (Reason | null)[] = ['scope', 'depth', 'nofollow', 'not-followed', 'link-dropped', 'trap'];

interface Batch extends Committed {
  db: Database;
  sign: number;
}

/** How an address was come by. */
interface Way extends Place {
  /** No link leads here from a start address, only a sitemap. */
  listed: number;
  doubtful?: number;
}

const rescore = (db: Database, id: number, score: number) =>
  db.run('UPDATE addresses SET rank = rank + score - ?1, score = ?1 WHERE id = ?2', score, id);

/** Makes sure that an address is on record, at `way` or nearer the start. Returns its id. */
function enter(batch: Batch, address: Address & Partial<Discovery>, way: Way, skip?: Skip): number {
  const { db } = batch;
  const { depth, parentId, anchor, listed, doubtful = 0 } = way;
  const known = db.get<{
    id: number;
    depth: number;
    reason: Reason | null;
    listed: number;
    doubtful: number;
    score: number;
  }>('SELECT id, depth, reason, listed, doubtful, score FROM addresses WHERE key = ?', address.key);
  if (!known) {
    const outcome: Outcome = skip ? 'skipped' : 'pending';
    const id = db.insert(
      `INSERT INTO addresses (key, url, host, depth, parent_id, anchor, rank, outcome, reason, detail, listed, doubtful, post_type, post_body)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[address.key, address.url, address.host, depth, parentId, anchor, depth * batch.sign],
      ...[outcome, skip?.reason, skip?.detail, listed, doubtful, address.post?.type, address.post?.body],
    );
    if (address.score) rescore(db, id, address.score);
    if (skip) batch.settled.push({ id, outcome });
    else batch.wokenHosts.add(address.host);
    return id;
  }

  if (address.score !== undefined && address.score > known.score) rescore(db, known.id, address.score);
  if (known.doubtful > doubtful) db.run('UPDATE addresses SET doubtful = 0 WHERE id = ?', known.id);
  const isAdmitted = !skip && BY_THE_LINK.includes(known.reason) && !(doubtful && known.reason === 'trap');
  if (isAdmitted || known.listed > listed) {
    db.run(
      'UPDATE addresses SET depth = ?, parent_id = ?, anchor = ?, listed = ? WHERE id = ?',
      depth,
      parentId,
      anchor,
      listed,
      known.id,
    );
    if (isAdmitted) requeue(db, known.id);
    batch.wokenHosts.add(address.host);
  } else if (depth < known.depth && listed === known.listed && (!skip || skip.reason === known.reason)) {
    for (const host of moveUp(db, known.id, way)) batch.wokenHosts.add(host);
  }
  return known.id;
}

function writeVerdict(batch: Batch, id: number, verdict: Verdict): void {
  const { db } = batch;
  const { address, outcome, response, content, retryAt } = verdict;
  const waits = outcome === 'pending';
  db.run(
    `UPDATE addresses SET url = ?, outcome = ?, reason = ?, detail = ?, redirect_to = ?, duplicate_of = ?, due_at = ?, attempts = attempts + ?
     WHERE id = ?`,
    ...[address.url, outcome, waits ? null : verdict.reason, verdict.detail, verdict.redirectTo, verdict.duplicateOf],
    ...[Math.ceil(retryAt ?? 0), Number(waits && !verdict.isSpared), id],
  );
  if (verdict.displaces) displace(db, verdict.displaces, address.url);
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
  if (!packed) return;
  db.run('INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?)', id, packed.body, packed.rendered, packed.aftermath);
  if (content.fingerprint) writePrint(db, id, content.fingerprint, content.canonical);
}

function writeLinks(db: Database, sourceId: number, targetIds: number[]): void {
  db.run('DELETE FROM links WHERE source_id = ?', sourceId);
  if (targetIds.length === 0) return;
  db.run('INSERT OR IGNORE INTO links SELECT ?, value FROM json_each(?)', sourceId, JSON.stringify(targetIds));
}

function placeOf(db: Database, id: number): Way {
  const place = db.get<Way>('SELECT depth, parent_id AS parentId, anchor, listed FROM addresses WHERE id = ?', id);
  if (!place) throw new Error(`address ${id} is not in the store`);
  return place;
}

function writeVisit(batch: Batch, { task, redirects, end, found, isBarren }: Visit): void {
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
    standsIn
      ? own
      : { depth: own.depth + 1, parentId: id, anchor, listed: own.listed, doubtful: Number(isBarren === true) };
  const targetIds = found.map((discovery) => enter(batch, discovery, placeFor(discovery), skipOf(discovery)));
  writeLinks(db, id, targetIds);
}

function writeRevision(batch: Batch, { id, content, skip, found }: Revision): void {
  const { db } = batch;
  const { encoding, warnings, title, links, packed } = content;
  db.run(
    'UPDATE addresses SET outcome = ?, reason = ?, detail = ? WHERE id = ?',
    skip ? 'skipped' : 'stored',
    skip?.reason,
    skip?.detail,
    id,
  );
  db.run(
    'UPDATE pages SET encoding = ?, warnings = ?, title = ?, links = ?, text = ? WHERE address_id = ?',
    ...[
      encoding,
      warnings.length > 0 ? JSON.stringify(warnings) : null,
      title,
      packJson(links),
      skip ? null : packed?.text,
      id,
    ],
  );
  const own = placeOf(db, id);
  for (const discovery of found) {
    // The same link that was cut as a trap is no new reason to take it.
    if (db.get(`SELECT 1 FROM addresses WHERE key = ? AND (reason = 'trap' OR doubtful)`, discovery.key)) continue;
    const way = { depth: own.depth + 1, parentId: id, anchor: discovery.anchor, listed: own.listed };
    db.run('INSERT OR IGNORE INTO links VALUES (?, ?)', id, enter(batch, discovery, way, discovery.skip));
  }
}

export const commitVisits = (db: Database, visits: Visit[], notes: Note[]): Committed =>
  commitAll(db, visits, writeVisit, notes);

export const commitRevisions = (db: Database, revisions: Revision[], notes: Note[]): Committed =>
  commitAll(db, revisions, writeRevision, notes);

function commitAll<Item>(
  db: Database,
  items: Item[],
  write: (batch: Batch, item: Item) => void,
  notes: Note[],
): Committed {
  return db.transaction(() => {
    const batch: Batch = { db, sign: rankSign(db), wokenHosts: new Set(), settled: [] };
    for (const item of items) write(batch, item);
    for (const { kind, key, value } of notes)
      db.run('INSERT OR REPLACE INTO notes VALUES (?, ?, ?)', kind, key, JSON.stringify(value));
    // A redirect chain that comes back to an address settles it twice, and the last word counts.
    const settled = [...new Map(batch.settled.map((entry) => [entry.id, entry])).values()];
    return { wokenHosts: batch.wokenHosts, settled };
  });
}
