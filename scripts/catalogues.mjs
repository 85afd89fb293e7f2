// The realm's modules enter hundreds of interfaces and behaviours in catalogues, and a page looks up a few dozen.
// This runs the bundle once to see which statement makes which entry, and holds each back until its entry is wanted.
import { runInNewContext } from 'node:vm';
import MagicString from 'magic-string';
import { constantsOf, isReference, nodesOf, topLevelOf } from './syntax.mjs';

const CAN_WAIT = /^(Expression|ForOf)Statement$/;

const catalogueMadeBy = ({ declarations }) =>
  declarations?.[0].init?.callee?.name === 'catalogue' ? declarations[0].id.name : undefined;

/** For each catalogue, by the name of each entry: the number of the statement that makes it, and its value. */
function observe(code, statements) {
  const observed = new Map();
  const text = new MagicString(code);
  statements.forEach((statement, number) => {
    text.appendLeft(statement.start, `at$ = ${number};`);
    const name = catalogueMadeBy(statement);
    if (name) text.update(statement.start, statement.end, `var ${name} = watch$('${name}');`);
  });
  const globals = { at$: 0, watch$ };
  function watch$(catalogue) {
    const entries = new Map();
    observed.set(catalogue, entries);
    return {
      get: (name) => entries.get(name)?.value,
      set(name, value) {
        if (entries.has(name)) throw new Error(`${catalogue} has two entries for ${name}`);
        if (!CAN_WAIT.test(statements[globals.at$].type)) throw new Error(`a declaration puts ${name} in ${catalogue}`);
        entries.set(name, { number: globals.at$, value });
      },
    };
  }
  runInNewContext(text.toString(), globals);
  return observed;
}

/** A `switch` over strings tries each in turn, so they are parted by their length first. */
function finderOf(catalogue, entries) {
  const byLength = new Map();
  for (const [name, { number, value }] of entries) {
    const action = typeof value === 'string' ? `return ${JSON.stringify(value)}` : `make$entries(${number}); break`;
    byLength.set(name.length, `${byLength.get(name.length) ?? ''} case ${JSON.stringify(name)}: ${action};`);
  }
  const cases = Array.from(byLength, ([length, names]) => `case ${length}: switch (name$) {${names} } break;`);
  return `
    function find$${catalogue}(name$) { switch (name$.length) {\n${cases.join('\n')}\n} return ${catalogue}[name$]; }
    function get$${catalogue}(name$) {
      var value$ = ${catalogue}[name$];
      if (value$ === void 0) value$ = ${catalogue}[name$] = find$${catalogue}(name$) ?? null;
      return value$ ?? void 0;
    }
    function set$${catalogue}(name$, value$) { ${catalogue}[name$] = value$; }
    function keys$${catalogue}() { return ${JSON.stringify([...entries.keys()])}; }
    var ${catalogue} = Object.create(null);`;
}

/** `code` is a bundle in esbuild's `iife` format, named `bundle`. */
export function deferEntries(code) {
  const nodes = nodesOf(code, 'script');
  const constants = constantsOf(nodes);
  const topLevel = topLevelOf(nodes);
  const observed = observe(code, topLevel.body);
  const text = new MagicString(code);
  for (const name of observed.keys()) if (!constants.has(name)) throw new Error(`two things are named ${name}`);
  for (const { node, parent } of nodes) {
    if (!observed.has(node.name) || !isReference(node, parent)) continue;
    if (parent.object !== node) throw new Error(`${node.name} is used other than through its methods`);
    text.update(parent.start, parent.end, `${parent.property.name}$${node.name}`);
  }
  const held = new Set([...observed.values()].flatMap((entries) => Array.from(entries.values(), (one) => one.number)));
  const cases = [];
  topLevel.body.forEach((statement, number) => {
    const { start, end } = statement;
    const name = catalogueMadeBy(statement);
    if (name) text.update(start, end, finderOf(name, observed.get(name)));
    if (!held.has(number)) return;
    cases.push(`case ${number}: ${text.slice(start, end)} break;`);
    text.overwrite(start, end, '');
  });
  text.appendLeft(topLevel.end - 1, `function make$entries(number$) { switch (number$) {\n${cases.join('\n')}\n} }\n`);
  return text.toString();
}
