import type { CrawlListing, Status } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { optionName } from '../language/options.ts';
import { hrefOf } from '../lib/router.ts';
import type { Orders } from './orders.tsx';

interface Props {
  name: string;
  limit: string | null;
  /** How many URLs it held back. */
  pending: number;
  orders: Orders;
}

/** Says which limit a crawl met, and offers to lift it or to change it. */
export function LimitNotice({ name, limit, pending, orders }: Props) {
  if (!limit) return null;
  return (
    <div class="notice limit">
      <span>
        {t(
          'It stopped at the limit “{limit}”, with {n} address left.|It stopped at the limit “{limit}”, with {n} addresses left.',
          { limit: optionName(limit), n: pending },
        )}
      </span>
      <button type="button" class="button primary" onClick={() => orders.give('crawl', { options: { [limit]: '' } })}>
        {t('Go on without the limit')}
      </button>
      <a class="button" href={hrefOf('crawl', { name, option: limit })}>
        {t('Change the limit')}
      </a>
    </div>
  );
}

/** These limits skip URLs, where the others leave them pending. */
export const skippingLimits = ({ reasons }: Status, state: CrawlListing['state']) =>
  Object.entries({ depth: reasons.depth, maxPagesPerHost: reasons['host-limit'] }).flatMap(([limit, pending]) =>
    pending && state === 'finished' ? { limit, pending } : [],
  );
