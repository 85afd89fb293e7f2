import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { constants, createContext, runInContext } from 'node:vm';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { services } from '../src/render/light/child/services.ts';

const inProject = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const built = (name: string) => readFileSync(inProject(`dist/${name}.js`), 'utf8');

/** Runs in the page: a line for each property of each global and of its prototype. */
function describeGlobals() {
  const lines = [];
  function describe(name, object) {
    lines.push(`${name} inherits from ${Object.prototype.toString.call(Object.getPrototypeOf(object))}`);
    for (const key of Reflect.ownKeys(object)) {
      const { value, get, set, ...flags } = Object.getOwnPropertyDescriptor(object, key);
      lines.push(`${name} ${String(key)}: ${[typeof value, typeof get, typeof set, JSON.stringify(flags)]}`);
    }
  }
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    const value = globalThis[name];
    if (typeof value === 'function') describe(name, value);
    if (typeof value === 'function' && value.prototype) describe(`${name}.prototype`, value.prototype);
  }
  return lines.join('\n');
}

function globalsOf(bundle: string): string[] {
  const context = createContext(constants.DONT_CONTEXTIFY);
  const library = (name: string) => runInContext(built(`realm-${name}`), context);
  const realm = runInContext(bundle, context).connect({ ...services, library });
  realm.open(JSON.stringify({ url: 'http://127.0.0.1/', encoding: 'utf-8', locale: 'en', userAgent: '' }), '');
  return runInContext(`(${describeGlobals})()`, context).split('\n');
}

test("the build's rewrites leave every interface as the source has it", () => {
  const [plain] = buildSync({
    entryPoints: [inProject('src/realm/index.ts')],
    bundle: true,
    write: false,
    format: 'iife',
    globalName: 'bundle',
    mainFields: ['module', 'main'],
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, verbatimModuleSyntax: true } },
  }).outputFiles;
  // The build declares it, for the libraries.
  const builtIns = 'Object.fromEntries(Reflect.ownKeys(globalThis).map((name) => [name, globalThis[name]]))';
  const expected = globalsOf(`(() => { 'use strict'; const builtIns = ${builtIns}; ${plain.text}; return bundle; })()`);
  expect(expected.length).toBeGreaterThan(5000);
  expect(globalsOf(built('realm'))).toEqual(expected);
});
