import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { startServer } from '../../src/http/index.ts';
import { scratch, until } from './product.ts';

export const TOKEN = 'a-token-of-some-length';

/** A server on loopback that lasts until the test ends, which fails if a request met a bug. */
export async function served(options = {}) {
  const store = options.store ?? scratch().store;
  const errors = [];
  const server = await startServer({ port: 0, ...options, store }, { onError: (error) => errors.push(error) });
  let closing;
  const close = () => (closing ??= server.close());
  onTestFinished(async () => {
    await close();
    if (errors.length > 0) throw errors[0];
  });

  /** Unlike `fetch`, this sends any header, `Host` too. A body makes it a POST. */
  const ask = (path, { body, headers = {}, method = body === undefined ? 'GET' : 'POST' } = {}) =>
    new Promise((resolve, reject) => {
      const all = { 'content-type': 'application/json', ...headers };
      request(server.origin + path, { method, headers: all, agent: false }, async (response) => {
        const answer = await text(response);
        const json = /json/.test(response.headers['content-type']) && answer ? JSON.parse(answer) : undefined;
        resolve({ status: response.statusCode, headers: response.headers, text: answer, json });
      })
        .on('error', reject)
        .end(typeof body === 'object' ? JSON.stringify(body) : body);
    });
  const get = async (path, query = {}) => (await ask(`/api/${path}?${new URLSearchParams(query)}`)).json;
  const post = (path, body = {}) => ask(`/api/${path}`, { body });
  const reaches = (state) => until(async () => (await get('crawl')).state === state);
  return { origin: server.origin, store, ask, get, post, reaches, close };
}
