// `npm run bench -- [NAME [PAGES]]`: runs one benchmark, or each in turn.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const BENCHMARKS = [
  'routes',
  'scripts',
  'static',
  'large',
  'apps',
  'archive',
  'scrape',
  'loops',
  'start',
  'growth',
  'million',
  'search',
  'names',
  'focus',
  'freshness',
  'console',
  'cluster',
  'soak',
];

const [name, ...args] = process.argv.slice(2);
if (name !== undefined && !BENCHMARKS.includes(name)) {
  console.error(`usage: npm run bench -- [${BENCHMARKS.join('|')} [PAGES]]`);
  process.exit(2);
}
for (const each of name ? [name] : BENCHMARKS) {
  const script = fileURLToPath(new URL(`${each}.mjs`, import.meta.url));
  const { status } = spawnSync(process.execPath, [script, ...args], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = status ?? 1;
}
