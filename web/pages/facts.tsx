import type { PageDetails, PageRecord } from '../../src/http/types.ts';
import { rendererName } from '../language/codes.ts';
import { t } from '../language/index.ts';
import { moment, percent } from '../lib/format.ts';
import { distinctNames } from '../lib/names.ts';
import { pageHref } from '../parts/links.tsx';
import { Empty } from '../parts/states.tsx';
import { Card } from '../parts/widgets.tsx';
import { Findings, Pairs, Values } from './findings.tsx';

export function Fields({ record: { fields, rows, meta, headers } }: { record: PageRecord }) {
  if ([fields, rows, meta, headers].every((each) => Object.keys(each).length === 0))
    return <Empty icon="pages" title={t('Nothing was read from this address')} />;
  return (
    <div class="stack">
      <Findings fields={fields} rows={rows} />
      <Values title={t('Metadata')} values={meta} />
      <Values title={t('Headers')} values={headers} />
    </div>
  );
}

export function Facts({ record, path }: PageDetails) {
  const { depth, status, contentType, renderer, fetchedAt, changedAt, relevance, topics } = record;
  const steps = [...path, record];
  const nameOf = distinctNames(steps);
  return (
    <aside class="stack">
      <Card title={t('Facts')}>
        <Pairs
          pairs={[
            [t('Layer'), depth],
            [t('Status'), status],
            [t('Type'), contentType],
            [t('Renderer'), renderer && rendererName(renderer)],
            [t('Relevance'), relevance !== null && percent(relevance)],
            [t('Topics'), topics.join(', ')],
            [t('Fetched'), fetchedAt && moment(fetchedAt)],
            [t('Changed'), changedAt && changedAt !== fetchedAt && moment(changedAt)],
          ]}
        />
      </Card>
      <Card title={t('Path from the start')}>
        {path.length === 0 ? (
          <p class="muted">{t(depth === 0 ? 'This is a start address.' : 'It was listed in a sitemap.')}</p>
        ) : (
          <ol class="path">
            {steps.map((step, at) => (
              <li key={step.id}>
                {at > 0 && step.anchor && step.anchor !== nameOf(step) && (
                  <small>{t('by the link “{text}”', { text: step.anchor })}</small>
                )}
                {step === record ? <b>{nameOf(step)}</b> : <a href={pageHref(step.url)}>{nameOf(step)}</a>}
              </li>
            ))}
          </ol>
        )}
      </Card>
    </aside>
  );
}
