import { afterEach, expect, test, vi } from 'vitest';
import { Chooser } from './choice.ts';

const NOTHING = { words: [], growth: 0, links: 0 };

afterEach(() => vi.useRealTimers());

test('a slow probe lets one more page probe, and the rest wait for the verdict', async () => {
  vi.useFakeTimers();
  let type;
  const chooser = new Chooser({ open: async (_kind, _key, blank) => (type ??= blank), save() {} });
  const choices = [];
  for (let n = 0; n < 10; n++) {
    const candidate = { url: new URL(`http://example.org/${n}`), signature: { scripts: 'a', markup: 'b' } };
    chooser.choose(candidate).then((choice) => choices.push(choice));
  }
  for (const started of [1, 2]) {
    await vi.advanceTimersByTimeAsync(0);
    expect(choices).toHaveLength(started);
    choices.at(-1).onAction();
    await vi.advanceTimersByTimeAsync(2000);
  }
  expect(choices).toHaveLength(3);
  for (const choice of choices) choice.learn(NOTHING);
  await vi.advanceTimersByTimeAsync(0);
  expect(choices.map(({ renderer }) => renderer)).toEqual([...Array(3).fill('light'), ...Array(7).fill('none')]);
});

/** The places of the pages, of these lengths, whose scripts are run. */
async function probesAmong(lengths, { atOnce = false } = {}) {
  let type;
  const chooser = new Chooser({ open: async (_kind, _key, blank) => (type ??= blank), save() {} });
  const probes = [];
  async function visit(length, at) {
    const url = new URL(`http://example.org/${at}`);
    const choice = await chooser.choose({ url, signature: { scripts: 'a', markup: 'b' }, length });
    if (choice.isProbe) await new Promise((resolve) => setTimeout(resolve, 1, probes.push(at)));
    choice.learn(choice.isProbe ? NOTHING : undefined);
  }
  if (atOnce) await Promise.all(lengths.map(visit));
  else for (const [at, length] of lengths.entries()) await visit(length, at);
  return probes;
}

test('a sample waits for a small page, but not for long', async () => {
  const lengths = Array(130).fill(300_000).with(25, 5000);
  expect(await probesAmong(lengths)).toEqual([0, 1, 2, 25, 119]);
});

test('of the pages that wait for a verdict, small ones are probed first', async () => {
  expect(await probesAmong([5000, 300_000, 300_000, 5000, 5000], { atOnce: true })).toEqual([0, 3, 4]);
});
