// Runs the same page in the light engine and in an untouched Chromium.
import { readFileSync } from 'node:fs';
import { chromium as playwright } from 'playwright-core';
import { afterAll } from 'vitest';
import { chromium } from '../support/browser.ts';
import { render } from '../support/light.ts';
import { javascript } from '../support/site.ts';

export const source = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');

let launched;
afterAll(async () => (await launched)?.close());

/** Gives what a module of in-page/ returns for these values, in each engine. */
export async function inBoth(name, values, doctype = '<!doctype html>') {
  const markup = `${doctype}<html lang="en"><title>Probes</title><script type="module" src="/main.js"></script><body>`;
  const main = `import run from './${name}';
    onload = () => setTimeout(async () => {
      const result = await run(...${JSON.stringify(values)});
      document.documentElement.setAttribute('data-result', encodeURIComponent(JSON.stringify(result)));
    })`;
  const path = '/dir/page?q=1';
  const routes = { [path]: markup, '/main.js': javascript(main) };
  for (const file of [name, 'show.js', 'dice.js']) routes[`/${file}`] = javascript(source(`in-page/${file}`));
  const light = await render(markup, routes, { path });
  const told = /<html[^>]* data-result="([^"]*)"/.exec(light.html ?? '')?.[1];
  if (!told) throw new Error(`The light engine gave no result: ${JSON.stringify(light.warnings)}`);

  launched ??= playwright.launch({ executablePath: chromium });
  const page = await (await launched).newPage({ viewport: { width: 1280, height: 800 }, timezoneId: 'UTC' });
  await page.goto(light.site.origin + path);
  const seen = await page.locator('html[data-result]').getAttribute('data-result');
  await page.close();
  return { light: JSON.parse(decodeURIComponent(told)), browser: JSON.parse(decodeURIComponent(seen)) };
}
