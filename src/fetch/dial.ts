// Where sockets come from: straight to a host, or through a proxy.
import { constants } from 'node:crypto';
import { once } from 'node:events';
import { connect as connectTcp, isIP, type Socket, type TcpNetConnectOpts } from 'node:net';
import { type ConnectionOptions, connect as connectTls, createSecureContext, type SecureContext } from 'node:tls';
import { portOf, unbracketed } from './address.ts';
import type { Resolver } from './dns.ts';
import { describeProxyError } from './http/failure.ts';
import { isSocks, ProxyError, tunnel } from './proxy/tunnel.ts';

/** Node moves on to a host's next address after 250 ms, sooner than a far-off server can answer. */
const ADDRESS_ATTEMPT_MS = 2000;
const PROXY_CONNECT_MS = 10_000;
const HANDSHAKE_MS = 60_000;

export interface Route {
  url: URL;
  /** Whether the address guard applies. */
  publicOnly: boolean;
  insecure: boolean;
  proxy?: URL;
}

/** Many proxies tunnel only TLS, so plain HTTP is handed to them as a request for a whole address. */
export const isForwarded = ({ url, proxy }: Route): boolean =>
  proxy !== undefined && !isSocks(proxy) && url.protocol === 'http:';

export interface Dialer {
  /** What a direct connection is opened with. */
  options(route: Route): Partial<TcpNetConnectOpts> & ConnectionOptions;
  /** An open connection, with TLS where the address has it. For a forwarded request it ends at the proxy. */
  dial(route: Route): Promise<Socket>;
  /** Drops the connections that are still being opened. */
  close(): void;
}

const timedOut = () => Object.assign(new Error('No connection in time'), { code: 'ETIMEDOUT' });

export function createDialer(resolver: Resolver): Dialer {
  const contexts = new Map<boolean, SecureContext>();
  const opening = new Set<Socket>();

  function tlsOptions(insecure: boolean) {
    const secureContext =
      contexts.get(insecure) ??
      createSecureContext({
        // Browsers still talk to servers that lack secure renegotiation.
        secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT,
        ...(insecure ? { minVersion: 'TLSv1', ciphers: 'DEFAULT:@SECLEVEL=0' } : {}),
      });
    contexts.set(insecure, secureContext);
    return { secureContext, rejectUnauthorized: !insecure };
  }

  const options: Dialer['options'] = ({ url, publicOnly, insecure }) => ({
    autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
    lookup: resolver.forSockets(publicOnly),
    ...(url.protocol === 'https:' && tlsOptions(insecure)),
  });

  async function ready(socket: Socket, step: Promise<unknown>, limitMs: number): Promise<Socket> {
    const timer = setTimeout(() => socket.destroy(timedOut()), limitMs);
    // Whoever takes the socket over listens for errors a moment later.
    opening.add(socket.on('error', () => {}));
    try {
      await step;
      return socket;
    } catch (error) {
      socket.destroy();
      throw error;
    } finally {
      clearTimeout(timer);
      opening.delete(socket);
    }
  }

  function connect(route: Route, limitMs: number, socket?: Socket): Promise<Socket> {
    const host = unbracketed(route.url.hostname);
    const target = { ...options(route), host, port: portOf(route.url) };
    const secure = route.url.protocol === 'https:';
    const opened = secure
      ? connectTls({ ...target, socket, servername: isIP(host) ? undefined : host })
      : connectTcp(target);
    return ready(opened, once(opened, secure ? 'secureConnect' : 'connect'), limitMs);
  }

  return {
    options,
    async dial(route) {
      const { url, proxy, insecure } = route;
      if (!proxy) return connect(route, HANDSHAKE_MS);
      // The user named the proxy, so it may be at a private address.
      const socket = await connect({ url: proxy, publicOnly: false, insecure }, PROXY_CONNECT_MS).catch((error) => {
        throw new ProxyError(describeProxyError(error, proxy));
      });
      if (isForwarded(route)) return socket;
      await ready(socket, tunnel(socket, proxy, url.hostname, portOf(url)), HANDSHAKE_MS);
      return url.protocol === 'https:' ? connect(route, HANDSHAKE_MS, socket) : socket;
    },
    close() {
      for (const socket of opening) socket.destroy(new Error('The crawl stopped'));
    },
  };
}
