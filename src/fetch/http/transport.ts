// One HTTP request on the wire, within its limits of time and size.
import { type ClientRequest, request as httpRequest, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { LRUCache } from 'lru-cache';
import type { Exchange, HeaderMap } from '../../model/exchange.ts';
import { onAbort } from '../abort.ts';
import { bareAddress, portOf, requestTarget, unbracketed } from '../address.ts';
import { type Dialer, isForwarded, type Route } from '../dial.ts';
import { proxyHeaders, refusedCredentials } from '../proxy/tunnel.ts';
import { isRedirect } from '../redirect.ts';
import { createConnections } from './connections.ts';
import { cutShort, describeError, failed, isParseError, stopped, timedOut, tooLarge } from './failure.ts';
import { MAX_HEAD_BYTES } from './head-repair.ts';
import { readHead } from './response-head.ts';
import { tidyStream } from './tidy-stream.ts';
import { unpack } from './unpack.ts';

const SLOPPY_ORIGINS = { max: 1000, ttl: 60_000 };
const MAX_TIMER_MS = 2 ** 31 - 1;

interface WireRequest extends Route {
  method: string;
  headers: HeaderMap;
  body?: Uint8Array;
  timeout: number;
  maxSize: number;
  /** Use a connection of its own, which repairs the response. */
  tidied: boolean;
  signal?: AbortSignal;
  onHead(status: number, headers: HeaderMap, cookieLines: string[]): 'read' | 'skip';
}

interface Transport {
  /** Rejects only when the request's signal aborts. */
  send(request: WireRequest): Promise<Exchange>;
  /** Whether this origin lately sent a response that Node's parser refused. */
  needsTidying(url: URL): boolean;
  close(): void;
}

export function createTransport(dialer: Dialer): Transport {
  const connections = createConnections(dialer);
  const sloppy = new LRUCache<string, true>(SLOPPY_ORIGINS);
  const inFlight = new Set<(exchange: Exchange) => void>();
  let closed = false;

  function open(wire: WireRequest): ClientRequest {
    const { url, body } = wire;
    const via = isForwarded(wire) ? wire.proxy : undefined;
    const ownConnection = (_: unknown, done: (error: Error | null, stream: Duplex) => void) =>
      void dialer.dial(wire).then((socket) => done(null, tidyStream(socket)), done as (error: Error) => void);
    return httpRequest({
      host: unbracketed(url.hostname),
      port: portOf(url),
      path: via ? bareAddress(url) : requestTarget(url),
      method: wire.method,
      headers: { ...wire.headers, ...(body && { 'content-length': body.length }), ...(via && proxyHeaders(via)) },
      insecureHTTPParser: true,
      maxHeaderSize: MAX_HEAD_BYTES,
      ...(wire.tidied
        ? { createConnection: ownConnection }
        : { protocol: url.protocol, agent: connections.pool(wire) }),
    });
  }

  function send(wire: WireRequest, resolve: (exchange: Exchange) => void, reject: (reason: unknown) => void): void {
    const { url, signal, maxSize } = wire;
    const started = performance.now();
    let request: ClientRequest | undefined;
    let response: IncomingMessage | undefined;

    const timer = setTimeout(
      () => finish(timedOut(url, wire.timeout)),
      Math.min(wire.timeout || MAX_TIMER_MS, MAX_TIMER_MS),
    );
    const stopListening = onAbort(signal, () => giveUp(signal?.reason));
    inFlight.add(finish);

    function finish(exchange: Exchange): void {
      if (!inFlight.delete(finish)) return;
      clearTimeout(timer);
      stopListening();
      request?.socket?.off('data', watchEnding);
      // What has already arrived of a skipped body is parsed first, which may save the connection.
      if (!response?.complete) setImmediate(() => response?.complete || request?.destroy());
      resolve(exchange);
    }

    function giveUp(reason: unknown): void {
      reject(reason);
      finish(stopped());
    }

    function refuseAsSloppy(): void {
      sloppy.set(url.origin, true);
      finish(failed('bad-response', `The answer from ${url.host} is not valid HTTP.`));
    }

    function onError(error: NodeJS.ErrnoException): void {
      // Bytes after a complete response are the connection's problem, not the answer's.
      if (!inFlight.has(finish) || response?.complete) return;
      const closedWhileIdle = !response && request?.reusedSocket && /^(ECONNRESET|EPIPE)$/.test(error.code ?? '');
      if (closedWhileIdle) start();
      else if (isParseError(error) && error.code !== 'HPE_HEADER_OVERFLOW' && !wire.tidied) refuseAsSloppy();
      else finish(response && !isParseError(error) ? cutShort() : describeError(error, url));
    }

    function onResponse(incoming: IncomingMessage): void {
      response = incoming;
      incoming.on('error', onError).resume();
      if (!inFlight.has(finish)) return;
      const { statusCode: status = 0, statusMessage: statusText = '' } = incoming;
      const { headers, cookieLines, misread } = readHead(incoming.rawHeaders);
      const answer = (body: Uint8Array, ended: number) => {
        const address = bareAddress(url) + url.hash;
        finish({ kind: 'answer', url: address, status, statusText, headers, body, elapsedMs: ended - started });
      };

      if (misread) refuseAsSloppy();
      else if (status === 407 && wire.proxy && isForwarded(wire)) finish(refusedCredentials(wire.proxy));
      else if (wire.onHead(status, headers, cookieLines) === 'skip' || isRedirect(status, headers)) {
        answer(new Uint8Array(), performance.now());
      } else if (wire.method !== 'HEAD' && status !== 304 && Number(headers['content-length']) > maxSize) {
        finish(tooLarge(maxSize));
      } else {
        const chunks: Buffer[] = [];
        let size = 0;
        incoming.on('data', (chunk: Buffer) => {
          size += chunk.length;
          if (size > maxSize) finish(tooLarge(maxSize));
          else chunks.push(chunk);
        });
        incoming.on('end', async () => {
          if (!inFlight.has(finish)) return;
          clearTimeout(timer);
          const ended = performance.now();
          const body = await unpack(Buffer.concat(chunks, size), headers, maxSize);
          if (body instanceof Uint8Array) answer(body, ended);
          else finish(body);
        });
      }
    }

    /** Node's parser waits for ever on a last chunk whose lines end in bare line feeds. */
    function watchEnding(piece: Buffer): void {
      const isStuck = response?.complete === false && response.headers['transfer-encoding'] !== undefined;
      if (isStuck && piece.toString('latin1', Math.max(piece.length - 4, 0)).match(/^\n?0\n\n$/)) refuseAsSloppy();
    }

    function start(): void {
      try {
        request = open(wire);
      } catch (error) {
        finish(describeError(error as Error, url));
        return;
      }
      request.on('error', onError).on('response', (incoming) => {
        try {
          onResponse(incoming);
        } catch (error) {
          giveUp(error);
        }
      });
      if (!wire.tidied) request.on('socket', (socket) => inFlight.has(finish) && socket.on('data', watchEnding));
      request.on('upgrade', (_incoming, socket) => {
        socket.destroy();
        finish(failed('bad-response', `${url.host} switched to another protocol.`));
      });
      request.end(wire.body);
    }

    if (signal?.aborted) giveUp(signal.reason);
    else if (closed) finish(stopped());
    else start();
  }

  return {
    send: (wire) => new Promise((resolve, reject) => send(wire, resolve, reject)),
    needsTidying: (url) => sloppy.size > 0 && sloppy.has(url.origin),
    close() {
      closed = true;
      for (const finish of inFlight) finish(stopped());
      connections.close();
    },
  };
}
