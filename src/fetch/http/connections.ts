// Where sockets come from.
import { constants } from 'node:crypto';
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { connect as connectTcp, isIP, type Socket } from 'node:net';
import { connect as connectTls, createSecureContext, type SecureContext } from 'node:tls';
import { unbracketed } from '../address.ts';
import { lookupPublic } from '../dns.ts';

const IDLE_SOCKET_MS = 10_000;
/** Node moves on to a host's next address after 250 ms, sooner than a far-off server can answer. */
const ADDRESS_ATTEMPT_MS = 2000;

export interface Route {
  url: URL;
  /** Whether the address guard applies. */
  publicOnly: boolean;
  insecure: boolean;
}

export interface Connections {
  /** Guarded and unguarded requests have pools of their own, so a reused socket has passed the same guard. */
  pool(route: Route): HttpAgent;
  single(route: Route): Socket;
  close(): void;
}

export function createConnections(): Connections {
  const pools = new Map<string, HttpAgent>();
  const contexts = new Map<boolean, SecureContext>();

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

  const tcpOptions = (publicOnly: boolean) => ({
    autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
    ...(publicOnly && { lookup: lookupPublic }),
  });

  return {
    pool({ url, publicOnly, insecure }) {
      const key = `${url.protocol}${publicOnly}${insecure}`;
      let agent = pools.get(key);
      if (!agent) {
        const options = { keepAlive: true, timeout: IDLE_SOCKET_MS, ...tcpOptions(publicOnly) };
        const secure = url.protocol === 'https:';
        agent = secure ? new HttpsAgent({ ...options, ...tlsOptions(insecure) }) : new HttpAgent(options);
        pools.set(key, agent);
      }
      return agent;
    },

    single({ url, publicOnly, insecure }) {
      const secure = url.protocol === 'https:';
      const host = unbracketed(url.hostname);
      const options = { host, port: Number(url.port || (secure ? 443 : 80)), ...tcpOptions(publicOnly) };
      if (!secure) return connectTcp(options);
      return connectTls({ ...options, ...tlsOptions(insecure), servername: isIP(host) ? undefined : host });
    },

    close() {
      for (const agent of pools.values()) agent.destroy();
    },
  };
}
