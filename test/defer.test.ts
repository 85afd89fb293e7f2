import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
// @ts-expect-error: the build's scripts have no types
import { deferConstants } from '../scripts/defer.mjs';

const bundleOf = (body: string) => `var bundle = (() => {${body}})(); JSON.stringify(bundle)`;

test('a constant is made when it is first read, and once', () => {
  const code = bundleOf(`
    var made = 0;
    function once(value) { made++; return value; }
    var UNUSED = once({ a: 1 });
    var TABLE = once({ b: 2 });
    var before = made;
    return [before, TABLE === { TABLE }.TABLE, made];`);
  expect(runInNewContext(code)).toBe('[2,true,2]');
  expect(runInNewContext(deferConstants(code))).toBe('[0,true,1]');
});

test.each([
  ['a value that changes later', 'var n = 1; var LIST = [n]; n = 2; return LIST;'],
  ['a call with effects', 'var log = []; function note() { return log.push(1); } var LIST = [note()]; return log;'],
  ['a variable that is assigned to', 'var list = [1]; list = [2]; return list;'],
  ['a name that is shadowed', 'var LIST = [1]; function own(LIST) { return LIST; } return [own(null), LIST];'],
  ['a static block with effects', 'var seen; var A = class { static { seen = 1; } }; return seen;'],
  ['keys, members and labels of the same name', 'var A = [1]; A: for (;;) break A; return { A: { A }.A };'],
  [
    'a class that extends another',
    'var A = class { a() { return 1; } }; var B = class extends A {}; return new B().a();',
  ],
])('the bundle means the same with %s', (_name, body) => {
  expect(runInNewContext(deferConstants(bundleOf(body)))).toBe(runInNewContext(bundleOf(body)));
});
