// Version 2 of Firecrawl's API. docs/firecrawl.md lists what is the same and what differs.
import { Hono, type MiddlewareHandler } from 'hono';
import { z } from 'zod';
import { NephilaError, quoted } from '../../core/errors.ts';
import { parseSeed } from '../../core/seed.ts';
import type { Remote } from '../../service/remote/index.ts';
import { httpError, statusFor } from '../errors.ts';
import type { Services } from '../services.ts';
import { documentOf, webhookMessageOf } from './document.ts';
import { answerFor } from './errors.ts';
import { attribution, NEEDS_CLOUD, NEEDS_MODEL, refused, text, timeout } from './fields.ts';
import { sitemap } from './job-options.ts';
import { addJobRoutes } from './job-routes.ts';
import { bodyOf } from './request.ts';
import { ENTERPRISE, formatsOf, location, orderOf, SCRAPE_FIELDS } from './scrape-options.ts';
import { search, searchRequest } from './search.ts';

const DEFAULT_TIMEOUT_MS = 60_000;

const scrapeRequest = z.strictObject({
  url: text(),
  ...SCRAPE_FIELDS,
  zeroDataRetention: refused(`${NEEDS_CLOUD}; with storeInCache: false, nothing of a page is kept`),
});

const mapRequest = z.strictObject({
  url: text(),
  search: text(500).optional(),
  limit: z.int().positive().max(100_000).default(5000),
  sitemap,
  includeSubdomains: z.boolean().default(true),
  ignoreQueryParameters: z.boolean().default(true),
  // No map is cached.
  ignoreCache: z.boolean().optional(),
  timeout,
  location,
  ...ENTERPRISE,
  ...attribution,
});

const REFUSED_ROUTES: [path: RegExp, why: string][] = [
  [/^(extract|agent|crawl\/params-preview)\b/, NEEDS_MODEL],
  [/^(browser|monitor|team|concurrency-check|feedback|search\/|scrape\/)/, NEEDS_CLOUD],
  [/^parse\b/, 'it takes no upload; give scrape the URL of the file'],
];

async function map(remote: Remote, request: z.output<typeof mapRequest>, signal: AbortSignal) {
  const { url, search, limit, sitemap, timeout = DEFAULT_TIMEOUT_MS } = request;
  const isWholeSite = new URL(parseSeed(url).url).pathname === '/';
  const options = {
    search: search || undefined,
    limit,
    scope: isWholeSite && request.includeSubdomains ? 'domain' : 'prefix',
    sitemaps: sitemap !== 'skip',
    followsLinks: sitemap !== 'only',
    ignoresQuery: request.ignoreQueryParameters,
    locale: request.location?.languages?.[0],
  } as const;
  const { entries, isCutShort } = await remote.map(url, options, { signal, timeoutMs: timeout });
  return {
    links: entries,
    warning: isCutShort ? 'There were more pages to read for links; a crawl finds all.' : undefined,
  };
}

export function createFirecrawl({ remote, settings, onError }: Services, guards: MiddlewareHandler[]): Hono {
  const app = new Hono().use(...guards);

  app.post('/scrape', async (context) => {
    const request = await bodyOf(context, scrapeRequest);
    const call = {
      signal: context.req.raw.signal,
      timeoutMs: request.timeout ?? DEFAULT_TIMEOUT_MS + (request.waitFor ?? 0),
    };
    const page = await remote.scrape(request.url, orderOf(request), call);
    return context.json({ success: true, data: documentOf(page, formatsOf(request)) });
  });
  app.post('/map', async (context) =>
    context.json({ success: true, ...(await map(remote, await bodyOf(context, mapRequest), context.req.raw.signal)) }),
  );
  app.post('/search', async (context) =>
    context.json({
      success: true,
      ...(await search(remote, await bodyOf(context, searchRequest), context.req.raw.signal)),
    }),
  );
  addJobRoutes(app, remote, remote.openJobs({ lifetimeMs: settings.jobLifetimeMs, messageOf: webhookMessageOf }));

  app.all('/*', ({ req }) => {
    const [, why] = REFUSED_ROUTES.find(([path]) => path.test(req.path.slice('/v2/'.length))) ?? [];
    const route = `${req.method} ${quoted(req.path)}`;
    throw why
      ? httpError(400, `nephila does not support ${route}: ${why}`)
      : httpError(404, `there is no route ${route}`);
  });

  app.onError((error, context) => {
    const own = statusFor(error);
    const [status, code] = answerFor(error) ?? [own, own === 400 ? 'BAD_REQUEST' : undefined];
    if (status === 429) context.header('retry-after', '1');
    if (status) return context.json({ success: false, code, error: error.message }, status);
    if (!context.req.raw.signal.aborted) onError(error);
    const isAway = error instanceof NephilaError && error.code === 'store-failed';
    return context.json({ success: false, error: "the request failed; the server's log says why" }, isAway ? 503 : 500);
  });
  return app;
}
