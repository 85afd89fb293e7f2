import { join } from 'node:path';
import pg from 'pg';
import { expect, test } from 'vitest';
import { CONTINUE_NUMBERING, markVersion, migrationFrom } from '../src/store/postgres/format.ts';
import { CRAWL_TABLES, TABLE_STEPS } from '../src/store/sql/tables.ts';
import { Database } from '../src/store/sqlite/database.ts';
import { crawled, isOnPostgres, recordsIn } from './support/product.ts';
import { html, linksTo, ownPage, serveSite } from './support/site.ts';

/** Takes out of a store all that format 2 has added. */
async function toFormat1(store) {
  const undoing = [...TABLE_STEPS[1].matchAll(/ALTER TABLE (\w+) ADD COLUMN (\w+)|CREATE TABLE (\w+)/g)]
    .map(([, table, column, added]) => (added ? `DROP TABLE ${added};` : `ALTER TABLE ${table} DROP COLUMN ${column};`))
    .join('');
  if (isOnPostgres) {
    const client = new pg.Client(store);
    await client.connect();
    await client.query(`SET search_path = nephila; ${undoing} ALTER SCHEMA nephila RENAME TO newer;
      CREATE SCHEMA nephila; ${migrationFrom(0)} ${markVersion(1)}`);
    for (const table of CRAWL_TABLES.filter((name) => TABLE_STEPS[0].includes(`CREATE TABLE ${name} `)))
      await client.query(`INSERT INTO ${table} SELECT * FROM newer.${table}`);
    // A worker was killed with the pending URLs in hand.
    await client.query(`${CONTINUE_NUMBERING}; DROP SCHEMA newer CASCADE; DROP SCHEMA IF EXISTS nephila_index CASCADE;
      INSERT INTO slices (host, worker_id) SELECT min(host), 1 FROM addresses;
      INSERT INTO claims SELECT id, 1 FROM addresses WHERE outcome = 'pending'`);
    return client.end();
  }
  const db = new Database(join(store, 'crawl.sqlite'), 0);
  db.script(`${undoing} PRAGMA user_version = 1`);
  db.close();
}

const asking = (id) => `<a href="/x?id=${id}" onclick="return confirm('Sure?')">Frobnicate</a>`;

test('a store of format 1 opens whole, and asks for no URL that might change its site', async () => {
  const site = await serveSite({
    '/': html(asking(1) + linksTo('/posts/1/delete', '/a', '/posts/2/delete', '/b') + asking(2)),
    '*': ownPage,
  });
  const { store, records, stored } = await crawled(site.origin, {
    render: 'never',
    allowAction: '*',
    maxPages: 4,
    concurrency: 1,
  });
  expect(stored).toEqual(['/', '/a', '/posts/1/delete', '/x?id=1']);
  await toFormat1(store);
  expect(await recordsIn(store)).toEqual(records);

  const askedBefore = site.requests.length;
  const after = await crawled([], { store, allowAction: [], maxPages: 'none' });
  await crawled([], { store, refresh: true });
  const pages = site
    .paths()
    .slice(askedBefore)
    .filter((path) => !/robots|sitemap/.test(path));
  expect(pages.sort()).toEqual(['/', '/a', '/b', '/b']);
  expect([after.stored, after.paths('skipped')]).toEqual([[...stored, '/b'].sort(), ['/posts/2/delete', '/x?id=2']]);
});
