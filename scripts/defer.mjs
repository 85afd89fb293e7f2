// The realm's bundle is evaluated anew for every page, and a page uses few of its classes, tables and patterns.
// This rewrites `var TABLE = {…}` at the bundle's top level so that the value is made where it is first read.
import MagicString from 'magic-string';
import { constantsOf, isReference, nodesOf, topLevelOf } from './syntax.mjs';

const WORTH_DEFERRING = /^(Object|Array|Class|New|Call)Expression$/;
/** Calling these has no effect but their result. */
const MAKERS = new Set(['Map', 'Set', 'WeakMap', 'WeakSet', 'RegExp', 'attachment', 'once', 'numbered']);

/** Whether evaluating this later gives the same value, and nothing can tell that it has not been evaluated yet. */
function canWait(node, constants) {
  const all = (...parts) => parts.every((part) => !part || canWait(part, constants));
  switch (node.type) {
    case 'Literal':
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return true;
    case 'Identifier':
      return constants.has(node.name);
    case 'TemplateLiteral':
      return all(...node.expressions);
    case 'UnaryExpression':
      return node.argument.type === 'Literal';
    case 'ArrayExpression':
      return all(...node.elements);
    case 'ObjectExpression':
      return all(...node.properties);
    case 'Property':
      return all(node.computed && node.key, node.value);
    case 'ClassExpression':
      return all(node.superClass, ...node.body.body.filter((member) => member.type === 'StaticBlock'));
    case 'StaticBlock':
      // Static fields become `this.name = …`. Any other block may set something up outside its class.
      return node.body.every(({ expression: set }) => set?.left?.object?.type === 'ThisExpression' && all(set.right));
    case 'NewExpression':
    case 'CallExpression':
      return MAKERS.has(node.callee.name) && all(...node.arguments);
    default:
      return false;
  }
}

/** `code` is a bundle in esbuild's `iife` format, named `bundle`. */
export function deferConstants(code) {
  const nodes = nodesOf(code, 'script');
  const constants = constantsOf(nodes);
  const text = new MagicString(code);
  const deferred = new Set();
  for (const { declarations = [], end } of topLevelOf(nodes).body) {
    const [{ id, init } = {}, another] = declarations;
    if (!init || another || !constants.has(id.name)) continue;
    if (!(init.regex || WORTH_DEFERRING.test(init.type)) || !canWait(init, constants)) continue;
    deferred.add(id.name);
    text.appendLeft(id.end, `; function make$${id.name}() { return ${id.name}`).appendLeft(end, ' }');
  }
  for (const { node, parent } of nodes) {
    if (!deferred.has(node.name) || !isReference(node, parent)) continue;
    const read = `(${node.name} ?? make$${node.name}())`;
    text.update(node.start, node.end, parent.shorthand ? `${node.name}: ${read}` : read);
  }
  return text.toString();
}
