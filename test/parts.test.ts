import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { runInThisContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
// @ts-expect-error: the build's scripts have no types
import { asPart } from '../scripts/parts.mjs';
import { packageFile, VERSION } from '../src/model/package.ts';
import { scratch, startProgram } from './support/product.ts';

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

describe('the built command', () => {
  function copyOfBuild() {
    const root = scratch().path;
    for (const name of ['package.json', 'dist/cli.js', 'dist/load.cjs', 'dist/parts', 'dist/compiled'])
      cpSync(packageFile(name), join(root, name), { recursive: true });
    const loader = createRequire(import.meta.url)(join(root, 'dist/load.cjs'));
    const source = loader.sourceFileOf('cli');
    const run = (...args) => startProgram(process.execPath, [join(root, 'dist/cli.js'), ...args]).done;
    return { source, compiled: loader.compiledFileOf('cli', readFileSync(source)), run };
  }

  test('is compiled into code that Node accepts, and that names no folder of the machine that built it', async () => {
    const { source, compiled } = copyOfBuild();
    const check = scratch().write(
      'check.cjs',
      `const [source, cachedData] = process.argv.slice(2).map((file) => require('node:fs').readFileSync(file));
      console.log(new (require('node:vm').Script)(source.toString(), { cachedData }).cachedDataRejected);`,
    );
    expect((await startProgram(process.execPath, [check, source, compiled]).done).stdout).toBe('false\n');
    const files = readdirSync(dirname(compiled)).map((name) => join(dirname(compiled), name));
    expect(files.filter((file) => readFileSync(file).includes(packageFile('dist')))).toEqual([]);
  });

  test.each([
    ['missing', (file) => rmSync(dirname(file), { recursive: true })],
    ['cut short', (file) => truncateSync(file, statSync(file).size >> 1)],
    ['empty', (file) => truncateSync(file)],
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
  const { stdout } = await startProgram(process.execPath, ['--input-type=module', '-e', program]).done;
  expect(stdout).toMatch(/unknown option.*\n +at .*\(nephila\/dist\/parts\/[\w-]+\.js:\d+/);
});
