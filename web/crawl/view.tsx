import type { CrawlListing, LiveProgress, Rate, Status } from '../../src/http/types.ts';
import { Recrawl } from '../changes/recrawl.tsx';
import { OUTCOME_CODES, outcomeName } from '../language/codes.ts';
import { t } from '../language/index.ts';
import { moment, number } from '../lib/format.ts';
import { useFollowed, useLive } from '../lib/live.ts';
import { hrefOf, type Place } from '../lib/router.ts';
import { Icon } from '../parts/icon.tsx';
import { Await, Loading, Worded } from '../parts/states.tsx';
import { Card, Heading } from '../parts/widgets.tsx';
import { Actions, StateBadge } from './actions.tsx';
import { Meter } from './bars.tsx';
import { RateChart } from './chart.tsx';
import { CrawlForm } from './form.tsx';
import { LimitNotice, skippingLimits } from './limit.tsx';
import { seedsOf } from './list.tsx';
import { OrderProblem, useOrders } from './orders.tsx';
import { Panels } from './panels.tsx';

const ALWAYS_COUNTED = ['stored', 'pending', 'failed', 'skipped'];

function Counts({ outcomes }: LiveProgress) {
  const { stored, failed, pending } = outcomes;
  return (
    <section class="card counts">
      <div>
        {OUTCOME_CODES.filter((outcome) => outcomes[outcome] > 0 || ALWAYS_COUNTED.includes(outcome)).map((outcome) => (
          <a key={outcome} href={hrefOf('pages', { outcome })}>
            <span class={`dotted tone-${outcome}`}>{outcomeName(outcome)}</span>
            <b>{number(outcomes[outcome])}</b>
          </a>
        ))}
      </div>
      <Meter parts={{ stored, failed, pending }} />
    </section>
  );
}

function about(crawl: CrawlListing, { state, isOurs }: LiveProgress, crawler?: string | null): string {
  const facts = [
    seedsOf(crawl),
    state === 'finished' && crawl.finishedAt && moment(crawl.finishedAt),
    state === 'running' &&
      !isOurs &&
      crawler &&
      t('run by {crawler}', { crawler: crawler.replace(/, running since.*/, '') }),
  ];
  return facts.filter(Boolean).join(' · ');
}

function Dashboard({ crawl, progress, place }: { crawl: CrawlListing; progress: LiveProgress; place: Place }) {
  const { name } = crawl;
  const { state, limit, outcomes, failure, messages } = progress;
  const isRunning = state === 'running';
  const status = useFollowed<Status>('status');
  const rate = useFollowed<Rate>('rate');
  const orders = useOrders(name, state === 'finished' ? 'refresh' : 'crawl');
  const lately = rate.data?.points.slice(isRunning ? -5 : 0) ?? [];
  const mean = number(lately.reduce((sum, { perSecond }) => sum + perSecond, 0) / lately.length, 1);
  const limits = [{ limit, pending: outcomes.pending }, ...(status.data ? skippingLimits(status.data, state) : [])];
  return (
    <div class="stack dashboard">
      <Heading title={t('Crawl “{name}”', { name })} about={about(crawl, progress, status.data?.crawler)}>
        <span role="status">
          <StateBadge {...progress} />
        </span>
        <Actions name={name} stored={outcomes.stored} {...progress} orders={orders} />
        {state === 'finished' && outcomes.stored > 0 && (
          <a class={limit ? 'button' : 'button primary'} href={hrefOf('')}>
            <Icon name="search" />
            {t('Search')}
          </a>
        )}
      </Heading>
      <OrderProblem orders={orders} failure={failure} />
      {limits.map((each) => (
        <LimitNotice key={each.limit} name={name} {...each} orders={orders} />
      ))}
      {messages.length > 0 && (
        <div class="notice messages">
          {messages.map((message, at) => (
            <Worded key={at} of={message} />
          ))}
        </div>
      )}
      <Recrawl progress={progress}>
        <a href={hrefOf('changes')}>{t('See all')}</a>
      </Recrawl>
      <CrawlForm name={name} progress={progress} place={place} />
      <Counts {...progress} />
      <Card
        title={t('Pages a second')}
        aside={
          lately.length > 0 && (
            <span class="muted">{t(isRunning ? '{rate} now' : '{rate} on average', { rate: mean })}</span>
          )
        }
      >
        <Await loaded={rate}>{(data) => <RateChart {...data} />}</Await>
      </Card>
      <Await loaded={status}>{(data) => <Panels status={data} />}</Await>
    </div>
  );
}

export function CrawlView(place: Place) {
  const { crawl, progress } = useLive();
  return crawl && progress ? <Dashboard crawl={crawl} progress={progress} place={place} /> : <Loading />;
}
