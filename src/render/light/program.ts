import type { Program } from '../../base/confine/command.ts';
import { LIBRARIES } from '../../realm/host.ts';
import { HEAP_LIMIT_MB, MAX_MESSAGE_BYTES, YOUNG_GENERATION_MB } from './limits.ts';

export const SANDBOX: Program = {
  files: ['sandbox.cjs', 'realm.js', ...LIBRARIES.map((name) => `realm-${name}.js`)],
  flags: ['--experimental-vm-modules', `--max-old-space-size=${HEAP_LIMIT_MB}`],
  tuning: [
    // A page ends before optimised code pays for itself, and that code dies with its context.
    '--no-opt',
    '--no-maglev',
    '--single-threaded-gc',
    // It would start long before a sweep is due, and keep alive every page that was open then.
    '--no-incremental-marking',
    '--no-flush-bytecode',
    // Room for a page to die young, and for many to be swept at once.
    `--min-semi-space-size=${YOUNG_GENERATION_MB}`,
    `--max-semi-space-size=${YOUNG_GENERATION_MB}`,
    '--initial-old-space-size=80',
    // It only serves the optimiser.
    '--no-track-field-types',
    '--no-compilation-cache',
    // Baseline code outlives its context, so the sooner it is made the better.
    '--no-baseline-batch-compilation',
  ],
  maxMessageBytes: MAX_MESSAGE_BYTES,
};

/** For apps that are kept running, and for large pages. Their code gets hot enough to optimise. */
export const OPTIMISING_SANDBOX: Program = {
  ...SANDBOX,
  tuning: [
    '--single-threaded-gc',
    '--no-flush-bytecode',
    '--min-semi-space-size=32',
    '--max-semi-space-size=32',
    '--no-turbo-inlining',
  ],
};
