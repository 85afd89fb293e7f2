import { urlOf } from '../../core/url.ts';
import type { Outlink, UrlOutcome, Visit } from '../../core/visit.ts';
import { enter } from './enter.ts';
import { writePages } from './pages.ts';
import type { Sql } from './sql.ts';
import type { Committed } from './url-batch.ts';
import { GIVEN, type Known, UrlBatch, type Way } from './url-batch.ts';

/** What must be known of a URL that was fetched, besides what its batch holds. */
type Lineage = { id: number; parent_id: number | null; anchor: string | null; attempts: number };

/** Outcomes by the id of their URL, in the order in which they were reached. */
export type Outcomes = [id: number, UrlOutcome][];

/** What a feature does in the transaction that commits some visits. */
export interface CommitWork {
  /** In place of the visits that it was given. */
  visits?: Visit[];
  /** The batch has entered their URLs, and is not written yet. */
  beforeUrls?(visits: Visit[]): Promise<void>;
  beforePages?(outcomes: Outcomes): Promise<void>;
  afterPages?(visits: Visit[]): Promise<void>;
}

/** Called before the batch is changed, and again if the transaction has to be. */
export interface CommitStep {
  (sql: Sql, batch: UrlBatch, visits: Visit[], read?: unknown): Promise<CommitWork | undefined>;
  read?(sql: Sql): Promise<unknown>;
}

/** A step that must first `read` something, which is then asked for in the same round trip as the batch. */
export const stepAfter = <Read>(
  read: (sql: Sql) => Promise<Read>,
  step: (sql: Sql, batch: UrlBatch, visits: Visit[], read: Read) => ReturnType<CommitStep>,
): CommitStep => Object.assign(step as CommitStep, { read });

interface Work {
  batch: UrlBatch;
  lineages: Map<number, Lineage>;
  verdicts: Outcomes;
  links: Map<number, number[]>;
}

/** What the batch has changed goes before what the store had. */
function current<Column extends keyof Lineage>({ lineages }: Work, known: Known & Partial<Lineage>, column: Column) {
  return column in known ? (known as Partial<Lineage>)[column] : lineages.get(known.id)?.[column];
}

function wayTo(work: Work, known: Known): Way {
  const { depth, listed } = known;
  return {
    depth,
    parentId: current(work, known, 'parent_id') ?? null,
    anchor: current(work, known, 'anchor') ?? null,
    listed,
    isEntry: known.given === GIVEN.entry,
  };
}

function noteOutcome(work: Work, known: Known, urlOutcome: UrlOutcome): void {
  const { batch } = work;
  const { outcome } = urlOutcome;
  const waits = outcome === 'pending';
  const columns = {
    url: urlOutcome.url,
    outcome,
    reason: (!waits && urlOutcome.reason) || null,
    detail: urlOutcome.detail,
    redirect_to: urlOutcome.redirectTo,
    duplicate_of: urlOutcome.duplicateOf,
    due_at: Math.ceil(urlOutcome.retryAt ?? 0),
    attempts: (current(work, known, 'attempts') ?? 0) + Number(waits && !urlOutcome.isSpared),
  };
  if (waits) {
    batch.set(known, columns);
    batch.wokenHosts.add(urlOutcome.host);
  } else if (urlOutcome.isUnchanged) batch.set(known, columns);
  else batch.settle(known, columns);
  work.verdicts.push([known.id, urlOutcome]);
}

function noteVisit(work: Work, { task, redirects, end, found, hasNothingNew }: Visit): void {
  const { batch, links } = work;
  let known = batch.find(task.key);
  if (!known) throw new Error(`${task.url} is not in the store`);
  for (const urlOutcome of [...redirects, end]) {
    if (urlOutcome.key !== known.key) {
      const target = enter(batch, urlOf(urlOutcome), wayTo(work, known));
      links.set(known.id, [target.id]);
      known = target;
    }
    noteOutcome(work, known, urlOutcome);
  }

  // The page may have moved up while it was being visited; the frontier will check its links' depth again.
  const own = wayTo(work, known);
  const parentId = known.id;
  const skipOf = ({ skip }: Outlink) => (skip?.reason === 'depth' && own.depth < task.depth ? undefined : skip);
  const placeFor = ({ isRedirectTarget, anchor, isEntry, isDoubtful = hasNothingNew }: Outlink) =>
    isRedirectTarget
      ? own
      : { depth: own.depth + 1, parentId, anchor, listed: own.listed, isEntry, doubtful: Number(isDoubtful === true) };
  links.set(
    parentId,
    found.map((outlink) => enter(batch, outlink, placeFor(outlink), skipOf(outlink)).id),
  );
}

/** Call it in a transaction. It makes a dozen statements, however many visits there are, and reads before it writes. */
export async function commitVisits(sql: Sql, visits: Visit[], steps: CommitStep[]): Promise<Committed> {
  const fetched = visits.flatMap(({ task, redirects, end }) => [task, end, ...redirects]);
  const keys = fetched.map(({ key }) => key);
  const touched = new Set(keys);
  for (const { found } of visits) for (const { key } of found) touched.add(key);
  const [batch, lineages, prepared] = await Promise.all([
    UrlBatch.load(sql, touched),
    sql.all<Lineage>('SELECT id, parent_id, anchor, attempts FROM addresses WHERE key IN (?)', [...new Set(keys)]),
    Promise.all(steps.map((step) => step.read?.(sql))),
  ]);
  const work: Work = { batch, lineages: new Map(lineages.map((row) => [row.id, row])), verdicts: [], links: new Map() };
  const works: CommitWork[] = [];
  let written = visits;
  for (const [at, step] of steps.entries()) {
    const own = (await step(sql, batch, written, prepared[at])) ?? {};
    works.push(own);
    written = own.visits ?? written;
  }
  for (const visit of written) noteVisit(work, visit);
  for (const own of works) await own.beforeUrls?.(written);
  await batch.write();
  for (const own of works) await own.beforePages?.(work.verdicts);
  await writePages(sql, work.verdicts);
  await sql.run('DELETE FROM links WHERE source_id IN (?)', [...work.links.keys()]);
  await sql.insertPairs('links', work.links);
  for (const own of works) await own.afterPages?.(written);
  await batch.moveAll();
  return batch.committed;
}
