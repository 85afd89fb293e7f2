import { createHash } from 'node:crypto';
import { openStore } from '../../src/index.ts';
import { crawled, recordsIn } from './product.ts';
import { prose } from './prose.ts';
import { html, serveSite } from './site.ts';

export const article = (seed, more = '') => html(`<p>${prose(seed)}</p>${more}`);

/** Gives a reply an ETag, and answers 304 to it. */
export const tagged = (answer) => (request) => {
  const given = typeof answer === 'function' ? answer(request) : answer;
  const reply = typeof given === 'string' ? { body: given } : given;
  const headers = { ...reply.headers, etag: `"${createHash('sha1').update(reply.body).digest('hex').slice(0, 12)}"` };
  return request.headers['if-none-match'] === headers.etag ? { status: 304, headers } : { ...reply, headers };
};

export const counts = (some) => ({ added: 0, changed: 0, unchanged: 0, gone: 0, failed: 0, ...some });

export async function using(location, work) {
  const store = await openStore(location);
  return work(store).finally(() => store.close());
}

/** A site that has been crawled. `refresh` first lays new routes over the old, and forgets the requests so far. */
export async function crawledSite(routes, options = {}, port = 0) {
  const site = await serveSite(routes, '127.0.0.1', port);
  const { store } = await crawled(site.origin + (options.start ?? '/'), { retries: 0, ...options, start: undefined });
  const pathOf = (url) => url.slice(site.origin.length);
  return {
    ...site,
    store,
    routes,
    refresh(later = {}, given = { all: true }) {
      Object.assign(routes, later);
      site.requests.length = 0;
      return using(store, (opened) => opened.refresh(given));
    },
    at: (path) => using(store, (opened) => opened.page(site.origin + path)),
    stored: async () => (await recordsIn(store, {})).map(({ url }) => pathOf(url)).sort(),
    found: async (query) => (await using(store, (opened) => opened.search(query))).hits.map(({ url }) => pathOf(url)),
    changes: async (query) => (await using(store, (opened) => opened.changes(query))).changes,
    pagesAsked: () =>
      site
        .paths()
        .filter((path) => !/robots|sitemap/.test(path))
        .sort(),
  };
}
