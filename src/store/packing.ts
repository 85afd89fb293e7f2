import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/** Brotli at a low quality is as quick as gzip, and its long window folds a page's three forms of text into one. */
export function pack(content: Uint8Array | string): Uint8Array {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 2, [constants.BROTLI_PARAM_SIZE_HINT]: content.length };
  return brotliCompressSync(content, { params });
}

export const unpack = (packed: Uint8Array): Buffer => brotliDecompressSync(packed);

export const packJson = (value: unknown): Uint8Array => pack(JSON.stringify(value));

export const unpackJson = <T>(packed: Uint8Array): T => JSON.parse(unpack(packed).toString());
