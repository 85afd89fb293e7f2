import { onTestFinished } from 'vitest';
import { openStore } from '../../src/index.ts';
import { crawled } from './product.ts';
import { html, serveSite } from './site.ts';

export const page = (title, body, head = '') => html(`<p>${body}</p>`, `<title>${title}</title>${head}`);

export async function searcher(location, options = {}) {
  const store = await openStore(location, options);
  onTestFinished(() => store.close());
  const paths = async (query, settings = {}) =>
    (await store.search(query, settings)).hits.map(({ url }) => new URL(url).pathname).join(' ');
  return { ...store, paths };
}

/** Crawls every route as a start address, and opens the store. */
export async function searchable(routes, options = {}) {
  const { origin } = await serveSite(routes);
  const starts = Object.keys(routes).map((path) => origin + path);
  const { store } = await crawled(starts, { render: 'never', delay: 0, deferIndex: true, ...options });
  return { origin, location: store, ...(await searcher(store)) };
}
