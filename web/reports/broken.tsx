import type { Status } from '../../src/crawl/status.ts';
import { t } from '../language/index.ts';
import { useLoad } from '../lib/loading.ts';
import { useProgress } from '../lib/progress.ts';
import { hrefOf } from '../lib/router.ts';
import { PageLink } from '../parts/links.tsx';
import { Await, Empty, NoCrawl } from '../parts/states.tsx';
import { Heading, Table } from '../parts/widgets.tsx';

const List = ({ brokenLinks, outcomes }: Status) => (
  <div class="stack">
    <div class="card flush">
      <Table kind="broken" heads={[t('Address'), t('Linked from')]}>
        {brokenLinks.map(({ url, detail, foundOn }) => (
          <tr key={url}>
            <td>
              <PageLink url={url} />
              <small class="bad">{detail}</small>
            </td>
            <td data-label={t('Linked from')}>
              {foundOn.map((page) => (
                <PageLink key={page} url={page} />
              ))}
              {foundOn.length === 0 && <span class="muted">{t('No crawled page links here.')}</span>}
            </td>
          </tr>
        ))}
      </Table>
    </div>
    {outcomes.failed > brokenLinks.length && (
      <a href={hrefOf('pages', { outcome: 'failed' })}>
        {t('These are the first {shown} of {total} addresses.', { shown: brokenLinks.length, total: outcomes.failed })}{' '}
        {t('See all')}
      </a>
    )}
  </div>
);

export function BrokenView() {
  const progress = useProgress();
  const loaded = useLoad<Status>('status', `${progress?.state} ${progress?.outcomes.failed}`);
  if (progress?.state === 'empty') return <NoCrawl />;
  return (
    <div class="stack">
      <Heading title={t('Broken links')} about={t('Addresses that failed, and the first pages that link to each.')} />
      <Await loaded={loaded}>
        {(status) =>
          status.brokenLinks.length > 0 ? (
            <List {...status} />
          ) : (
            <Empty icon="check" title={t('No broken links')}>
              <p>{t('Links that lead out of the scope are not checked.')}</p>
            </Empty>
          )
        }
      </Await>
    </div>
  );
}
