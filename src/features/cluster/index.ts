// Lets several processes work on one crawl, through its PostgreSQL store.

import { ANYWHERE } from '../../core/cluster.ts';
import { defineFeature } from '../../pipeline/feature.ts';
import type { Store } from '../../store/store.ts';
import type { Member } from './sql/member.ts';

/** This process's place in each store that it has joined. */
const members = new WeakMap<Store, Member>();

export const cluster = defineFeature({
  async join(store, { partition = ANYWHERE }, notify) {
    if (!store.cluster) return undefined;
    store.cluster.db.onOutage = notify;
    const member = await (await import('./sql/member.ts')).join(store.cluster, partition);
    members.set(store, member);
    return member.leave;
  },

  async openCrawl(job) {
    const { store, plan } = job;
    const [member, shared] = [members.get(store), store.cluster];
    if (!member || !shared) return undefined;
    const coordinator = new (await import('./coordinator.ts')).ClusterCoordinator(job, member);
    return {
      async coordinator() {
        const hasNewSession = 'cookies' in plan.request.choices || 'login' in plan.request.choices;
        if (plan.purpose === 'crawl') await (await import('./sql/member.ts')).startRun(shared, hasNewSession);
        return coordinator;
      },
      start: () => coordinator.start(),
    };
  },
});
