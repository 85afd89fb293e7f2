// Search in one of a store's crawls, or across them.
import { quoted, usageError } from '../../core/errors.ts';
import { learnFromMarks } from '../../engine/stored-crawl.ts';
import { createEngine, type Engine, type EngineParts } from '../../search/engine.ts';
import { isBehind, updateIndex } from '../../search/indexing/update.ts';
import { type Part, partOf, unionOf } from '../../search/union.ts';
import { type CrawlParts, enginePartsOf, type StoreOptions } from '../store/search.ts';
import type { OpenCrawl } from './types.ts';

type Terms = Pick<EngineParts, 'words' | 'audience'>;
type CrawlPart = Part & { own: CrawlParts };

/** Of several crawls that have a page, the first counts. Where none has it, the first refusal does. */
async function firstOf<Item, Result>(items: Item[], find: (item: Item) => Promise<Result>): Promise<Result> {
  const refusals: unknown[] = [];
  for (const item of items) {
    try {
      return await find(item);
    } catch (error) {
      refusals.push(error);
    }
  }
  throw refusals[0];
}

function engineOver(given: CrawlPart[], terms: Terms): Engine {
  const { index, source, parts, partAt } = unionOf(given);
  const pageId = (url: string | URL) =>
    firstOf(parts, async ({ own, first, size }) => {
      const id = await own.pageId(url);
      if (id >= size) throw usageError(`${quoted(String(url))} is not indexed yet`);
      return first + id;
    });
  return createEngine({
    ...terms,
    index,
    source,
    pageId,
    urlKeys: (id) => partAt(id).own.urlKeys(),
    crawlOf: (id) => partAt(id).own.crawlOf(),
    isAtRest: async () => true,
    background: {
      catchUp: async () => {},
      get isBusy() {
        return parts.some(({ own }) => own.background?.isBusy);
      },
    },
  });
}

/** `spanned` gives the crawl of a name, or else all. */
export async function openSearch(
  spanned: (name?: string) => Promise<OpenCrawl[]>,
  options: StoreOptions,
): Promise<Engine> {
  const { words, audience, showRestricted } = options;
  const terms: Terms = {
    words: words === undefined ? undefined : (await import('../../config/words-file.ts')).readWords(words),
    audience: audience === 'public' && showRestricted ? 'public-with-titles' : audience,
  };
  const opened = new WeakMap<OpenCrawl, Promise<{ own: CrawlParts; engine?: Engine; part?: CrawlPart }>>();
  let spanning: { parts: CrawlPart[]; engine: Engine } | undefined;
  let updating: Promise<unknown> = Promise.resolve();

  function stateOf(crawl: OpenCrawl) {
    const state =
      opened.get(crawl) ??
      enginePartsOf(crawl.store, crawl.location, options).then((own) => {
        crawl.beforeClose = async () => own.background?.stop();
        return { own };
      });
    opened.set(crawl, state);
    state.catch(() => opened.delete(crawl));
    return state as NonNullable<ReturnType<typeof opened.get>>;
  }

  async function engineIn(crawl: OpenCrawl): Promise<Engine> {
    const state = await stateOf(crawl);
    state.engine ??= createEngine({ ...state.own, ...terms });
    return state.engine;
  }

  /** One crawl at a time, so that a server starts few threads. */
  async function engineAcross(all: OpenCrawl[]): Promise<Engine> {
    const parts: CrawlPart[] = [];
    for (const crawl of all) {
      const state = await stateOf(crawl);
      const { own } = state;
      if (own.background) await own.background.catchUp();
      else if (await isBehind(own.index, own.source, own)) await updateIndex(own.index, own.source, own);
      state.part = Object.assign(await partOf(own.index, own.source, state.part), { own });
      parts.push(state.part);
    }
    const isSame = spanning?.parts.length === parts.length && spanning.parts.every((part, at) => part === parts[at]);
    if (!spanning || !isSame) spanning = { parts, engine: engineOver(parts, terms) };
    return spanning.engine;
  }

  async function engineFor(name: string | undefined): Promise<Engine> {
    const all = await spanned(name);
    if (all.length === 1) return engineIn(all[0] as OpenCrawl);
    const next = updating.then(() => engineAcross(all));
    updating = next.catch(() => {});
    return next;
  }

  return {
    search: async (query, settings) => (await engineFor(settings?.name)).search(query, settings),
    complete: async (text, limit, name) => (await engineFor(name)).complete(text, limit),

    async mark(url, mark) {
      const crawl = await firstOf(await spanned(mark?.name), async (own) => {
        await (await engineIn(own)).mark(url, mark);
        return own;
      });
      if (!mark.query && mark.like === undefined) await learnFromMarks(crawl.store);
    },
  };
}
