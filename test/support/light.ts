import { createHash } from 'node:crypto';
import { afterAll } from 'vitest';
import { createLightRenderer } from '../../src/render/light/index.ts';
import { html, serveSite } from './site.ts';

// One pool for each test file. It runs dist/, so build the `realm` and `sandbox` targets first.
const shared = createLightRenderer({ processes: 1 });
afterAll(() => shared.close());

/** A page's network that reaches one origin and has no other rules. Cookies keep only their names and values. */
export function plainNetwork(origin, jar = new Map()) {
  const keep = (line) => jar.set(...line.split(';')[0].split(/=(.*)/s, 2));
  const readCookies = () => [...jar].map((pair) => pair.join('=')).join('; ');
  return {
    readCookies,
    writeCookie: keep,
    close: () => [],
    async fetch({ url, method, headers, body, destination }, signal) {
      if (new URL(url).origin !== origin) return undefined;
      try {
        const cookie = jar.size > 0 ? { cookie: readCookies() } : {};
        const response = await fetch(url, { method, headers: { ...headers, ...cookie }, body, signal });
        response.headers.getSetCookie().forEach(keep);
        const bytes = new Uint8Array(await response.arrayBuffer());
        const { status, statusText, redirected } = response;
        const readable = Object.fromEntries([...response.headers].filter(([name]) => name !== 'set-cookie'));
        const digest = destination === 'data' ? undefined : createHash('sha1').update(bytes).digest('hex');
        return {
          type: 'basic',
          url: response.url,
          redirected,
          status,
          statusText,
          headers: readable,
          body: bytes,
          digest,
        };
      } catch {
        return undefined;
      }
    },
  };
}

export const jobFor = (origin, markup, { path = '/', ...rest } = {}) => ({
  url: origin + path,
  html: markup,
  encoding: 'utf-8',
  contentType: 'text/html',
  referrer: '',
  userAgent: 'Mozilla/5.0 (compatible; test)',
  locale: 'en-US',
  scriptTimeoutMs: 20_000,
  isolation: '',
  openNetwork: () => plainNetwork(origin),
  ...rest,
});

/**
 * Renders `markup` as a page of a site that has these routes. Options replace the job's fields, and `path` and
 * `renderer` may be given too. Gives the rendering, with the `site` and the `text` of the page's body.
 */
export async function render(markup, routes = {}, { renderer = shared, ...options } = {}) {
  const site = await serveSite(routes);
  const rendering = await renderer.render(jobFor(site.origin, markup, options));
  const body = rendering.html?.replace(/^.*?<body[^>]*>/s, '').replace(/<(script|style)\b.*?<\/\1>/gs, '');
  return { ...rendering, site, text: body?.replace(/<[^>]*>/g, '').trim() };
}

/**
 * Runs `code`, the body of an async function, at the end of a page's `body`, and gives back what it returns, by way of
 * JSON. Throws what it throws.
 */
export async function evaluate(code, { body = '', head, routes, ...options } = {}) {
  const script = `{
    const { documentElement } = document, { stringify } = JSON;
    const tell = (result) => documentElement.setAttribute('data-result', encodeURIComponent(stringify(result)));
    (async () => { ${code}\n })().then((value) => tell({ value }), (error) => tell({ error: error + '\\n' + error?.stack }));
  }`;
  const page = await render(
    html(`${body}<script>${script.replace(/<\/script/gi, '<\\/script')}</script>`, head),
    routes,
    options,
  );
  const told = /<html[^>]* data-result="([^"]*)"/.exec(page.html ?? '')?.[1];
  if (!told) throw new Error(`The page gave no result: ${JSON.stringify(page.warnings)}`);
  const { value, error } = JSON.parse(decodeURIComponent(told));
  if (error) throw new Error(error);
  return value;
}
