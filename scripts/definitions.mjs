// Rewrites of the realm's interface definitions, which each page reads once and drops.
import MagicString from 'magic-string';
import { constantsOf, nodesOf, topLevelOf } from './syntax.mjs';

/** esbuild numbers a name that two modules declare. */
const DEFINER = /^define(?:Element)?\d*$/;

const isLiteral = (node) => node?.type === 'ObjectExpression';
const fieldOf = (literal, name) => literal.properties.find(({ key }) => key?.name === name);

/** The object in `define(name, () => ({…}))`. */
function definitionIn({ callee, arguments: given }) {
  const describe = DEFINER.test(callee?.name ?? '') ? given.at(-1) : undefined;
  return isLiteral(describe?.body) && describe.params.length === 0 ? describe.body : undefined;
}

/**
 * `code` is a bundle in esbuild's `iife` format, named `bundle`. A definition and its parts become hash tables, which
 * need no hidden classes, and its mixins are written out among its members, where they need not be copied one by one.
 */
export function quickenDefinitions(code) {
  const nodes = nodesOf(code, 'script');
  const constants = constantsOf(nodes);
  const statements = topLevelOf(nodes).body;
  const declared = statements.flatMap(({ declarations = [] }) => declarations);
  const literals = new Map(declared.filter(({ id }) => constants.has(id.name)).map(({ id, init }) => [id.name, init]));
  // Anything else that is done with an object may add to it.
  for (const { node, parent } of nodes)
    if (parent?.type !== 'ArrayExpression' && parent?.id !== node) literals.delete(node.name);
  const text = new MagicString(code);

  function inlineMixins(definition) {
    const [members, mixins] = [fieldOf(definition, 'members'), fieldOf(definition, 'mixins')];
    const parts = mixins?.value.elements?.map(({ name }) => literals.get(name));
    if (!isLiteral(members?.value) || members.value.properties.length === 0 || !parts?.every(isLiteral)) return;
    const added = parts.flatMap(({ properties }) => properties).filter(({ key }) => key?.name !== '__proto__');
    text.appendLeft(
      members.value.properties.at(-1).end,
      added.map((one) => `,\n${code.slice(one.start, one.end)}`).join(''),
    );
    text.update(mixins.value.start, mixins.value.end, 'void 0');
  }

  for (const definition of statements.map(({ expression }) => expression && definitionIn(expression)).filter(Boolean)) {
    inlineMixins(definition);
    for (const literal of [definition, ...definition.properties.map(({ value }) => value)].filter(isLiteral)) {
      if (!fieldOf(literal, '__proto__')) text.appendLeft(literal.start + 1, ' __proto__: null,');
    }
  }
  return text.toString();
}
