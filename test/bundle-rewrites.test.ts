import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
// @ts-expect-error: the build's scripts have no types
import { deferEntries } from '../scripts/catalogues.mjs';
// @ts-expect-error: the build's scripts have no types
import { quickenDefinitions } from '../scripts/definitions.mjs';
// @ts-expect-error: the build's scripts have no types
import { quickenTables } from '../scripts/tables.mjs';

const bundleOf = (body: string) => `var bundle = (() => {${body}})();`;
const run = (bundle: string) => runInNewContext(`${bundle} JSON.stringify(bundle.run())`);

describe('catalogues', () => {
  const filled = (body: string) =>
    bundleOf(`
      var catalogue = () => new Map();
      var made = [];
      var things = catalogue();
      var aliases = catalogue();
      function enter(name) { made.push(name); things.set(name, { name }); aliases.set(name + '!', name); }
      enter('a');
      for (const name of ['b', 'cc']) enter(name);
      enter('d');
      ${body}`);

  test('a statement runs when one of its entries is first wanted, and once', () => {
    const code = filled(`return { run: () => [things.get('cc'), things.get('b') === things.get('b'), made] };`);
    expect(run(code)).toBe('[{"name":"cc"},true,["a","b","cc","d"]]');
    expect(run(deferEntries(code))).toBe('[{"name":"cc"},true,["b","cc"]]');
  });

  test('names and strings are known without running anything', () => {
    const code = filled(`return { run: () => [[...things.keys()], aliases.get('d!'), made] };`);
    expect(run(deferEntries(code))).toBe('[["a","b","cc","d"],"d",[]]');
  });

  test.each(['e', '', '__proto__', 'constructor', '0'])('"%s" is no entry, however often it is asked for', (name) => {
    const code = filled(`return { run: () => [1, 2].map(() => typeof things.get('${name}')) };`);
    expect(run(deferEntries(code))).toBe('["undefined","undefined"]');
  });

  test.each([
    [`enter('a');`, 'two entries for a'],
    [`var result = enter('e');`, 'a declaration puts e in things'],
    ['var other = things;', 'other than through its methods'],
    ['function shadow(things) {}', 'two things are named things'],
  ])('the build stops at %s', (statement, reason) => {
    expect(() => deferEntries(filled(`${statement} return { run() {} };`))).toThrow(reason);
  });
});

test('a definition has its mixins written out after its own members', () => {
  const code = bundleOf(`
    var known = {};
    function define(name, describe) { known[name] = describe; }
    var shared = { __proto__: null, get b() { return 2; }, c: 3 };
    var make = () => ({ d: 4 });
    define('Plain', () => ({ members: { a: 1, }, mixins: [shared] }));
    var grown = { e: 5 };
    grown.f = 6;
    define('Grown', () => ({ members: { a: 1 }, mixins: [grown] }));
    define('Made', () => ({ members: { a: 1 }, mixins: [shared, make()] }));
    return { run: () => [known.Plain(), known.Made(), known.Grown()] };`);
  expect(JSON.parse(run(quickenDefinitions(code)))).toEqual([
    { members: { a: 1, b: 2, c: 3 } },
    { members: { a: 1 }, mixins: [{ b: 2, c: 3 }, { d: 4 }] },
    { members: { a: 1 }, mixins: [{ e: 5, f: 6 }] },
  ]);
});

test('a list of words is split once, by the build', () => {
  const code = bundleOf("return { run: () => [('a b ' + 'c').split(' '), `d\n  e`.split(/\\s+/)] };");
  expect(quickenTables(code)).not.toContain('split');
  expect(run(quickenTables(code))).toBe(run(code));
});
