// A server on loopback that answers as a plain web server does, and counts its requests.
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * `replyTo(path)` gives a type and a body, or nothing. Like nginx by default, it sends validators and no lifetime. Set
 * `latency` on the result to hold each response back by so many milliseconds.
 */
export async function serve(replyTo) {
  const modified = new Date(Date.now() - 7 * 86_400_000).toUTCString();
  const tags = new Map();
  const site = { requests: 0, latency: 0 };
  const server = createServer(async (request, response) => {
    site.requests++;
    if (site.latency > 0) await sleep(site.latency);
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    const [type, body] = replyTo(pathname) ?? [];
    if (body === undefined) return response.writeHead(404).end();
    const etag = tags.get(pathname) ?? `"${hash('md5', body)}"`;
    if (type !== 'text/html') tags.set(pathname, etag);
    const headers = { 'content-type': `${type}; charset=utf-8`, etag, 'last-modified': modified };
    if (request.headers['if-none-match'] === etag) response.writeHead(304, headers).end();
    else response.writeHead(200, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(site, { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close() });
}
