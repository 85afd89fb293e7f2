import { expect, test } from 'vitest';
import { additionTo } from './states.ts';

test('spaces are no added text, which would tell a page from a copy whose scripts were not run', () => {
  expect(additionTo('Menu\nOpenClose', 'Menu\nOpen Close')).toMatchObject({ text: '', isBlank: true });
  expect(additionTo('Menu\nOpenClose', 'Menu\nOpen Close Menu')).toMatchObject({
    text: 'Open Close Menu',
    isBlank: false,
  });
});
