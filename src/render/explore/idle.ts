// Like controls that have done nothing on a site's pages, and are left alone from then on.
import { LRUCache } from 'lru-cache';
import type { Choice } from './choices.ts';
import { GROUP_PATIENCE, LONG_LIST, RECHECK_EVERY, RECORD_PATIENCE, REMEMBERED_WIDGETS } from './limits.ts';
import { digestOf, routeOf, type Whereabouts, type Yield } from './trial.ts';

/** The controls whose tries in vain are counted together. */
interface Peers {
  id: string;
  isOfRow: boolean;
  isOfList: boolean;
}

/** `/item/7` and `/item/a-red-hat` are pages of one kind. `/admin/orders` and `/admin/users` are not. */
const withoutIds = (url: string) =>
  routeOf(url)
    .map((segment) => (/\d|-.*-/.test(segment) ? '*' : segment))
    .join('/');

function peersOf(
  { group, hint, role, kind, label, widget: type, isInRecord }: Choice,
  where: Whereabouts,
): Peers | undefined {
  // A tab or a button in the content that had nothing to show on some pages may well have on others.
  const mayBeIdle = role === 'guess' || kind === 'hover' || ((where.isInMenu || label === '') && type === 'plain');
  // A library's table listens to its rows whether or not its author does. Another page's table may look just the same.
  const isOfRow = !mayBeIdle && isInRecord && role === 'other' && type === 'plain';
  // A table of contents moves about the page, and has other labels on each.
  const isEntry = !mayBeIdle && !where.isOfRecord && role === 'other' && /^(?:plain|option)$/.test(type);
  const isOfList = isOfRow || (isEntry && !where.isInMenu && where.alike >= LONG_LIST);
  if (!mayBeIdle && !isOfList) return undefined;
  const listId = `${withoutIds(where.page)} ${isOfRow ? hint.replace(/\d+/g, '') : where.dialog}`;
  const place = isOfList ? listId : where.isInMenu ? label : '';
  return { id: digestOf(where.site, group, place), isOfRow, isOfList };
}

export class IdleControls {
  readonly #misses = new LRUCache<string, number>({ max: REMEMBERED_WIDGETS });

  #miss({ id }: Peers, cost: number): void {
    this.#misses.set(id, (this.#misses.get(id) ?? 0) + cost);
  }

  skips(choice: Choice, where: Whereabouts): boolean {
    const peers = peersOf(choice, where);
    if (!peers || choice.role === 'more') return false;
    const misses = this.#misses.get(peers.id) ?? 0;
    const skips = misses >= (peers.isOfList ? RECORD_PATIENCE : GROUP_PATIENCE.site) && misses % RECHECK_EVERY !== 0;
    if (skips) this.#miss(peers, 1);
    return skips;
  }

  learn(choice: Choice, { added, led, revealed, asked, changed, tookReplay }: Yield, where: Whereabouts): void {
    const peers = peersOf(choice, where);
    if (!peers) return;
    const isFruitful =
      added.length + led.length + revealed.length > 0 ||
      (asked.length > 0 && !where.isInMenu) ||
      (peers.isOfRow && changed);
    if (isFruitful) this.#misses.set(peers.id, -Infinity);
    else this.#miss(peers, peers.isOfList && tookReplay ? 2 : 1);
  }
}
