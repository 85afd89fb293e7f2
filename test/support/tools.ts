// Programs that `.ci/run` installs outside the checkout.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const TOOLS = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'nephila-tests');

/** The file at `path` among them, or else a program of that name on the PATH. */
export function findTool(name, path) {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, path.split('/').at(-1)));
  const found = [join(TOOLS, path), ...onPath].find(existsSync);
  if (!found && process.env.CI) throw new Error(`The tests need ${name}`);
  if (!found) console.warn(`SKIPPING the tests that need ${name}; .ci/run shows how to install it`);
  return found;
}
