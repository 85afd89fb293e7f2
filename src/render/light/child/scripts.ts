// Contexts and classic scripts. Each is given a way to import, or Node would reject `import()` with an error of ours.
import { type Context, constants, createContext, type Module, Script } from 'node:vm';

/** `scope` is absent where a script is shared between scopes. */
export type Importer = (specifier: string, base: string | undefined, scope?: number) => Promise<Module>;

let importer: Importer | undefined;

/** Compiled scripts outlive pages, so they find the running page's importer here rather than hold on to one. */
export function setImporter(current: Importer | undefined): void {
  importer = current;
}

export const importFrom =
  (base: string | undefined, scope?: number) =>
  (specifier: string): Promise<Module> =>
    importer ? importer(specifier, base, scope) : new Promise(() => {});

export const createScope = (scope: number): Context =>
  createContext(constants.DONT_CONTEXTIFY, { importModuleDynamically: importFrom(undefined, scope) });

export const compileScript = (text: string, filename: string, base: string | undefined): Script =>
  new Script(text, { filename, importModuleDynamically: importFrom(base) });
