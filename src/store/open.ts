import { wrongCall } from '../model/errors.ts';
import { openSqliteStore } from './sqlite/store.ts';
import type { Store } from './store.ts';

export async function connectStore(location: string, { create = false } = {}): Promise<Store> {
  // The address is not repeated, as it may hold a password.
  if (/^[a-z][a-z\d+]+:\/\//i.test(location))
    throw wrongCall('a store is a folder; database addresses are not supported');
  return openSqliteStore(location, create);
}
