import { DOMException } from '../dom/index.ts';
import { once } from '../idl/once.ts';
import { host } from '../runtime/bridge.ts';
import { singleton } from '../runtime/globals.ts';
import { missingApis } from '../runtime/report.ts';
import { bytesOf } from './bytes.ts';

const MAX_RANDOM_BYTES = 65_536;
const LACKING = [
  'encrypt',
  'decrypt',
  'sign',
  'verify',
  'generateKey',
  'deriveKey',
  'deriveBits',
  'importKey',
  'exportKey',
];

export function randomUuid(): string {
  const bytes = host.randomBytes(16);
  bytes[6] = ((bytes[6] as number) & 0x0f) | 0x40;
  bytes[8] = ((bytes[8] as number) & 0x3f) | 0x80;
  const hex = [...bytes].map((byte) => byte.toString(16).padStart(2, '0')).join('');
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

async function digest(algorithm: string | { name: string }, data: unknown): Promise<ArrayBufferLike> {
  const bits = /^SHA-(1|256|384|512)$/i.exec(typeof algorithm === 'string' ? algorithm : algorithm.name)?.[1];
  if (!bits) throw new DOMException('Unrecognized algorithm name', 'NotSupportedError');
  return host.digest(`sha${bits}`, bytesOf(data)).buffer;
}

const lacking = (name: string) => async () => {
  missingApis.add(`crypto.subtle.${name}`);
  throw new DOMException(`${name} is not supported`, 'NotSupportedError');
};

export const crypto = once(() =>
  singleton('Crypto', {
    getRandomValues(array: ArrayBufferView) {
      const bytes = bytesOf(array);
      if (bytes.length > MAX_RANDOM_BYTES) throw new DOMException('Too many random bytes', 'QuotaExceededError');
      bytes.set(host.randomBytes(bytes.length));
      return array;
    },
    randomUUID: () => randomUuid(),
    subtle: singleton('SubtleCrypto', { digest, ...Object.fromEntries(LACKING.map((name) => [name, lacking(name)])) }),
  }),
);
