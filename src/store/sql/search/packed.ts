// What the index keeps of each page, in few bytes.

import { type IndexEntry, LINK_HASH_BITS } from '../../../core/search-index.ts';
import { siteOf } from '../../../core/url.ts';
import { BitReader, BitWriter, orderFor } from './bits.ts';

type Packed = Uint8Array | null;

/** How one column of a table of numbers is kept: as the steps between them, as they are, or in so many bits each. */
type Column = 'ascending' | 'small' | number;

const bits = new BitWriter();

function pack(numbers: Uint32Array, columns: Column[]): Packed {
  if (numbers.length === 0) return null;
  const [width, rows] = [columns.length, numbers.length / columns.length];
  bits.golomb(rows - 1, 3);
  columns.forEach((column, first) => {
    const valueAt = (at: number) =>
      (numbers[at] as number) - (column === 'ascending' && at >= width ? (numbers[at - width] as number) : 0);
    if (typeof column === 'number') {
      for (let at = first; at < numbers.length; at += width) bits.fixed(valueAt(at), column);
      return;
    }
    // The geometric mean, since a few long steps among short ones are usual.
    let logs = 0;
    for (let at = first; at < numbers.length; at += width) logs += Math.log2(valueAt(at) + 1);
    const order = orderFor(2 ** (logs / rows + 1));
    bits.fixed(order, 5);
    for (let at = first; at < numbers.length; at += width) bits.golomb(valueAt(at), order);
  });
  return bits.take();
}

function unpack(packed: Packed, columns: Column[]): Uint32Array {
  if (!packed) return new Uint32Array();
  const reader = new BitReader(packed);
  const width = columns.length;
  const numbers = new Uint32Array((reader.count(3) + 1) * width);
  columns.forEach((column, first) => {
    const order = typeof column === 'number' ? 0 : reader.fixed(5);
    for (let at = first, last = 0; at < numbers.length; at += width) {
      numbers[at] = typeof column === 'number' ? reader.fixed(column) : last + reader.golomb(order);
      if (column === 'ascending') last = numbers[at] as number;
    }
  });
  return numbers;
}

const table = (...columns: Column[]) =>
  [(numbers: Uint32Array) => pack(numbers, columns), (packed: Packed) => unpack(packed, columns)] as const;

export const [packAscending, unpackAscending] = table('ascending');
export const [packSections, unpackSections] = table('ascending', 'small', 'ascending');
export const [packLinks, unpackLinks] = table('ascending', LINK_HASH_BITS);

/** Without the names of its fields, and without its site, which its URL tells. */
export function entryRow({
  site: _,
  id,
  url,
  type,
  language,
  author,
  kind,
  date,
  length,
  titleLength,
  ...rare
}: IndexEntry) {
  return [id, url, type, language, author, kind ?? null, date, length, titleLength, rare] as const;
}

export type EntryRow = ReturnType<typeof entryRow>;

export function entriesFrom(rows: EntryRow[]): IndexEntry[] {
  let [start, site] = [' ', ''];
  return rows.map(([id, url, type, language, author, kind, date, length, titleLength, rare]) => {
    if (!url.startsWith(start))
      [start, site] = [url.slice(0, url.indexOf('/', 8) + 1) || ' ', siteOf(new URL(url).host)];
    return { id, url, site, type, language, author, kind: kind ?? undefined, date, length, titleLength, ...rare };
  });
}
