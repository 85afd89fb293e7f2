import { usageError } from '../core/errors.ts';
import { DEFAULT_CRAWL, isDatabaseUrl, splitLocation } from '../core/store-location.ts';
import { folderCatalogue } from './sqlite/catalogue.ts';
import { openSqliteStore } from './sqlite/store.ts';
import type { Catalogue, OpenOptions, Store } from './store.ts';

export async function connectStore(location: string, options: OpenOptions = {}): Promise<Store> {
  if (isDatabaseUrl(location)) return (await import('./postgres/store.ts')).openPostgresStore(location, options);
  // The URL is not repeated, as it may hold a password.
  if (/^\s*[a-z][a-z\d+:]+:\/\/|^postgres(ql)?:.*@|\bpassword=/i.test(location))
    throw usageError('a store is a folder or a postgres:// address');
  const { create = false, isShared = false } = options;
  return openSqliteStore(location, create, isShared && splitLocation(location).name !== DEFAULT_CRAWL);
}

/** Has a store open for the length of `work`. */
export async function withStore<T>(
  location: string,
  options: OpenOptions,
  work: (store: Store) => Promise<T>,
): Promise<T> {
  const store = await connectStore(location, options);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

export const openCatalogue = async (store: string, impatience?: AbortSignal): Promise<Catalogue> =>
  isDatabaseUrl(store)
    ? (await import('./postgres/catalogue.ts')).databaseCatalogue(store, impatience)
    : folderCatalogue(store);

export async function withCatalogue<T>(store: string, work: (catalogue: Catalogue) => Promise<T>): Promise<T> {
  const catalogue = await openCatalogue(store);
  try {
    return await work(catalogue);
  } finally {
    await catalogue.close();
  }
}
