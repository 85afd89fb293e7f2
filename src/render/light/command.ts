// The command lines that start a sandbox process.
import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { packageFile } from '../../model/package.ts';
import { LIBRARIES } from '../../realm/host.ts';
import { HEAP_LIMIT_MB } from './limits.ts';

const FILES = ['sandbox.cjs', 'realm.js', ...LIBRARIES.map((name) => `realm-${name}.js`)];
const JAILED_FOLDER = '/sandbox';
const SYSTEM_LIBRARIES = ['/usr', '/lib', '/lib64', '/etc/ld.so.cache', '/nix/store'];

function nodeCommand(folder: string): string[] {
  const major = Number.parseInt(process.versions.node, 10);
  return [
    process.execPath,
    ...(major < 22 ? ['--experimental-permission'] : ['--permission', '--no-maglev']),
    ...FILES.map((file) => `--allow-fs-read=${join(folder, file)}`),
    '--disallow-code-generation-from-strings',
    '--experimental-vm-modules',
    '--no-warnings',
    `--max-old-space-size=${HEAP_LIMIT_MB}`,
    // A page ends before optimised code pays for itself, and that code dies with its context.
    '--no-opt',
    '--single-threaded-gc',
    '--no-flush-bytecode',
    '--min-semi-space-size=16',
    '--max-semi-space-size=16',
    '--no-compilation-cache',
    join(folder, 'sandbox.cjs'),
  ];
}

/** Under bubblewrap, if that is installed. It reports the process's id on descriptor 3. */
export function jailedCommand(): string[] | undefined {
  if (process.platform !== 'linux') return undefined;
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  const bwrap = folders.map((folder) => join(folder, 'bwrap')).find((path) => existsSync(path));
  if (!bwrap) return undefined;
  const visible = [...SYSTEM_LIBRARIES, join(dirname(process.execPath), '../lib'), process.execPath];
  return [
    bwrap,
    ...['--unshare-all', '--die-with-parent', '--new-session', '--as-pid-1', '--cap-drop', 'ALL', '--info-fd', '3'],
    ...visible.flatMap((path) => ['--ro-bind-try', path, path]),
    ...FILES.flatMap((file) => ['--ro-bind', packageFile('dist', file), join(JAILED_FOLDER, file)]),
    ...['--remount-ro', '/', '--chdir', '/'],
    ...nodeCommand(JAILED_FOLDER),
  ];
}

// A process that spins cannot notice that its parent has gone, so a shell does: descriptor 3 closes, and it kills.
const MINDER = 'ulimit -c 0; exec 4<&0; "$@" <&4 3<&- 4<&- & exec <&3 >&- 2>&- 4<&-; read _; kill -9 $!; wait';

/** With no jail. Windows needs no minder, since it ends a Node process's children with it. */
export function plainCommand(): string[] {
  const command = nodeCommand(packageFile('dist'));
  return process.platform === 'win32' ? command : ['/bin/sh', '-c', MINDER, 'sh', ...command];
}
