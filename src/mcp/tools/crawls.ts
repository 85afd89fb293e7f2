// The tools that start a crawl and follow it.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { OUTCOMES } from '../../core/outcome.ts';
import { CRAWL_STATES } from '../../service/crawls/list.ts';
import { answer, cut, progressOf } from '../answer.ts';
import { crawlName, defineTool, meantCrawl, READS_THE_STORE, url } from './tool.ts';

const LOOK_EVERY_MS = 500;

export const crawlSite = defineTool({
  name: 'crawl_site',
  title: 'Crawl a site',
  description:
    'Starts to crawl a site, or the folder that the URL names, into a lasting store, and returns at once. Use it when ' +
    'you will ask several questions about a site, or do not know which page has the answer. Follow it with ' +
    'crawl_status, and query it with search, which works while it runs. The same call again resumes the crawl, or ' +
    'once it has finished revisits its pages, after which changes lists what differs.',
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: true },
  input: {
    url: url.describe('Where to start. Pages in its folder and below are crawled.'),
    name: crawlName
      .optional()
      .describe('A name for the crawl, of letters, digits, - and _. By default it is made from the URL.'),
    maxPages: z.int().min(1).max(100_000).default(1000).describe('The most pages to store'),
  },
  output: { name: z.string() },
  async run(input, remote) {
    const name = await remote.crawlSite(input);
    return answer(`The crawl "${name}" is under way. crawl_status tells how far it is.`, { name });
  },
});

export const crawlStatus = defineTool({
  name: 'crawl_status',
  title: "Show a crawl's progress",
  description:
    "Gives a crawl's state and how many pages it has stored, has yet to fetch, or could not fetch. With waitSeconds it " +
    'returns as soon as the crawl ends, which is better than calling it again and again.',
  annotations: READS_THE_STORE,
  input: {
    name: crawlName.optional().describe("As crawl_site gave it. Without it, the store's only crawl."),
    waitSeconds: z.int().min(0).max(50).default(0).describe('How long to wait for the crawl to end'),
  },
  output: {
    state: z.enum(CRAWL_STATES),
    ...Object.fromEntries(OUTCOMES.map((outcome) => [outcome, z.int()])),
    error: z.string().nullable().describe('Why the crawl failed, if it did'),
  },
  async run({ name: given, waitSeconds }, remote, extra) {
    const { manager } = remote;
    const name = await meantCrawl(given, remote);
    const report = progressOf(extra);
    const deadline = Date.now() + waitSeconds * 1000;
    let progress = await manager.progress(name);
    while (progress.state === 'running' && Date.now() < deadline) {
      report(progress.outcomes.stored, `${progress.outcomes.pending} pages to go`);
      await sleep(LOOK_EVERY_MS, undefined, { signal: extra.signal });
      progress = await manager.progress(name);
    }
    const { state, outcomes } = progress;
    const error = progress.error && cut(progress.error, 1000);
    const counts = OUTCOMES.filter((one) => one === 'stored' || outcomes[one] > 0).map(
      (one) => `${outcomes[one]} ${one}`,
    );
    return answer(`The crawl is ${state}: ${counts.join(', ')}.${error ? ` It failed: ${error}` : ''}`, {
      state,
      ...outcomes,
      error,
    });
  },
});
