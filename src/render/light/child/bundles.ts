import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context, Script } from 'node:vm';
import { compileScript } from './scripts.ts';

const compiled = new Map<string, Script>();

export function compileBundle(name: string): Script {
  let script = compiled.get(name);
  if (!script) {
    script = compileScript(readFileSync(join(__dirname, `${name}.js`), 'utf8'), `nephila:${name}`, undefined);
    compiled.set(name, script);
  }
  return script;
}

/** Evaluates one of our own bundles in a page's context. */
export const runBundle = (name: string, context: Context): unknown =>
  compileBundle(name).runInContext(context, { displayErrors: false });
