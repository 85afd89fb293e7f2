// The branches of a site's navigation tree. They are rows of a list, and other rows are opened on every page that has them.
import { LRUCache } from 'lru-cache';
import { LONG_LIST, RECHECK_EVERY, REMEMBERED_BRANCHES, REMEMBERED_WIDGETS } from './limits.ts';

interface Branch {
  /** `links` while it has shown nothing else. `same` once a second page has had no others from it. */
  verdict: 'links' | 'same' | 'varies';
  /** What it has shown and asked for. */
  urls: Set<string>;
  /** The last page on which it was opened. */
  page: string;
  skips: number;
}

export interface BranchId {
  /** The same for a site's branches that look alike. */
  tree: string;
  branch: string;
  page: string;
}

export interface Opening {
  /** The links that it showed and its requests, as absolute URLs. */
  urls: string[];
  /** It showed text that is no link's, or led away. */
  didMore: boolean;
}

export class Branches {
  readonly #branches = new LRUCache<string, Branch>({
    ...REMEMBERED_BRANCHES,
    sizeCalculation: ({ urls }) => [...urls].reduce((size, url) => size + url.length, 1),
  });
  /** How many of each tree's branches have proved the same, if none has done more than show links. */
  readonly #agreements = new LRUCache<string, number>({ max: REMEMBERED_WIDGETS });

  skips({ tree, branch, page }: BranchId): boolean {
    const known = this.#branches.get(branch);
    const isTrusted = known?.verdict === 'links' && known.page !== page && this.#agreementsOf(tree) >= LONG_LIST;
    return (known?.verdict === 'same' || isTrusted) && ++known.skips % RECHECK_EVERY !== 0;
  }

  #agreementsOf(tree: string): number {
    return this.#agreements.get(tree) ?? 0;
  }

  learn({ tree, branch, page }: BranchId, { urls, didMore }: Opening): void {
    const before = this.#branches.get(branch);
    if (before?.verdict === 'varies') return;
    // A link that a page has elsewhere too is not among those that its branch adds, so two pages seldom get just the same.
    const agrees = before !== undefined && urls.every((url) => before.urls.has(url));
    const isSame = agrees && (before.page !== page || before.verdict === 'same');
    if (didMore) this.#agreements.set(tree, -Infinity);
    else if (isSame && before.verdict !== 'same') this.#agreements.set(tree, this.#agreementsOf(tree) + 1);
    this.#branches.set(branch, {
      verdict: didMore ? 'varies' : isSame ? 'same' : 'links',
      urls: new Set(didMore ? [] : [...(before?.urls ?? []), ...urls]),
      page,
      skips: 0,
    });
  }
}
