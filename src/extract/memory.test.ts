import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { LRUCache } from 'lru-cache';
import { expect, test } from 'vitest';
import { cached } from '../base/cache.ts';
import { extractPage } from './page.ts';
import { extractRawContent } from './raw-content.ts';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

const PAGES = 40;
const MEGABYTE = 'x'.repeat(2 ** 20);

/** Large strings may lie outside the heap, and buffers are freed by the collection after their last. */
function megabytesInUse() {
  collect();
  collect();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

function megabytesKeptBy(visit) {
  const before = megabytesInUse();
  for (let n = 0; n < PAGES; n++) visit(n);
  return megabytesInUse() - before;
}

test('the names of elements are remembered without their pages', () => {
  const kept = megabytesKeptBy((n) => {
    const html = `<div id="a-long-name-of-post-${n}"><p class="averylongsingleword${n}">Text</div><script>${MEGABYTE}</script>`;
    extractPage({ html, url: 'http://a.org/', encoding: 'utf-8', scripted: false, types: [] });
  });
  expect(kept).toBeLessThan(PAGES / 4);
});

test('a cached key does not keep the text that it was cut from', () => {
  const cache = new LRUCache({ max: PAGES });
  const keyOf = (n) => `a-long-word-number-${n}`;
  const kept = megabytesKeptBy((n) => cached(cache, `${keyOf(n)} ${MEGABYTE}`.split(' ')[0], (key) => [key]));
  expect(kept).toBeLessThan(PAGES / 4);
  expect(cache.get(keyOf(1))).toEqual([keyOf(1)]);
});

test("the classes of merged states' records are remembered without their pages", () => {
  const url = 'http://a.org/';
  const kept = megabytesKeptBy((n) => {
    const state = (word) => `<p>One<p class="a-long-name-of-record-${n}-${word}">${word}<script>${MEGABYTE}</script>`;
    const artefacts = { url, states: [state('two')], coversLoad: false, data: [] };
    extractRawContent({ url, headers: {}, types: [], body: Buffer.from(''), rendered: state('three'), artefacts });
  });
  expect(kept).toBeLessThan(PAGES / 4);
});
