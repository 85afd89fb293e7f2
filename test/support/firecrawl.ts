import { setTimeout as sleep } from 'node:timers/promises';
import { Firecrawl } from '@mendable/firecrawl-js';
import { served } from './server.ts';
import { html } from './site.ts';

/** A server that may reach loopback, and Firecrawl's own client for it. */
export async function firecrawl(options = {}) {
  const server = await served({ allowPrivate: true, ...options });
  const api = new Firecrawl({ apiUrl: server.origin, apiKey: options.token ?? 'unused', maxRetries: 1 });
  /** The client's own waiting polls only once a second. */
  async function ended({ id }) {
    for (; ; await sleep(50)) {
      const job = await api.getCrawlStatus(id);
      if (job.status !== 'scraping') return job;
    }
  }
  const crawl = async (url, how) => ended(await api.startCrawl(url, how));
  return { ...server, api, ended, crawl };
}

export const pathsOf = ({ data }) =>
  data.map(({ metadata }) => metadata.sourceURL.replace(/^\w+:\/\/[^/]+/, '')).sort();

export const article = (name, more = '') =>
  html(
    `<nav><a href="/">Menu of the site</a></nav><main><h1>About ${name}</h1>
     <p>This is the note on ${name}, and it says what ${name} is for. ${`It goes on about ${name} at some length. `.repeat(6)}</p>${more}</main>`,
    `<title>Note ${name}</title><meta name="description" content="All of ${name}"><meta property="og:site_name" content="Notes">`,
  );
