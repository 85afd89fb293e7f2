// One crawl's search index, wherever it lies: in its store, or in the OpenSearch that `--index` names.
import { randomBytes } from 'node:crypto';
import { indexAddress } from '../config/options/index-address.ts';
import { isChosen } from '../config/options/spec.ts';
import { usageError, within } from '../core/errors.ts';
import type { SearchIndex } from '../core/search-index.ts';
import { splitLocation, withoutPassword } from '../core/store-location.ts';
import type { Backend } from '../search/backend.ts';
import { embeddedBackend } from '../search/embedded/index.ts';
import { type View, viewOf } from '../search/embedded/view.ts';
import { isBehind, type UpdateOptions, updateIndex } from '../search/indexing/update.ts';
import type { RemoteIndex } from '../search/opensearch/index.ts';
import { IGNORE } from '../store/sql/sql.ts';
import { readValue } from '../store/sql/state.ts';
import type { Store } from '../store/store.ts';

/** The store's word is not enough: whoever wrote it would choose where pages, queries and a password go. */
async function addressIn(store: Store, typed: string | undefined): Promise<string | undefined> {
  const { options } = await store.readState();
  const { index: remembered } = (options ?? {}) as { index?: string };
  if (!isChosen(remembered)) return undefined;
  const inEnvironment = process.env.NEPHILA_INDEX;
  const given = [inEnvironment && within('NEPHILA_INDEX', () => indexAddress.read(inEnvironment)), typed];
  const own = given.filter((address) => address && withoutPassword(address) === remembered);
  if (own.length > 0) return own.find((address) => address !== remembered) ?? remembered;
  const [{ openTrust }, { readChoices }] = await Promise.all([import('./trust/index.ts'), import('./options.ts')]);
  const trust = await openTrust(store, options, readChoices(options), { choices: {}, seeds: [] });
  if (trust.owns('index')) return indexAddress.read(remembered);
  throw usageError(
    `this store has its index at ${remembered}, and cannot show that you gave that on this machine; ` +
      'if you trust it, give that address in NEPHILA_INDEX',
  );
}

/** It is made once, and a copy of the store gets another. */
async function indexIdOf({ db, isReadOnly }: Store): Promise<string> {
  const read = async () => /^[\da-f]{8}$/.exec(String(await readValue(db, 'indexId')))?.[0];
  if (!(await read()) && !isReadOnly)
    await db.insert('state', [{ name: 'indexId', value: JSON.stringify(randomBytes(4).toString('hex')) }], IGNORE);
  return (await read()) ?? 'unknown';
}

export class CrawlIndex {
  /** No other thread can reach it. */
  readonly isTemporary: boolean;
  readonly #store: Store;
  readonly #own: SearchIndex;
  readonly #typed: string | undefined;
  #remote: { key: string; index: RemoteIndex } | undefined;
  #embedded: { view: View; backend: Backend } | undefined;

  private constructor(store: Store, own: SearchIndex, typed: string | undefined) {
    this.#store = store;
    this.#own = own;
    this.#typed = typed;
    this.isTemporary = own.isTemporary === true;
  }

  /** `typed` is the `--index` that this process was given, which may have a password. */
  static async open(store: Store, typed?: string): Promise<CrawlIndex> {
    return new CrawlIndex(store, await store.index(), typed);
  }

  /** Whether `sync` has anything to do. */
  async isBehind(options: UpdateOptions): Promise<boolean> {
    if (this.#own.isReadOnly) return false;
    const state = await this.#own.state();
    if (await isBehind(state, this.#store.source, options)) return true;
    return state.remote !== undefined && !(await (await this.#remoteIndex())?.isServing());
  }

  async sync(options: UpdateOptions): Promise<void> {
    const own = this.#own;
    if (own.isReadOnly) return;
    const update = async (index: SearchIndex) => {
      // Only the store's own index has segments to merge, and a server's absence should be known at once.
      await updateIndex(index, this.#store.source, index === own ? options : { ...options, awaitsMore: undefined });
      return !options.signal?.aborted;
    };
    // Who may only read a store does not write its index on the server either.
    const remote = this.isTemporary ? undefined : await this.#remoteIndex();
    if (remote) return remote.sync(update);
    const { version, remote: earlier } = await own.state();
    if (earlier !== undefined) await own.empty({ version: version + 1, cursor: 0, unweighed: 0, weighed: 0 });
    await update(own);
  }

  /** The same one for as long as the index stays the same. */
  async backend(): Promise<Backend> {
    const { version, remote } = await this.#own.state();
    const server = remote === undefined ? undefined : await this.#remoteIndex();
    if (server) return server.backend();
    if (version !== this.#embedded?.view.version) {
      const view = await viewOf(this.#own, version, this.#embedded?.view);
      this.#embedded = { view, backend: embeddedBackend(splitLocation(this.#store.location).name, view) };
    }
    return this.#embedded.backend;
  }

  /** Gives a function that deletes what OpenSearch has of the crawl, also once the store has forgotten where. */
  async dropper(): Promise<() => Promise<void>> {
    const remote = await this.#remoteIndex();
    return async () => remote?.drop();
  }

  async close(): Promise<void> {
    await this.#remote?.index.close();
  }

  async #remoteIndex(): Promise<RemoteIndex | undefined> {
    const address = await addressIn(this.#store, this.#typed);
    if (address === undefined) return undefined;
    const id = await indexIdOf(this.#store);
    const { RemoteIndex } = await import('../search/opensearch/index.ts');
    if (this.#remote?.key !== address + id) {
      this.close().catch(() => {});
      const index = new RemoteIndex(address, this.#own, splitLocation(this.#store.location).name, id);
      this.#remote = { key: address + id, index };
    }
    return this.#remote.index;
  }
}
