// Rewrites of esbuild's output that change nothing but its speed.
import MagicString from 'magic-string';
import { constantsOf, namesBoundBy, nodesOf } from './syntax.mjs';

const ENUM = /^\(function\((\w+)\) \{\n((?: {2}\1\[.*;\n)+)\}\)\((\w+) \|\| \(\3 = \{\}\)\);$/gm;
const MEMBER = /\["(\w+)"\] = (-?\d+|"[^"\n]*")/g;

/**
 * A library's TypeScript enums arrive as objects, so a `switch` over one looks up each case in turn, and parse5 has a
 * hundred cases for every tag. In a bundle, no two things in reach of each other share a name.
 */
function inlineEnums(bundle) {
  const enums = new Map();
  for (const [, , members, name] of bundle.matchAll(ENUM))
    enums.set(name, new Map(Array.from(members.matchAll(MEMBER), ([, member, value]) => [member, value])));
  if (enums.size === 0) return bundle;
  return bundle.replace(/(?<![\w$.'"`])(\w+)\.([A-Z]\w*)\b/g, (use, name, member) => {
    const value = enums.get(name)?.get(member);
    return value === undefined ? use : `(${value})`;
  });
}

/**
 * Node 20 gives each result of `{ ...a, b }` a hidden class of its own, which is slow to make and slows all code that
 * reads it. A spread that does not come first takes another path.
 */
const shareShapes = (bundle) => bundle.replace(/\{(?=\s+\.\.\.(?![\w$.]+\s+\})[\w$({])/g, '{ ...null,');

/** esbuild declares a bundle's constants with `var`, and then optimised code must fetch and check each at every use. */
function restoreConstants(bundle) {
  const nodes = nodesOf(bundle, 'module');
  const constants = constantsOf(nodes);
  const isConstant = ({ id, init }) => init && namesBoundBy(id).every((name) => constants.has(name));
  const text = new MagicString(bundle);
  for (const { kind, declarations, start } of nodes[0].node.body)
    if (kind === 'var' && declarations.every(isConstant)) text.update(start, start + kind.length, 'const');
  return text.toString();
}

export const quicken = (bundle) => shareShapes(inlineEnums(bundle));

/** For code that the optimiser will see. Elsewhere a `const` only adds a check that it has been set. */
export const quickenForOptimiser = (bundle) => restoreConstants(quicken(bundle));
