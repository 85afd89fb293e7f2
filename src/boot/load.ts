// Runs the parts that scripts/parts.mjs makes of the bundles. Node 20 keeps no compiled code for modules, and this does.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

/** Node 20 takes code from any build of its version, though two builds may lay their heaps out differently. */
const NODE_BUILD = `${process.version}-${process.platform}-${crc32(JSON.stringify(process.config))}`;

export const sourceFileOf = (part: string): string => join(__dirname, 'parts', `${part}.js`);

/** V8 would run stale code for any source of the same length, so the name tells sources apart. */
export const compiledFileOf = (part: string, source: Buffer): string =>
  join(__dirname, 'compiled', NODE_BUILD, `${part}-${crc32(source)}`);

/** Compiled code keeps the name that it was made under, so stack traces get one that holds wherever it is installed. */
export const scriptOf = (part: string, source: Buffer, cachedData?: Buffer): Script =>
  new Script(source.toString(), { filename: `nephila/dist/parts/${part}.js`, cachedData });

const loaded = new Map<string, unknown>();

/** What a part has in place of `import`. */
const link = {
  url: pathToFileURL(__filename).href,
  require,
  import: (specifier: string) => import(specifier),
  part: load,
  partLater: async (part: string) => load(part),
};

function compiledCodeOf(part: string, source: Buffer): Buffer | undefined {
  try {
    return readFileSync(compiledFileOf(part, source));
  } catch {
    // Another Node built the package, or the part has been edited. It is compiled afresh.
    return undefined;
  }
}

/** A part's exports, or a promise of its end if it awaits at its top level. Each part runs once. */
export function load(part: string): unknown {
  if (!loaded.has(part)) {
    const source = readFileSync(sourceFileOf(part));
    loaded.set(part, scriptOf(part, source, compiledCodeOf(part, source)).runInThisContext()(link));
  }
  return loaded.get(part);
}
