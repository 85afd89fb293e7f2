import { OrderProblem, useOrders } from '../crawl/orders.tsx';
import { CHANGE_CODES, changeName, stateName } from '../language/codes.ts';
import { t } from '../language/index.ts';
import { useCrawlPath, useLive } from '../lib/live.ts';
import { hrefOf, type Place, pageOf } from '../lib/router.ts';
import { Icon } from '../parts/icon.tsx';
import { PageFilters } from '../parts/page-filters.tsx';
import { Empty, Loading } from '../parts/states.tsx';
import { Badge, type Choice, Heading, Tabs } from '../parts/widgets.tsx';
import { RefreshFailures } from './failures.tsx';
import { Changes } from './list.tsx';
import { Recrawl } from './recrawl.tsx';

export function ChangesView(place: Place) {
  const { kind, since, match, pageKind } = place.query;
  const { crawl, progress } = useLive();
  const orders = useOrders(crawl?.name ?? '', 'refresh');
  const pathOf = useCrawlPath();
  if (!progress) return <Loading />;
  const isHeld = orders.isBusy || progress.state === 'running' || progress.state === 'stopping';
  const refresh = (all: boolean) => () => isHeld || orders.give('refresh', { all });
  const kinds = CHANGE_CODES.map((code): Choice => [code, changeName(code)]);
  return (
    <div class="stack">
      <Heading title={t('Changes')} about={t('What later visits have found, the newest first.')}>
        {(progress.state === 'running' || progress.state === 'paused') && (
          <a href={hrefOf('crawl')}>
            <Badge tone={progress.state}>{stateName(progress.state)}</Badge>
          </a>
        )}
        <button type="button" class="button" aria-disabled={isHeld} onClick={refresh(false)}>
          {t('Check what is due')}
        </button>
        <button type="button" class="button primary" aria-disabled={isHeld} onClick={refresh(true)}>
          <Icon name="changes" />
          {t('Check every page')}
        </button>
      </Heading>
      <OrderProblem orders={orders} failure={progress.failure} />
      <Recrawl progress={progress} />
      <RefreshFailures />
      <PageFilters {...place} />
      <div class="row">
        <Tabs name="kind" label={t('Changes')} look="segments" value={kind} choices={[['all', t('All')], ...kinds]} />
        <a class="quiet feed" href={pathOf('api/changes.atom', { kind, match, pageKind })}>
          <Icon name="feed" />
          {t('Atom feed')}
        </a>
      </div>
      <Changes filter={{ kind, since, match, pageKind }} page={pageOf(place)}>
        {kind || since || match || pageKind ? (
          <Empty icon="changes" title={t('No change matches')}>
            <a class="button" href={hrefOf('changes')}>
              {t('Clear the filters')}
            </a>
          </Empty>
        ) : (
          <Empty icon="changes" title={t('No change has been seen yet')}>
            <p>{t('Check the pages again, and whatever differs from the first crawl will show here.')}</p>
          </Empty>
        )}
      </Changes>
    </div>
  );
}
