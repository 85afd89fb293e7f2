// A store, with each of its crawls opened as it is needed. Other processes may add and remove crawls meanwhile.

import { readCrawlName } from '../../config/crawl-name.ts';
import { usageError } from '../../core/errors.ts';
import { crawlLocation, DEFAULT_CRAWL, splitLocation } from '../../core/store-location.ts';
import type { Engine } from '../../search/engine.ts';
import { noSuchCrawl, severalCrawls, usualCrawl } from '../../store/locate.ts';
import { connectStore, openCatalogue } from '../../store/open.ts';
import type { Catalogue, OpenOptions } from '../../store/store.ts';
import type { StoreOptions } from '../store/search.ts';
import type { OpenCrawl } from './types.ts';

export type { OpenCrawl };

async function close(opening: Promise<OpenCrawl>): Promise<void> {
  const crawl = await opening.catch(() => {});
  await crawl?.beforeClose?.();
  await crawl?.store.close();
}

type CrawlsOptions = StoreOptions & Pick<OpenOptions, 'impatience'>;

export class OpenCrawls {
  /** Of the whole store, with its password. */
  readonly location: string;
  readonly catalogue: Catalogue;
  readonly #options: CrawlsOptions;
  readonly #open = new Map<string, { id: string | undefined; crawl: Promise<OpenCrawl> }>();
  #ids = new Map<string, string>();
  #removals = 0;
  #search: Promise<Engine> | undefined;

  private constructor(location: string, catalogue: Catalogue, options: CrawlsOptions) {
    this.location = location;
    this.catalogue = catalogue;
    this.#options = options;
  }

  /** Throws if there is no such store, or no crawl of the name in `options`. */
  static async open(location: string, options: CrawlsOptions = {}): Promise<OpenCrawls> {
    const { store, name: own } = splitLocation(location);
    const name = options.name ?? (own === DEFAULT_CRAWL ? undefined : own);
    const crawls = new OpenCrawls(store, await openCatalogue(store, options.impatience), { ...options, name });
    try {
      if (name !== undefined || (await crawls.names()).length <= 1) await crawls.get();
      return crawls;
    } catch (error) {
      await crawls.close();
      throw error;
    }
  }

  /** As they are now, or only the one that it was opened for. Those that have gone, or been made anew, are closed. */
  async names(): Promise<string[]> {
    const { name: only } = this.#options;
    const entries = (await this.catalogue.entries()).filter(({ name }) => name === (only ?? name));
    const ids = new Map(entries.map(({ name, id }) => [name, id]));
    if ([...this.#ids].some(([name, id]) => id !== ids.get(name))) this.#removals++;
    this.#ids = ids;
    const stale = [...this.#open].filter(([name, { id }]) => id !== this.#ids.get(name));
    for (const [name] of stale) this.#open.delete(name);
    await Promise.all(stale.map(([, { crawl }]) => close(crawl)));
    return [...this.#ids.keys()];
  }

  /** Without a name it is `default`, or else the only one. With `orDefault`, several others are no error. */
  async get(given = this.#options.name, { orDefault = false } = {}): Promise<OpenCrawl> {
    const names = await this.names();
    const name = given === undefined ? await usualCrawl(this.catalogue, names) : readCrawlName(given);
    if (name === undefined && !(orDefault && names.includes(DEFAULT_CRAWL))) throw severalCrawls(this.location, names);
    // With no crawl at all, opening `default` says what is wrong with the store.
    const isBlank = names.length === 0 && name === DEFAULT_CRAWL && name === (this.#options.name ?? name);
    const isMissing = name !== undefined && !names.includes(name) && !isBlank;
    // The public is told neither where the store lies, nor what else it has.
    if (isMissing && this.#options.audience === 'public')
      throw usageError(`there is no crawl named "${name}"`, { code: 'no-such-crawl', values: { name } });
    if (isMissing) {
      const all = this.#options.name === name ? (await this.catalogue.entries()).map((entry) => entry.name) : names;
      throw noSuchCrawl(this.location, name, all);
    }
    return this.#opened(name ?? DEFAULT_CRAWL);
  }

  /** The one that is named, or else all. */
  async spanned(name = this.#options.name): Promise<OpenCrawl[]> {
    if (name !== undefined) return [await this.get(name)];
    const all: OpenCrawl[] = [];
    const names = await this.names();
    for (const own of names.length > 0 ? names : [DEFAULT_CRAWL]) all.push(await this.#opened(own));
    return all;
  }

  /**
   * Tries again if that failed while a crawl was removed, as a job is when it expires. So `read` is to ask for its crawl
   * itself, and is then told if that has gone.
   */
  async despiteRemovals<T>(read: () => Promise<T>): Promise<T> {
    const removals = this.#removals;
    return read().catch(async (error) => {
      await this.names().catch(() => {});
      if (removals === this.#removals) throw error;
      return this.despiteRemovals(read);
    });
  }

  readonly engine: Engine = {
    search: (query, settings) => this.despiteRemovals(async () => (await this.#engine()).search(query, settings)),
    complete: (text, limit, name) =>
      this.despiteRemovals(async () => (await this.#engine()).complete(text, limit, name)),
    mark: async (url, mark) => (await this.#engine()).mark(url, mark),
  };

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map(({ crawl }) => close(crawl)));
    await this.catalogue.close();
  }

  #engine(): Promise<Engine> {
    this.#search ??= import('./search.ts').then(({ openSearch }) =>
      openSearch((name) => this.spanned(name), this.#options),
    );
    return this.#search;
  }

  #opened(name: string): Promise<OpenCrawl> {
    const known = this.#open.get(name);
    if (known) return known.crawl;
    const location = crawlLocation(this.location, name);
    const { impatience } = this.#options;
    const crawl = connectStore(location, { isShared: true, impatience }).then((store) => ({ name, location, store }));
    this.#open.set(name, { id: this.#ids.get(name), crawl });
    crawl.catch(() => this.#open.delete(name));
    return crawl;
  }
}

export async function withCrawls<T>(
  location: string,
  options: StoreOptions,
  work: (crawls: OpenCrawls) => Promise<T>,
): Promise<T> {
  const crawls = await OpenCrawls.open(location, options);
  try {
    return await work(crawls);
  } finally {
    await crawls.close();
  }
}
