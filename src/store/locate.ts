// Which of a store's crawls a command means.
import { existsSync } from 'node:fs';
import { usageError } from '../core/errors.ts';
import { crawlLocation, DEFAULT_CRAWL, isDatabaseUrl, splitLocation, withoutPassword } from '../core/store-location.ts';
import { withCatalogue } from './open.ts';
import type { Catalogue, Overview } from './store.ts';

const NAMES_SHOWN = 10;

/** A server lays `default` out before anything is crawled, and removing it leaves its tables. */
export const isLaidOutOnly = ({ name, outcomes, owesPurge }: Overview): boolean =>
  name === DEFAULT_CRAWL && !owesPurge && Object.values(outcomes).every((count) => count === 0);

const listed = (names: string[]) => names.slice(0, NAMES_SHOWN).join(', ') + (names.length > NAMES_SHOWN ? ', …' : '');

export function noSuchCrawl(store: string, name: string, names: string[]): Error {
  const others = names.length > 0 ? `it has ${listed(names)}` : 'crawl an address under that name first';
  return usageError(`${withoutPassword(store)} has no crawl named "${name}"; ${others}`, {
    code: 'no-such-crawl',
    values: { name },
  });
}

/** What is meant without a name: `default`, or else the store's only crawl. Nothing if there are several. */
export async function usualCrawl(catalogue: Catalogue, names: string[]): Promise<string | undefined> {
  const named = names.filter((name) => name !== DEFAULT_CRAWL);
  if (named.length === 0) return DEFAULT_CRAWL;
  const [own] = named.length < names.length ? await catalogue.overviews([DEFAULT_CRAWL]) : [];
  if (own && !isLaidOutOnly(own)) return DEFAULT_CRAWL;
  return named.length === 1 ? named[0] : undefined;
}

export const severalCrawls = (store: string, names: string[]): Error =>
  usageError(
    `${withoutPassword(store)} has several crawls; choose one with --name: ${listed(names.filter((name) => name !== DEFAULT_CRAWL))}`,
  );

/** On macOS and Windows, two such names would be one folder. */
async function refuseOtherCase(catalogue: Catalogue, name: string): Promise<void> {
  const names = (await catalogue.entries()).map((entry) => entry.name);
  const twin = names.includes(name) ? undefined : names.find((other) => other.toLowerCase() === name.toLowerCase());
  if (twin)
    throw usageError(`the store has a crawl named "${twin}"; names in a folder must differ in more than case`, {
      code: 'name-taken',
      field: 'name',
    });
}

/** The crawl's own location. With `create`, one that is named need not be there yet. */
export async function locateCrawl(store: string, name: string | undefined, { create = false } = {}): Promise<string> {
  const own = splitLocation(store);
  if (own.name !== DEFAULT_CRAWL) return locateCrawl(own.store, name ?? own.name, { create });
  if (name !== undefined && create) {
    if (!isDatabaseUrl(store) && existsSync(store))
      await withCatalogue(store, (catalogue) => refuseOtherCase(catalogue, name));
    return crawlLocation(store, name);
  }
  return withCatalogue(store, async (catalogue) => {
    const names = (await catalogue.entries()).map((entry) => entry.name);
    const isMissing = name !== undefined && !names.includes(name) && (names.length > 0 || name !== DEFAULT_CRAWL);
    if (isMissing) throw noSuchCrawl(store, name, names);
    const meant = name ?? (await usualCrawl(catalogue, names));
    if (meant === undefined) throw severalCrawls(store, names);
    return crawlLocation(store, meant);
  });
}
