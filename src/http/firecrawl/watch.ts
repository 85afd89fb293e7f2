// A job's pages over a WebSocket, which the clients' `watcher` opens at the job's own URL.
import type { IncomingMessage, Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WebSocket } from 'ws';

const JOB_PATH = /^\/v2\/(crawl|batch\/scrape)\/[\da-f-]{36}$/;
const LOOK_EVERY_MS = 500;
const MAX_SOCKETS = 100;

type Fetch = (request: Request, env: { incoming: IncomingMessage }) => Response | Promise<Response>;

interface Status {
  status: string;
  completed: number;
  next?: string;
  data: unknown[];
}

/** It polls as its caller would, and so passes the same guards. The token comes as the socket's protocol. */
function pollerFor(incoming: IncomingMessage, fetch: Fetch) {
  const { host = '', origin, authorization, 'sec-websocket-protocol': token } = incoming.headers;
  const headers = { host, authorization: authorization ?? `Bearer ${token}`, ...(origin && { origin }) };
  return async (skip: number) =>
    fetch(new Request(`http://${host}${incoming.url}?skip=${skip}`, { headers }), { incoming });
}

async function stream(socket: WebSocket, first: Response, poll: (skip: number) => Promise<Response>): Promise<void> {
  const send = (message: object) => new Promise((resolve) => socket.send(JSON.stringify(message), resolve));
  for (let [response, skip] = [first, 0]; socket.readyState === socket.OPEN; response = await poll(skip)) {
    const { data, next, ...rest } = (await response.json()) as Status;
    if (!response.ok) return void (await send({ ...rest, type: 'error' }));
    if (response === first) await send({ type: 'catchup', data: { ...rest, status: 'scraping', data: [] } });
    for (const document of data) await send({ type: 'document', data: document });
    skip = next ? Number(new URL(next).searchParams.get('skip')) : Math.max(rest.completed, skip);
    if (next) continue;
    // A client takes `done` to mean `completed`.
    if (rest.status !== 'scraping')
      return void (await send({ type: rest.status === 'completed' ? 'done' : 'catchup', data: { ...rest, data: [] } }));
    await sleep(LOOK_EVERY_MS, undefined, { ref: false });
  }
}

/** Some clients offer HTTP/2 with every request. Node now brings those here too, so they are read again without the offer. */
function declineUpgrade(
  server: Server,
  { method, url, httpVersion, rawHeaders }: IncomingMessage,
  socket: Duplex,
  head: Buffer,
) {
  const lines = rawHeaders.flatMap((name, at) =>
    at % 2 || /^upgrade$/i.test(name) ? [] : `${name}: ${rawHeaders[at + 1]}\r\n`,
  );
  socket.unshift(
    Buffer.concat([Buffer.from(`${method} ${url} HTTP/${httpVersion}\r\n${lines.join('')}\r\n`, 'latin1'), head]),
  );
  server.emit('connection', socket);
}

/** Gives the function that ends the sockets. */
export function watchJobs(server: Server, fetch: Fetch): () => void {
  const open = new Set<Duplex>();

  async function accept(incoming: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const poll = pollerFor(incoming, fetch);
    const first = open.size > MAX_SOCKETS ? new Response(null, { status: 429 }) : await poll(0);
    if (!first.ok)
      return void socket.end(`HTTP/1.1 ${first.status} Refused\r\nconnection: close\r\n\r\n`, () => socket.destroy());
    const { WebSocketServer } = await import('ws');
    new WebSocketServer({ noServer: true, maxPayload: 1024 }).handleUpgrade(incoming, socket, head, (own) => {
      own.on('error', () => {});
      stream(own, first, poll).then(
        () => own.close(1000),
        () => own.terminate(),
      );
    });
  }

  server.on('upgrade', (incoming, socket, head) => {
    const isWatcher = /^websocket$/i.test(incoming.headers.upgrade ?? '') && JOB_PATH.test(incoming.url ?? '');
    if (!isWatcher) return declineUpgrade(server, incoming, socket, head);
    open.add(socket.on('error', () => {}).on('close', () => open.delete(socket)));
    accept(incoming, socket, head).catch(() => socket.destroy());
  });
  return () => {
    for (const socket of open) socket.destroy();
  };
}
