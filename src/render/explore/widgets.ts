// What a site's pages have in common. A control that is the site's, and not the page's, is used once and not on every page.
import { LRUCache } from 'lru-cache';
import { cached } from '../../base/cache.ts';
import { Branches, branchIdOf, isBranch } from './branches.ts';
import type { Choice } from './choices.ts';
import { Feeds } from './feeds.ts';
import { IdleControls } from './idle.ts';
import { RECHECK_EVERY, REMEMBERED_WIDGETS } from './limits.ts';
import { Navigation } from './navigation.ts';
import { movesOn, opensSiteSearch } from './roles.ts';
import { looksOf } from './selects.ts';
import { digestOf, type Trial, type Whereabouts, withAbsoluteLinks } from './trial.ts';
import { judge, type Widget } from './verdict.ts';
import { SettingControls } from './view-settings.ts';

/** What a control is known by on all of the site's pages. */
const idOf = (choice: Choice, site: string) =>
  isBranch(choice) ? branchIdOf(choice, site) : digestOf(site, choice.key);

export class Widgets {
  readonly #widgets = new LRUCache<string, Widget>({ max: REMEMBERED_WIDGETS });
  readonly #branches = new Branches();
  readonly #feeds = new Feeds();
  readonly #navigation = new Navigation();
  readonly #settings = new SettingControls();
  readonly #idle = new IdleControls();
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
    for (const choice of unused.filter(isBranch)) this.#branches.miss(branchIdOf(choice, site));
  }

  /** Whether the links that a control has added are the site's, and so do not tell this page from others. */
  showsSiteLinks(choice: Choice, added: string[], site: string, page: string): boolean {
    return this.#navigation.isAsFirst(idOf(choice, site), page, withAbsoluteLinks(added, page));
  }

  #skipsVariant(choice: Choice, site: string): boolean {
    const id = digestOf(site, looksOf(choice));
    const skips = this.#variants.get(id);
    if (skips !== undefined) this.#variants.set(id, skips + 1);
    return skips !== undefined && (skips + 1) % RECHECK_EVERY !== 0;
  }

  /** The site's search lists each page's own headings, which is no reason to open it again. */
  #mayDiffer(choice: Choice, where: Whereabouts): boolean {
    return !opensSiteSearch(choice) && this.#feeds.mayDiffer(idOf(choice, where.site), where);
  }

  begin(choice: Choice, where: Whereabouts): Trial {
    const { role, isRepeat } = choice;
    const [id, widgetId] = [idOf(choice, where.site), digestOf(where.site, choice.key)];
    const isOfTree = isBranch(choice) && !isRepeat;
    const isKnownBranch = isOfTree && this.#branches.skips(id);
    if (isKnownBranch && !this.#mayDiffer(choice, where)) return { led: [] };
    if ((where.isRepeated || choice.widget !== 'option') && this.#skipsVariant(choice, where.site)) return { led: [] };
    // `More` may open the site's menu, but is as likely to go on with the page's own list.
    if (movesOn(role) && (role !== 'more' || isRepeat)) return { end() {} };
    if (isRepeat) {
      const { memory, verdict } = this.#widgets.get(widgetId) ?? {};
      return {
        memory: new Map(memory),
        end: ({ added }) => void (verdict === 'same' && this.#feeds.learn(id, added, where, false)),
      };
    }
    // A tab that has nothing to show on two pages may have on the third.
    const mayBeSetting = choice.widget !== 'tab' && choice.widget !== 'expander' && !choice.isInRecord;
    if (mayBeSetting && this.#settings.skips(widgetId)) return { led: [] };
    if (this.#idle.skips(choice, where)) return { led: [] };

    const widget = where.isOfRecord
      ? undefined
      : cached(this.#widgets, widgetId, (): Widget => ({ memory: new Map(), led: [], skips: 0 }));
    const isKnown = widget?.verdict === 'same' && ++widget.skips % RECHECK_EVERY !== 0;
    if (isKnown && !this.#mayDiffer(choice, where)) return { led: widget.led };
    const isOpen = widget !== undefined && widget.verdict !== 'varies';
    return {
      // The second page gets the first one's responses, so a site is asked once for its menu.
      memory: isOpen && role !== 'more' ? widget.memory : undefined,
      end: (found) => {
        this.#idle.learn(choice, found, where);
        if (mayBeSetting) this.#settings.learn(widgetId, where.page, found.setting);
        if (isOpen) judge(widget, found, where, opensSiteSearch(choice));
        if (isOfTree) this.#branches.learn(id, found, where);
        if (isOfTree || widget?.verdict === 'same') this.#feeds.learn(id, found.added, where, isKnownBranch || isKnown);
      },
    };
  }
}
