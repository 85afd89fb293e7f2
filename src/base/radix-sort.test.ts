import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sortedPlaces } from './radix-sort.ts';

test('strings come in the order that `sort` gives', () => {
  const unit = fc.constantFrom(...'\0ab.ÿĀ一丁蜘\uffff', '\ud840', '\udc00');
  fc.assert(
    fc.property(fc.array(fc.string({ unit, maxLength: 5 }), { maxLength: 600, size: 'max' }), (strings) => {
      expect(Array.from(sortedPlaces(strings), (place) => strings[place])).toEqual(strings.toSorted());
    }),
  );
});
