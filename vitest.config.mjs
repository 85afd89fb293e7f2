import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { hasOpenSearch } from './scripts/opensearch.mjs';
import { hasPostgres } from './scripts/postgres.mjs';

if (!hasPostgres && process.env.CI) throw new Error('The tests need PostgreSQL');
if (!hasPostgres) console.warn("SKIPPING the tests that need PostgreSQL's server programs, such as initdb");
if (!hasOpenSearch && process.env.CI) throw new Error('The tests need OpenSearch');
if (!hasOpenSearch) console.warn('SKIPPING the tests that need OpenSearch; name its folder in OPENSEARCH_HOME');

const ON_OPENSEARCH_ONLY = ['test/opensearch/*.test.ts'];
/** These run once more, with each index in OpenSearch. */
const ON_EACH_INDEX = ['test/search-{queries,ranking,sections}.test.ts', 'test/restricted.test.ts'];

const ON_POSTGRES_ONLY = ['test/cluster/*.test.ts'];
/** These run a second time, with each store in a database. */
const ON_BOTH = [
  'src/store/store.test.ts',
  'src/store/sql/search/inverted/segments.test.ts',
  'test/{frontier,upgrade,sitemaps,reprocess,exports,focus,refresh,changes,walls,restricted,broken-links,api,docs,named-crawls,remove,shaping}.test.ts',
  'test/{archive,bucket}.test.ts',
  'test/search-{queries,ranking}.test.ts',
  'test/firecrawl/jobs.test.ts',
  'test/console/*.test.ts',
];

// The tests have a user's key of their own, and leave the real home alone.
const env = { XDG_STATE_HOME: join(import.meta.dirname, 'node_modules/.cache/state') };

const shared = { setupFiles: ['test/support/seed.ts'], env, testTimeout: 120_000, hookTimeout: 120_000 };
const folder = {
  ...shared,
  name: 'folder',
  include: ['{src,test}/**/*.test.ts'],
  exclude: [...ON_POSTGRES_ONLY, ...ON_OPENSEARCH_ONLY],
};
const postgres = {
  ...shared,
  name: 'postgres',
  include: [...ON_BOTH, ...ON_POSTGRES_ONLY],
  globalSetup: ['test/support/database.ts'],
};
const opensearch = {
  ...shared,
  name: 'opensearch',
  include: [...ON_EACH_INDEX, ...ON_OPENSEARCH_ONLY],
  globalSetup: ['test/support/opensearch.ts'],
};

export default defineConfig({
  test: {
    // Most tests spend part of their time waiting for a server or a process.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    projects: [folder, ...(hasPostgres ? [postgres] : []), ...(hasOpenSearch ? [opensearch] : [])].map((test) => ({
      test,
    })),
  },
});
