// Turns an ES module that esbuild wrote into a part: one function, which src/boot/load.ts runs from compiled code.
import { parse } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import MagicString from 'magic-string';
import { constantsOf, nodesOf } from './syntax.mjs';

const isOwn = (specifier) => specifier?.startsWith('.');
/** A copy: V8 keeps the whole path behind a slice of it, and would write that into the compiled code. */
export const partNameOf = (path) => Buffer.from(parse(path).name).toString();
const quotedPart = (specifier) => JSON.stringify(partNameOf(specifier));

/** Node's modules and CommonJS packages are their own default export. */
function bindingsFor({ source, specifiers }) {
  const module = isOwn(source.value) ? `$link.part(${quotedPart(source.value)})` : `$link.require(${source.raw})`;
  const whole = specifiers.filter(({ imported }) => !imported).map(({ local }) => local.name);
  const named = specifiers.flatMap(({ imported, local }) => (imported ? `${imported.name}: ${local.name}` : []));
  const patterns = named.length > 0 ? [...whole, `{ ${named.join(', ')} }`] : whole;
  return patterns.map((pattern) => `const ${pattern} = ${module};`).join(' ') || `${module};`;
}

function awaitsAtTopLevel(nodes) {
  const inFunction = new Set();
  for (const { node, parent } of nodes) if (/Function/.test(node.type) || inFunction.has(parent)) inFunction.add(node);
  return nodes.some(({ node }) => (node.type === 'AwaitExpression' || node.await) && !inFunction.has(node));
}

/** An importer takes each value once, so it would miss a later assignment. */
function checkExports(nodes, exported) {
  const variables = nodes[0].node.body.flatMap(({ kind, declarations = [] }) => (kind === 'const' ? [] : declarations));
  const constants = constantsOf(nodes);
  for (const { id } of variables)
    if (exported.some(({ local }) => local.name === id.name) && !constants.has(id.name))
      throw new Error(`${id.name} is exported from a part, and so must be a constant.`);
}

export function asPart(module) {
  const nodes = nodesOf(module, 'module');
  const text = new MagicString(module);
  const exported = [];
  for (const { node } of nodes) {
    const { type, start, end, source } = node;
    if (type === 'ImportDeclaration') text.update(start, end, bindingsFor(node));
    else if (type === 'MetaProperty' && node.meta.name === 'import') text.update(start, end, '$link');
    else if (type === 'ImportExpression' && isOwn(source.value))
      text.update(start, end, `$link.partLater(${quotedPart(source.value)})`);
    else if (type === 'ImportExpression') text.appendRight(start, '$link.');
    else if (type === 'ExportNamedDeclaration') {
      exported.push(...node.specifiers);
      text.remove(start, end);
    }
  }
  checkExports(nodes, exported);
  const result = exported.map(({ exported, local }) => `${exported.name}: ${local.name}`).join(', ');
  const awaits = awaitsAtTopLevel(nodes);
  const code = `(${awaits ? 'async ' : ''}function ($link) {'use strict';${text}return { ${result} };})`;
  return { code, awaits, names: exported.map(({ exported }) => exported.name) };
}

/** The text of the file that stands for a part. */
export function entryFor(file, { awaits, names }) {
  const load = `('./load.cjs').load('${partNameOf(file)}');\n`;
  const use = names.length > 0 ? `export const { ${names.join(', ')} } =` : 'await';
  if (file.endsWith('.js'))
    return `#!/usr/bin/env node\n${use} process.getBuiltinModule('node:module').createRequire(import.meta.url)${load}`;
  if (awaits || names.length > 0) throw new Error(`${file} is CommonJS, and so may neither await nor export.`);
  return `require${load}`;
}

/** Every function is compiled, where V8 would leave each until its first call. */
export function compiledWhole(compile) {
  setFlagsFromString('--no-lazy');
  const script = compile();
  // The result holds only under the flags that are set as it is made.
  setFlagsFromString('--lazy');
  return script.createCachedData();
}
