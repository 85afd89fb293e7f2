// A menu is the site's only while it shows what it did on the first page. A list of a page's own files may look like one.
import { LRUCache } from 'lru-cache';
import { REMEMBERED_BRANCHES } from './limits.ts';
import { lengthOf } from './trial.ts';

export class Navigation {
  /** By a control's id, the first page on which it showed anything, and what that was. */
  readonly #first = new LRUCache<string, { page: string; items: Set<string> }>({
    ...REMEMBERED_BRANCHES,
    sizeCalculation: ({ items }) => 1 + lengthOf(items),
  });

  /** Takes in the links and their texts that a control has shown, and says whether the first page had them all. */
  isAsFirst(id: string, page: string, items: string[]): boolean {
    const first = this.#first.get(id);
    if (first && first.page !== page) return items.every((item) => first.items.has(item));
    this.#first.set(id, { page, items: new Set([...(first?.items ?? []), ...items]) });
    return this.#first.has(id);
  }
}
