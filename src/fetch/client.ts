// One request on behalf of the crawl: the address guard, a turn, identity and cookies. robots.txt sits above this.
import type { Exchange, HeaderMap, TurnReport } from '../model/exchange.ts';
import { isHttp, unbracketed } from './address.ts';
import type { Cookies } from './cookies.ts';
import { failed } from './http/failure.ts';
import { createTransport } from './http/transport.ts';
import { identityHeaders } from './identity.ts';
import { isPrivateAddress, privateAddressBlock } from './private-address.ts';
import { retryAfterMs } from './retry.ts';
import type { GateOptions } from './settings.ts';

export interface GateRequest {
  url: URL;
  method: string;
  headers: HeaderMap;
  body?: Uint8Array;
  cookies: 'same-site' | 'cross-site' | 'none';
  urgent: boolean;
  signal?: AbortSignal;
  /** In place of the settings' limit. */
  maxSize?: number;
  skipBody?(status: number, headers: HeaderMap): boolean;
}

/** Rejects only when the request's signal aborts or the pacer rejects. */
export type Send = (request: GateRequest) => Promise<Exchange>;

export function createClient(options: GateOptions, cookies: Cookies): { send: Send; close(): void } {
  const transport = createTransport();

  async function send(request: GateRequest, again = false): Promise<Exchange> {
    const { url, signal, cookies: access } = request;
    signal?.throwIfAborted();
    if (!isHttp(url)) return failed('connection', `Addresses that begin with ${url.protocol} cannot be fetched.`);
    const settings = options.settingsFor(url);
    const publicOnly = !settings.allowPrivate && !options.isStartHost(url);
    if (publicOnly && isPrivateAddress(unbracketed(url.hostname))) return privateAddressBlock(url);

    const endTurn = await options.pacer.turn(url, { urgent: request.urgent || again, signal });
    const started = performance.now();
    let report: TurnReport | undefined;
    let exchange: Exchange;
    const tidied = again || transport.needsTidying(url);
    try {
      const headers = Object.assign(identityHeaders(url, settings), request.headers);
      const cookie = access !== 'none' && cookies.read(url, access);
      if (cookie) headers.cookie = cookie;
      exchange = await transport.send({
        url,
        method: request.method,
        headers,
        body: request.body,
        timeout: settings.timeout,
        maxSize: request.maxSize ?? settings.maxSize,
        insecure: settings.insecure,
        publicOnly,
        tidied,
        signal,
        onHead(status, head, cookieLines) {
          report = { status, latencyMs: performance.now() - started };
          const wait = status === 429 || status === 503 ? retryAfterMs(head) : undefined;
          if (wait !== undefined) report.retryAfterMs = wait;
          if (access !== 'none') for (const line of cookieLines) cookies.write(url, line, access);
          return request.skipBody?.(status, head) ? 'skip' : 'read';
        },
      });
    } finally {
      endTurn(report ?? { latencyMs: performance.now() - started });
    }
    const unparsed = exchange.kind === 'failed' && exchange.reason === 'bad-response' && transport.needsTidying(url);
    return unparsed && !tidied && /^(GET|HEAD|OPTIONS)$/.test(request.method) ? send(request, true) : exchange;
  }

  return { send: (request) => send(request), close: transport.close };
}
