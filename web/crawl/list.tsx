import type { CrawlListing } from '../../src/http/types.ts';
import { outcomeName } from '../language/codes.ts';
import { t } from '../language/index.ts';
import { moment, number, readable } from '../lib/format.ts';
import { useLive } from '../lib/live.ts';
import { hrefOf, type Place, pageOf } from '../lib/router.ts';
import { Icon } from '../parts/icon.tsx';
import { Heading, Pager } from '../parts/widgets.tsx';
import { Actions, StateBadge } from './actions.tsx';
import { Meter } from './bars.tsx';
import { LimitNotice } from './limit.tsx';
import { OrderProblem, useOrders } from './orders.tsx';

const AT_A_TIME = 25;

export const seedsOf = ({ urls: [first = '', second] }: CrawlListing): string =>
  second ? t('{first} and others', { first: readable(first) }) : readable(first);

function Entry({ crawl }: { crawl: CrawlListing }) {
  const { name, stored, failed, pending, finishedAt, startedAt } = crawl;
  const orders = useOrders(name, 'crawl');
  const at = finishedAt ?? startedAt;
  return (
    <li class="card stack" aria-label={name}>
      <div class="row spread">
        <div>
          <div class="row">
            <h2>
              <a href={hrefOf('crawl', { name })}>{name}</a>
            </h2>
            <StateBadge {...crawl} />
          </div>
          <small class="muted">{[seedsOf(crawl), at && moment(at)].filter(Boolean).join(' · ')}</small>
        </div>
        <div class="row">
          <Actions {...crawl} orders={orders} />
        </div>
      </div>
      <OrderProblem orders={orders} />
      <LimitNotice {...crawl} orders={orders} />
      <div class="row tally">
        {(['stored', 'pending', 'failed'] as const).map((outcome) => (
          <a key={outcome} class={`dotted tone-${outcome}`} href={hrefOf('pages', { name, outcome })}>
            {outcomeName(outcome)} <b>{number(crawl[outcome])}</b>
          </a>
        ))}
        <Meter parts={{ stored, failed, pending }} />
      </div>
    </li>
  );
}

export function CrawlsView(place: Place) {
  const { crawls, list } = useLive();
  const page = pageOf(place);
  return (
    <div class="stack">
      <Heading
        title={t('Crawls')}
        about={t('Each has its own start addresses, options and pages. A search spans them all.')}
      >
        {!list.data?.only && (
          <a class="button primary" href={hrefOf('new')}>
            <Icon name="plus" />
            {t('New crawl')}
          </a>
        )}
      </Heading>
      <ul class="stack crawls">
        {crawls.slice((page - 1) * AT_A_TIME, page * AT_A_TIME).map((crawl) => (
          <Entry key={crawl.name} crawl={crawl} />
        ))}
      </ul>
      <Pager page={page} pages={Math.ceil(crawls.length / AT_A_TIME)} isLoading={false} />
    </div>
  );
}
