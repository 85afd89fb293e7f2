// Pools of kept-alive connections.
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { Socket } from 'node:net';
import { LRUCache } from 'lru-cache';
import { type Dialer, isForwarded, type Route } from '../dial.ts';

const IDLE_SOCKET_MS = 10_000;
/** A long list of proxies has a pool for each. Sockets of a pool that is let go close when they fall idle. */
const MAX_POOLS = 2000;

export interface Connections {
  /** Guarded and unguarded requests have pools of their own, so a reused socket has passed the same guard. */
  pool(route: Route): HttpAgent;
  close(): void;
}

export function createConnections(dialer: Dialer): Connections {
  const pools = new LRUCache<string, HttpAgent>({ max: MAX_POOLS });

  function open(route: Route): HttpAgent {
    const { url, proxy, publicOnly, insecure } = route;
    const { protocol } = url;
    const options = { keepAlive: true, timeout: IDLE_SOCKET_MS, ...dialer.options(route) };
    const agent = protocol === 'https:' ? new HttpsAgent(options) : new HttpAgent(options);
    if (!proxy) return agent;
    return Object.assign(agent, {
      createConnection({ host, port }: { host: string; port: number }, done: (error: unknown, made?: Socket) => void) {
        const target = new URL(`${protocol}//${host.includes(':') ? `[${host}]` : host}:${port}`);
        dialer.dial({ url: target, proxy, publicOnly, insecure }).then((socket) => done(null, socket), done);
      },
      // A connection to a forwarding proxy serves any host.
      ...(isForwarded(route) && { getName: () => proxy.host }),
    });
  }

  return {
    pool(route) {
      const key = `${route.url.protocol}${route.publicOnly}${route.insecure}${route.proxy ?? ''}`;
      const agent = pools.get(key) ?? open(route);
      pools.set(key, agent);
      return agent;
    },
    close() {
      for (const agent of pools.values()) agent.destroy();
    },
  };
}
