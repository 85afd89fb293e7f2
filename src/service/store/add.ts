import { usageError } from '../../core/errors.ts';
import { parseSeed, type Seed } from '../../core/seed.ts';
import type { Addresses } from '../../engine/request.ts';
import { signSeeds } from '../../engine/trust/signature.ts';
import { withStore } from '../../store/open.ts';
import type { Store } from '../../store/store.ts';

export interface Added {
  added: string[];
  /** These were seeds already. */
  known: string[];
}

export function seedsToAdd(urls: Addresses): Seed[] {
  const seeds = [urls].flat().map(parseSeed);
  if (seeds.length === 0) throw usageError('give an address to add', { code: 'no-seed' });
  if (seeds.some(({ account }) => account))
    throw usageError('a store keeps no password; give that address to "crawl --add" instead', {
      code: 'seed-with-password',
    });
  return [...new Map(seeds.map((seed) => [seed.key, seed])).values()];
}

/** Gives a store more seeds. A crawl that is running takes them up, and otherwise the next one does. */
export async function addSeeds(store: Store, seeds: Seed[]): Promise<Added> {
  const roots = new Set((await store.frontier.roots()).map(({ key }) => key));
  const urlsOf = (isKnown: boolean) => seeds.filter(({ key }) => roots.has(key) === isKnown).map(({ url }) => url);
  await signSeeds(store, seeds);
  await store.frontier.addSeeds(seeds);
  // The scope is wider now, so the next crawl must look again at what was left out.
  const { finishedAt, ...state } = await store.readState();
  if (finishedAt && urlsOf(false).length > 0) await store.writeState(state);
  return { added: urlsOf(false), known: urlsOf(true) };
}

/** Makes the store if there is none, but not for URLs that are refused. */
export async function addToStore(
  location: string,
  urls: Addresses,
): Promise<Added & { store: string; isCrawling: boolean }> {
  const seeds = seedsToAdd(urls);
  return withStore(location, { create: true }, async (store) => ({
    ...(await addSeeds(store, seeds)),
    store: store.location,
    isCrawling: Boolean(await store.holder()),
  }));
}
