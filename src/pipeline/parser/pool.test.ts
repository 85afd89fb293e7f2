import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ParserPool } from './pool.ts';
import { takeThread } from './start.ts';

vi.mock('./start.ts', { spy: true });

const page = (html, rules = {}) => ({
  kind: 'served',
  url: 'http://example.org/',
  headers: { 'content-type': 'text/html' },
  types: ['html'],
  body: Buffer.from(html),
  rules,
  mayRun: 'never',
});
const titled = (title) => page(`<title>${title}</title><p>Text`);
// The selector is tried in every way of choosing 30 of 200 ancestors.
const endless = page('<div>'.repeat(200), { remove: [`q ${'div '.repeat(30)}`] });

function openPool() {
  const pool = new ParserPool();
  onTestFinished(() => pool.close());
  const titleOf = (job) => pool.parse(job).then(({ title }) => title, String);
  return { titleOf, thread: takeThread.mock.results.at(-1).value };
}

test('pages that wait together each get their own reading', async () => {
  const { titleOf } = openPool();
  const titles = Array.from({ length: 100 }, (_, index) => `Page ${index}`);
  expect(await Promise.all(titles.map(titled).map(titleOf))).toEqual(titles);
});

test('only the page that holds a thread up is lost, though it holds back the answers before it', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const { titleOf, thread } = openPool();
  // Once warm, the thread reads a page well within the time for which answers gather.
  for (let round = 0; round < 20; round++) await titleOf(titled('Warm'));
  let answered = 0;
  const results = [titled('A'), titled('B'), endless, titled('C')].map((job) => titleOf(job).finally(() => answered++));
  do await sleep(50);
  while (answered + Atomics.load(thread.unsent, 0) < 2);
  vi.advanceTimersByTime(60_000);
  expect(await Promise.all(results)).toEqual(['A', 'B', 'Error: It could not be read: it took over 60 s.', 'C']);
});
