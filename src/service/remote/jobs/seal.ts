// A job must outlast its server, and its order may hold secrets. So the order is kept encrypted, under a key that
// is the user's and lies outside the store. That also keeps another's store from giving this server orders.
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { keyedHash } from '../../../core/secrets/user-key.ts';

const CIPHER = 'aes-256-gcm';

const keyFor = (id: string) => Buffer.from(keyedHash('job', id), 'hex');

export function seal(id: string, value: unknown): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, keyFor(id), nonce);
  const body = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
  return [nonce, cipher.getAuthTag(), body].map((part) => part.toString('base64')).join(' ');
}

/** Gives nothing for what another user, machine or job has sealed. */
export function unseal<Value>(id: string, sealed: unknown): Value | undefined {
  try {
    const [nonce, tag, body] = String(sealed)
      .split(' ')
      .map((part) => Buffer.from(part, 'base64')) as [Buffer, Buffer, Buffer];
    const decipher = createDecipheriv(CIPHER, keyFor(id), nonce, { authTagLength: 16 }).setAuthTag(tag);
    return JSON.parse(Buffer.concat([decipher.update(body), decipher.final()]).toString());
  } catch {
    return undefined;
  }
}
