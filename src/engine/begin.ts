// Makes a store ready for a new or resumed crawl.

import type { Choices } from '../config/options/core.ts';
import type { CrawlRequest } from '../config/request.ts';
import { FINGERPRINT_VERSION } from '../core/fingerprint.ts';
import { reconsider } from '../frontier/reconsider.ts';
import type { Job } from '../pipeline/feature.ts';
import type { CrawlState, Store } from '../store/store.ts';
import { finishPurge } from './erase.ts';
import type { OpenCrawl } from './job.ts';
import { checkPlan, featureState, openCrawl, planOf } from './job.ts';
import { followRules, noteExclusions } from './new-rules.ts';
import { OPTIONS, toSettings } from './options.ts';
import { lostSecrets, secretIsLost, toRemember } from './secrets.ts';
import { borrowSeeds } from './seed-pages.ts';
import { enterSeeds, failedSeeds } from './seeds.ts';
import { openTrust } from './trust/index.ts';
import { haveRevisits } from './work-queue.ts';

export interface Begun {
  job: OpenCrawl;
  /** The store's, as it now is. */
  state: CrawlState;
}

/** Takes up again what was set aside, if anything that bears on that has changed. */
async function readmit(job: OpenCrawl, kept: Choices, secrets: string[], hasNewSeeds: boolean): Promise<void> {
  const { plan, store, settings, scope, rules, hooks } = job;
  const { earlier, remembered } = plan;
  const isNew = (name: string) => !earlier.finishedAt || !earlier.secrets?.includes(name);
  const hasNewLogin = hooks.hasChanged('login') || secrets.some((name) => !OPTIONS[name]?.reports && isNew(name));
  const hasNewTerms = hooks.hasChanged('reading') || JSON.stringify(kept) !== JSON.stringify(remembered);
  // A crawl that was cut off may not have got to what its last change of scope admitted.
  if (!hasNewSeeds && !hasNewLogin && !hasNewTerms && earlier.finishedAt) return;
  await reconsider(store.frontier, {
    before: toSettings(remembered),
    now: settings,
    scope,
    rules,
    hasNewLogin,
    readmits: (row, url) => hooks.find('readmits', row, url) === true,
  });
}

async function hasCurrentFingerprints(job: OpenCrawl): Promise<boolean> {
  const { startedAt, fingerprints } = job.plan.earlier;
  if (!startedAt || fingerprints === FINGERPRINT_VERSION) return true;
  return (await import('./upgrade/fingerprints.ts')).refingerprint(job);
}

/** A worker changes nothing: it takes the crawl as it finds it. */
export async function begin(
  store: Store,
  asked: CrawlRequest,
  { signal, notify }: Pick<Job, 'signal' | 'notify'>,
): Promise<Begun> {
  const isWorker = asked.partition !== undefined;
  if (!isWorker) await finishPurge(store);
  const earlier = await store.readState();
  const isAfresh = asked.seeds.length > 0 && (await failedSeeds(store)) !== undefined;
  const request = { ...asked, recrawl: earlier.startedAt && !isAfresh ? asked.recrawl : undefined };
  const plan = { ...planOf(isWorker ? 'worker' : 'crawl', request, earlier), isAfresh };
  const trust = await openTrust(store, earlier.options, plan.remembered, request);
  trust.checkOptions((name) => !isWorker || !OPTIONS[name]?.reports);
  await checkPlan(plan);
  const lost = isAfresh ? [] : lostSecrets(earlier.secrets ?? [], request);
  const needed = lost.find((name) => request.recrawl || !OPTIONS[name]?.reports);
  const options = { signal, notify, getsSecrets: trust.checkSeeds(plan.choices, notify), isOwnUrl: trust.isOwnUrl };
  if (isWorker && needed) throw secretIsLost(needed, 'worker');
  if (isWorker) return { job: await openCrawl(plan, store, options), state: earlier };

  const { kept, secrets } = toRemember(plan.choices);
  secrets.push(...Object.keys(request.passwords));
  if (!request.isTemporary) await trust.sign(kept);
  const { seeds: borrowed, unread } = await borrowSeeds(plan, { signal, notify });
  const stoppedWithNone = signal.aborted && unread.length > 0 && request.seeds.length + borrowed.length === 0;
  const hasNewSeeds = !stoppedWithNone && (await enterSeeds(store, request, borrowed));
  await store.setStrategy(plan.settings.overall.strategy);
  if (earlier.startedAt) await noteExclusions(plan, store, options);
  await followRules(plan, store, options);

  const job = await openCrawl(plan, store, options);
  try {
    await readmit(job, kept, secrets, hasNewSeeds);
    const fingerprints = (await hasCurrentFingerprints(job)) ? FINGERPRINT_VERSION : undefined;
    const { stored, pending } = await store.repository.counts();
    const hasRoom = stored < plan.settings.overall.maxPages;
    const hasWork = request.recrawl || (pending > 0 && hasRoom) || (await haveRevisits(job));
    if (hasWork && needed) throw secretIsLost(needed);
    await job.hooks.each('begin');
    const state = {
      ...featureState(job),
      options: kept,
      secrets: [...secrets, ...lost],
      unreadSeedPages: unread,
      fingerprints,
      reprocessing: (await store.readState()).reprocessing,
      startedAt: earlier.startedAt ?? new Date().toISOString(),
      finishedAt: hasWork ? undefined : earlier.finishedAt,
    };
    await store.writeState(state);
    return { job, state };
  } catch (error) {
    await job.close();
    throw error;
  }
}
