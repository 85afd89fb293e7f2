import { hash } from 'node:crypto';
import { brotliDecompressSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack, packText, unpack, unpackText } from './packing.ts';

test('what is packed, short or long, is Brotli that any reader takes', () => {
  const size = { maxLength: 900, size: 'max' } as const;
  fc.assert(
    fc.property(fc.oneof(fc.uint8Array(size), fc.string({ ...size, unit: 'grapheme' })), (content) => {
      const packed = pack(content);
      expect(brotliDecompressSync(packed).equals(Buffer.from(content))).toBe(true);
      expect(unpack(packed).equals(Buffer.from(content))).toBe(true);
    }),
    { examples: [['']] },
  );
});

test('a short text that 0.1.0 left uncompressed in its Brotli frame is read', () => {
  expect(unpack(Buffer.from('100010686903', 'hex')).toString()).toBe('hi');
});

test("a page's texts come back, whether or not the main text is part of the full text", () => {
  const words = fc.string({ unit: 'binary', size: 'medium' });
  fc.assert(
    fc.property(words, words, words, fc.boolean(), (text, markdown, rest, isPart) => {
      const page = { text, markdown, fullText: isPart ? `${rest}\n${text}` : rest, fields: { a: `\n${rest}` } };
      expect(unpackText(packText(page))).toEqual(page);
    }),
  );
});

test('a long text and its Markdown share room', () => {
  const wordAt = (at) => hash('sha1', String(Number.parseInt(hash('sha1', at).slice(0, 3), 16))).slice(0, 6);
  const lines = Array.from({ length: 1000 }, (_, line) =>
    Array.from({ length: 80 }, (_, n) => wordAt(`${line} ${n}`)).join(' '),
  );
  const text = lines.join('\n');
  const packed = packText({ text, fullText: text, markdown: lines.join('\n\n') });
  expect(packed.length).toBeLessThan(2 * pack(text).length);
});
