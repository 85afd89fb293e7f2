import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/**
 * Serves a table of routes on loopback until the test ends. A route is HTML, a reply `{ status, type, headers, body }`,
 * or a function `(request, response, timesAsked)` that returns either, or nothing once it has answered by itself.
 * Routes are looked up by path and query, then by path, then as `*`, which never stands in for robots.txt or a sitemap.
 */
export async function serveSite(routes, host = '127.0.0.1', port = 0) {
  const requests = [];
  const timesAsked = (url) => requests.filter((request) => request.url === url).length;
  const server = createServer(async (request, response) => {
    const { url, method, headers } = request;
    requests.push({ url, method, headers, at: performance.now() });
    const [path] = url.split('?');
    const fallback = /^\/(robots\.txt|sitemap\.\w+)$/.test(path) ? undefined : routes['*'];
    const route = routes[url] ?? routes[path] ?? fallback ?? { status: 404, body: 'no such page' };
    const answer = typeof route === 'function' ? await route(request, response, timesAsked(url)) : route;
    if (answer === undefined) return;
    const reply = typeof answer === 'string' ? { body: answer } : answer;
    const type = reply.type ?? 'text/html; charset=utf-8';
    response.writeHead(reply.status ?? 200, { ...(type ? { 'content-type': type } : {}), ...reply.headers });
    response.end(reply.body);
  });
  await once(server.listen(port, host), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  const origin = `http://${host}:${server.address().port}`;
  return { origin, requests, timesAsked, close, paths: () => requests.map((request) => request.url) };
}

export const html = (body, head = '<title>Test</title>') => `<!doctype html><head>${head}</head><body>${body}</body>`;
export const linksTo = (...hrefs) => hrefs.map((href) => `<a href="${href}">to ${href}</a>`).join(' ');
export const javascript = (body, headers = {}) => ({ type: 'text/javascript', body, headers });
export const jsonReply = (value, headers = {}) => ({ type: 'application/json', body: JSON.stringify(value), headers });
export const textReply = (body, headers = {}) => ({ type: 'text/plain', body, headers });
export const redirectTo = (location, status = 302, headers = {}) => ({ status, headers: { location, ...headers } });
/** A page whose text is its own address. */
export const ownPage = (request) => html(`<p>This is ${request.url}</p>`);

/** Routes for a site given as `{ path: [the paths that it links to] }`. */
export const webOf = (graph) =>
  Object.fromEntries(
    Object.entries(graph).map(([path, targets]) => [path, html(`<p>This is ${path}</p>${linksTo(...targets)}`)]),
  );

/** Routes for `size` pages in a binary tree: `/`, `/1`, `/2` and so on. */
export function treeOf(size) {
  const below = (n) => [2 * n + 1, 2 * n + 2].filter((child) => child < size).map((child) => `/${child}`);
  return webOf(Object.fromEntries(Array.from({ length: size }, (_, n) => [`/${n || ''}`, below(n)])));
}
