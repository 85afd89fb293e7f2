// What a site's pages have in common. A control that is the site's, and not the page's, is used once and not on every page.
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { cached } from '../../base/cache.ts';
import type { PageResponse } from '../../core/rendering.ts';
import { Branches, type Opening } from './branches.ts';
import type { Choice } from './choices.ts';
import { Feeds, type Inputs } from './feeds.ts';
import {
  GROUP_PATIENCE,
  LONG_LIST,
  MAX_REMEMBERED_BYTES,
  RECHECK_EVERY,
  RECORD_PATIENCE,
  REMEMBERED_WIDGETS,
} from './limits.ts';
import { isLink, LINK, type View } from './protocol.ts';
import { movesOn, opensSiteSearch } from './roles.ts';
import { looksOf } from './selects.ts';

interface Widget {
  verdict?: 'same' | 'varies';
  /** A digest of what its last fruitful use gave, and the responses that it got. */
  gave?: string;
  /** The page on which that was. */
  page?: string;
  memory: Map<string, PageResponse>;
  led: string[];
  skips: number;
}

export interface Yield {
  added: string[];
  led: string[];
  /** The controls that it showed. */
  revealed: Choice[];
  asked: string[];
  changed: boolean;
  /** What the page showed afterwards. */
  view: View;
  /** Other actions had to be taken again to get back to it. */
  tookReplay: boolean;
}

/** Either the action is worth taking, or this is where it leads. No page waits to hear from another. */
export type Trial = { memory?: Map<string, PageResponse>; end(found: Yield): void } | { led: string[] };

/** Where a control stands: on which site, for which visitor, and whether in the site's menu. */
export interface Whereabouts {
  site: string;
  page: string;
  inputs: Inputs;
  isInMenu: boolean;
  /** It is in a record, or a record's action has shown it. */
  isOfRecord: boolean;
  /** It belongs to a select that other records have too. */
  isRepeated: boolean;
  /** How many controls look like it, itself included. None for a select's option. */
  alike: number;
  /** The label of the button that opened the dialog that it is in, or ''. */
  dialog: string;
}

const digestOf = (...parts: string[]) => hash('sha1', parts.join('\n'), 'base64');

export class Widgets {
  readonly #widgets = new LRUCache<string, Widget>({ max: REMEMBERED_WIDGETS });
  readonly #branches = new Branches();
  readonly #feeds = new Feeds();
  readonly #misses = new LRUCache<string, number>({ max: REMEMBERED_WIDGETS });
  /** How often each has been skipped. */
  readonly #variants = new LRUCache<string, number>({ max: REMEMBERED_WIDGETS });
  readonly #routeServers = new LRUCache<string, Promise<boolean>>({ max: REMEMBERED_WIDGETS });

  /** Whether a site answers at the URLs that its router makes up. `ask` finds out, once. */
  servesRoutes(origin: string, ask: () => Promise<boolean>): Promise<boolean> {
    return cached(this.#routeServers, origin, ask);
  }

  noteVariants(site: string, variants: Choice[]): void {
    for (const choice of variants) this.#variants.set(digestOf(site, looksOf(choice)), 0);
  }

  noteUnused(site: string, unused: Choice[]): void {
    for (const choice of unused.filter(isBranch)) this.#branches.miss(branchIdOf(choice, { site }));
  }

  #skipsVariant(choice: Choice, site: string): boolean {
    const id = digestOf(site, looksOf(choice));
    const skips = this.#variants.get(id);
    if (skips !== undefined) this.#variants.set(id, skips + 1);
    return skips !== undefined && (skips + 1) % RECHECK_EVERY !== 0;
  }

  begin(choice: Choice, where: Whereabouts): Trial {
    const { site, page, inputs } = where;
    const id = isBranch(choice) ? branchIdOf(choice, where) : digestOf(site, choice.key);
    const isOfTree = isBranch(choice) && !choice.isRepeat;
    let isDoubted = false;
    const mayDiffer = () => (isDoubted ||= !opensSiteSearch(choice) && this.#feeds.mayDiffer(id, inputs, page));
    if (isOfTree && this.#branches.skips(id) && !mayDiffer()) return { led: [] };
    const trial = this.#beginWidget(choice, where, mayDiffer);
    if ('led' in trial) return trial;
    return {
      memory: trial.memory,
      end: (found) => {
        trial.end(found);
        if (isOfTree) this.#branches.learn(id, openingOf(found, where));
        if (isOfTree || this.#widgets.peek(digestOf(site, choice.key))?.verdict === 'same')
          this.#feeds.learn(id, found.added, inputs, page, isDoubted);
      },
    };
  }

  #beginWidget(choice: Choice, where: Whereabouts, mayDiffer: () => boolean): Trial {
    const { key, group, hint, role, kind, label, widget: type, isRepeat, isInRecord } = choice;
    if ((where.isRepeated || type !== 'option') && this.#skipsVariant(choice, where.site)) return { led: [] };
    // `More` may open the site's menu, but is as likely to go on with the page's own list.
    const isList = role === 'more';
    if (movesOn(role) && (!isList || isRepeat)) return { end() {} };
    const id = digestOf(where.site, key);
    if (isRepeat) return { memory: new Map(this.#widgets.get(id)?.memory), end() {} };

    // A tab or a button in the content that had nothing to show on some pages may well have on others.
    const mayBeIdle = role === 'guess' || kind === 'hover' || ((where.isInMenu || label === '') && type === 'plain');
    // A library's table listens to its rows whether or not its author does. Another page's table may look just the same.
    const isOfRow = !mayBeIdle && isInRecord && role === 'other' && type === 'plain';
    // A table of contents moves about the page, and has other labels on each.
    const isEntry = !mayBeIdle && !where.isOfRecord && role === 'other' && /^(?:plain|option)$/.test(type);
    const isOfList = isOfRow || (isEntry && !where.isInMenu && where.alike >= LONG_LIST);
    const listId = `${withoutIds(where.page)} ${isOfRow ? hint.replace(/\d+/g, '') : where.dialog}`;
    const place = isOfList ? listId : where.isInMenu ? label : '';
    const groupId = digestOf(where.site, group, place);
    const isCounted = mayBeIdle || isOfList;
    const count = (isFruitful: boolean, cost = 1) =>
      void (isCounted && this.#misses.set(groupId, isFruitful ? -Infinity : (this.#misses.get(groupId) ?? 0) + cost));
    const misses = isCounted ? (this.#misses.get(groupId) ?? 0) : 0;
    if (!isList && misses >= (isOfList ? RECORD_PATIENCE : GROUP_PATIENCE.site) && misses % RECHECK_EVERY !== 0) {
      count(false);
      return { led: [] };
    }

    const widget = where.isOfRecord
      ? undefined
      : cached(this.#widgets, id, (): Widget => ({ memory: new Map(), led: [], skips: 0 }));
    if (widget?.verdict === 'same' && ++widget.skips % RECHECK_EVERY !== 0 && !mayDiffer()) return { led: widget.led };
    const isOpen = widget !== undefined && widget.verdict !== 'varies';
    return {
      // The second page gets the first one's responses, so a site is asked once for its menu.
      memory: isOpen && !isList ? widget.memory : undefined,
      end(found) {
        count(
          found.added.length + found.led.length + found.revealed.length > 0 ||
            (found.asked.length > 0 && !where.isInMenu) ||
            (isOfRow && found.changed),
          isOfList && found.tookReplay ? 2 : 1,
        );
        if (isOpen) learn(widget, found, where);
        // Its first results are the page's own headings, and so differ from page to page.
        if (widget && found.view.hasDialog && opensSiteSearch(choice)) widget.verdict = 'same';
      },
    };
  }
}

const CACHE_BUSTER = /\b(?:1\d{12}|0\.\d{8,})\b/g;
const steady = (requests: string[]) => requests.map((url) => url.replace(CACHE_BUSTER, ''));

export const isBranch = ({ branch, role }: Choice) => branch !== '' && !movesOn(role);

const branchIdOf = ({ group, branch, kind, label }: Choice, { site }: Pick<Whereabouts, 'site'>) =>
  digestOf(site, group, branch, kind, label);

/** Whether any of what an action has added to this view has words, and is neither a link nor the text of one. */
export function hasProse(added: string[], { content = [], linkTexts = [] }: View): boolean {
  const worded = added.filter((item) => !isLink(item) && /[\p{L}\d]/u.test(item));
  const inLinks = new Set(worded.length > 0 ? linkTexts.map((at) => content[at]) : []);
  return worded.some((text) => !inLinks.has(text));
}

function openingOf({ added, asked, led, revealed, view }: Yield, where: Whereabouts): Opening {
  const { page } = where;
  const absolute = (item: string) => (isLink(item) && URL.parse(item.slice(LINK.length), page)?.href) || item;
  // A tree that has grown may be scrolled.
  const controls = revealed.filter(({ role, isOn }) => role !== 'scroll' && !isOn);
  return {
    page,
    items: [...added.map(absolute), ...steady(asked)],
    inner: controls.map((each) => branchIdOf(each, where)),
    didMore: hasProse(added, view) || led.length > 0 || !controls.every(isBranch),
  };
}

const routeOf = (url: string) =>
  url
    .replace(/^[^/]*\/\/[^/]*|\?[^#]*|#!?/g, '')
    .split('/')
    .filter(Boolean);

/** `/item/7` and `/item/a-red-hat` are pages of one kind. `/admin/orders` and `/admin/users` are not. */
const withoutIds = (url: string) =>
  routeOf(url)
    .map((segment) => (/\d|-.*-/.test(segment) ? '*' : segment))
    .join('/');

/** As `/item/7/reviews` does to `/item/7`, and a page's own URL with another query. */
function belongsTo(url: string, page: string): boolean {
  const [route, own] = [routeOf(url), routeOf(page)];
  return own.length === 0 ? route.length === 0 : route.includes(own.at(-1) as string);
}

function learn(widget: Widget, { added, led, revealed, asked }: Yield, { page, isInMenu }: Whereabouts): void {
  // On the page that it leads to, an item of a menu does nothing.
  if (added.length + led.length + revealed.length === 0) return void widget.memory.clear();
  const isRoute = added.length === 0 && led.length > 0;
  const isSubmenu =
    revealed.length > 0 && led.length === 0 && added.every((text) => revealed.some(({ label }) => label === text));
  const requests = isRoute ? [] : steady(asked).sort();
  const gave = digestOf(...added.toSorted(), ...led, ...requests);
  // Two pages may both have "No reviews yet". It is the site's only if it was asked for in the same way, or has links.
  const mayBeShared = isRoute || isInMenu || requests.length > 0 || added.some(isLink);
  if (!mayBeShared || led.some((url) => belongsTo(url, page))) widget.verdict = 'varies';
  // A page that is run twice agrees with itself.
  else if (widget.gave !== undefined && widget.page !== page) widget.verdict = gave === widget.gave ? 'same' : 'varies';
  else if (isInMenu && (isRoute || isSubmenu)) widget.verdict = 'same';
  Object.assign(widget, { gave, led, page });
  const bytes = [...widget.memory.values()].reduce((sum, { body }) => sum + body.length, 0);
  if (bytes > MAX_REMEMBERED_BYTES || widget.verdict === 'varies' || isRoute) widget.memory.clear();
}
