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

test('pages of about the bound do not change sides, and many small ones do', () => {
  expect(verdictsOn([110_000, 60_000, 110_000, 60_000, ...times(8, 1000)])).toBe('111111110000');
});
