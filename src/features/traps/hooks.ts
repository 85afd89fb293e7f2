import { canonicalizeFor } from '../../core/url.ts';
import type { Visit } from '../../core/visit.ts';
import { isStoredAlready } from '../../core/visit.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';
import type { FeatureHooks } from '../../pipeline/hooks.ts';
import type { TrapsSettings } from './options.ts';
import { SoftErrors } from './soft-404.ts';
import { runaway, Traps } from './traps.ts';

const SOFT_404 = {
  outcome: 'failed',
  reason: 'soft-404',
  detail: 'The site says that there is no such page, though with status 200.',
} as const;

async function learnFrom(visit: Visit, traps: Traps): Promise<void> {
  const { task, end, likeness } = visit;
  const page = likeness === 'duplicate' ? likeness : end.content?.fingerprint;
  if (!page || isStoredAlready(visit)) return;
  // Or each recrawl would follow the new session ids on every duplicate, and store twice as many.
  if (task.revisit) visit.hasNothingNew = page === 'duplicate' || undefined;
  else {
    const shown = end.reason === 'soft-404' ? 'duplicate' : page;
    visit.hasNothingNew = !(await traps.learn(new URL(end.url), task, shown, likeness === 'near'));
  }
}

export function hooksOf({ store, siteState, settings, probe }: CrawlJob<TrapsSettings>): FeatureHooks {
  const known = new Traps(siteState, settings);
  const softErrors = new SoftErrors();
  return {
    readmits: ({ reason }, url) => (reason === 'trap' || reason === 'soft-404') && settings.at(url).ignoreTraps,
    refingerprinted: async (record, fingerprint) => void (await known.learn(new URL(record.url), record, fingerprint)),
    filter: (url) => (settings.at(url).ignoreTraps ? undefined : runaway(url)),
    filterTask: (url, task) => known.cut(url, task),

    async screen({ url, redirects, facts, content, outlinks }, context) {
      const { fingerprint, readsAsMissing } = content;
      const { task, isProbe } = context;
      if (!readsAsMissing || !fingerprint || isProbe || task.depth === 0 || settings.at(url).ignoreTraps) return;
      if (!(await softErrors.confirm(url, fingerprint, context, probe))) return;
      const { links, found } = await outlinks();
      const unstored = { ...content, links, packed: undefined };
      return {
        task,
        redirects,
        end: { ...canonicalizeFor(url, task), ...SOFT_404, response: facts, content: unstored },
        found,
      };
    },

    async beforeCommit(visits) {
      // Asked for together, the notes take one round trip.
      if (store.db.pipelined) await Promise.all(visits.map(({ task, end }) => known.readAhead(end.url, task.parent)));
      for (const visit of visits) await learnFrom(visit, known);
    },
  };
}
