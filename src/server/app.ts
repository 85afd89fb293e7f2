import { Hono } from 'hono';
import { isLoopback } from '../model/address.ts';
import { NephilaError } from '../model/errors.ts';
import type { Engine } from '../search/engine.ts';
import type { SearchOptions } from '../search/results/request.ts';

const HEADERS = {
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** A site that points its own name at 127.0.0.1 could read the store, were it not for this. */
const isOurHost = (host = '') => /^[\w.[\]:-]+$/.test(host) && isLoopback(host.toLowerCase().replace(/:\d+$/, ''));

export function createApp(store: Pick<Engine, 'search' | 'complete'>, onError: (error: Error) => void): Hono {
  const app = new Hono();

  app.use(async (context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    if (isOurHost(context.req.header('host'))) return next();
    return context.json({ error: 'this server answers only to localhost and 127.0.0.1' }, 403);
  });

  app.get('/api/search', async (context) => {
    const { q = '', limit, offset, sort, like, explain } = context.req.query();
    // A form sends its blank fields too. The engine checks the values.
    const given = Object.entries({ limit, offset, sort, like }).filter(([, value]) => value);
    const options: SearchOptions = { ...Object.fromEntries(given), explain: explain === 'true' || explain === '1' };
    return context.json(await store.search(q, options));
  });

  app.get('/api/complete', async (context) => {
    const { q = '', limit } = context.req.query();
    return context.json({ completions: await store.complete(q, (limit || undefined) as number | undefined) });
  });

  app.notFound((context) => context.json({ error: 'there is nothing here; try /api/search?q=WORDS' }, 404));

  app.onError((error, context) => {
    if (error instanceof NephilaError && error.code === 'usage') return context.json({ error: error.message }, 400);
    onError(error);
    return context.json({ error: "the request failed; the server's log says why" }, 500);
  });
  return app;
}
