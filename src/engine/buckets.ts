// Where this user's keys may delete. A store's word is not enough: it may be a copy of one that still needs the objects.
import { usageError } from '../core/errors.ts';
import type { Store } from '../store/store.ts';
import { bucketsGivenTo } from './trust/signature.ts';

const VARIABLE = 'NEPHILA_BODIES';

const inEnvironment = () => (process.env[VARIABLE] ?? '').split('\n').map((url) => url.trim().replace(/\/+$/, ''));

async function givenAmong(urls: string[], store: Store): Promise<string[]> {
  if (urls.length === 0) return [];
  const given = [...inEnvironment(), ...(await bucketsGivenTo(store))];
  return urls.filter((url) => given.includes(url));
}

/** Of the `s3://` URLs under which the store has bodies, those that this user gave. */
export const ownBuckets = async (store: Store): Promise<string[]> => givenAmong(await store.bodies.bucketUrls(), store);

/** An erasure must reach all of them, unless the user says to leave them alone. */
export async function bucketsToErase(store: Store): Promise<string[]> {
  if (inEnvironment().includes('none')) return [];
  const urls = await store.bodies.bucketUrls();
  const own = await givenAmong(urls, store);
  const foreign = urls.find((url) => !own.includes(url));
  if (foreign === undefined) return own;
  throw usageError(
    `this store has bodies under ${foreign}, and cannot show that you gave that on this machine; ` +
      `give that URL in ${VARIABLE} to delete them there, or none to leave the bucket as it is`,
  );
}
