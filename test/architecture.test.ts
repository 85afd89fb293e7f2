import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';

const SRC = join(import.meta.dirname, '../src');
const FACES = ['cli', 'http', 'mcp', 'index.ts'];
const STAGES = ['frontier', 'fetch', 'render', 'extract', 'store', 'search', 'export'];
const LAYERS = [FACES, ['service'], ['engine'], ['features'], ['pipeline'], STAGES, ['config'], ['core'], ['base']];

const files = readdirSync(SRC, { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.test.ts'));

/** Static, dynamic and type imports alike. */
const importsOf = new Map(
  files.map((file) => {
    const found = readFileSync(join(SRC, file), 'utf8').matchAll(/(?:from |import[ (])'(\.[^']+\.ts)'/g);
    return [file, Array.from(found, ([, path]) => relative(SRC, join(SRC, dirname(file), path)).replaceAll('\\', '/'))];
  }),
);

const folderOf = (file) => file.split('/')[0];
const layerOf = (file) => LAYERS.findIndex((layer) => layer.includes(folderOf(file)));

/** Why one file must not import another, if it must not. */
function objectionTo(from, to) {
  const [own, other] = [folderOf(from), folderOf(to)];
  if (other === 'features') {
    const isOwnFeature = own === 'features' && from.split('/')[1] === to.split('/')[1];
    return isOwnFeature || from === 'engine/assemble.ts' ? undefined : 'only assemble.ts names a feature';
  }
  if (own === other) return undefined;
  if (own === 'realm') return 'the realm runs inside a page, and imports nothing else';
  if (other === 'realm') return own === 'render' ? undefined : 'only render/ knows the realm';
  // `serve` and `mcp` start the servers, and the one has the other at a route.
  if (own === 'cli' && ['http/index.ts', 'mcp/index.ts'].includes(to)) return undefined;
  if (own === 'http' && to === 'mcp/http.ts') return undefined;
  if (FACES.includes(own) && !['service', 'config', 'core', 'base'].includes(other)) return 'a face uses the service';
  return layerOf(from) >= 0 && layerOf(to) > layerOf(from) ? undefined : 'imports go down';
}

test('imports point one way', () => {
  const edges = [...importsOf].flatMap(([from, targets]) => targets.map((to) => [from, to]));
  expect(edges.length).toBeGreaterThan(1000);
  expect(
    edges.flatMap(([from, to]) => (objectionTo(from, to) ? `${from} → ${to}: ${objectionTo(from, to)}` : [])),
  ).toEqual([]);
});

test('no file outside the realm imports itself, by any route', () => {
  const [circles, done] = [[], new Set()];
  function walk(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' → '));
    if (path.includes(file) || done.has(file) || folderOf(file) === 'realm') return;
    for (const next of new Set(importsOf.get(file))) walk(next, [...path, file]);
    done.add(file);
  }
  for (const file of files) walk(file, []);
  expect(circles).toEqual([]);
});
