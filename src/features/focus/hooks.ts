import type { CrawlJob } from '../../pipeline/feature.ts';
import type { FeatureHooks } from '../../pipeline/hooks.ts';
import type { FocusOptions } from './options.ts';
import { hasTopic } from './settings.ts';
import { writeFocus } from './sql.ts';
import { Steering } from './steering.ts';

export function hooksOf(job: CrawlJob<FocusOptions>): FeatureHooks {
  const { store, settings, scope, siteState } = job;
  const steering = new Steering(store, settings.overall);
  return {
    async start() {
      const site = hasTopic(settings.overall) && (await store.repository.counts()).pending > 0 && scope.onlySite;
      if (site)
        job.notify(`This topic crawl stays on ${site}; with --scope any it would follow links to other sites.`, {
          code: 'topic-stays',
          values: { host: site },
        });
      await steering.prepare(job, job.control.stopping);
    },
    beforeCommit: (visits) => steering.weigh(visits, siteState),
    inCommit: async (sql, batch) => ({ beforeUrls: (visits) => writeFocus(sql, batch, visits, steering.weighed) }),
    async afterCommit({ wokenHosts }) {
      for (const host of await steering.catchUp()) wokenHosts.add(host);
    },
    frontierGrew: async () => void (await steering.review()),
    end: () => steering.conclude(),
    beforeRevise: (revisions) => steering.weighRevisions(revisions),
    afterRevise: async () => void (await steering.review({ isTextNew: true, signal: job.signal })),
  };
}
