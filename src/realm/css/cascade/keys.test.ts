import { expect, test } from 'vitest';
import { render } from '../../../../test/support/light.ts';

test.each([
  ['', 'absolute absolute absolute absolute'],
  ['<!doctype html>', 'static static static absolute'],
])('after "%s", a class or an id in another case gives %s', async (doctype, expected) => {
  const { text } = await render(`${doctype}<style>:is(.Wide), :where(#box), .TALL, .Same { position: absolute }</style>
    <body><p class=wide></p><p id=Box></p><p class=tall></p><p class=Same></p>
    <script>document.body.append(Array.from(document.querySelectorAll('p'), (p) => getComputedStyle(p).position).join(' '))</script>`);
  expect(text).toBe(expected);
});
