import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
    setupFiles: ['test/support/seed.ts'],
    // Most tests spend part of their time waiting for a server or a process.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
