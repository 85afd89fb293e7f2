import type { Progress } from '../../core/progress.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';
import type { FeatureHooks } from '../../pipeline/hooks.ts';
import type { RecrawlSettings } from './options.ts';
import { StoredResources } from './resources.ts';
import { commitRecrawl } from './sql/commit.ts';
import { joinMoves } from './sql/moves.ts';
import { sqlRevisits } from './sql/revisits.ts';
import type { Revisits } from './types.ts';

const revisiting = () => import('./revisit.ts');

async function progressOf(revisits: Revisits): Promise<Progress['refresh']> {
  const { counts, walls = 0, held = 0 } = (await revisits.latestRecrawl()) ?? {};
  return counts ? { ...counts, walls, held, waiting: await revisits.waiting() } : null;
}

async function noteRows({ store, settings, plan }: CrawlJob<RecrawlSettings>, since: number): Promise<void> {
  const { sites = {}, rules = [], ...overall } = plan.choices;
  if (![overall, ...Object.values(sites), ...rules].some(({ rowKey }) => rowKey)) return;
  const { noteRowChanges } = await import('./sql/row-changes.ts');
  await noteRowChanges(store.db, since, (url) => settings.at(new URL(url)).rowKey);
}

export async function hooksOf(crawl: CrawlJob<RecrawlSettings>): Promise<FeatureHooks> {
  const job = { ...crawl, revisits: sqlRevisits(crawl.store.db) };
  const { revisits, plan, control, access, seeds, settings } = job;
  const { recrawl: order } = plan.request;
  const isRecrawling = order !== undefined || (await revisits.waitingHosts(1)).length > 0;
  // Behind a login, data may hold secrets.
  const isPublic = !seeds.some(access.isLoggedIn) && settings.overall.authHost.length === 0;
  const resources = isPublic ? new StoredResources(revisits, isRecrawling) : undefined;
  if (resources) job.fetcher.keepResources(resources);
  return {
    revisits,
    begin: async () => order && (await import('./due.ts')).beginRecrawl(order, job),
    around: async (context, next) =>
      context.task.revisit ? (await revisiting()).revisit(context, next, job) : next(context),
    skipped: async (task) => task.revisit && (await revisiting()).untouched(task, 'passed', job),
    inCommit: commitRecrawl,
    afterCommit: async () => resources?.write(),
    drained: async () => (control.isRevisiting ? (await revisiting()).giveUp(control.abandoned, job) : undefined),
    dated: revisits.hint,
    recrawlProgress: () => (isRecrawling ? progressOf(revisits) : undefined),
    async end(ending) {
      await resources?.write({ isLast: true });
      if (!isRecrawling || plan.purpose === 'worker' || ending === 'detached') return;
      const latest = await revisits.latestRecrawl();
      if (latest) await joinMoves(crawl.store.db, latest);
      if (latest) await noteRows(job, latest.startedAt);
      const trouble = await (await import('./webhook.ts')).postChanges(job);
      if (trouble) job.notify(trouble, { code: 'webhook-failed' });
    },
  };
}
