import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate, render } from '../../../../test/support/light.ts';

test.each([
  ['', 'absolute absolute absolute absolute'],
  ['<!doctype html>', 'static static static absolute'],
])('after "%s", a class or an id in another case gives %s', async (doctype, expected) => {
  const { text } = await render(`${doctype}<style>:is(.Wide), :where(#box), .TALL, .Same { position: absolute }</style>
    <body><p class=wide></p><p id=Box></p><p class=tall></p><p class=Same></p>
    <script>document.body.append(Array.from(document.querySelectorAll('p'), (p) => getComputedStyle(p).position).join(' '))</script>`);
  expect(text).toBe(expected);
});

const SIMPLE = String.raw`.a .md\:flex .w-1\/2 .\32 xl .x-\[a\]\(b\) .a\+b .a\ b #\31 st :root [data-x] [title="]\20.a"]
  [title='(\'>'] :not(.a) :not(:is(.a,#b)) :where(.a,.md\:flex) :is(:not(:where(.a))) :nth-child(2n+1) :has(>.a) :\72oot`.split(
  /(?<!\\|\\3\d)\s+/,
);
const compound = fc
  .tuple(fc.constantFrom('', '', '*', 'p', 'DIV', 'd\\69v'), fc.array(fc.constantFrom(...SIMPLE), { maxLength: 2 }))
  .map(([tag, parts]) => tag + parts.join('') || '*');
const selector = fc
  .tuple(fc.option(fc.tuple(compound, fc.constantFrom(' ', '>', ' + ', '~')), { freq: 2 }), compound)
  .map(([left, subject]) => (left ?? []).join('') + subject);

test('a rule is found for just the elements that its selector matches', async () => {
  const inner = `<p class="a md:flex" title="] .a"></p><div class="w-1/2 2xl" id=1st data-x></div>
    <p class="x-[a](b) a+b" title="('>"></p>`;
  const body = `<div class=a>${inner}</div><div class="md:flex 2xl">${inner}</div>`;
  const selectors = fc.sample(selector, 1000);
  const code = `const all = [...document.querySelectorAll('html, body *')], sheet = document.createElement('style');
    document.head.append(sheet);
    return ${JSON.stringify(selectors)}.map((each) => {
      sheet.textContent = each + ' { position: absolute }';
      const those = (test) => all.map((element) => Number(test(element))).join('');
      return [each, those((element) => getComputedStyle(element).position === 'absolute'), those((element) => element.matches(each))];
    })`;
  const results = await evaluate(code, { body });
  expect(results.filter(([, styled, matched]) => styled !== matched)).toEqual([]);
  expect(results.filter(([, styled]) => styled.includes('1')).length).toBeGreaterThan(200);
});

test('rules for a host reach it', async () => {
  const code = `host.attachShadow({ mode: 'open' }).innerHTML =
      '<style>:host { position: fixed } :host(.a) { float: left } :host([id]) { z-index: 3 } :host(.b) { z-index: 4 }</style>';
    const { position, float, zIndex } = getComputedStyle(host);
    return [position, float, zIndex]`;
  expect(await evaluate(code, { body: '<div id=host class=a></div>' })).toEqual(['fixed', 'left', '3']);
});
