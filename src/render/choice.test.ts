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
