// An example page is fetched once and leaves no record. What was read of it is kept as a note.

import { NephilaError } from '../../core/errors.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';
import { unpackText } from '../../store/packing.ts';
import type { Classifier } from './model/classifier.ts';
import type { FocusOptions } from './options.ts';
import { examplesOf } from './settings.ts';

export async function fetchExamples(
  job: CrawlJob<FocusOptions>,
  classifier: Classifier,
  signal: AbortSignal,
): Promise<void> {
  const { store } = job;
  for (const { url } of examplesOf(job.settings.overall)) {
    if (await store.repository.recall('example', url)) continue;
    const { content, detail } = await job.readApart(url, signal);
    const text = content?.packed && unpackText(content.packed.text).text;
    const value = text ? classifier.traitsOf({ title: content.title, text }) : undefined;
    if (!value?.terms.length)
      throw new NephilaError('unreachable', `could not learn from the example ${url}: ${detail ?? 'It has no text.'}`, {
        code: 'page-unreachable',
        values: { url },
      });
    await store.commit([], [{ kind: 'example', key: url, value }]);
  }
}
