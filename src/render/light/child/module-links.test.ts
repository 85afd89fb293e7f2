import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';

const { code } = transformSync(readFileSync(new URL('module-links.ts', import.meta.url), 'utf8'), { loader: 'ts' });

const PROGRAM = `${code}
  import { createContext } from 'node:vm';
  import { setImmediate as turn } from 'node:timers/promises';

  async function runPage() {
    const context = createContext();
    const sources = ['import "1"', 'import { n } from "2"; globalThis.read = () => n', 'import "1"; export const n = 7'];
    const modules = sources.map((source) => new SourceTextModule(source, { context, initializeImportMeta() {} }));
    await modules[0].link((specifier) => modules[specifier]);
    releaseLinks(modules);
    await modules[0].evaluate();
    return [context.read(), new WeakRef(context)];
  }

  const [value, page] = await runPage();
  for (let round = 0; round < 5; round++) await turn().then(() => gc());
  console.log(value, page.deref() ? 'kept' : 'freed');`;

test('a page whose modules import one another runs, and is then freed', () => {
  const flags = ['--experimental-vm-modules', '--no-warnings', '--no-compilation-cache', '--expose-gc'];
  const output = execFileSync(process.execPath, [...flags, '--input-type=module'], { input: PROGRAM });
  expect(`${output}`.trim()).toBe('7 freed');
});
