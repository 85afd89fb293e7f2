// `--fresh` erases a crawl only once the new one is known to get under way.

import { untilHours } from '../base/hours.ts';
import type { CrawlRequest } from '../config/request.ts';
import { usageError } from '../core/errors.ts';
import { looksRandom } from '../core/secrets/names.ts';
import { parseSeed } from '../core/seed.ts';
import type { UrlOutcome } from '../core/visit.ts';
import type { Plan } from '../pipeline/feature.ts';
import { withStore } from '../store/open.ts';
import type { CrawlState, Store } from '../store/store.ts';
import { type Confirm, startAfresh } from './erase.ts';
import { checkPlan, type JobOptions, type OpenJob, openJob, planOf } from './job.ts';
import { OPTIONS } from './options.ts';
import { checkFiles } from './request.ts';
import type { Root } from './roots.ts';
import { lostSecrets, secretIsLost } from './secrets.ts';
import { borrowSeeds } from './seed-pages.ts';
import { seedsUnreachable } from './seeds.ts';
import { taskAt, visitToTheEnd } from './single-page.ts';
import { openTrust } from './trust/index.ts';

interface Start {
  plan: Plan;
  roots: (Root & { schemeGuessed?: boolean })[];
  /** The seeds of the crawl that is to be erased. */
  earlier: Set<string>;
  guards: Pick<JobOptions, 'getsSecrets' | 'isOwnUrl'>;
}

/** Makes the refusals of `begin`, with no request. */
async function checkStart(store: Store, request: CrawlRequest, keepsPlan: boolean): Promise<Start> {
  const { options, secrets = [], plugins } = keepsPlan ? await store.readState() : ({} as CrawlState);
  const plan = planOf('get', request, { options, plugins });
  const stored = await store.frontier.roots();
  const roots = keepsPlan ? stored : request.seeds.map((seed) => ({ ...seed, given: true }));
  const start: Start = { plan, roots, earlier: new Set(stored.map(({ url }) => url)), guards: {} };
  if (keepsPlan) {
    const trust = await openTrust(store, options, plan.remembered, request);
    trust.checkOptions();
    start.guards = { getsSecrets: trust.checkSeeds(plan.choices, () => {}), isOwnUrl: trust.isOwnUrl };
    await checkFiles({ ...request, choices: { ...plan.choices } });
  }
  await checkPlan({ ...plan, purpose: 'crawl' });
  const needed = lostSecrets(secrets, request).find((name) => !OPTIONS[name]?.reports);
  if (needed) throw secretIsLost(needed);

  // Opening a job asks for nothing, and shows whether the cookies will do without the session that is about to go.
  const given = start.roots.filter((root) => root.given).map(({ url }) => url);
  const seeds = [...given, ...(plan.choices.seedsFrom ?? [])].map(parseSeed);
  const idle = { ...plan, purpose: 'seeds', request: { ...request, seeds } } as const;
  await (await openJob(idle, { signal: new AbortController().signal })).close();
  return start;
}

/** A login or a new seed may be mistyped. A link that lets its bearer in may work only once, and is left for the crawl. */
function needsTrial(url: URL, { access }: OpenJob, earlier: Start['earlier']): boolean {
  if (access.holdsKey(url)) return false;
  const mayWorkOnce = url.search !== '' || url.pathname.split('/').some(looksRandom);
  return access.isLoggedIn(url) || !(mayWorkOnce || earlier.has(url.href));
}

/** Visits seeds until one comes. The first visit logs in. */
async function reachSeed(job: OpenJob, { roots, earlier }: Start): Promise<void> {
  const failures: UrlOutcome[] = [];
  for (const { url, schemeGuessed = false } of roots) {
    if (job.rules({ url: new URL(url), depth: 0 })) continue;
    if (!needsTrial(new URL(url), job, earlier)) return;
    const end = await visitToTheEnd({ ...taskAt(url, 0), schemeGuessed }, { signal: job.signal, isProbe: true }, job);
    if (end.outcome !== 'failed' && end.outcome !== 'blocked') return;
    failures.push(end);
  }
  const [first] = failures;
  if (first) throw seedsUnreachable({ ...first, status: first.response?.status }, failures.length);
}

/** Throws what the new crawl would end with at its start. */
async function tryStart(start: Start, request: CrawlRequest, signal: AbortSignal): Promise<void> {
  const { plan, roots, guards } = start;
  // Only workers may be able to reach the site, or nobody may ask it now.
  if (request.detach || untilHours(plan.settings.overall.hours) > 0) return;
  if (request.choices.seedsFrom) await borrowSeeds({ ...plan, request, isAfresh: true }, { signal, notify: () => {} });
  if (roots.length === 0) return;
  const brief = planOf('get', { ...request, choices: { ...request.choices, explore: false } }, plan.earlier);
  const job = await openJob(brief, { signal, ...guards }, roots);
  await reachSeed(job, start).finally(job.close);
}

/** Gives the request to go on with. `keepsPlan` says that it names no seed. */
export async function eraseForFresh(
  location: string,
  request: CrawlRequest,
  { keepsPlan, signal, confirm }: { keepsPlan: boolean; signal: AbortSignal; confirm?: Confirm },
): Promise<CrawlRequest> {
  // A crawl that is not there yet is laid out, and has nothing to erase.
  const start = await withStore(location, { create: !keepsPlan }, (store) => checkStart(store, request, keepsPlan));
  const relayed = { ...request, relay: {} };
  // The store is held by now, so no crawl is running whose session another login might end.
  await startAfresh(location, keepsPlan, async (erasure) => {
    try {
      if (erasure.pages > 0) await tryStart(start, relayed, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    if (signal.aborted) throw usageError('nothing was erased');
    await confirm?.(erasure);
  });
  return relayed;
}
