import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { crawl } from '../../src/index.ts';
import { withStore } from '../../src/store/open.ts';
import { command, openSearch, scratch } from '../support/product.ts';
import { page, searcher } from '../support/search.ts';
import { html, linksTo, serveSite } from '../support/site.ts';

const ORCHARD = {
  '/': html(`<h1>Orchard</h1>${linksTo('/pear', '/plum')}`),
  '/pear': page('Pears', 'A pear ripens indoors, and a quince beside it.'),
  '/plum': page('Plums', 'A plum falls, and wasps come. So does a quince, a quince.'),
};

const newPrefix = () => `p${randomBytes(4).toString('hex')}`;
const asked = async (path, init) => (await fetch(`${openSearch}/${path}`, init)).json();
const indexesUnder = async (prefix) => Object.keys(await asked(`${prefix}*/_alias`));

/** Stands before the server. `meddle(request, body, forward)` may answer in its place, and status 0 hangs up. */
async function proxy(meddle = () => undefined) {
  const own = { meddle, requests: [] };
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await text(request);
    own.requests.push(url);
    const forward = async (sent) => {
      const init = sent ? { method, body: sent, headers: { 'content-type': headers['content-type'] } } : { method };
      const reply = await fetch(openSearch + url, init);
      return [reply.status, await reply.json()];
    };
    const [status, json] = (await own.meddle(request, body, forward)) ?? (await forward(body));
    if (status === 0) response.destroy();
    else response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(own, { host: `127.0.0.1:${server.address().port}` });
}

async function orchardIn(server = openSearch, options = {}) {
  const [{ store }, site, prefix] = [scratch(), await serveSite(ORCHARD), newPrefix()];
  await crawl(site.origin, { store, index: `${server}/${prefix}`, ...options }).done;
  return { store, site, prefix };
}

test('the pages lie on the server, and rank beside those of a crawl with its own index', async () => {
  const { store, prefix } = await orchardIn();
  expect((await asked(`${prefix}*/_count?q=any:quinc`)).count).toBe(2);
  const other = await serveSite({
    '/jam': page('Jam', 'Sugar and water go with a quince, and then it boils for long.'),
  });
  await crawl(`${other.origin}/jam`, { store, name: 'kitchen' }).done;
  const { paths, search } = await searcher(store);
  expect(await paths('quince')).toBe('/plum /pear /jam');
  expect((await search('quince')).counts.sites).toHaveLength(2);
});

test('a query is never read as the syntax of the server', async () => {
  const { paths } = await searcher((await orchardIn()).store);
  for (const query of ['url:*', 'url:p?ar', 'url:\\', 'author:*', '{"match_all":{}}', 'isLive:true', '_exists_:any'])
    expect(await paths(query), query).toBe('');
  expect(await paths(Array.from({ length: 100 }, (_, at) => String.fromCodePoint(0x4e00 + at)).join(''))).toBe('');
});

test('a crawl goes on while the server is away, a search says so, and the index catches up', async () => {
  const way = await proxy();
  const { store, site } = await orchardIn(`http://${way.host}`, { depth: 0 });
  way.meddle = () => [0];
  const notices = [];
  const run = crawl(site.origin, { store, depth: 1 }).on('notice', (notice) => notices.push(notice));
  expect((await run.done).stored).toBe(3);
  expect(notices.join()).toContain('cannot be reached');
  const { paths } = await searcher(store);
  await expect(paths('wasps')).rejects.toThrow(`cannot use the index at http://${way.host}/`);
  way.meddle = () => undefined;
  expect(await paths('wasps')).toBe('/plum');
});

test('the items of a bulk request that the server was too busy for are sent again', async () => {
  let refused = 0;
  const way = await proxy(async ({ url }, body, forward) => {
    const lines = body.split('\n');
    if (!url.includes('_bulk') || lines.length < 5 || refused++ > 0) return undefined;
    const [status, { items }] = await forward(lines.slice(2).join('\n'));
    return [status, { items: [{ update: { status: 429, error: { type: 'rejected' } } }, ...items] }];
  });
  const { store } = await orchardIn(`http://${way.host}`);
  expect(refused).toBeGreaterThan(0);
  expect((await (await searcher(store)).search('orchard OR quince')).total).toBe(3);
});

test('a rebuild takes the place of the index in one step, and one that is lost is built again', async () => {
  const way = await proxy();
  const { store, prefix } = await orchardIn(`http://${way.host}`);
  const [first] = await indexesUnder(prefix);
  const alias = first.slice(0, first.lastIndexOf('-'));
  const counts = [];
  way.meddle = async () => void counts.push((await asked(`${alias}/_count?q=any:quinc`)).count);
  for (const name of ['index.sqlite', 'index.sqlite-wal']) rmSync(join(store, name), { force: true });
  expect((await command(['search', '--store', store, 'wasps'])).stdout).toContain('/plum');
  expect(new Set(counts)).toEqual(new Set([2]));
  const [second, ...others] = await indexesUnder(prefix);
  expect([second === first, others]).toEqual([false, []]);

  way.meddle = () => undefined;
  await asked(second, { method: 'DELETE' });
  expect(await (await searcher(store)).paths('wasps')).toBe('/plum');
});

test('a store that is put back from a backup finds nothing of its later pages', async () => {
  const { store, site } = await orchardIn(openSearch, { depth: 0 });
  const backup = scratch().store;
  cpSync(store, backup, { recursive: true });
  await crawl(site.origin, { store, depth: 1 }).done;
  expect((await (await searcher(backup)).search('quince')).total).toBe(0);
});

test('erased pages leave the server at once, and a copy has an index of its own', async () => {
  const { store, prefix } = await orchardIn();
  const copy = scratch().store;
  await command(['copy', '--store', store, '--to', copy]);
  await command(['remove', '--store', store, '--yes', '*/plum']);
  expect(await indexesUnder(prefix)).toEqual([]);
  expect(await (await searcher(store)).paths('quince')).toBe('/pear');
  expect(await (await searcher(copy)).paths('quince')).toBe('/plum /pear');
  await command(['remove', '--store', store, '--yes', '--all']);
  expect(await indexesUnder(prefix)).toHaveLength(1);
});

test('with --index none the index comes back into the store', async () => {
  const way = await proxy();
  const { store, site } = await orchardIn(`http://${way.host}`);
  way.meddle = () => [0];
  await crawl(site.origin, { store, index: 'none' }).done;
  expect(await (await searcher(store)).paths('wasps')).toBe('/plum');
});

test("a password is sent and not stored, and another user's store names no server", async () => {
  const login = `Basic ${btoa('ada:s3cret')}`;
  const way = await proxy(({ headers }) => (headers.authorization === login ? undefined : [401, {}]));
  const { store, prefix } = await orchardIn(`http://ada:s3cret@${way.host}`);
  expect((await withStore(store, {}, (own) => own.readState())).options.index).toBe(`http://ada@${way.host}/${prefix}`);
  const search = (env) => command(['search', '--store', store, 'wasps'], { env });
  expect((await search({})).stderr).toContain('NEPHILA_INDEX');
  expect((await search({ NEPHILA_INDEX: `http://ada:s3cret@${way.host}/${prefix}` })).stdout).toContain('/plum');

  way.requests.length = 0;
  const { stderr } = await search({
    XDG_STATE_HOME: scratch().path,
    NEPHILA_INDEX: `http://ada:s3cret@${way.host}/own`,
  });
  expect(stderr).toContain('cannot show that you gave that');
  expect(way.requests).toEqual([]);
});
