// V8 compiles WebAssembly in the background and reports through Node's event loop, where no page's code may run;
// and Node's streaming forms reject with errors of its own. So all four are rebuilt on the synchronous constructors.
import type { Response } from '../net/response.ts';
import type { Global } from '../runtime/scope.ts';

interface Namespace {
  Module: new (bytes: unknown) => object;
  Instance: new (module: object, imports: unknown) => object;
}

export function tameWebAssembly(global: Global): void {
  const namespace = global.WebAssembly as Namespace;
  const { Module, Instance } = namespace;
  const compile = async (bytes: unknown) => new Module(bytes);
  const instantiate = async (source: unknown, imports?: unknown) => {
    if (source instanceof Module) return new Instance(source, imports);
    const module = await compile(source);
    return { module, instance: new Instance(module, imports) };
  };
  const bytesOf = async (response: Response | Promise<Response>) => (await response).arrayBuffer();
  Object.assign(namespace, {
    compile,
    instantiate,
    compileStreaming: async (response: Response) => compile(await bytesOf(response)),
    instantiateStreaming: async (response: Response, imports?: unknown) =>
      instantiate(await bytesOf(response), imports),
  });
}
