// `brotliCompressSync` builds a stream and a native object for each call, which is dear beside packing one page. Here
// one native compressor is started afresh each time. Node does not document it, so untried versions go the long way.
import { brotliCompressSync, constants, createBrotliCompress } from 'node:zlib';

/** Brotli's lowest quality takes under half the time of its third, but finds repeats only within this many bytes. */
export const QUICK_BLOCK_BYTES = 128 * 1024;

const IS_TRIED_VERSION = /^(?:20|22|24)\./.test(process.versions.node);
const { BROTLI_OPERATION_FINISH, BROTLI_PARAM_QUALITY } = constants;

type Range = [bytes: Uint8Array, offset: number, length: number];

interface Compressor {
  /** Each write leaves the room that remains in the output, and the input that it did not take, in `left`. */
  init(params: Uint32Array, left: Uint32Array, onWritten: () => void): void;
  writeSync(operation: number, ...inputAndOutput: [...Range, ...Range]): void;
}

/** By their numbers, with all bits set for a default. */
const params = new Uint32Array(BROTLI_PARAM_QUALITY + 1).fill(-1).fill(0, BROTLI_PARAM_QUALITY);
const left = new Uint32Array(2);
const output = new Uint8Array(2 * QUICK_BLOCK_BYTES);
const ignore = () => {};
let compressor: Compressor | undefined;

/** At the lowest quality. */
export function compressQuickly(content: Uint8Array): Uint8Array {
  if (IS_TRIED_VERSION) compressor ??= (createBrotliCompress() as { _handle?: Compressor })._handle;
  if (compressor) {
    compressor.init(params, left, ignore);
    compressor.writeSync(BROTLI_OPERATION_FINISH, content, 0, content.length, output, 0, output.length);
    const [room = 0, untaken] = left;
    if (room > 0 && untaken === 0) return Buffer.from(output.buffer.slice(0, output.length - room));
  }
  return brotliCompressSync(content, { params: { [BROTLI_PARAM_QUALITY]: 0 } });
}
