import './ready.mjs';
import { spawnSync } from 'node:child_process';
import { root, toolPath } from './project.mjs';

const args = [toolPath('vitest', 'vitest'), 'run', ...process.argv.slice(2)];
process.exit(spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status ?? 1);
