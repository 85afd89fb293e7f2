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

/** A module is fetched with CORS. */
const FOR_ANY_SITE = { 'cross-origin-resource-policy': 'cross-origin', 'access-control-allow-origin': '*' };

/** A browser checks these on a 304 too, from which `etag` drops them. So they are set after it. */
const sending =
  (headers: Record<string, string>): MiddlewareHandler =>
  async (context, next) => {
    await next();
    for (const [name, value] of Object.entries(headers)) context.header(name, value);
  };

export function serveAssets(app: OpenAPIHono, searchOnly: boolean): void {
  function serve(path: string, name: string, type: string) {
    const headers = {
      'content-type': `${type}; charset=utf-8`,
      'cache-control': 'no-cache',
      ...(name === 'embed.js' && FOR_ANY_SITE),
    };
    app.get(path, sending(headers), compress(), etag({ weak: true }), async (context) =>
      context.body(await readFile(packageFile('dist', 'web', name), 'utf8'), 200, headers),
    );
  }
  for (const [name, type] of Object.entries(FILES)) serve(`/${name}`, name, type);
  for (const view of ['', ...(searchOnly ? [] : VIEWS)]) serve(`/${view}`, 'index.html', 'text/html');
}
