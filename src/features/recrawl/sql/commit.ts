// What a commit does besides, once its store has been refreshed: schedules, the log of changes and the recrawl's counts.

import type { Outcome } from '../../../core/outcome.ts';
import type { Recheck, Task, Visit } from '../../../core/visit.ts';
import { type Outcomes, stepAfter } from '../../../store/sql/commit.ts';
import { forgetFingerprints } from '../../../store/sql/fingerprints.ts';
import { responseRow } from '../../../store/sql/pages.ts';
import { recall, writeNotes } from '../../../store/sql/site-state.ts';
import { type Columns, replace, type Sql } from '../../../store/sql/sql.ts';
import { writeValue } from '../../../store/sql/state.ts';
import type { UrlBatch } from '../../../store/sql/url-batch.ts';
import { type ChangeRate, nextWait, withVisit } from '../schedule.ts';
import type { Recrawl } from '../types.ts';
import { type ChangeEntry, logChanges } from './change-log.ts';
import { noteFailures } from './failures.ts';
import { holdChanges } from './held-changes.ts';
import { setRestricted } from './restricted.ts';
import { queueRevisits, readRecrawl, SCHEDULES, type ScheduleRow } from './revisits.ts';

type Revisit = Visit & { recheck: Recheck };

const isRetry = ({ task, recheck }: Visit) => task.revisit !== undefined && !recheck;
const isWritten = (visit: Visit) => !visit.task.revisit || /^(same|different)$/.test(visit.recheck?.finding ?? '');

class RecrawlWork {
  /** The visits that change what the store has of a URL. */
  readonly toWrite: Visit[];
  readonly #sql: Sql;
  readonly #batch: UrlBatch;
  readonly #recrawl: Recrawl;
  readonly #visits: Visit[];
  readonly #revisits: Revisit[];
  readonly #now = Date.now();
  /** By key, before this commit. */
  readonly #outcomes = new Map<string, Outcome | undefined>();
  /** The ids of the revisited URLs that turned out to be other than they were. */
  readonly #moved = new Set<number>();
  readonly #changeRates = new Map<string, ChangeRate | undefined>();

  constructor(sql: Sql, batch: UrlBatch, recrawl: Recrawl, visits: Visit[]) {
    this.#sql = sql;
    this.#batch = batch;
    this.#recrawl = recrawl;
    this.#visits = visits;
    this.#revisits = visits.filter((visit): visit is Revisit => visit.recheck !== undefined);
    for (const { key } of visits.flatMap(({ task, end }) => [task, end]))
      this.#outcomes.set(key, batch.find(key)?.outcome);
    this.toWrite = visits.filter(isWritten).map((visit) => (visit.recheck ? this.#prepare(visit) : visit));
  }

  #prepare(visit: Visit): Visit {
    const { task, redirects, end, recheck } = visit;
    const was = this.#outcomes.get(task.key);
    const isSame = (redirects[0] ?? end).outcome === was && (was !== 'stored' || recheck?.finding === 'same');
    // Of a page that is read only for its links, those are all that can change.
    const leadsOn = was !== 'stored' && visit.found.some(({ key, skip }) => !skip && !this.#batch.find(key));
    if (!isSame || leadsOn) this.#moved.add(task.id);
    // The same link that was cut as a trap is no new reason to take it.
    const found = visit.found.map((link) => {
      const known = this.#batch.find(link.key);
      const isCut = known?.reason === 'trap' || known?.doubtful;
      return isCut ? { ...link, isDoubtful: true } : link;
    });
    return { ...visit, found, end: { ...end, isUnchanged: isSame && redirects.length === 0 } };
  }

  /** Call it once the URLs are written, and before their pages are. */
  async write(outcomes: Outcomes): Promise<void> {
    const entries = await this.#entries(outcomes);
    await this.#reschedule(entries);
    await this.#updateQueue();
    await this.#followUp(entries);
    const wasStored = ({ key }: Task) => this.#outcomes.get(key) === 'stored';
    for (const host of await holdChanges(this.#sql, this.#revisits, wasStored, this.#recrawl))
      this.#batch.wokenHosts.add(host);
    await noteFailures(this.#sql, this.#visits, ({ task }) => wasStored(task));
    await logChanges(this.#sql, entries, this.#recrawl.keepVersions, this.#now);
    const rewritten = this.toWrite.filter(({ recheck }) => recheck).map(({ task }) => task.id);
    await forgetFingerprints(this.#sql, rewritten);

    const { counts } = this.#recrawl;
    for (const { kind } of entries) counts[kind]++;
    for (const { task, end, recheck } of this.#visits) {
      if (!task.revisit && end.outcome === 'failed') counts.failed++;
      const isWalled = recheck ? recheck.isWalled : end.outcome === 'failed' && end.wall;
      if (isWalled && this.#recrawl.walls !== undefined) this.#recrawl.walls++;
      if (!recheck || this.#outcomes.get(task.key) !== 'stored' || this.#moved.has(task.id)) continue;
      if (recheck.finding !== 'passed' && recheck.finding !== 'held')
        counts[recheck.finding === 'failed' ? 'failed' : 'unchanged']++;
    }
  }

  /** Every commit changes this one row, so it comes last. */
  async count(): Promise<void> {
    const { concurrency } = this.#sql;
    const { counts, walls, held } = this.#recrawl;
    await (concurrency?.addToValue('round', { counts, walls, held }) ?? writeValue(this.#sql, 'round', this.#recrawl));
  }

  async #entries(outcomes: Outcomes): Promise<ChangeEntry[]> {
    const entries: ChangeEntry[] = [];
    for (const [id, urlOutcome] of new Map(outcomes)) {
      const { key, url, outcome, isUnchanged, displaces } = urlOutcome;
      const [was, is] = [this.#outcomes.get(key) === 'stored', outcome === 'stored'];
      const differences = this.#revisits.find(({ task }) => task.id === id)?.recheck.differences;
      if (was !== is) entries.push({ id, kind: is ? 'added' : 'gone', urlOutcome });
      else if (is && !isUnchanged) entries.push({ id, kind: 'changed', urlOutcome, differences });
      const text = `SELECT id FROM addresses WHERE key = ? AND outcome = 'stored'`;
      const copy = displaces ? await this.#sql.get<{ id: number }>(text, displaces) : undefined;
      if (copy) entries.push({ id: copy.id, kind: 'gone', urlOutcome: { detail: `It is a copy of ${url}` } });
    }
    return entries;
  }

  async #changeRateAt(host: string): Promise<ChangeRate | undefined> {
    return this.#changeRates.get(host) ?? ((await recall(this.#sql, 'rhythm', host)) as ChangeRate | undefined);
  }

  async #reschedule(entries: ChangeEntry[]): Promise<void> {
    const now = this.#now;
    const added = new Set(entries.flatMap(({ id, kind }) => (kind === 'added' ? id : [])));
    const ids = [...added, ...this.#revisits.map(({ task }) => task.id)];
    const rows: Columns[] = [];
    for (const page of await this.#sql.all<ScheduleRow>(`${SCHEDULES} WHERE a.id IN (?)`, ids)) {
      const { task, recheck } = this.#revisits.find(({ task }) => task.id === page.id) ?? {};
      const row = { address_id: page.id, checked_at: now, wait: page.wait, failures: 0, false_hints: page.falseHints };
      rows.push(row);
      if (!recheck || added.has(page.id)) row.wait = (await this.#changeRateAt(page.host))?.wait ?? null;
      else if (recheck.finding === 'failed' || recheck.held) row.failures = page.failures + 1;
      else if (recheck.finding !== 'passed') {
        const hasChanged = this.#moved.has(page.id);
        row.wait = nextWait(page, hasChanged, now, recheck.every);
        row.false_hints = hasChanged ? 0 : page.falseHints + Number(task?.revisit === 'hint');
        if (this.#outcomes.get(page.key) === 'stored')
          this.#changeRates.set(page.host, withVisit(await this.#changeRateAt(page.host), row.wait));
      }
    }
    await replace(this.#sql, 'schedules', ['address_id'], rows);
    await writeNotes(
      this.#sql,
      Array.from(this.#changeRates, ([key, value]) => ({ kind: 'rhythm', key, value })),
    );
  }

  async #updateQueue(): Promise<void> {
    const sql = this.#sql;
    for (const { task, end } of this.#visits.filter(isRetry)) {
      await sql.run(
        'UPDATE revisits SET attempts = attempts + ?, due_at = ?, place = ? WHERE address_id = ?',
        ...[Number(!end.isSpared), Math.ceil(end.retryAt ?? 0), this.#now, task.id],
      );
    }
    const ended = this.#revisits.map(({ task }) => task.id);
    if (ended.length > 0) await sql.run('DELETE FROM revisits WHERE address_id IN (?)', ended);
    const answered = this.#revisits.flatMap(({ task, end, recheck }) =>
      recheck.finding === 'confirmed' && end.response ? [responseRow(task.id, end.response)] : [],
    );
    const open = answered.filter(({ restricted }) => !restricted).map((row) => Number(row.address_id));
    const shut = this.#revisits.filter(
      ({ recheck, end }) => recheck.isRestricted || (recheck.finding === 'confirmed' && end.response?.restricted),
    );
    await setRestricted(sql, open, false);
    await setRestricted(
      sql,
      shut.map(({ task }) => task.id),
      true,
    );
    await replace(sql, 'responses', ['address_id'], answered);
  }

  /** Copies are checked after their original, and fetched anew once it has changed. A changed page may revive a gone one. */
  async #followUp(entries: ChangeEntry[]): Promise<void> {
    const [sql, batch] = [this.#sql, this.#batch];
    const checked = this.#revisits.filter(({ recheck }) => !/^(failed|held|passed)$/.test(recheck.finding));
    if (checked.length === 0) return;
    const changed = checked.filter(({ task }) => entries.some(({ id }) => id === task.id));
    const idsOf = (visits: Revisit[]) => visits.map(({ task }) => task.id);
    const urlsOf = (visits: Revisit[]) => visits.map(({ task }) => task.url);
    const requeued = await sql.all<{ host: string }>(
      `UPDATE addresses SET outcome = 'pending', reason = NULL, detail = NULL, redirect_to = NULL, duplicate_of = NULL,
         attempts = 0, due_at = 0 WHERE duplicate_of IN (?) OR id IN (?) RETURNING host`,
      urlsOf(changed),
      idsOf(checked.filter(({ recheck }) => recheck.finding === 'needs-room')),
    );
    const known = changed.flatMap(({ found }) => found.flatMap(({ key }) => batch.find(key) ?? []));
    const candidates = await sql.all<ScheduleRow>(
      `${SCHEDULES} WHERE a.duplicate_of IN (?) UNION ALL ${SCHEDULES} WHERE a.id IN (?)`,
      urlsOf(checked),
      known.filter(({ outcome }) => outcome === 'gone').map(({ id }) => id),
    );
    const more = candidates.filter(({ checkedAt }) => checkedAt < this.#recrawl.startedAt);
    await queueRevisits(sql, more, 'due');
    for (const { host } of [...requeued, ...more]) batch.wokenHosts.add(host);
  }
}

/** Beside other commits, each counts from nought, and adds its counts to theirs. */
const fromNought = (recrawl: Recrawl): Recrawl => ({
  ...recrawl,
  counts: { added: 0, changed: 0, unchanged: 0, gone: 0, failed: 0 },
  walls: recrawl.walls === undefined ? undefined : 0,
  held: undefined,
});

/** It does nothing in a store that has never been recrawled. */
export const commitRecrawl = stepAfter(readRecrawl, async (sql, batch, visits, latest) => {
  if (!latest || visits.length === 0) return undefined;
  // A host's pace of change, and whether most of it has changed, are judged from all its revisits so far.
  const hosts = visits.flatMap(({ task }) => (task.revisit ? `revisits ${task.host}` : []));
  if (hosts.length > 0) await sql.concurrency?.lock(hosts);
  const work = new RecrawlWork(sql, batch, sql.concurrency ? fromNought(latest) : latest, visits);
  return { visits: work.toWrite, beforePages: (outcomes) => work.write(outcomes), afterPages: () => work.count() };
});
