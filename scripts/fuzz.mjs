// A longer search for crashes and hangs: every property test, with a fresh seed and many more runs.
// Usage: npm run fuzz -- [RUNS [SEED]]
import './ready.mjs';
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, toolPath } from './project.mjs';

const [runs = '20000', seed = `${randomInt(2 ** 31)}`] = process.argv.slice(2);
const files = readdirSync(join(root, 'src'), { recursive: true })
  .map((name) => join('src', name))
  .filter((path) => path.endsWith('.test.ts') && readFileSync(join(root, path), 'utf8').includes('fc.assert'));

console.error(`${runs} runs of each property, with the seed ${seed}`);
const args = [toolPath('vitest', 'vitest'), 'run', '--testTimeout', '1800000', ...files];
const env = { ...process.env, FUZZ_RUNS: runs, FUZZ_SEED: seed };
process.exitCode = spawnSync(process.execPath, args, { cwd: root, env, stdio: 'inherit' }).status ?? 1;
