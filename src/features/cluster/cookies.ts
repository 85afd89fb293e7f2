// One cookie jar for all workers. The store holds it sealed, and learns neither a cookie's value nor its site.

import { createCipheriv, createDecipheriv, createHmac, randomBytes, scrypt } from 'node:crypto';
import { promisify } from 'node:util';
import type { SavedCookie } from '../../core/access.ts';
import { usageError } from '../../core/errors.ts';
import type { Fetcher } from '../../fetch/index.ts';
import type { Member } from './sql/member.ts';
import type { SealedCookie } from './sql/shared.ts';

const KEY_VARIABLE = 'NEPHILA_COOKIE_KEY';
const CIPHER = 'aes-256-gcm';
const NONCE = 12;
const TAG = 16;

export interface SharedCookies {
  /** Takes what other workers have been given. Returns how many cookies that was. */
  pull(): Promise<number>;
  push(): Promise<void>;
}

async function sealerFor(secret: string, salt: string) {
  const keys = (await promisify(scrypt)(secret, salt, 64)) as Buffer;
  const [sealKey, nameKey] = [keys.subarray(0, 32), keys.subarray(32)];
  const idOf = ({ domain, path, name }: SavedCookie) =>
    createHmac('sha256', nameKey)
      .update(JSON.stringify([domain, path, name]))
      .digest('base64');

  function seal(id: string, cookie: SavedCookie): SealedCookie {
    const nonce = randomBytes(NONCE);
    const cipher = createCipheriv(CIPHER, sealKey, nonce).setAAD(Buffer.from(id));
    const body = Buffer.concat([cipher.update(JSON.stringify(cookie)), cipher.final()]);
    return { id, sealed: Buffer.concat([nonce, cipher.getAuthTag(), body]) };
  }

  function open({ id, sealed }: SealedCookie): SavedCookie {
    try {
      const decipher = createDecipheriv(CIPHER, sealKey, sealed.subarray(0, NONCE)).setAAD(Buffer.from(id));
      decipher.setAuthTag(sealed.subarray(NONCE, NONCE + TAG));
      return JSON.parse(Buffer.concat([decipher.update(sealed.subarray(NONCE + TAG)), decipher.final()]).toString());
    } catch {
      throw usageError(
        `${KEY_VARIABLE} is not the key of this crawl's cookies; give every worker the same one, or empty the jar with "crawl --cookies none"`,
      );
    }
  }
  return { idOf, seal, open };
}

/** Gives nothing without a key: each worker then keeps its own cookies. */
export async function shareCookies(own: Fetcher['cookies'], jar: Member['jar']): Promise<SharedCookies | undefined> {
  const secret = process.env[KEY_VARIABLE]?.trim();
  if (!secret) return undefined;
  const { idOf, seal, open } = await sealerFor(secret, await jar.salt());
  const unsent = new Map<string, SavedCookie>();
  let version = 0;
  let last: Promise<unknown> = Promise.resolve();
  own.onSet = (cookie) => unsent.set(idOf(cookie), cookie);

  // Were a pull and a push to cross, an older value could replace a newer one.
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  }

  return {
    pull: () =>
      inTurn(async () => {
        const changed = await jar.changedAfter(version);
        version = changed.at(-1)?.version ?? version;
        own.load(changed.filter(({ id }) => !unsent.has(id)).map(open));
        return changed.length;
      }),

    push: () =>
      inTurn(async () => {
        const sealed = Array.from(unsent, ([id, cookie]) => seal(id, cookie));
        unsent.clear();
        if (sealed.length > 0) await jar.put(sealed);
      }),
  };
}
