import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context, Script } from 'node:vm';
import { compileScript } from './scripts.ts';

const compiled = new Map<string, Script>();

/** Evaluates one of our own bundles in a page's context. */
export function runBundle(name: string, context: Context): unknown {
  let script = compiled.get(name);
  if (!script) {
    script = compileScript(readFileSync(join(__dirname, `${name}.js`), 'utf8'), `nephila:${name}`, undefined);
    compiled.set(name, script);
  }
  return script.runInContext(context, { displayErrors: false });
}
