// Which other sites' pages may read a published search. Not all: it may be an intranet's, which only its visitors reach.
import type { MiddlewareHandler } from 'hono';
import { LRUCache } from 'lru-cache';
import { domainOf } from '../../base/domain.ts';
import { isLoopback } from '../../core/url.ts';
import type { Services } from '../services.ts';

const SEEDS_KEPT_MS = 10_000;

const domainIn = (url: string) => domainOf(new URL(url).hostname);

/** Lets a box through on the domain of the server or of a seed, on loopback, or where the user said. The rest meet `guard`. */
export function orSearchBoxes(guard: MiddlewareHandler, { settings, manager }: Services): MiddlewareHandler {
  const { searchOnly, token, names, origins } = settings;
  if (!searchOnly || token !== undefined) return guard;
  const ownDomains = names.flatMap((name) => URL.parse(`http://${name}`)?.href ?? []).map(domainIn);
  const seeded = new LRUCache<'all', { name: string; domains: string[] }[]>({
    max: 1,
    ttl: SEEDS_KEPT_MS,
    fetchMethod: async () => (await manager.list()).map(({ name, urls }) => ({ name, domains: urls.map(domainIn) })),
  });

  async function admits({ host, hostname }: URL, name: string | undefined): Promise<boolean> {
    if (isLoopback(hostname) || origins.includes('*') || origins.includes(host)) return true;
    const domain = domainOf(hostname);
    if (ownDomains.includes(domain)) return true;
    // That a site was crawled gives it no right to the store's other crawls.
    const searched = ((await seeded.fetch('all')) ?? []).filter((crawl) => crawl.name === (name ?? crawl.name));
    return searched.length > 0 && searched.every(({ domains }) => domains.includes(domain));
  }

  return async (context, next) => {
    const from = URL.parse(context.req.header('origin') ?? '');
    if (!from || !(await admits(from, context.req.queries('name')?.join() || undefined))) return guard(context, next);
    await next();
    context.header('access-control-allow-origin', from.origin);
  };
}
