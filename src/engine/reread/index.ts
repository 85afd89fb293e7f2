// Brings the stored pages under the rules that their store now has, from their copies. It goes on where it was cut off.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CrawlSettings } from '../../config/options/core.ts';
import type { CrawlRequest } from '../../config/request.ts';
import { failureOf } from '../../core/page-fault.ts';
import type { PageRecord } from '../../core/record.ts';
import { mayReadAgain } from '../../core/secrets/files.ts';
import type { Revision, Withdrawal } from '../../core/visit.ts';
import { reconsider } from '../../frontier/reconsider.ts';
import { notKept } from '../../frontier/rules.ts';
import type { Store } from '../../store/store.ts';
import { checkPlan, featureState, type OpenCrawl, openCrawl, planOf } from '../job.ts';
import { readChoices, toSettings } from '../options.ts';
import { toRemember } from '../secrets.ts';
import { openTrust } from '../trust/index.ts';
import { revisionOfFailed } from './failed.ts';
import { revisionOf } from './page.ts';
import { readingOf } from './rules.ts';

const BATCH = 16;

export interface Reprocessed {
  /** Pages and files that were read again. */
  pages: number;
  /** Of those, how many a plug-in or `--keep` leaves out. */
  dropped: number;
  /** These keep what they had. If the rules are new, they get a warning, and lose the values of changed fields. */
  failed: number;
  /** For each field, and for `--rows`, the number of pages on which it finds nothing. */
  unmatched: Record<string, number>;
  /** URLs that wait for the next crawl. */
  pending: number;
}

interface RereadOptions {
  signal: AbortSignal;
  onFailure?(url: string, detail: string): void;
  /** Begin with the first page, even if an earlier run under the same rules got further. */
  restarts?: boolean;
}

interface Run extends Pick<RereadOptions, 'onFailure'> {
  job: OpenCrawl;
  summary: Reprocessed;
  /** The earlier settings, if the rules are new. */
  before?: CrawlSettings;
}

async function reviseOne(
  record: PageRecord,
  { job, summary, before, onFailure }: Run,
): Promise<(Revision | Withdrawal)[]> {
  const mayHaveCopy = record.outcome === 'stored' || record.reason === 'page-dropped' || record.reason === 'not-kept';
  const copy = mayHaveCopy && mayReadAgain(record) ? await job.store.repository.rawContentOf(record.id) : undefined;
  if (!copy) {
    const url = new URL(record.url);
    const skip = record.outcome === 'stored' && notKept(job.settings.at(url), url);
    return skip ? [{ id: record.id, skip }] : [];
  }
  try {
    const revision = await revisionOf(record, copy, job);
    summary.pages++;
    if (revision.skip) summary.dropped++;
    for (const name of revision.unmatched ?? []) summary.unmatched[name] = (summary.unmatched[name] ?? 0) + 1;
    return [revision];
  } catch (error) {
    const { detail } = failureOf(error);
    summary.failed++;
    onFailure?.(record.url, detail);
    return before ? [await revisionOfFailed(record, detail, before, job)] : [];
  }
}

async function reviseAll(run: Run): Promise<void> {
  const { store, hooks, siteState, signal } = run.job;
  const state = await store.readState();
  for (let after = state.reprocessing?.after ?? 0; ; await nextTurn()) {
    signal.throwIfAborted();
    const batch = await store.repository.allAfter(after, BATCH);
    if (batch.length === 0) return;
    after = batch.at(-1)?.cursor ?? after;
    const revisions = (await Promise.all(batch.map(({ record }) => reviseOne(record, run)))).flat();
    if (revisions.length === 0) continue;
    await hooks.each(
      'beforeRevise',
      revisions.filter((revision) => 'content' in revision),
    );
    await store.revise(revisions, siteState.takeChanged());
    await store.writeState({ ...state, reprocessing: { from: state.reprocessing?.from, after } });
  }
}

/** The store remembers the new rules from here on. */
async function open(store: Store, request: CrawlRequest, { signal, restarts }: RereadOptions): Promise<OpenCrawl> {
  const state = await store.readState();
  const plan = planOf('reprocess', request, state);
  const trust = await openTrust(store, state.options, plan.remembered, request);
  trust.checkOptions((name) => name === 'plugin');
  await checkPlan(plan);
  // No file of forms or proxies is needed where nothing is fetched.
  const settings = toSettings({ ...plan.choices, form: 'none', proxyList: 'none' });
  const job = await openCrawl({ ...plan, settings }, store, { signal });
  try {
    const { kept } = toRemember(plan.choices);
    await trust.sign(kept);
    const { from = state.options, after } = state.reprocessing ?? {};
    const goesOn = !restarts && readingOf(plan.remembered) === readingOf(plan.choices);
    const reprocessing = { from, after: goesOn ? after : undefined };
    await store.writeState({ ...state, ...featureState(job), options: kept, reprocessing });
    return job;
  } catch (error) {
    await job.close();
    throw error;
  }
}

/** The rules in `request` replace those that the store remembers. */
export async function reread(store: Store, request: CrawlRequest, options: RereadOptions): Promise<Reprocessed> {
  const job = await open(store, { ...request, seeds: [], recrawl: undefined }, options);
  try {
    const { settings, scope, rules, hooks } = job;
    const summary = { pages: 0, dropped: 0, failed: 0, unmatched: Object.create(null), pending: 0 };
    const state = await store.readState();
    const [earlier, now] = [readChoices(state.reprocessing?.from ?? {}), readChoices(state.options ?? {})];
    const [before, hasNewRules] = [toSettings(earlier), readingOf(earlier) !== readingOf(now)];
    await reviseAll({ job, summary, before: hasNewRules ? before : undefined, onFailure: options.onFailure });
    await reconsider(store.frontier, { before, now: settings, scope, rules });
    await hooks.each('afterRevise');
    await store.writeState({ ...(await store.readState()), reprocessing: undefined });
    return { ...summary, unmatched: { ...summary.unmatched }, pending: (await store.repository.counts()).pending };
  } finally {
    await job.close();
  }
}
