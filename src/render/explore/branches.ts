// The branches of a site's navigation tree. They are rows of a list, and other rows are opened on every page that has them.
import { LRUCache } from 'lru-cache';
import type { Choice } from './choices.ts';
import { RECHECK_EVERY, REMEMBERED_BRANCHES } from './limits.ts';
import { movesOn } from './roles.ts';
import { digestOf, hasProse, lengthOf, steady, type Whereabouts, withAbsoluteLinks, type Yield } from './trial.ts';

interface Branch {
  /** `links` while it has shown nothing else. `same` once a second page has had no others from it. */
  verdict: 'links' | 'same' | 'varies';
  items: Set<string>;
  /** The ids of the branches inside it. */
  inner: Set<string>;
  /** The last page on which it was opened, or ''. */
  page: string;
  skips: number;
}

interface Opening {
  page: string;
  /** The links that it showed, their texts, and its requests. URLs are absolute. */
  items: string[];
  inner: string[];
  /** It showed other text or other controls, or led away. */
  didMore: boolean;
}

export const isBranch = ({ branch, role }: Choice) => branch !== '' && !movesOn(role);

export const branchIdOf = ({ group, branch, kind, label }: Choice, site: string) =>
  digestOf(site, group, branch, kind, label);

function openingOf({ added, asked, led, revealed, view }: Yield, { site, page }: Whereabouts): Opening {
  // A tree that has grown may be scrolled.
  const controls = revealed.filter(({ role, isOn }) => role !== 'scroll' && !isOn);
  return {
    page,
    items: [...withAbsoluteLinks(added, page), ...steady(asked)],
    inner: controls.map((each) => branchIdOf(each, site)),
    didMore: hasProse(added, view) || led.length > 0 || !controls.every(isBranch),
  };
}

export class Branches {
  readonly #known = new LRUCache<string, Branch>({
    ...REMEMBERED_BRANCHES,
    sizeCalculation: ({ items, inner }) => 1 + lengthOf(items) + lengthOf(inner),
  });

  /** Whether it has proved the same, and so have all that have been opened inside it. */
  #isSettled(branch: Branch): boolean {
    const all = new Set([branch]);
    for (const { verdict, inner } of all) {
      if (verdict !== 'same') return false;
      for (const id of inner) all.add(this.#known.get(id) ?? branch);
    }
    return true;
  }

  skips(id: string): boolean {
    const branch = this.#known.get(id);
    return branch !== undefined && this.#isSettled(branch) && ++branch.skips % RECHECK_EVERY !== 0;
  }

  /** A page had no time or actions left for it, so the branches around it have more to show. */
  miss(id: string): void {
    if (!this.#known.has(id))
      this.#known.set(id, { verdict: 'links', items: new Set(), inner: new Set(), page: '', skips: 0 });
  }

  learn(id: string, found: Yield, where: Whereabouts): void {
    const { page, items, inner, didMore } = openingOf(found, where);
    const before = this.#known.get(id);
    if (before?.verdict === 'varies') return;
    // A link that a page has elsewhere too is not among those that its branch adds, so two pages seldom get just the same.
    const agrees = before !== undefined && items.every((item) => before.items.has(item));
    const isSame = agrees && ((before.page !== '' && before.page !== page) || before.verdict === 'same');
    this.#known.set(id, {
      verdict: didMore ? 'varies' : isSame ? 'same' : 'links',
      items: new Set(didMore ? [] : [...(before?.items ?? []), ...items]),
      inner: new Set([...(before?.inner ?? []), ...inner]),
      page,
      skips: 0,
    });
  }
}
