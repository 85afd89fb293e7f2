import { createHash } from 'node:crypto';
import { brotliCompressSync, constants } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compressQuickly, QUICK_BLOCK_BYTES } from './quick-brotli.ts';

const byNode = (content) => brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } });
const noise = (length) => createHash('shake256', { outputLength: length }).digest();

test("each result is Node's own, and outlasts the calls after it", () => {
  const repetitive = fc.tuple(fc.string(), fc.nat(500)).map(([text, times]) => Buffer.from(text.repeat(times)));
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.uint8Array(), repetitive)), (contents) => {
      const results = contents.map(compressQuickly);
      expect(contents.map((content, index) => byNode(content).equals(results[index]))).not.toContain(false);
    }),
    { examples: [[[noise(QUICK_BLOCK_BYTES), noise(3 * QUICK_BLOCK_BYTES), noise(900).subarray(7), noise(0)]]] },
  );
});
