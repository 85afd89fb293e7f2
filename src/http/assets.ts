// The console's files, as the build left them in the package.
import { readFile } from 'node:fs/promises';
import type { OpenAPIHono } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import { compress } from 'hono/compress';
import { etag } from 'hono/etag';
import { packageFile } from '../base/package.ts';

const FILES = {
  'console.js': 'text/javascript',
  'console.css': 'text/css',
  'embed.js': 'text/javascript',
  'icon.svg': 'image/svg+xml',
};

/** They all lie at one level, so the console's URLs are relative and hold under a proxy's prefix. */
const VIEWS = ['crawls', 'new', 'crawl', 'pages', 'page', 'map', 'changes', 'broken', 'export'];

/** After `etag`, whose 304 keeps few headers, and a browser checks these on that too. A module is fetched with CORS. */
const forAnySite: MiddlewareHandler = async (context, next) => {
  await next();
  context.header('cross-origin-resource-policy', 'cross-origin');
  context.header('access-control-allow-origin', '*');
};

export function serveAssets(app: OpenAPIHono, searchOnly: boolean): void {
  const serve = (path: string, name: string, type: string) =>
    app.get(path, compress(), etag(), async (context) =>
      context.body(await readFile(packageFile('dist', 'web', name), 'utf8'), 200, {
        'content-type': `${type}; charset=utf-8`,
        'cache-control': 'no-cache',
      }),
    );
  app.use('/embed.js', forAnySite);
  for (const [name, type] of Object.entries(FILES)) serve(`/${name}`, name, type);
  for (const view of ['', ...(searchOnly ? [] : VIEWS)]) serve(`/${view}`, 'index.html', 'text/html');
}
