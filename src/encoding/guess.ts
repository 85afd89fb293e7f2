// The encoding of bytes that declare none.
import { isomorphicDecode, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';

export function unmarkedUtf16(bytes: Uint8Array): string | undefined {
  const length = Math.min(bytes.length, 512) & ~1;
  let low = 0;
  let high = 0;
  for (let i = 0; i < length; i += 2) {
    if (bytes[i] && !bytes[i + 1]) low++;
    if (!bytes[i] && bytes[i + 1]) high++;
  }
  if (Math.max(low, high) < Math.max(2, length / 8)) return undefined;
  return low > high * 4 ? 'utf-16le' : high > low * 4 ? 'utf-16be' : undefined;
}

export function guessEncoding(bytes: Uint8Array, _url?: string | URL): string | undefined {
  if (!/[\x80-\xff]/.test(isomorphicDecode(bytes))) return undefined;
  if (!legacyHookDecode(bytes, 'utf-8').includes('\ufffd')) return 'utf-8';
  try {
    const { detect } = process.getBuiltinModule('node:module').createRequire(import.meta.url)('jschardet');
    return normalizeEncoding(detect(bytes).encoding ?? '') ?? 'windows-1252';
  } catch {
    return 'windows-1252';
  }
}
