import { OpenAPIHono, z } from '@hono/zod-openapi';
import { VERSION } from '../base/package.ts';
import { NephilaError } from '../core/errors.ts';
import { serveAssets } from './assets.ts';
import { bodyFor, statusFor } from './errors.ts';
import { createFirecrawl } from './firecrawl/index.ts';
import { authorized, createAuth } from './guards/auth.ts';
import { jsonBodyOnly } from './guards/body.ts';
import { ownHostOnly, ownPagesOnly, safeHeaders } from './guards/origin.ts';
import { orSearchBoxes } from './guards/search-boxes.ts';
import { mcpHandler } from './mcp.ts';
import { createMetrics } from './metrics.ts';
import { route } from './route.ts';
import { changeRoutes } from './routes/changes.ts';
import { crawlRoutes } from './routes/crawl.ts';
import { eventsRoute } from './routes/events.ts';
import { exportRoute } from './routes/export.ts';
import { markdownRoute } from './routes/markdown.ts';
import { pageRoutes } from './routes/pages.ts';
import { searchRoutes } from './routes/search.ts';
import { systemRoutes } from './routes/system.ts';
import { refusalOf } from './schemas/parameters.ts';
import type { Services } from './services.ts';

function descriptionRoute(app: OpenAPIHono, needsToken: boolean) {
  app.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  let description: object | undefined;
  return route('get', '/api/openapi.json', {
    name: 'describe',
    summary: 'This description',
    access: 'searchers',
    response: z.object({}),
    handle(_, context) {
      description ??= app.getOpenAPI31Document({
        openapi: '3.1.0',
        info: { title: 'nephila', version: VERSION },
        // Relative to this description, so it holds under a proxy's prefix too.
        servers: [{ url: '..' }],
        security: needsToken ? [{ token: [] }] : [],
      });
      return context.json(description);
    },
  });
}

export function createApp(services: Services): OpenAPIHono {
  const { settings, manager, onError } = services;
  const [auth, metrics] = [createAuth(settings.token), createMetrics()];
  const app = new OpenAPIHono({
    defaultHook(result) {
      if (!result.success) throw refusalOf(result.error);
    },
  });
  app.use(safeHeaders, ownHostOnly(settings));

  const searchBoxes = orSearchBoxes(ownPagesOnly(settings), services);
  const routes = [
    ...searchRoutes(services),
    ...crawlRoutes(services),
    eventsRoute(services, auth),
    ...pageRoutes(services),
    ...changeRoutes(services),
    exportRoute(services),
    markdownRoute(services),
    ...systemRoutes(services, auth, metrics),
    descriptionRoute(app, auth.needsToken),
  ];
  for (const { name, access, config, handler } of routes) {
    if (settings.searchOnly && !access) continue;
    const middleware = [metrics.counting(name), access === 'searchers' ? searchBoxes : ownPagesOnly(settings)];
    if (access !== 'anyone') middleware.push(authorized(auth, settings));
    if (config.request?.body) middleware.push(jsonBodyOnly);
    // Anything else may have had an effect before it failed, or been stopped.
    const repeating: typeof handler = (context) => manager.despiteRemovals(() => handler(context));
    app.openapi({ ...config, middleware }, config.method === 'get' ? repeating : handler);
  }
  if (!settings.searchOnly) {
    const guards = [ownPagesOnly(settings), authorized(auth, settings)] as const;
    app.route('/v2', createFirecrawl(services, [metrics.counting('firecrawl'), ...guards]));
    app.all('/mcp', metrics.counting('mcp'), ...guards, mcpHandler(services));
  }
  serveAssets(app, settings.searchOnly);

  app.notFound((context) =>
    context.json({ error: 'there is nothing here; /api/openapi.json lists the routes', code: 'not-found' }, 404),
  );
  app.onError((error, context) => {
    const status = statusFor(error);
    if (status) return context.json(bodyFor(error), status);
    if (!context.req.raw.signal.aborted) onError(error);
    if (error instanceof NephilaError && error.code === 'store-failed')
      return context.json({ error: "the store does not answer; the server's log says why", code: error.code }, 503);
    return context.json({ error: "the request failed; the server's log says why", code: 'internal' }, 500);
  });
  return app;
}
