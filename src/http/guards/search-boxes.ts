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
  const seedDomains = new LRUCache<'all', string[]>({
    max: 1,
    ttl: SEEDS_KEPT_MS,
    fetchMethod: async () => (await manager.list()).flatMap(({ urls }) => urls.map(domainIn)),
  });

  async function admits({ host, hostname }: URL): Promise<boolean> {
    if (isLoopback(hostname) || origins.includes('*') || origins.includes(host)) return true;
    return [...ownDomains, ...((await seedDomains.fetch('all')) ?? [])].includes(domainOf(hostname));
  }

  return async (context, next) => {
    const from = URL.parse(context.req.header('origin') ?? '');
    if (!from || !(await admits(from))) return guard(context, next);
    await next();
    context.header('access-control-allow-origin', from.origin);
  };
}
