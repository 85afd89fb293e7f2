// A folder in which an export touches only its own files. A list in the folder says which those are.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { usageError } from '../../core/errors.ts';
import { OWNER_ONLY, setMode, writeFiles } from '../destination.ts';
import { newDraftIn, removeAbandonedDrafts } from '../drafts.ts';
import type { Chunks, ExportJob } from '../job.ts';

interface Owned {
  path: string;
  hash: string;
}

export interface OwnedFolder {
  /** Throws unless the path is free, or holds an earlier export's file. */
  check(path: string): void;
  /** From now on, the export is for its owner alone, with what it has written so far or earlier. */
  restrict(): void;
  /** Puts a whole file in place at once. */
  write(path: string, content: string | Uint8Array | Chunks): Promise<void>;
  /** Leaves an earlier export's file as it is. Returns whether there is one. */
  keep(path: string): boolean;
  /** Removes what an earlier export wrote and this one did not, unless someone has changed it since. */
  finish(): Promise<void>;
}

const lineOf = ({ hash, path }: Owned) => `${hash}  ${path}\n`;

/** The first step on the way to `path` that is not what it should be: a real folder, and at the end a real file. */
function survey(root: string, path: string): { state: 'free' | 'file' | 'blocked'; at: string } {
  const steps = path.split('/');
  let at = root;
  for (const [index, step] of steps.entries()) {
    at = join(at, step);
    const found = fs.lstatSync(at, { throwIfNoEntry: false });
    if (!found) return { state: 'free', at };
    if (!(index === steps.length - 1 ? found.isFile() : found.isDirectory())) return { state: 'blocked', at };
  }
  return { state: 'file', at };
}

async function hashOf(path: string): Promise<string> {
  const digest = createHash('sha256');
  for await (const chunk of fs.createReadStream(path)) digest.update(chunk);
  return digest.digest('hex');
}

async function removeUnchanged(root: string, { path, hash }: Owned): Promise<void> {
  const { state, at } = survey(root, path);
  if (state !== 'file' || (await hashOf(at)) !== hash) return;
  fs.rmSync(at);
  for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
    if (fs.readdirSync(join(root, folder)).length > 0) return;
    fs.rmdirSync(join(root, folder));
  }
}

/** The folder itself keeps its rights if it holds anything else: it may be a home or a web server's. */
function restrictAll(root: string, list: string, files: Owned[]): void {
  const paths = new Map([[list, OWNER_ONLY.file]]);
  for (const { path } of files.filter((file) => survey(root, file.path).state === 'file')) {
    paths.set(join(root, path), OWNER_ONLY.file);
    for (let folder = dirname(path); folder !== '.'; folder = dirname(folder))
      paths.set(join(root, folder), OWNER_ONLY.folder);
  }
  fs.mkdirSync(root, { recursive: true });
  if (fs.readdirSync(root).every((name) => paths.has(join(root, name)))) paths.set(root, OWNER_ONLY.folder);
  for (const [path, mode] of paths) if (fs.existsSync(path)) setMode(() => fs.chmodSync(path, mode));
}

export async function openFolder(root: string, { format, newDiskMap, signal }: ExportJob): Promise<OwnedFolder> {
  if (fs.statSync(root, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw usageError(`--format ${format} writes a folder, and ${root} is a file`);
  }
  const list = join(root, `.nephila-${format}`);
  const draft = newDraftIn(root);
  removeAbandonedDrafts(root);
  const [earlier, written] = [newDiskMap<Owned>(), newDiskMap<Owned>()];
  if (fs.existsSync(list)) {
    for await (const line of createInterface({ input: fs.createReadStream(list), crlfDelay: Infinity })) {
      const [, hash, path] = /^([\da-f]{64}) {2}((?:[^./\\:][^/\\:]*\/)*[^./\\:][^/\\:]*)$/.exec(line) ?? [];
      if (hash && path) earlier.set(path, { path, hash });
    }
  }

  let modes: typeof OWNER_ONLY | undefined;

  return {
    restrict() {
      if (!modes) restrictAll(root, list, [...earlier.values(), ...written.values()]);
      modes = OWNER_ONLY;
    },

    check(path) {
      const { state, at } = survey(root, path);
      if (state === 'free' || (state === 'file' && earlier.get(path))) return;
      throw usageError(`${at} is in the way, and no ${format} export wrote it; move it, or name another folder`);
    },

    async write(path, content) {
      const parts = typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
      const target = join(root, path);
      const digest = createHash('sha256');
      fs.mkdirSync(dirname(target), { recursive: true, mode: modes?.folder });
      const file = fs.openSync(draft, 'w', modes?.file);
      try {
        try {
          for await (const part of parts) {
            digest.update(part);
            fs.writeFileSync(file, part);
          }
        } finally {
          fs.closeSync(file);
        }
        const owned = { path, hash: digest.digest('hex') };
        // Listed first, so that the next export knows the file for its own however this one ends.
        fs.appendFileSync(list, lineOf(owned), { mode: modes?.file });
        fs.renameSync(draft, target);
        written.set(path, owned);
      } catch (error) {
        fs.rmSync(draft, { force: true });
        throw error;
      }
    },

    keep(path) {
      const owned = earlier.get(path);
      if (owned) written.set(path, owned);
      return owned !== undefined;
    },

    async finish() {
      for (const owned of earlier.values()) if (!written.get(owned.path)) await removeUnchanged(root, owned);
      function* lines() {
        for (const owned of written.values()) yield lineOf(owned);
      }
      await writeFiles([{ path: list, chunks: lines(), isPrivate: () => modes !== undefined }], signal);
    },
  };
}
