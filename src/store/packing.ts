import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/** Setting up a compressor takes longer than storing this many bytes, of which it would save few. */
const SHORT_BYTES = 400;
const STORED_HEAD_BYTES = 3;
const LAST_BLOCK = 0b11;

/** RFC 7932, 9.1 and 9.2: a window of 64 KB, and a block of this length that is not compressed. */
const storedHead = (length: number) => ((length - 1) << 4) | (1 << 20);

function stored(bytes: Uint8Array): Uint8Array {
  const packed = Buffer.alloc(STORED_HEAD_BYTES + bytes.length + 1, LAST_BLOCK);
  packed.writeUIntLE(storedHead(bytes.length), 0, STORED_HEAD_BYTES);
  packed.set(bytes, STORED_HEAD_BYTES);
  return packed;
}

/** Brotli at a low quality is as quick as gzip, and its long window folds a page's three forms of text into one. */
export function pack(content: Uint8Array | string): Uint8Array {
  if (content.length > 0 && content.length <= SHORT_BYTES) return stored(Buffer.from(content));
  const params = { [constants.BROTLI_PARAM_QUALITY]: 2, [constants.BROTLI_PARAM_SIZE_HINT]: content.length };
  return brotliCompressSync(content, { params });
}

export function unpack(packed: Uint8Array): Buffer {
  const bytes = Buffer.from(packed.buffer, packed.byteOffset, packed.length);
  const length = bytes.length - STORED_HEAD_BYTES - 1;
  const isStored = length > 0 && length <= SHORT_BYTES && bytes.readUIntLE(0, STORED_HEAD_BYTES) === storedHead(length);
  return isStored ? bytes.subarray(STORED_HEAD_BYTES, -1) : brotliDecompressSync(bytes);
}

export const packJson = (value: unknown): Uint8Array => pack(JSON.stringify(value));

export const unpackJson = <T>(packed: Uint8Array): T => JSON.parse(unpack(packed).toString());
