// Holds a crawl that another program started to that program's rules on links, whoever resumes or refreshes it.

import { LINK_RULES, type LinkRules } from '../../core/link-rules.ts';
import { defineFeature } from '../../pipeline/feature.ts';
import { readValue } from '../../store/sql/state.ts';

export const linkRules = defineFeature({
  async openCrawl(job) {
    const rules = await readValue<LinkRules>(job.store.db, LINK_RULES);
    return rules && (await import('./hooks.ts')).hooksOf(job, rules);
  },
});
