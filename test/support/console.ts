// The console in real Chromium. The tests of a file share one browser.
import { createRequire } from 'node:module';
import { chromium as launcher } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { chromium, describeWithBrowser } from './browser.ts';

export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true };

const PATIENCE_MS = 60_000;

let browser;

export const describeConsole = (name, tests, args = []) =>
  describeWithBrowser(name, () => {
    beforeAll(async () => {
      browser = await launcher.launch({ executablePath: chromium, args });
    });
    afterAll(() => browser.close());
    tests();
  });

/** A tab that fails its test if a script throws, or if it asks any server but those given. */
export async function openTab(origins, { usesCache = false, ...options } = {}) {
  const context = await browser.newContext({ locale: 'en-US', ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  const isForeign = (url) => !origins.includes(url.origin);
  context.on('weberror', (error) => faults.push(error.error().message));
  context.on('request', (request) => isForeign(new URL(request.url())) && faults.push(`asked for ${request.url()}`));
  // Routing turns the browser's cache off.
  if (!usesCache) await context.route(isForeign, (route) => route.abort());
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const tab = await context.newPage();
  return {
    tab,
    named: (role, name) => tab.getByRole(role, { name, exact: true }).first(),
    sees: (text) => tab.getByText(text, { exact: true }).first().waitFor(),
    /** The texts of all that match, to be expected sooner or later. */
    texts: (selector) => eventually(() => tab.locator(selector).allInnerTexts()),
  };
}

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });

/** Waits until nothing in the view is loading. */
export const settled = (tab) =>
  eventually(() =>
    tab.evaluate(`!!document.querySelector('main *') && !document.querySelector('.skeleton, [aria-busy="true"]')`),
  ).toBe(true);

/** What axe finds serious or critical. */
export async function violationsIn(tab) {
  if (!(await tab.evaluate('"axe" in window'))) await tab.evaluate(createRequire(import.meta.url)('axe-core').source);
  const { violations } = await tab.evaluate(`axe.run({ resultTypes: ['violations'], iframes: false, preload: false })`);
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
