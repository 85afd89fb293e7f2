import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { createProgram } from '../src/cli/program.ts';
import { command, crawled, scratch } from './support/product.ts';
import { html, linksTo, ownPage, serveSite } from './support/site.ts';

const lines = (text) => text.trimEnd().split('\n');
const smallSite = () =>
  serveSite({ '/docs/': html(`<h1>文档</h1>${linksTo('a', 'missing', '/blog/')}`), '/docs/a': ownPage });

test('crawl says its scope first, and ends with what it left out and what to do next', async () => {
  const { origin } = await smallSite();
  const { code, stdout, stderr } = await command(['crawl', `${origin.slice(7)}/docs/`], { cwd: scratch().path });
  expect([code, stdout, lines(stderr)[0]]).toEqual([0, '', `Scope: ${origin.slice(7)}/docs/ and below`]);
  expect(stderr).toContain(`Failed: ${origin}/docs/missing: The server answered 404`);
  expect(stderr).toContain('1 link on the same site but outside the scope; --scope host would take');
  expect(stderr).toContain('nephila export --out pages.jsonl');
  expect(stderr).not.toMatch(/\r|\[K/);
});

test('every command has --help, all that print have --json, and all but three a store', async () => {
  const { commands } = createProgram();
  const lacking = (flag) =>
    commands.filter((each) => !each.helpInformation().includes(flag)).map((each) => each.name());
  expect(['--help', '--json', '--store'].map(lacking)).toEqual([[], ['mcp'], ['get', 'map', 'compare']]);
  expect(await command(['crawl', '--help'])).toMatchObject({ code: 0, stdout: expect.stringContaining('--max-pages') });
});

test('the flags of identity reach the server', async () => {
  const { origin, requests } = await smallSite();
  await command([
    'get',
    `${origin}/docs/a`,
    '--user-agent',
    'Mine/1',
    '--contact',
    'me@example.org',
    '--locale',
    'zh-CN',
  ]);
  expect(requests.at(-1).headers).toMatchObject({
    'user-agent': 'Mine/1',
    from: 'me@example.org',
    'accept-language': 'zh-CN,zh;q=0.9',
  });
});

test('a flag beats the config, and --json gives the summary', async () => {
  const { origin } = await smallSite();
  const { write } = scratch();
  write('seeds.txt', `${origin}/docs/\n`);
  const config = write('crawl.yaml', 'seeds: seeds.txt\nstore: kept\ndepth: 0\n');
  const { stdout } = await command(['crawl', '--config', config, '--depth', '1', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({
    store: expect.stringMatching(/kept$/),
    ending: 'finished',
    stored: 2,
    failed: 1,
  });
});

test('export writes stored pages, or every URL, to a pipe or a compressed file', async () => {
  const { store } = await crawled(`${(await smallSite()).origin}/docs/`);
  const { stdout } = await command(['export', '--store', store, '--format', 'jsonl']);
  expect(lines(stdout).map((line) => JSON.parse(line).outcome)).toEqual(['stored', 'stored']);
  const out = join(scratch().path, 'new', 'all.jsonl.gz');
  await command(['export', '--store', store, '--all', '--out', out]);
  expect(lines(gunzipSync(readFileSync(out)).toString())).toHaveLength(4);
});

test('status names broken links with their pages, and explains one URL', async () => {
  const { origin } = await smallSite();
  const { store } = await crawled(`${origin}/docs/`);
  expect((await command(['status', '--store', store])).stdout).toContain(
    `404 Not Found.\n    linked from ${origin}/docs/`,
  );
  expect(JSON.parse((await command(['status', '--store', store, '--json'])).stdout)).toMatchObject({
    outcomes: { stored: 2, failed: 1, skipped: 1 },
    layers: [
      { depth: 0, stored: 1 },
      { depth: 1, stored: 1 },
    ],
    renderers: { none: 2 },
  });
  expect((await command(['status', `${origin}/blog/`, '--store', store])).stdout).toContain('skipped (scope)');
});

test('get prints a page in each format, and exits 1 when there is none', async () => {
  const { origin } = await smallSite();
  const get = (...flags) => command(['get', `${origin}/docs/`, ...flags]).then(({ stdout }) => lines(stdout)[0]);
  expect(await Promise.all([get(), get('--format', 'text'), get('--format', 'links')])).toEqual([
    '# 文档',
    '文档',
    `${origin}/docs/a`,
  ]);
  expect(await get('--format', 'html')).toContain('<h1>文档</h1>');
  expect(await command(['get', `${origin}/none`])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('404'),
  });
});

test('the demo finds what a plain crawl misses, and can be run again', async () => {
  const { path } = scratch();
  expect((await command(['demo'], { cwd: path })).stdout).toContain('网络蜘蛛怎样工作');
  const { stdout } = await command(['demo', '--json'], { cwd: path });
  expect(JSON.parse(stdout)).toMatchObject({ plain: { pages: 2 }, nephila: { pages: 14 } });
  expect((await command(['export', '--store', 'nephila-demo'], { cwd: path })).stdout).toContain('络新妇常在林间');
});

test("the demo leaves another crawl's store alone", async () => {
  const { store } = await crawled(`${(await smallSite()).origin}/docs/`);
  expect(await command(['demo', '--store', store])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('holds a crawl of'),
  });
});

describe('bad input gets one line and exit 2', () => {
  const NOWHERE = 'http://127.0.0.1:9/';
  test.each([
    [['crawl', 'http://'], 'is not a web address'],
    [['crawl', NOWHERE, '--dept', '1'], "unknown option '--dept' (Did you mean --depth?)"],
    [['crawl', NOWHERE, '--depth', 'x'], '--depth: expected a whole number'],
    [['crawl', '--seeds', 'absent.txt'], 'cannot read absent.txt: there is no such file'],
    [['crawl', NOWHERE, '--config', 'typo.yaml'], 'typo.yaml: unknown option "maxPagez"'],
    [['crawl', NOWHERE, '--store', '.'], 'holds other files'],
    [['crawl', NOWHERE, '--store', 'typo.yaml'], 'it is a file'],
    [['crawl'], 'no store at ./nephila-store'],
    [['status', '--store', '.'], 'is not a nephila store'],
    [['export', '--store', 'damaged'], 'damaged or of another kind'],
    [['get', NOWHERE, '--max-pages', '1'], 'unknown option'],
    [['crawls'], 'unknown command'],
  ])('%j', async (args, cause) => {
    const { path, write } = scratch();
    write('typo.yaml', 'maxPagez: 3');
    mkdirSync(join(path, 'damaged'));
    write('damaged/crawl.sqlite', 'these are not the pages of any database, but there are enough of them');
    const { code, stdout, stderr } = await command(args, { cwd: path });
    expect([code, stdout, lines(stderr)]).toEqual([2, '', [expect.stringContaining(cause)]]);
  });
});
