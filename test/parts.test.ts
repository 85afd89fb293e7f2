import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { runInThisContext, Script } from 'node:vm';
import { describe, expect, test } from 'vitest';
// @ts-expect-error: the build's scripts have no types
import { asPart, partNameOf } from '../scripts/parts.mjs';
import { packageFile, VERSION } from '../src/model/package.ts';
import { scratch, startProgram } from './support/product.ts';

const node = (...args) => startProgram(process.execPath, args).done;

describe('a module as a part', () => {
  const link = {
    url: 'file:///here.js',
    require: createRequire(import.meta.url),
    import: async (specifier) => `package ${specifier}`,
    part: (name) => ({ own: `part ${name}` }),
    partLater: async (name) => `later ${name}`,
  };
  const run = (module) => runInThisContext(asPart(module).code)(link);

  test('imports in every way, and exports under other names', async () => {
    const { found, later } = run(`
      import path, { sep as separator } from "node:path";
      import * as os from "node:os";
      import { own } from "./chunk-A.js";
      import "./chunk-B.js";
      const all = [path.sep === separator, typeof os.EOL, own, import.meta.url, typeof this?.process];
      const later = (name) => Promise.all([import("./chunk-C.js"), import("yazl"), import(name)]);
      export { all as found, later };`);
    expect(found).toEqual([true, 'string', 'part chunk-A', 'file:///here.js', 'undefined']);
    expect(await later('./plugin.js')).toEqual(['later chunk-C', 'package yazl', 'package ./plugin.js']);
  });

  test.each([
    ['try { await 1; } finally {}', true],
    ['for await (const each of []);', true],
    ['const wait = async () => { for await (const each of []) await each; };', false],
  ])('%s makes it wait: %s', (module, awaits) => {
    expect(run(module) instanceof Promise).toBe(awaits);
  });

  test('may not export what it changes later', () => {
    expect(() => asPart('var count = 0; const add = () => count++; export { add, count };')).toThrow(
      /count is exported/,
    );
  });
});

describe('the build', () => {
  function copyOfBuild() {
    const root = scratch().path;
    for (const name of ['package.json', 'dist/cli.js', 'dist/load.cjs', 'dist/parts', 'dist/compiled'])
      cpSync(packageFile(name), join(root, name), { recursive: true });
    const { sourceFileOf, compiledFileOf } = createRequire(import.meta.url)(join(root, 'dist/load.cjs'));
    const run = (...args) => node(join(root, 'dist/cli.js'), ...args);
    return { source: sourceFileOf('cli'), compiled: compiledFileOf('cli'), run };
  }
  const { sourceFileOf, compiledFileOf } = createRequire(import.meta.url)(packageFile('dist/load.cjs'));
  const parts = readdirSync(packageFile('dist/parts')).map(partNameOf);
  const plainParts = parts.filter((part) => !['cli', 'indexer', 'compare'].includes(part));
  const loadAll = `${JSON.stringify(plainParts)}.forEach(require(${JSON.stringify(packageFile('dist/load.cjs'))}).load);`;

  test('has compiled code for each part, which Node takes', async () => {
    const spy = `const vm = require('node:vm');
      vm.Script = class extends vm.Script {
        runInThisContext() {
          console.log(this.cachedDataRejected);
          return super.runInThisContext();
        }
      };`;
    const { stdout } = await node(scratch().write('spy.cjs', spy + loadAll));
    expect(stdout).toBe('false\n'.repeat(plainParts.length));
  });

  test('has compiled the functions that V8 would leave for later', () => {
    const lazily = new Script(readFileSync(sourceFileOf('reader'), 'utf8')).createCachedData();
    expect(statSync(compiledFileOf('reader')).size).toBeGreaterThan(2 * lazily.length);
  });

  test('names no folder of the machine that made it', () => {
    expect(parts.filter((part) => readFileSync(compiledFileOf(part)).includes(packageFile('dist')))).toEqual([]);
  });

  test('requires no ES module as it loads', async () => {
    const { code, stderr } = await node('--no-experimental-require-module', scratch().write('all.cjs', loadAll));
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  });

  test.each([
    ['missing', (file) => rmSync(dirname(file), { recursive: true })],
    ['cut short', (file) => truncateSync(file, statSync(file).size >> 1)],
    ['empty', (file) => truncateSync(file)],
    ['damaged', (file) => writeFileSync(file, readFileSync(file).fill(0, 1000, 9000))],
  ])('runs when its compiled code is %s', async (_, spoil) => {
    const { compiled, run } = copyOfBuild();
    spoil(compiled);
    expect(await run('--version')).toEqual({ code: 0, stdout: `${VERSION}\n`, stderr: '' });
  });

  test('shows an edit that leaves a part as long as it was', async () => {
    const { source, run } = copyOfBuild();
    writeFileSync(source, readFileSync(source, 'utf8').replace('A web crawler', 'A WEB CRAWLER'));
    expect((await run('--help')).stdout).toContain('A WEB CRAWLER');
  });
});

test('a stack trace names the part', async () => {
  const program = `import { get } from ${JSON.stringify(packageFile('dist/index.js'))};
    await get('http://127.0.0.1/', { unheardOf: true }).catch(({ stack }) => console.log(stack));`;
  const { stdout } = await node('--input-type=module', '-e', program);
  expect(stdout).toMatch(/unknown option.*\n +at .*\(nephila\/dist\/parts\/[\w-]+\.js:\d+/);
});
