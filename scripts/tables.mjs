// Rewrites of the realm's bundle that make its tables and lists cheaper to build, as each page must.
import MagicString from 'magic-string';
import { nodesOf, topLevelOf } from './syntax.mjs';

const LEAST_ENTRIES = 3;

function textOf(node) {
  if (node?.quasis?.length === 1) return node.quasis[0].value.cooked;
  if (node?.operator !== '+') return typeof node?.value === 'string' ? node.value : undefined;
  const parts = [textOf(node.left), textOf(node.right)];
  return parts.includes(undefined) ? undefined : parts.join('');
}

/** What `'a b'.split(' ')` or `'a b'.split(/\s+/)` gives, if that is such a call. */
function wordsOf({ type, callee, arguments: given }) {
  const isSplit = type === 'CallExpression' && callee.property?.name === 'split' && given.length === 1;
  const separator = isSplit && (textOf(given[0]) ?? (given[0].raw === '/\\s+/' && given[0].value));
  return separator ? textOf(callee.object)?.split(separator) : undefined;
}

const isTable = ({ type, properties }) =>
  type === 'ObjectExpression' &&
  properties.length >= LEAST_ENTRIES &&
  properties.every(({ key }) => key && key.name !== '__proto__');

/**
 * V8 makes a hidden class for each entry of an object, none of which the next page can use. An object that starts with
 * no prototype is one hash table, and stays so when it is given one. Only those that are made once are worth that.
 */
export function quickenTables(code) {
  const nodes = nodesOf(code, 'script');
  const text = new MagicString(code);
  const topLevel = topLevelOf(nodes);
  const runOnce = new Set([topLevel]);
  for (const { node, parent } of nodes) {
    const words = wordsOf(node);
    if (words) text.update(node.start, node.end, JSON.stringify(words));
    const isRepeated = /Function|Class|^For|While/.test(node.type) && !node.id?.name.startsWith('make$');
    if (!runOnce.has(parent) || isRepeated) continue;
    runOnce.add(node);
    if (isTable(node))
      text.update(node.start, node.start + 1, 'asObject$({ __proto__: null,').appendLeft(node.end, ')');
  }
  const helper = 'var { setPrototypeOf: adopt$ } = Object, asObject$ = (table) => adopt$(table, Object.prototype);';
  return text.appendLeft(topLevel.start + 1, helper).toString();
}
