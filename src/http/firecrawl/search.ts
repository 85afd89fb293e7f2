// Firecrawl's search, answered from the store.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { messageOf, quoted, usageError } from '../../core/errors.ts';
import { CallError } from '../../service/remote/errors.ts';
import type { Remote } from '../../service/remote/index.ts';
import type { Found } from '../../service/remote/search.ts';
import { documentOf } from './document.ts';
import { attribution, NEEDS_CLOUD, refused, text, timeout, typed } from './fields.ts';
import { ENTERPRISE, formatsOf, orderOf, type ScrapeOptions, scrapeOptions, TOOLS } from './scrape-options.ts';

const STORE_ONLY = 'it searches the pages in its store, and not the web';
const DAYS = { d: 1, w: 7, m: 31, y: 366 };
const DEFAULT_TIMEOUT_MS = 60_000;

const only = (type: string, ...others: string[]) =>
  z
    .array(
      typed(z.strictObject({ type: z.literal(type) }), Object.fromEntries(others.map((name) => [name, STORE_ONLY]))),
    )
    .optional();

const domains = z
  .array(text(255).regex(/^[^\s"()]+$/, 'expected a host name'))
  .max(20)
  .optional();

export const searchRequest = z.strictObject({
  query: text().trim().min(1),
  limit: z.int().positive().max(100).default(5),
  sources: only('web', 'news', 'images', 'alexandria'),
  categories: only('pdf', 'github', 'research', 'developer', 'gov'),
  includeDomains: domains,
  excludeDomains: domains,
  tbs: text(100).optional(),
  highlights: z.boolean().default(true),
  // Every URL in a store is valid.
  ignoreInvalidURLs: z.boolean().optional(),
  timeout,
  scrapeOptions: scrapeOptions.optional(),
  location: refused(STORE_ONLY),
  country: refused(STORE_ONLY),
  enterprise: refused(NEEDS_CLOUD, [], ['default']),
  threatProtection: ENTERPRISE.threatProtection,
  ...TOOLS,
  ...attribution,
});

/** Google's notation for a span of time, as filters on a page's date. */
function filtersOf(tbs = ''): string[] {
  return tbs.split(/,\s*/).flatMap((part) => {
    const [, unit, times] = /^qdr:([dwmy])(\d{0,3})$/.exec(part) ?? [];
    const since = unit && new Date(Date.now() - DAYS[unit as keyof typeof DAYS] * Number(times || 1) * 86_400_000);
    if (since) return `date:>=${since.toISOString().slice(0, 10)}`;
    const [, end, month, day, year] = /^cd_(min|max):(\d\d?)\/(\d\d?)\/(\d{4})$/.exec(part) ?? [];
    if (end) return `date:${end === 'min' ? '>' : '<'}=${year}-${month}-${day}`;
    if (/^(cdr:1|sbd:[01]|)$/.test(part)) return [];
    throw usageError(
      `tbs: nephila does not support ${quoted(part)}; it takes qdr:d, w, m or y, cd_min, cd_max and sbd:1`,
    );
  });
}

/** The store's copy serves, unless the options ask for what only a new visit can give. */
async function contentOf(
  remote: Remote,
  { page }: Found,
  options: ScrapeOptions,
  call: Parameters<Remote['scrape']>[2],
) {
  const order = orderOf(options);
  const { url, fetchedAt } = page.record;
  const { maxAge = Infinity, minAge = 0 } = order.caching ?? {};
  // The hits may be on any host, and the caller has named none.
  if (options.headers && Object.keys(options.headers).length > 0)
    throw usageError(
      "scrapeOptions.headers: nephila does not support this in a search, since they would go to every hit's site",
    );
  const { insecure: _, isQuick: __, ...ways } = order.fetching;
  const age = Date.now() - Date.parse(fetchedAt ?? '');
  const isUsable = age <= maxAge && age >= minAge && Object.values(ways).every((way) => way === undefined);
  try {
    return documentOf(
      await (isUsable ? remote.read(page, url, order) : remote.scrape(url, order, call)),
      formatsOf(options),
    );
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    return { metadata: { sourceURL: url, error: messageOf(error) } };
  }
}

export async function search(remote: Remote, request: z.output<typeof searchRequest>, signal: AbortSignal) {
  const {
    limit,
    includeDomains = [],
    excludeDomains = [],
    scrapeOptions: options,
    timeout = DEFAULT_TIMEOUT_MS,
  } = request;
  const filters = [
    ...filtersOf(request.tbs),
    ...(request.categories?.length ? ['type:pdf'] : []),
    ...(includeDomains.length > 0 ? [`(${includeDomains.map((host) => `site:${host}`).join(' OR ')})`] : []),
    ...excludeDomains.map((host) => `-site:${host}`),
  ];
  const words = request.query
    .replace(/\bfiletype:/g, 'type:')
    .replace(/\binurl:/g, 'url:')
    .replace(/\bintitle:/g, 'title:');
  // The filters go first, since a long query is cut, and one that ends in NOT would turn them round.
  const query = [...filters, /\bOR\b/.test(words) && filters.length > 0 ? `(${words})` : words].join(' ');
  const ask = () => remote.search(query, { limit, sort: request.tbs?.includes('sbd:1') ? 'date' : 'relevance' });
  const deadline = Date.now() + timeout;
  let result = await ask();
  while (result.isIndexing && deadline - Date.now() > timeout / 2)
    result = await sleep(200, undefined, { signal }).then(ask);

  const call = { signal, timeoutMs: Math.max(deadline - Date.now(), 1) };
  const web = await Promise.all(
    result.found.map(async (found, at) => ({
      url: found.hit.url,
      title: found.hit.title,
      description: (!request.highlights && found.page.record.meta.description) || found.hit.snippet,
      position: at + 1,
      ...(options?.formats?.length !== 0 && options && (await contentOf(remote, found, options, call))),
    })),
  );
  const warnings = [
    result.isIndexing && 'The store is still being indexed, so some pages may be missing.',
    result.isCorrected && `Nothing matched, so these are the hits of "${result.didYouMean}".`,
    web.length === 0 && 'nephila searches the pages that it has crawled, and not the web.',
  ];
  return { data: { web }, warning: warnings.filter(Boolean).join(' ') || undefined };
}
