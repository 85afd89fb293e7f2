import { createHash } from 'node:crypto';

/** Made-up words that are the same for one seed and differ between seeds. */
export function prose(seed, words = 60) {
  const bytes = createHash('shake256', { outputLength: 6 * words })
    .update(String(seed))
    .digest();
  const letters = [...bytes].map((byte) => String.fromCharCode(97 + (byte % 26))).join('');
  return letters.match(/.{6}/g).join(' ');
}
