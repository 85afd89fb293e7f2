// The crawls that a search spans, as its audience may see them. Rarity and mean lengths are reckoned over all their
// pages, so that the scores of one compare with another's.
import type { Details, IndexSource } from '../core/search-index.ts';
import type { UrlKeys } from '../core/secrets/url-keys.ts';
import { stemmedLanguage } from './analysis/stem.ts';
import { type Audience, vocabularyFor } from './audience.ts';
import type { Backend, Found, MeanLengths, Retrieval, Tallies, Vocabulary } from './backend.ts';
import { type Condition, inAll, UNRESTRICTED } from './query/condition.ts';

export interface SearchedCrawl {
  name: string;
  backend: Backend;
  source: IndexSource;
  /** The id of the stored page at a URL. It throws if there is none. */
  pageId(url: string | URL): Promise<number>;
  urlKeys(): Promise<UrlKeys>;
  /** Some of its stored pages may be missing from the index. */
  isIndexing: boolean;
}

export interface Candidate extends Found {
  crawl: SearchedCrawl;
}

/** Each list has its commonest first. A word that more of them have, and higher up, goes first. */
function commonest(lists: string[][]): string[] {
  const weights = new Map<string, number>();
  for (const list of lists) list.forEach((word, at) => void weights.set(word, (weights.get(word) ?? 0) + 1 / (at + 1)));
  return [...weights].sort((a, b) => b[1] - a[1]).map(([word]) => word);
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

export class Corpus {
  readonly crawls: SearchedCrawl[];
  readonly pages: number;
  readonly means: MeanLengths;
  /** Each `stemmedLanguage` that any page has besides English. */
  readonly languages: string[];
  readonly hasTraditionalPages: boolean;
  /** The words of its restricted pages may be found, but not their order. */
  readonly hidesOrder: boolean;
  readonly words: Vocabulary;
  readonly #hidesPages: boolean;

  constructor(crawls: SearchedCrawl[], audience: Audience) {
    this.crawls = crawls;
    const hasRestricted = crawls.some(({ backend }) => backend.totals.restricted.pages > 0);
    this.#hidesPages = hasRestricted && audience === 'public';
    this.hidesOrder = hasRestricted && audience === 'public-with-titles';
    // For the public it is as if they had never been indexed, so that no count, rarity or mean length tells of them.
    const shown = crawls.flatMap(({ backend: { totals } }) => (this.#hidesPages ? totals.open : Object.values(totals)));
    this.pages = sum(shown.map(({ pages }) => pages));
    const meanOf = (name: keyof MeanLengths) => sum(shown.map((totals) => totals[name])) / this.pages || 1;
    this.means = { length: meanOf('length'), titleLength: meanOf('titleLength') };
    const tags = [...new Set(shown.flatMap(({ languages }) => languages))];
    this.languages = [...new Set(tags.map(stemmedLanguage))].filter(Boolean);
    this.hasTraditionalPages = tags.some((tag) => /^zh[-_](tw|hk|mo|hant)/.test(tag));
    this.words = vocabularyFor(audience === 'members' && hasRestricted, {
      wordsFrom: async (prefix, limit) =>
        commonest(await this.#each(({ words }) => words.wordsFrom(prefix, limit))).slice(0, limit),
      wordsAmong: async (some) => commonest(await this.#each(({ words }) => words.wordsAmong(some))),
    });
  }

  async count(pages: Condition): Promise<number> {
    const shown = this.#shown(pages);
    return sum(await this.#each((backend) => backend.count(shown)));
  }

  /** The commonest first. */
  async tally(pages: Condition): Promise<Tallies> {
    const shown = this.#shown(pages);
    const all = await this.#each((backend) => backend.tally(shown));
    const added = (field: keyof Tallies) => {
      const counts = new Map<string, number>();
      for (const [name, count] of all.flatMap((own) => own[field])) counts.set(name, (counts.get(name) ?? 0) + count);
      return [...counts].sort((a, b) => b[1] - a[1]);
    };
    return { site: added('site'), type: added('type') };
  }

  /** Each list has the first of every crawl, and is in no order. */
  async retrieve(wanted: Omit<Retrieval, 'means'>): Promise<Candidate[][]> {
    const lists = wanted.lists.map((list) => ({ ...list, pages: this.#shown(list.pages) }));
    const all = await this.#each((backend) => backend.retrieve({ ...wanted, lists, means: this.means }));
    return lists.map((_, list) =>
      this.crawls.flatMap((crawl, at) => all[at]?.[list]?.map((found) => ({ ...found, crawl })) ?? []),
    );
  }

  async detailsOf<Page extends Candidate>(pages: Page[]): Promise<Map<Page, Details>> {
    const found = new Map<Page, Details>();
    for (const crawl of new Set(pages.map((page) => page.crawl))) {
      const own = new Map(pages.filter((page) => page.crawl === crawl).map((page) => [page.entry.id, page]));
      for (const details of await crawl.backend.details([...own.keys()])) {
        const page = own.get(details.id) as Page;
        const { restricted, titleLength } = page.entry;
        // Otherwise a visitor could guess a restricted page's sentences, a word at a time.
        if (this.hidesOrder && restricted)
          Object.assign(details, {
            termVector: details.termVector.subarray(0, titleLength),
            sections: new Uint32Array(),
          });
        found.set(page, details);
      }
    }
    return found;
  }

  #shown(pages: Condition): Condition {
    return this.#hidesPages ? inAll([pages, UNRESTRICTED]) : pages;
  }

  #each<Result>(ask: (backend: Backend) => Promise<Result>): Promise<Result[]> {
    return Promise.all(this.crawls.map(({ backend }) => ask(backend)));
  }
}
