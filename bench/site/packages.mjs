import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder of a package from npm. Only its built files are wanted, and not the hundreds of packages that it needs. */
export function unpack(npm) {
  const folder = fileURLToPath(new URL(`../node_modules/.apps/${npm.replace('/', '-')}`, import.meta.url));
  if (!existsSync(join(folder, 'package'))) {
    mkdirSync(folder, { recursive: true });
    const archive = execSync(`npm pack --silent ${npm}`, { cwd: folder, encoding: 'utf8' }).trim();
    execFileSync('tar', ['-xzf', archive], { cwd: folder });
  }
  return join(folder, 'package');
}
