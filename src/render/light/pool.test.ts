import { expect, test } from 'vitest';
import { watchLengths } from './pool.ts';

const verdictsOn = (lengths: number[]) => lengths.map(watchLengths()).map(Number).join('');
const times = (count: number, length: number) => Array(count).fill(length);

test('pages are large from the first, if that one is', () => {
  expect(verdictsOn([500_000, 500_000])).toBe('11');
});

test('one large page among small ones changes nothing', () => {
  expect(verdictsOn([...times(8, 10_000), 500_000, 10_000])).toBe('0000000000');
});

test('the small pages of a site that has large ones now and then stay with those, until 50 have come in a row', () => {
  const round = [310_000, ...times(50, 1000)];
  expect(verdictsOn([...round, 1000])).toBe(`${'1'.repeat(51)}0`);
});
