import { expect, test } from 'vitest';
import { SerialIds } from './serial-ids.ts';

const at = (path) => new URL(path, 'http://a.org');

/** Whether the 50th link of a series is taken for a record's. */
const endsAsRecord = (ids, link, parent) =>
  Array.from({ length: 50 }, (_, id) => ids.add(at(link(id)), at(parent))).at(-1);

test.each([
  [(id) => `/item/${id}`, '/list?page=2', true],
  [(id) => `/index.php?view=item&id=${id}`, '/index.php?view=list', true],
  [(id) => `/shop?size=m&brand=${id}`, '/shop?size=m', false],
  [(id) => `/list?page=${id}`, '/list?page=1', false],
])('a series of links such as %s from %s is of records: %s', (link, parent, expected) => {
  expect(endsAsRecord(new SerialIds(), link, parent)).toBe(expected);
});

test('filters in the path make too many series to be records', () => {
  const ids = new SerialIds();
  const verdicts = [...'abcdefghijkl'].map((size) => endsAsRecord(ids, (id) => `/shop/${size}/${id}`, `/shop/${size}`));
  expect(verdicts.lastIndexOf(true)).toBe(9);
});
