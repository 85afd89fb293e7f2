import type { Exchange, HeaderMap } from '../model/exchange.ts';
import type { PageNetwork } from '../model/rendering.ts';
import { createClient, type Send } from './client.ts';
import { createCookies } from './cookies.ts';
import { resolveHost } from './dns.ts';
import { ACCEPT_PAGE } from './identity.ts';
import { createHttpCache } from './page/cache.ts';
import { openPageNetwork } from './page/network.ts';
import { refererFor } from './referer.ts';
import { createRobots } from './robots/registry.ts';
import type { GateOptions } from './settings.ts';

interface PageOptions {
  referrer?: string;
  urgent?: boolean;
  signal?: AbortSignal;
  /** Return true to drop the body unread, and be answered with an empty one. */
  skipBody?(status: number, headers: HeaderMap): boolean;
}

export interface Gate {
  /** One hop and one attempt: a 3xx or 5xx is an answer. Rejects only when `signal` aborts or the pacer rejects. */
  fetchPage(url: URL, options: PageOptions): Promise<Exchange>;
  openPageNetwork(pageUrl: URL, signal?: AbortSignal): PageNetwork;
  /** Empty when the name does not resolve. */
  resolveHost(hostname: string): Promise<string[]>;
  close(): void;
}

export function createGate(options: GateOptions): Gate {
  const cookies = createCookies();
  const client = createClient(options, cookies);
  const robots = createRobots(options, client.send);
  const send: Send = async (request) => (await robots.refusal(request.url, request.signal)) ?? client.send(request);
  const shared = { cookies, cache: createHttpCache(send, cookies), settingsFor: options.settingsFor };

  return {
    fetchPage(url, { referrer, urgent = false, signal, skipBody }) {
      const headers: HeaderMap = { accept: ACCEPT_PAGE };
      const referer = referrer && refererFor(referrer, url);
      if (referer) headers.referer = referer;
      return send({ url, method: 'GET', headers, cookies: 'same-site', urgent, signal, skipBody });
    },
    openPageNetwork: (pageUrl, signal) => openPageNetwork(shared, pageUrl, signal),
    resolveHost,
    close() {
      robots.close();
      client.close();
    },
  };
}
