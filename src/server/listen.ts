import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { messageOf, NephilaError } from '../model/errors.ts';

const HOST = '127.0.0.1';

/** Port 0 takes any that is free. */
export async function listen(app: Hono, port: number): Promise<{ origin: string; close(): void }> {
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, HOST), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    throw new NephilaError('cannot-listen', `cannot listen on port ${port}: ${cause}; name another with --port`);
  });
  return {
    origin: `http://${HOST}:${(server.address() as AddressInfo).port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
