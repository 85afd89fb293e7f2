// What gives pages or URLs and keeps nothing: `map`, `get` with several addresses, and /api/markdown.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packageFile } from '../src/base/package.ts';
import { command, recordsIn, scratch, startProgram } from './support/product.ts';
import { served } from './support/server.ts';
import { html, linksTo, ownPage, serveSite, treeOf } from './support/site.ts';

const piped = (line) =>
  startProgram('sh', ['-c', `nephila() { "${process.execPath}" "${packageFile('dist/cli.js')}" "$@"; }; ${line}`]).done;

test('map lists what links and scripts lead to, stores nothing, and says when it was cut short', async () => {
  const script = `<script>document.body.innerHTML += '${linksTo('/drawn')}'</script>`;
  const { origin } = await serveSite({ ...treeOf(4), '/3': html(script), '/drawn': ownPage });
  const { path } = scratch();
  const { stdout } = await command(['map', origin, '--exclude', '/2'], { cwd: path });
  expect(stdout.replaceAll(origin, '')).toBe('/\n/1\n/3\n/drawn\n');
  expect(readdirSync(path)).toEqual([]);
  expect(await command(['map', origin, '--max-pages', '1'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('--max-pages'),
  });
  expect(await command(['map', `${origin}/lost`])).toMatchObject({ code: 1, stderr: expect.stringContaining('404') });
});

test('get prints several pages in order, and goes on after one that fails', async () => {
  const { origin } = await serveSite({ '/a': ownPage, '/b': ownPage });
  const { code, stdout, stderr } = await command(['get', `${origin}/b`, `${origin}/lost`, `${origin}/a`]);
  expect(stdout.replaceAll(origin, '')).toBe('==> /b <==\nThis is /b\n\n==> /a <==\nThis is /a\n');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/lost.*404/)]);
});

test('--seeds - reads standard input', async () => {
  const { origin } = await serveSite(treeOf(3));
  const { stdout } = await piped(`nephila map ${origin} | nephila get --seeds - --json`);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).url),
  ).toEqual([`${origin}/`, `${origin}/1`, `${origin}/2`]);
  const { store } = scratch();
  await piped(`echo ${origin}/2 | nephila crawl --seeds - --defer-index --store '${store}'`);
  expect(await recordsIn(store)).toMatchObject([{ url: `${origin}/2` }]);
  expect(await piped('true | nephila get --seeds -')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('standard input'),
  });
});

test('/api/markdown gives one page', async () => {
  const [{ origin }, { ask }] = [await serveSite({ '/a': ownPage }), await served({ allowPrivate: true })];
  expect(await ask(`/api/markdown?url=${origin}/a`)).toMatchObject({
    text: 'This is /a\n',
    headers: { 'content-type': 'text/markdown; charset=utf-8' },
  });
  expect(await ask(`/api/markdown?url=${origin}/lost`)).toMatchObject({
    status: 422,
    text: expect.stringContaining('404'),
  });
});
