// Where this user's keys may delete. A store's word is not enough: it may be a copy of one that still needs the objects.
import { usageError } from '../core/errors.ts';
import type { Store } from '../store/store.ts';
import { bucketsGivenTo } from './trust/signature.ts';

const VARIABLE = 'NEPHILA_BODIES';

const inEnvironment = () => (process.env[VARIABLE] ?? '').split('\n').map((url) => url.trim().replace(/\/+$/, ''));

/** Of the `s3://` URLs under which the store has bodies, those that this user gave. */
export async function ownBuckets(store: Store): Promise<string[]> {
  const urls = await store.bodies.bucketUrls();
  if (urls.length === 0) return [];
  const given = [...inEnvironment(), ...(await bucketsGivenTo(store))];
  return urls.filter((url) => given.includes(url));
}

/** An erasure must reach all of them, unless the user says to leave them alone. */
export async function bucketsToErase(store: Store): Promise<string[]> {
  if (inEnvironment().includes('none')) return [];
  const own = await ownBuckets(store);
  const foreign = (await store.bodies.bucketUrls()).find((url) => !own.includes(url));
  if (foreign === undefined) return own;
  throw usageError(
    `this store has bodies under ${foreign}, and cannot show that you gave that on this machine; ` +
      `give that URL in ${VARIABLE} to delete them there, or none to leave the bucket as it is`,
  );
}
