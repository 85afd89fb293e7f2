import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BitReader, BitWriter, widthOf } from './bits.ts';
import { ListReader, TermReader } from './inverted/blocks.ts';
import { packLinks, packSections, unpackLinks, unpackSections } from './packed.ts';

const number = fc.integer({ min: 0, max: 30 }).chain((width) => fc.nat(2 ** width));

test('numbers are read as they were written', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(number, fc.nat(28)), { maxLength: 800, size: 'max' }), (items) => {
      const writer = new BitWriter();
      for (const [value, order] of items) {
        writer.fixed(value, widthOf(value));
        writer.golomb(value, order);
      }
      const reader = new BitReader(writer.take());
      const read = items.map(([value, order]) => [reader.fixed(widthOf(value)), reader.golomb(order)]);
      expect([read, reader.isAtEnd()]).toEqual([items.map(([value]) => [value, value]), true]);
    }),
  );
});

test("a page's links and sections come back whole", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(number, fc.nat(2 ** 24 - 1))), (pairs) => {
      const rows = pairs.sort((a, b) => a[0] - b[0]);
      const links = Uint32Array.from(rows.flat());
      const sections = Uint32Array.from(rows.flatMap(([start, heading]) => [start, heading, start + 5]));
      expect([unpackLinks(packLinks(links)), unpackSections(packSections(sections))]).toEqual([links, sections]);
    }),
  );
});

test('any bytes are read to their end, or are said to be damaged', () => {
  const readers = [
    unpackLinks,
    (bytes) => {
      for (const terms = new TermReader(bytes); terms.next(); );
    },
    (bytes) => {
      for (const lists = new ListReader(bytes); ; ) lists.next();
    },
  ];
  fc.assert(
    fc.property(fc.uint8Array(), fc.constantFrom(...readers), (bytes, read) => {
      try {
        read(bytes);
      } catch (error) {
        expect(error.message).toMatch(/the search index is damaged/);
      }
    }),
    { numRuns: 2000 },
  );
});
