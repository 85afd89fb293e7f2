// What a user gave to a crawl, signed with that user's key and kept in the store, so that it moves with the store.
import { createHash } from 'node:crypto';
import { keyedHash } from '../../core/secrets/user-key.ts';
import { canonicalize, siteOf } from '../../core/url.ts';
import type { Store } from '../../store/store.ts';

/** A store that several users or machines crawl keeps the signatures of the latest so many. */
const MAX_SIGNERS = 8;

/** It is signed as a whole, so that the parts of two crawls cannot be combined. */
export interface Statement {
  /** The digests of the guarded options that the user gave. */
  options: string[];
  /** The sites of all seeds at the time. */
  sites: string[];
  /** Those of them that the user gave, which may be sent the user's secrets. */
  ownSites: string[];
  /** The digests of the very URLs that the user gave. */
  ownUrls: string[];
  /** Each `--bodies` that the user has given. Objects stay under one after the option has changed. */
  buckets?: string[];
}

export type SignatureStore = Pick<Store, 'readSignatures' | 'writeSignatures'>;

export function seedSiteOf({ url }: { url: string }): string {
  const { protocol, host } = new URL(url);
  return `${protocol}//${siteOf(host)}`;
}

/** It covers all of the crawl's options: with another scope, the same plug-in would meet other sites. */
export const optionDigest = (name: string, options: unknown): string =>
  createHash('sha256')
    .update(JSON.stringify([name, options]))
    .digest('base64');

export const urlDigest = ({ url }: { url: string }): string =>
  createHash('sha256')
    .update(canonicalize(new URL(url)).key)
    .digest('base64')
    .slice(0, 22);

const signed = (text: string) => `${keyedHash('store', text)} ${text}`;
const textOf = (signature: string) => signature.slice(signature.indexOf(' ') + 1);
const isOwn = (signature: string) => signature === signed(textOf(signature));

/** Gives nothing for a store that this user has not crawled on this machine. */
export async function readStatement(store: SignatureStore): Promise<Statement | undefined> {
  const own = (await store.readSignatures()).find(isOwn);
  return own && JSON.parse(textOf(own));
}

export async function writeStatement(store: SignatureStore, statement: Statement): Promise<void> {
  const text = JSON.stringify(statement, (_, value) => (Array.isArray(value) ? [...new Set(value)] : value));
  const others = (await store.readSignatures()).filter((signature) => !isOwn(signature));
  await store.writeSignatures([signed(text), ...others].slice(0, MAX_SIGNERS));
}

export const bucketsGivenTo = async (store: SignatureStore): Promise<string[]> =>
  (await readStatement(store))?.buckets ?? [];

/** Call it before the seeds are added, so that no worker meets one that is not signed. */
export async function signSeeds(store: SignatureStore, seeds: { url: string }[]): Promise<void> {
  const { options = [], sites = [], ownSites = [], ownUrls = [], buckets } = (await readStatement(store)) ?? {};
  const added = seeds.map(seedSiteOf);
  await writeStatement(store, {
    options,
    sites: [...sites, ...added],
    ownSites: [...ownSites, ...added],
    ownUrls: [...ownUrls, ...seeds.map(urlDigest)],
    buckets,
  });
}
