// What test/differential cannot ask of Chromium: the standard's numbers, the limit, and any text at all.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import '../../../../test/support/seed.ts';
import { evaluate } from '../../../../test/support/light.ts';
import { DomDocument } from '../tree/nodes.ts';
import { parse, toNumber, toText } from './library.ts';

const lookups = { namespace: () => 'urn:x', findId: () => null };
const run = (text) => parse(text, lookups).run(new DomDocument(), 1, 1);

test('a number is written without an exponent, and is read back the same', () => {
  expect([1 / 3, 1.5e21, -1.25e-7, -0].map(toText)).toEqual([
    '0.3333333333333333',
    '1500000000000000000000',
    '-0.000000125',
    '0',
  ]);
  fc.assert(fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (n) => toNumber(toText(n)) === n));
});

test('any text has a value of its declared type, or is a syntax error', () => {
  const pieces = `/ // . .. @ * :: ( ) [ ] , | - = < or div 1 .5 "a" ' $v p x:p self node() count( id( last() é`.split(
    ' ',
  );
  const texts = fc.array(fc.oneof({ arbitrary: fc.constantFrom(...pieces, ' '), weight: 20 }, fc.string()), {
    maxLength: 6,
  });
  fc.assert(
    fc.property(texts, (parts) => {
      let expression;
      try {
        expression = parse(parts.join(''), lookups);
      } catch (error) {
        return error instanceof SyntaxError;
      }
      const value = expression.run(new DomDocument(), 1, 1);
      return expression.type === (Array.isArray(value) ? 'nodes' : typeof value);
    }),
  );
});

test('chains may be of any length', () => {
  expect(run(`0${' + 1'.repeat(20_000)}`)).toBe(20_000);
  expect(run(`${'-'.repeat(20_001)}1`)).toBe(-1);
  expect(run(`${'0 or '.repeat(20_000)}1`)).toBe(true);
  expect(run(`count(${'self::node()[1]/'.repeat(20_000)}.${' | .'.repeat(20_000)})`)).toBe(1);
});

test('an expression may be nested 100 deep', async () => {
  const code = `return [100, 101, 100000].flatMap((depth) => [['(', ')'], ['self::node()[', ']'], ['not(', ')']].map(([open, close]) => {
    try { return document.evaluate(open.repeat(depth) + 1 + close.repeat(depth), document, null, 3).booleanValue }
    catch (error) { return error.name + error.message.split('.').at(-2) }
  }))`;
  expect(await evaluate(code)).toEqual([
    true,
    true,
    true,
    ...Array(6).fill('SyntaxError It is nested more than 100 deep'),
  ]);
});
