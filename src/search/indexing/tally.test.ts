import fc from 'fast-check';
import { expect, test } from 'vitest';
import { labelKey } from './outlinks.ts';
import { Tally } from './tally.ts';

test('a tally counts as a Map does, also once it has grown', () => {
  const label = fc.tuple(fc.integer({ min: 1, max: 2 ** 28 }), fc.nat(2 ** 24 - 1));
  fc.assert(
    fc.property(fc.array(label, { minLength: 1, maxLength: 20 }), fc.nat(200), (labels, spread) => {
      const [tally, map] = [new Tally(), new Map()];
      for (const [target, hash] of labels) {
        for (let step = 0; step <= spread; step++) {
          const key = labelKey(target + (step >> 1), hash);
          tally.add(key);
          map.set(key, (map.get(key) ?? 0) + 1);
        }
      }
      expect([...map.keys()].map((key) => tally.countOf(key))).toEqual([...map.values()]);
      expect(tally.countOf(5)).toBe(0);
    }),
  );
});
