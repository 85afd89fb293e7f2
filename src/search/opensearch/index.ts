// One crawl's index in OpenSearch. The store keeps how far it has got, the link graph and the list of words, and each of
// its writes carries the matching one to the server. So two indexers take turns, and one that is cut off starts again.
import { randomBytes } from 'node:crypto';
import type { Alongside, IndexedPage, IndexState, SearchIndex } from '../../core/search-index.ts';
import type { Backend } from '../backend.ts';
import { standingOf } from '../ranking/bm25.ts';
import { openSearchBackend } from './backend.ts';
import { countedTerms, DEFINITION, fieldsOf, REMOVED, roundedStanding } from './documents.ts';
import { type Change, Server } from './server.ts';

/** The id of the one document that is no page. It has the version of the last write. */
const PROGRESS = 0;

/** Each index is written through an alias of its own, and searched through the crawl's. */
const inletOf = (index: string) => `${index}-in`;

const NO_DETAILS = {
  title: '',
  termVector: new Uint16Array(),
  offsets: new Uint32Array(),
  sections: new Uint32Array(),
};
const withoutTerms = (page: IndexedPage): IndexedPage => ({ ...page, ...NO_DETAILS, postings: new Uint32Array() });

function* changedStandings(ranks: Float32Array, earlier: Float32Array): Generator<Change> {
  const rounded = (rank = 0) => roundedStanding(standingOf(rank));
  for (let id = 1; id < ranks.length; id++)
    if (rounded(ranks[id]) !== rounded(earlier[id])) yield { id, fields: { standing: rounded(ranks[id]) } };
}

export class RemoteIndex {
  readonly #server: Server;
  readonly #own: SearchIndex;
  readonly #crawl: string;
  /** The alias that searches go through. The names of the indexes start with it. */
  readonly #alias: string;
  #latest: { key: string; backend: Backend } | undefined;

  /** `id` keeps the crawl apart from those of other stores under one prefix. */
  constructor(address: string, own: SearchIndex, crawl: string, id: string) {
    this.#server = new Server(address);
    this.#own = own;
    this.#crawl = crawl;
    this.#alias = `${this.#server.prefix}-${crawl.toLowerCase()}-${id}`;
  }

  /** Whether the server has what the store says that it has, and searches are led there. */
  async isServing(): Promise<boolean> {
    const state = await this.#own.state();
    const progress = await this.#progressIn(this.#alias);
    return progress?.index === state.remote && this.#agrees(progress?.version, state);
  }

  /** `update` writes what is new, and says whether that was all. Until it is, an earlier index goes on answering. */
  async sync(update: (index: SearchIndex) => Promise<boolean>): Promise<void> {
    const state = await this.#own.state();
    const isOurs = state.remote?.startsWith(`${this.#alias}-`) && /^[\w.-]+$/.test(state.remote);
    const progress = isOurs ? await this.#progressIn(inletOf(state.remote as string)) : undefined;
    // The server may have lost it, or the store may have been put back from a backup.
    if (!this.#agrees(progress?.version, state)) await this.#startAgain(state);
    if (!(await this.#progressIn(this.#alias))) await this.#serve();
    if ((await update(this.#writer())) && !(await this.isServing())) await this.#serve();
  }

  async backend(): Promise<Backend> {
    const key = JSON.stringify(await this.#progressIn(this.#alias));
    if (key === undefined || key !== this.#latest?.key)
      this.#latest = { key, backend: await openSearchBackend(this.#server, this.#alias, this.#crawl, this.#own) };
    return this.#latest.backend;
  }

  /** Deletes its indexes, so that the server has none of the crawl's words. */
  async drop(): Promise<void> {
    for (const index of await this.#indexes()) await this.#server.send('DELETE', `/${index}`);
  }

  close(): Promise<void> {
    return this.#server.close();
  }

  /** The server is one write ahead while that is under way, or if it was cut off. */
  #agrees(version: number | undefined, state: IndexState): boolean {
    return version === state.version || version === state.version + 1;
  }

  async #progressIn(alias: string): Promise<{ index: string; version: number } | undefined> {
    type Reply = { _index: string; _source: { version: number } };
    const found = await this.#server.send<Reply>('GET', `/${alias}/_doc/${PROGRESS}`);
    return found && { index: found._index, version: found._source.version };
  }

  async #indexes(): Promise<string[]> {
    const names = Object.keys((await this.#server.send<object>('GET', `/${this.#alias}-*/_alias`)) ?? {});
    return names.filter((name) => /^-[\da-f]{8}$/.test(name.slice(this.#alias.length)));
  }

  async #startAgain({ version }: IndexState): Promise<void> {
    const remote = `${this.#alias}-${randomBytes(4).toString('hex')}`;
    const next = { version: version + 1, cursor: 0, unweighed: 0, weighed: 0, remote };
    await this.#own.empty(next, async () => {
      await this.#server.send('PUT', `/${remote}`, { ...DEFINITION, aliases: { [inletOf(remote)]: {} } });
      await this.#writing(next, [])();
    });
  }

  /** In one step, leads searches to the index that is being written and deletes the others. */
  async #serve(): Promise<void> {
    // One that is begun after the list was made is not in it, and so stays.
    const indexes = await this.#indexes();
    const { remote } = await this.#own.state();
    if (remote === undefined) return;
    const removals = indexes.filter((index) => index !== remote).map((index) => ({ remove_index: { index } }));
    await this.#server.send('POST', '/_aliases', {
      actions: [{ add: { index: remote, alias: this.#alias } }, ...removals],
    });
  }

  #writing({ remote = '', version }: IndexState, changes: Iterable<Change>): Alongside {
    return async () => {
      await this.#server.change(inletOf(remote), changes);
      // Searches must see the pages by the time that they see the version.
      await this.#server.send('POST', `/${remote}/_refresh`);
      await this.#server.change(inletOf(remote), [{ id: PROGRESS, fields: { version } }]);
    };
  }

  #writer(): SearchIndex {
    const own = this.#own;
    return {
      ...own,

      writePages: (batch, next) => {
        const changes = function* () {
          for (const id of batch.removed) yield { id, fields: REMOVED };
          for (const page of batch.pages) yield { id: page.id, fields: fieldsOf(page, batch.dictionary.terms) };
        };
        const write = this.#writing(next, changes());
        return own.writePages({ ...batch, pages: batch.pages.map(withoutTerms) }, next, write);
      },

      writeAnchors: (batch, next) => {
        const texts = new Map<number, string | null>(batch.dropped.map((id) => [id, null]));
        for (const { id, postings } of batch.pages)
          texts.set(id, countedTerms(postings, batch.dictionary.terms).anchors ?? null);
        const changes = Array.from(texts, ([id, anchors]) => ({ id, fields: { anchors } }));
        return own.writeAnchors({ ...batch, dropped: [], pages: [] }, next, this.#writing(next, changes));
      },

      writeRanks: async (ranks, next) => {
        const earlier = (await own.staticRanks()).ranks;
        return own.writeRanks(ranks, next, this.#writing(next, changedStandings(ranks, earlier)));
      },
    };
  }
}
