// Runs the parts that scripts/parts.mjs makes of the bundles. Node 20 keeps no compiled code for modules, and this does.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

/** Node 20 takes code from any build of its version, though two builds may lay their heaps out differently. */
const NODE_BUILD = `${process.version}-${process.platform}-${crc32(JSON.stringify(process.config))}`;

export const sourceFileOf = (part: string): string => join(__dirname, 'parts', `${part}.js`);

export const compiledFileOf = (part: string): string => join(__dirname, 'compiled', NODE_BUILD, part);

const SEAL_BYTES = 4;

/** What follows the code in its file. V8 would run code that is damaged, or is for another source of the same length. */
export function sealOf(source: Buffer, code: Buffer): Buffer {
  const seal = Buffer.alloc(SEAL_BYTES);
  seal.writeUInt32LE(crc32(code, crc32(source)));
  return seal;
}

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
    const file = readFileSync(compiledFileOf(part));
    const code = file.subarray(0, -SEAL_BYTES);
    return sealOf(source, code).equals(file.subarray(-SEAL_BYTES)) ? code : undefined;
  } catch {
    // Another Node built the package.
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
