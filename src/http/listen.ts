import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIP } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { OpenAPIHono } from '@hono/zod-openapi';
import { messageOf, NephilaError } from '../core/errors.ts';
import { watchJobs } from './firecrawl/watch.ts';
import type { ServerSettings } from './settings.ts';

function failure(error: NodeJS.ErrnoException, { host, port }: ServerSettings): Error {
  const isOfHost = /^(EADDRNOTAVAIL|ENOTFOUND|EAI_\w+)$/.test(error.code ?? '');
  const cause = error.code === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
  return new NephilaError(
    'cannot-listen',
    isOfHost
      ? `cannot listen on ${host}: it is not an address of this machine`
      : `cannot listen on port ${port}: ${cause}; name another with --port`,
  );
}

/** Port 0 takes any that is free. */
export async function listen(app: OpenAPIHono, settings: ServerSettings): Promise<{ origin: string; close(): void }> {
  const { host, port } = settings;
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  // Longer than the minute for which proxies reuse a connection, or a request could cross its closing.
  server.keepAliveTimeout = 65_000;
  const endSockets = settings.searchOnly ? undefined : watchJobs(server, app.fetch);
  await once(server.listen(port, host), 'listening').catch((error) => Promise.reject(failure(error, settings)));
  const name = host === '0.0.0.0' || host === '::' ? 'localhost' : isIP(host) === 6 ? `[${host}]` : host;
  return {
    origin: `http://${name}:${(server.address() as AddressInfo).port}`,
    close() {
      endSockets?.();
      server.close();
      server.closeAllConnections();
    },
  };
}
