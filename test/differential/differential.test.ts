import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeWithBrowser } from '../support/browser.ts';
import { inBoth, source } from './engines.ts';

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const SEQUENCES = 20;
const LONG_SEQUENCES = 6;
const STEPS = 100;

/** A file is a fixture for the body, a line of three hyphens, and a probe on each line that is not a comment. */
async function compare(file) {
  const [fixture, lines] = source(`probes/${file}`).split(/^---\r?\n/m);
  const probes = lines.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('//'));
  const { light, browser } = await inBoth('probe.js', [fixture.trim(), probes], file === 'quirks.txt' ? '' : undefined);
  return probes.map((probe, at) => ({ probe, light: light[at], browser: browser[at] }));
}

function differences({ light, browser }) {
  const lines = Array.from({ length: Math.max(light.length, browser.length) }, (_, at) => [light[at], browser[at]]);
  return lines.filter(([ours, theirs]) => ours !== theirs).map((pair) => pair.join('  but in Chromium  '));
}

describeWithBrowser('the light engine beside Chromium', () => {
  const files = readdirSync(new URL('probes', import.meta.url)).filter((file) => file !== 'deliberate.txt');

  test.each(files)('agrees on %s', async (file) => {
    const results = await compare(file);
    // A probe that throws in both, through a slip of its own, would agree on nothing.
    const broken = results.filter(({ browser }) => browser.at(-1).startsWith('uncaught'));
    expect.soft(broken.map(({ probe }) => probe)).toEqual([]);
    const report = results.flatMap((each) => differences(each).map((line) => `${each.probe.slice(0, 50)} → ${line}`));
    expect(report.join('\n')).toBe('');
  });

  test('differs on each probe of deliberate.txt', async () => {
    const results = await compare('deliberate.txt');
    expect(results.filter((each) => differences(each).length === 0)).toEqual([]);
  });

  test.each([
    ['random operations', 'shuffle.js', SEQUENCES],
    ['changes to long live lists', 'long-lists.js', LONG_SEQUENCES],
    ['changes to slots', 'slots.js', SEQUENCES],
    ['random XPath queries', 'queries.js', SEQUENCES],
  ])('agrees after each step of %s', async (_, script, sequences) => {
    const { light, browser } = await inBoth(script, [SEED, sequences, STEPS]);
    expect(browser.flat()).toHaveLength(sequences * STEPS);
    browser.forEach((steps, at) => {
      steps.forEach((step, index) => {
        expect(light[at][index], `seed ${SEED + at}, step ${index}: ${step.step}`).toEqual(step);
      });
    });
  });
});
