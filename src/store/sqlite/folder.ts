import { existsSync, lstatSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { messageOf, NephilaError, usageError } from '../../core/errors.ts';
import { CRAWLS_FOLDER, DEFAULT_CRAWL, splitLocation } from '../../core/store-location.ts';
import { restrictToOwner } from './permissions.ts';

export const DATABASE_FILE = 'crawl.sqlite';
const OWN_FILE = /^((crawl|index)\.sqlite|crawl\.lock|(session|at-rest)\.json)(-wal|-shm|-journal|\.new)?$/i;
const CLUTTER = /^(\.DS_Store|\.gitkeep|\.gitignore|Thumbs\.db|desktop\.ini|lost\+found)$/;

const isForeign = (name: string) => !CLUTTER.test(name) && !OWN_FILE.test(name) && name !== CRAWLS_FOLDER;

function check(folder: string, create: boolean): string {
  const path = join(folder, DATABASE_FILE);
  const found = statSync(folder, { throwIfNoEntry: false });
  if (!found && !create)
    throw usageError(`there is no store at ${folder}; crawl into it first, or name one with --store`);
  if (found && !found.isDirectory())
    throw usageError(`${folder} is not a nephila store: it is a file, and a store is a folder`);
  if (existsSync(path)) return path;
  if (!create) throw usageError(`${folder} is not a nephila store: it has no ${DATABASE_FILE}`);
  if (found && readdirSync(folder).some(isForeign)) {
    throw usageError(`${folder} is not a nephila store, and it holds other files; name a new or empty folder`);
  }
  mkdirSync(dirname(resolve(folder)), { recursive: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return path;
}

/** A link would let the store's author choose which of the user's files is read, emptied or written. */
function secure(folder: string): void {
  const entries = readdirSync(folder, { withFileTypes: true });
  const own = entries.filter(({ name }) => OWN_FILE.test(name));
  const odd = own.find((entry) => !entry.isFile());
  if (odd)
    throw usageError(`${join(folder, odd.name)} is a link or no plain file; put the file itself there, or remove it`);
  for (const { name } of own) restrictToOwner(join(folder, name));
  // Others may be meant to read what else the user keeps there.
  if (!entries.some(({ name }) => isForeign(name))) restrictToOwner(folder);
}

function checkAround(folder: string, create: boolean): void {
  const { store, name } = splitLocation(folder);
  if (name === DEFAULT_CRAWL) return;
  const link = [dirname(folder), folder].find((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  if (link) throw usageError(`${link} is a link; put the folder itself there, or remove it`);
  if (!create) return;
  if (!existsSync(dirname(folder))) check(store, true);
  mkdirSync(dirname(folder), { recursive: true, mode: 0o700 });
}

/** The path of a store's database. With `create`, a new or empty folder becomes a store. */
export function databaseIn(folder: string, create: boolean): string {
  try {
    checkAround(folder, create);
    const path = check(folder, create);
    secure(folder);
    return path;
  } catch (error) {
    throw error instanceof NephilaError ? error : usageError(`cannot use ${folder} as a store: ${messageOf(error)}`);
  }
}
