import { useState } from 'preact/hooks';
import type { RefreshReport } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { whyOf } from '../language/reasons.ts';
import { moment } from '../lib/format.ts';
import { useFollowed, useLive } from '../lib/live.ts';
import { PageLink } from '../parts/links.tsx';
import { Card } from '../parts/widgets.tsx';

const LISTED = { first: 5, most: 500 };

function why(failure: RefreshReport['failures'][number]): string {
  if (failure.isHeld) return t('It seems gone or rewritten, and is kept until a later check agrees');
  return whyOf(failure) || t('It came incomplete, or not at all');
}

/** What the store says of its latest refresh, whichever process ran it. */
export function RefreshFailures() {
  const { progress } = useLive();
  const [limit, setLimit] = useState(LISTED.first);
  const { latest, total = 0, failures = [] } = useFollowed<RefreshReport>('refresh', { limit }).data ?? {};
  return (
    <>
      {latest && !progress?.refresh && (
        <p class="notice">
          {moment(latest.startedAt)} ·{' '}
          {t('{changed} changed, {added} added, {gone} gone, {unchanged} unchanged, {failed} failed.', { ...latest })}
        </p>
      )}
      {total > 0 && (
        <Card
          title={t('{n} page failed when it was last checked|{n} pages failed when they were last checked', {
            n: total,
          })}
          aside={total > LISTED.most && limit === LISTED.most && t('The first {n}', { n: limit })}
        >
          <ul class="list failures">
            {failures.map((failure) => (
              <li key={failure.url}>
                <PageLink url={failure.url} title={failure.title} />
                <small class="bad">{why(failure)}</small>
                <small class="muted">
                  {' · '}
                  {moment(failure.at)}
                  {failure.isKept && ` · ${t('The stored page stays as it was')}`}
                </small>
              </li>
            ))}
          </ul>
          {total > limit && limit < LISTED.most && (
            <button type="button" class="button" onClick={() => setLimit(LISTED.most)}>
              {t('Show more')}
            </button>
          )}
        </Card>
      )}
    </>
  );
}
