// Builds dist/: `node scripts/build.mjs [TARGET...]`, every target by default.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { noticesFor } from './licences.mjs';
import { root, toolPath } from './project.mjs';

const inputs = [];

const dist = join(root, 'dist');

/** Renames it into place, so that a crawl running from this checkout never loads half a file. */
function write(path, contents) {
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, contents);
  renameSync(draft, path);
}

async function bundle(options) {
  const shared = { absWorkingDir: root, bundle: true, target: 'node20', outdir: 'dist', write: false };
  const { outputFiles, metafile } = await build({ ...shared, logLevel: 'warning', metafile: true, ...options });
  inputs.push(...Object.keys(metafile.inputs));
  for (const file of outputFiles) write(file.path, file.contents);
}

// Pages replace these globals, as a map widget's `var Map` does. The realm's bundles keep the originals.
const BUILT_INS = `Array, ArrayBuffer, Date, Error, JSON, Map, Math, Number, Object, Promise, Proxy, RangeError, Reflect,
  RegExp, Set, String, Symbol, SyntaxError, TypeError, Uint8Array, WeakMap, WeakSet`;
const WEB_APIS = 'queueRealmTask, queueMicrotask, structuredClone, DOMException, AbortController, MutationObserver';

/** Node takes longer to find the files of these, or the exports of their CommonJS, than to run them. */
const INLINED =
  /^(?:commander|entities|htmlparser2|lru-cache|papaparse|parse5|porter2|tldts|tough-cookie|warcio|@exodus\/bytes)(?:\/|$)/;

const otherPackagesOutside = {
  name: 'other-packages-outside',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[@\w]/ }, ({ path, importer }) =>
      INLINED.test(path) || !importer.startsWith(join(root, 'src')) ? undefined : { path, external: true },
    ),
};

/** A confined process may read no package. */
const detectorInside = {
  name: 'detector-inside',
  setup: (bundler) =>
    bundler.onLoad({ filter: /encoding[\\/]detector\.ts$/ }, () => ({
      contents: "export const detector = () => require('jschardet').chardet;",
    })),
};

const TARGETS = {
  // The library, the command, and what they start as a process or a thread.
  async main() {
    const shared = {
      platform: 'node',
      format: 'esm',
      mainFields: ['module', 'main'],
      plugins: [otherPackagesOutside],
      // The inlined CommonJS asks only for Node's own modules.
      banner: { js: 'const require = process.getBuiltinModule;' },
    };
    await bundle({ ...shared, entryPoints: { reader: 'src/pipeline/parser/thread.ts' } });
    await bundle({
      ...shared,
      entryPoints: {
        index: 'src/index.ts',
        cli: 'src/cli/main.ts',
        indexer: 'src/engine/indexer-thread.ts',
        compare: 'src/service/compare/child.ts',
      },
      splitting: true,
      chunkNames: 'chunks/[name]-[hash]',
    });
    chmodSync(join(dist, 'cli.js'), 0o755);
  },

  // The sandbox process may read no file but these, so each carries its libraries.
  sandbox: () =>
    bundle({
      entryPoints: { sandbox: 'src/render/light/child/main.ts' },
      platform: 'node',
      format: 'cjs',
      plugins: [detectorInside],
      // A stack trace gives a page the receiver and the function of any frame that is not strict.
      banner: { js: "'use strict';" },
      outExtension: { '.js': '.cjs' },
    }),

  // The same holds for the process that reads documents. PDF.js needs Adobe's CMaps for Chinese, Japanese and Korean.
  documents() {
    cpSync(join(root, 'node_modules/pdfjs-dist/cmaps'), join(dist, 'cmaps'), { recursive: true });
    return bundle({
      entryPoints: { documents: 'src/extract/documents/child/main.ts' },
      platform: 'node',
      format: 'cjs',
      plugins: [detectorInside],
      define: { 'import.meta': '{}' },
      outExtension: { '.js': '.cjs' },
    });
  },

  // Each is one strict expression, which leaves no name behind in a page's global scope.
  realm() {
    const shared = {
      platform: 'neutral',
      mainFields: ['module', 'main'],
      format: 'iife',
      globalName: 'bundle',
      // In a fresh context, V8 assigns a field faster than it defines one.
      tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, verbatimModuleSyntax: true } },
    };
    const wrapped = (constants, tail) => ({
      banner: { js: `(given => {'use strict';const ${constants};` },
      footer: { js: `return bundle;})${tail}` },
    });
    return Promise.all([
      bundle({
        ...shared,
        ...wrapped(`{ ${BUILT_INS} } = globalThis, builtIns = { ${BUILT_INS} }`, '()'),
        entryPoints: { realm: 'src/realm/index.ts' },
      }),
      bundle({
        ...shared,
        // The libraries get these from the realm, rather than from globals that a page may have replaced.
        ...wrapped(`{ ${BUILT_INS}, ${WEB_APIS} } = given`, ''),
        define: { 'globalThis.setImmediate': 'queueRealmTask' },
        entryPoints: {
          'realm-streams': 'web-streams-polyfill',
          'realm-indexeddb': 'fake-indexeddb',
          'realm-xpath': 'src/realm/dom/xpath/library.ts',
          'realm-explorer': 'src/render/explore/inside/index.ts',
        },
      }),
    ]);
  },

  // What runs inside each page of a real browser, ahead of the page's own scripts.
  browser: () =>
    bundle({
      entryPoints: {
        'browser-inside': 'src/render/browser/inside/index.ts',
        'browser-explorer': 'src/render/explore/inside/browser.ts',
      },
      format: 'iife',
      banner: { js: `{const { ${BUILT_INS} } = globalThis;` },
      footer: { js: '}' },
    }),

  login: () =>
    bundle({
      entryPoints: { 'login-driver': 'src/render/forms/inside/login.ts' },
      format: 'iife',
      globalName: 'driver',
    }),

  // The console, and the script that puts a search box on another site.
  web: () =>
    bundle({
      entryPoints: {
        console: 'web/main.tsx',
        embed: 'web/embed/index.ts',
        index: 'web/index.html',
        icon: 'web/icon.svg',
      },
      loader: { '.html': 'copy', '.svg': 'copy' },
      outdir: 'dist/web',
      format: 'iife',
      target: ['chrome111', 'firefox120', 'safari16.4'],
      charset: 'utf8',
      minify: true,
    }),

  types() {
    execFileSync(process.execPath, [toolPath('typescript', 'tsc'), '-p', 'tsconfig.types.json'], {
      cwd: root,
      stdio: ['ignore', 2, 2],
    });
  },
};

const named = process.argv.slice(2);
if (named.length === 0) rmSync(dist, { recursive: true, force: true });
await Promise.all((named.length > 0 ? named : Object.keys(TARGETS)).map((name) => TARGETS[name]()));
if (named.length === 0) {
  writeFileSync(join(dist, 'LICENCES.txt'), noticesFor([...inputs, 'node_modules/pdfjs-dist/cmaps']));
  writeFileSync(join(dist, '.built'), '');
}
