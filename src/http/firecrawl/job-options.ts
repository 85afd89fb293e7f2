// Firecrawl's requests for a crawl and for a batch, and what each means here.
import { z } from 'zod';
import { usageError } from '../../core/errors.ts';
import { parseSeed } from '../../core/seed.ts';
import type { JobOrder, Webhook } from '../../service/remote/jobs/types.ts';
import { attribution, headers, NEEDS_MODEL, notSupported, refused, text } from './fields.ts';
import { formatsOf, orderOf, SCRAPE_FIELDS, type ScrapeOptions, scrapeOptions } from './scrape-options.ts';

const MOST = { pages: 100_000, urls: 1000, delaySeconds: 60, concurrency: 32 };
const EVENTS = ['started', 'page', 'completed', 'failed'] as const;
const OBEYS_ROBOTS = 'robots.txt holds for every caller, under the name nephila';

export const sitemap = z.enum(['include', 'skip', 'only']).default('include');

const JOB_FIELDS = {
  webhook: z
    .preprocess(
      (given) => (typeof given === 'string' ? { url: given } : given),
      z.strictObject({
        url: text(),
        headers: headers.optional(),
        metadata: z.record(z.string(), z.unknown()).optional(),
        events: z.array(z.enum(EVENTS)).default([...EVENTS]),
      }),
    )
    .optional(),
  maxConcurrency: z.int().positive().optional(),
  zeroDataRetention: refused("a job's pages are stored until it expires"),
};

export const crawlRequest = z.strictObject({
  url: text(),
  includePaths: z.array(z.string()).optional(),
  excludePaths: z.array(z.string()).optional(),
  regexOnFullURL: z.boolean().optional(),
  maxDiscoveryDepth: z.int().min(0).optional(),
  limit: z.int().positive().max(MOST.pages).default(10_000),
  sitemap,
  ignoreQueryParameters: z.boolean().optional(),
  deduplicateSimilarURLs: z.boolean().default(true),
  crawlEntireDomain: z.boolean().optional(),
  allowSubdomains: z.boolean().optional(),
  allowExternalLinks: z.boolean().optional(),
  delay: z.number().min(0).max(MOST.delaySeconds).optional(),
  scrapeOptions: scrapeOptions.prefault({}),
  prompt: refused(NEEDS_MODEL, ''),
  ignoreRobotsTxt: refused(OBEYS_ROBOTS),
  robotsUserAgent: refused(OBEYS_ROBOTS),
  ...JOB_FIELDS,
  ...attribution,
});

export const batchRequest = z.strictObject({
  urls: z.array(text()).min(1).max(MOST.urls),
  appendToId: text().optional(),
  ignoreInvalidURLs: z.boolean().default(true),
  ...SCRAPE_FIELDS,
  ...JOB_FIELDS,
});

function commonOrder(options: ScrapeOptions, given: Webhook | undefined) {
  if (options.lockdown || options.minAge !== undefined)
    throw usageError(`${options.lockdown ? 'lockdown' : 'minAge'}: ${notSupported('a job fetches every page anew')}`);
  const { fetching, reading } = orderOf(options);
  const seed = given && parseSeed(given.url);
  if (seed?.account) throw usageError('webhook: send a password among its headers, and not in its URL');
  return {
    page: { fetching, reading, caching: { skipsCache: true } },
    timeoutMs: options.timeout,
    webhook: given && seed && { ...given, url: seed.url },
    presentation: formatsOf(options),
  };
}

const concurrencyOf = (most: number | undefined) => most && Math.min(most, MOST.concurrency);

export function crawlOrder(request: z.output<typeof crawlRequest>): JobOrder {
  const { url, limit, includePaths, excludePaths, sitemap, delay, allowSubdomains, crawlEntireDomain } = request;
  const common = commonOrder(request.scrapeOptions, request.webhook);
  const { fetching } = common.page;
  const { host, pathname } = new URL(parseSeed(url).url);
  const path = `${pathname.replace(/\/[^/]*\.[a-z]\w{1,4}$|\/$/i, '')}/`;
  return {
    ...common,
    kind: 'crawl',
    urls: [url],
    limit,
    // Links behind pagers and tabs are worth a crawl's clicks.
    page: { ...common.page, fetching: { ...fetching, explores: !fetching.isQuick } },
    options: {
      scope: allowSubdomains ? 'domain' : crawlEntireDomain ? 'host' : 'prefix',
      depth: sitemap === 'only' ? undefined : request.maxDiscoveryDepth,
      sitemaps: sitemap !== 'skip',
      keepDuplicates: !request.deduplicateSimilarURLs,
      concurrency: delay ? 1 : concurrencyOf(request.maxConcurrency),
    },
    rules: {
      includePaths,
      excludePaths,
      matchesWholeUrl: request.regexOnFullURL,
      folder: allowSubdomains && !crawlEntireDomain ? { host, path } : undefined,
      ignoresQuery: request.ignoreQueryParameters,
      followsNoLinks: sitemap === 'only',
      followsOutsideLinks: request.allowExternalLinks,
      pauseMs: delay && delay * 1000,
    },
  };
}

export const batchOrder = (request: z.output<typeof batchRequest>, urls: string[]): JobOrder => ({
  ...commonOrder(request, request.webhook),
  kind: 'batch',
  urls,
  options: { concurrency: concurrencyOf(request.maxConcurrency) },
  rules: { followsNoLinks: true },
});
