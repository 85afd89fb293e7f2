// Search in one of a store's crawls, or across them.
import { learnFromMarks } from '../../engine/stored-crawl.ts';
import type { SearchedCrawl } from '../../search/corpus.ts';
import { createEngine, type Engine, firstOf, markPage } from '../../search/engine.ts';
import { type CrawlSearch, openCrawlSearch, type StoreOptions, storedPageId } from '../store/search.ts';
import type { OpenCrawl } from './types.ts';

/** `spanned` gives the crawl of a name, or else all. */
export async function openSearch(
  spanned: (name?: string) => Promise<OpenCrawl[]>,
  options: StoreOptions,
): Promise<Engine> {
  const { words, audience, showRestricted } = options;
  const opened = new WeakMap<OpenCrawl, CrawlSearch>();
  const turns = new WeakMap<OpenCrawl, Promise<unknown>>();

  async function update(crawl: OpenCrawl): Promise<SearchedCrawl> {
    const search = opened.get(crawl) ?? (await openCrawlSearch(crawl.store, crawl.location, options));
    opened.set(crawl, search);
    crawl.beforeClose = search.close;
    return search.current();
  }

  /** One crawl at a time, so that a server starts few threads. */
  async function crawlsFor(name: string | undefined): Promise<SearchedCrawl[]> {
    const crawls: SearchedCrawl[] = [];
    for (const crawl of await spanned(name)) {
      const next = Promise.resolve(turns.get(crawl)).then(() => update(crawl));
      turns.set(
        crawl,
        next.catch(() => {}),
      );
      crawls.push(await next);
    }
    return crawls;
  }

  return {
    ...createEngine({
      crawlsFor,
      words: words === undefined ? undefined : (await import('../../config/words-file.ts')).readWords(words),
      audience: audience === 'public' && showRestricted ? 'public-with-titles' : audience,
    }),

    async mark(url, mark) {
      const marked = await firstOf(await spanned(mark?.name), async ({ store }) => {
        await markPage({ source: store.source, pageId: (own) => storedPageId(store, own) }, url, mark);
        return store;
      });
      if (!mark.query && mark.like === undefined) await learnFromMarks(marked);
    },
  };
}
