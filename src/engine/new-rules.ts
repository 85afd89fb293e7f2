// What a change of options means for the pages that a crawl has stored already.

import { compileUrlGlobs } from '../base/glob.ts';
import { counted } from '../base/numbers.ts';
import { shellWord } from '../base/shell-word.ts';
import type { Choices } from '../config/options/core.ts';
import { splitLocation } from '../core/store-location.ts';
import type { Job, Plan } from '../pipeline/feature.ts';
import type { Store } from '../store/store.ts';
import { surveyOf } from './erase.ts';
import { readingOf } from './reread/rules.ts';

type Caller = Pick<Job, 'signal' | 'notify'>;

const exclusionsIn = ({ sites = {}, rules = [], ...overall }: Choices) =>
  [overall, ...Object.values(sites), ...rules].flatMap(({ exclude = [] }) => exclude);

/** A new exclusion erases nothing, so the user is told what it leaves. */
export async function noteExclusions({ remembered, choices, settings }: Plan, store: Store, { notify }: Caller) {
  const before = exclusionsIn(remembered);
  for (const glob of new Set(exclusionsIn(choices).filter((own) => !before.includes(own)))) {
    const fits = compileUrlGlobs([glob]);
    const { pages, name } = await surveyOf(store, (url) => fits(url) && settings.at(url).exclude.includes(glob));
    const command = `nephila remove ${shellWord(glob)} --store ${shellWord(splitLocation(store.location).store)} --name ${name}`;
    if (pages > 0)
      notify(`--exclude now covers ${counted(pages, 'stored page')}. To erase what it covers: ${command}`, {
        code: 'excludes-stored',
        values: { glob, pages },
      });
  }
}

/** Reads the stored pages again if their rules are new, or if that was cut off. */
export async function followRules(plan: Plan, store: Store, { signal, notify }: Caller): Promise<void> {
  const { earlier, remembered, choices, request } = plan;
  const areNew = earlier.startedAt && !plan.isAfresh && readingOf(remembered) !== readingOf(choices);
  if (!areNew && !earlier.reprocessing) return;
  const { reread } = await import('./reread/index.ts');
  const onFailure = (url: string, detail: string) =>
    notify(`Failed under the new rules: ${url}: ${detail}`, {
      code: 'reread-failed',
      values: { url },
    });
  try {
    const { pages } = await reread(store, request, { signal, onFailure });
    if (pages > 0)
      notify(`Read ${counted(pages, 'stored page')} again, under the new rules.`, {
        code: 'reread',
        values: { pages },
      });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
