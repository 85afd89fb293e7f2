import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, NephilaError, wrongCall } from '../../model/errors.ts';

const DATABASE_FILE = 'crawl.sqlite';
const CLUTTER = /^(\.DS_Store|\.gitkeep|\.gitignore|Thumbs\.db|desktop\.ini|lost\+found)$/;

function check(folder: string, create: boolean): string {
  const path = join(folder, DATABASE_FILE);
  const found = statSync(folder, { throwIfNoEntry: false });
  if (!found && !create)
    throw wrongCall(`there is no store at ${folder}; crawl into it first, or name one with --store`);
  if (found && !found.isDirectory())
    throw wrongCall(`${folder} is not a nephila store: it is a file, and a store is a folder`);
  if (existsSync(path)) return path;
  if (!create) throw wrongCall(`${folder} is not a nephila store: it has no ${DATABASE_FILE}`);
  if (found && readdirSync(folder).some((name) => !CLUTTER.test(name))) {
    throw wrongCall(`${folder} is not a nephila store, and it holds other files; name a new or empty folder`);
  }
  mkdirSync(folder, { recursive: true });
  return path;
}

/** The path of a store's database. With `create`, a new or empty folder becomes a store. */
export function databaseIn(folder: string, create: boolean): string {
  try {
    return check(folder, create);
  } catch (error) {
    throw error instanceof NephilaError ? error : wrongCall(`cannot use ${folder} as a store: ${messageOf(error)}`);
  }
}
