// Topic crawls and best first: judges each page's relevance, and orders the frontier by what links promise.

import { usageError } from '../../core/errors.ts';
import type { SetAside } from '../../core/frontier.ts';
import type { FocusReport } from '../../core/progress.ts';
import { defineFeature } from '../../pipeline/feature.ts';
import type { FocusSettings } from './options.ts';
import { FOCUS_OPTIONS } from './options.ts';
import { hasTopic } from './settings.ts';
import { sqlFocus } from './sql.ts';
import type { FocusStore } from './types.ts';

const isFocused = (settings: FocusSettings) => settings.strategy === 'best' || hasTopic(settings);

async function reportOf(records: FocusStore): Promise<FocusReport | null> {
  const lessons = await records.lessons();
  if (!lessons) return null;
  const { judged, relevant } = await records.harvest();
  return { judged, relevant, harvestRate: relevant / (judged || 1), hubs: lessons.hubs, interests: lessons.interests };
}

export const focus = defineFeature({
  options: FOCUS_OPTIONS,
  remedies: { 'off-topic': '--min-relevance', tunnel: '--tunnel' },

  async read({ choices }) {
    if (typeof choices.topic === 'string') choices.topic = (await import('./topic-file.ts')).topicFrom(choices.topic);
  },

  check({ settings: { overall } }) {
    if (overall.minRelevance > 0 && !hasTopic(overall))
      throw usageError('--min-relevance needs a --topic or an --example', {
        code: 'needs-topic',
        field: 'options.topic',
      });
  },

  async openCrawl(job) {
    const { store, settings, plan } = job;
    const { overall } = settings;
    const isNewTopic = JSON.stringify(overall.topic) !== JSON.stringify(plan.remembered.topic);
    const readmits = ({ reason }: SetAside) =>
      reason === 'off-topic'
        ? isNewTopic || overall.minRelevance < (plan.remembered.minRelevance ?? 0)
        : // Under best first, each is weighed again.
          reason === 'tunnel' && overall.strategy !== 'best';
    if (isFocused(overall)) return { ...(await import('./hooks.ts')).hooksOf(job), readmits };
    const records = sqlFocus(store.db);
    if (await records.lessons()) await records.forget();
    return { readmits };
  },

  report: async ({ db }) => ({ focus: await reportOf(sqlFocus(db)) }),

  async marked(store, { overall }) {
    if (isFocused(overall)) await new (await import('./steering.ts')).Steering(store, overall).review();
  },
});
