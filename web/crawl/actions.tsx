import { useState } from 'preact/hooks';
import type { CrawlListing } from '../../src/http/types.ts';
import { stateName } from '../language/codes.ts';
import { type Phrase, t } from '../language/index.ts';
import { go, hrefOf } from '../lib/router.ts';
import { Confirm } from '../parts/confirm.tsx';
import { Icon, type IconName } from '../parts/icon.tsx';
import { Badge } from '../parts/widgets.tsx';
import type { Orders } from './orders.tsx';

export const StateBadge = ({ state, limit }: Pick<CrawlListing, 'state' | 'limit'>) => (
  <Badge tone={limit ? 'paused' : state}>{limit ? t('Stopped at a limit') : stateName(state)}</Badge>
);

interface Props extends Pick<CrawlListing, 'name' | 'state' | 'stored'> {
  /** A list does not know whose a run is, and leaves it to the server to refuse. */
  isOurs?: boolean;
  orders: Orders;
}

export function Actions({ name, state, stored, isOurs = true, orders }: Props) {
  const [asked, setAsked] = useState<'again' | 'remove'>();
  const button = (label: Phrase, act: () => void, icon?: IconName) => (
    <button
      type="button"
      class={icon === 'play' ? 'button primary' : 'button'}
      aria-disabled={orders.isBusy}
      onClick={() => orders.isBusy || act()}
    >
      {icon && <Icon name={icon} />}
      {t(label)}
    </button>
  );
  function answer(isConfirmed: boolean) {
    setAsked(undefined);
    if (isConfirmed && asked === 'again') void orders.give('crawl', { fresh: true });
    if (isConfirmed && asked === 'remove')
      void orders.give('remove', { all: true }, () => go(hrefOf('crawls', { name: undefined })));
  }
  const isOurRun = state === 'running' && isOurs;
  const isAtRest = state !== 'running' && state !== 'stopping';
  const erases = t(
    'This erases its {n} stored page, with its changes and marks.|This erases its {n} stored pages, with their changes and marks.',
    { n: stored },
  );
  return (
    <>
      {isOurRun && button('Pause', () => orders.give('crawl/pause'), 'pause')}
      {(state === 'paused' || state === 'stopped') && button('Resume', () => orders.give('crawl/resume'), 'play')}
      {(isOurRun || state === 'paused') && button('Stop', () => orders.give('crawl/stop'), 'stop')}
      {isAtRest && state !== 'empty' && button('Start again', () => setAsked('again'))}
      {isAtRest && button('Remove', () => setAsked('remove'))}
      {asked === 'again' && (
        <Confirm
          title={t('Start “{name}” again?', { name })}
          about={`${erases} ${t('Its start addresses and options stay.')}`}
          verb={t('Erase and start again')}
          onClose={answer}
        />
      )}
      {asked === 'remove' && (
        <Confirm title={t('Remove “{name}”?', { name })} about={erases} verb={t('Erase the crawl')} onClose={answer} />
      )}
    </>
  );
}
