// Answers every request of one page, from the fetcher or by itself. None is ever let through to the browser's network.
import type { PageNetwork, PageRequest, RenderJob } from '../../../core/rendering.ts';
import { MAX_REPEATS } from '../limits.ts';
import { COOKIE_PATH, SOCKET_PATH } from '../protocol.ts';
import { allowing, BLANK_IMAGE, documentReply, type Reply, redirectTo, replyOf, textReply } from './reply.ts';
import { bodyOf, headersOf, type Paused, toPageRequest, toSocketOrder } from './request.ts';

export interface Traffic {
  /** Resolves to `undefined` for a request that is to fail. */
  respond(paused: Paused, isMainFrame: boolean): Promise<Reply | undefined>;
  /** Whether the fetcher owes any response, a poll's included. */
  isWaiting(): boolean;
  /** Resolves when the requests that hold the page open are answered. `undefined` if there are none. */
  drained(): Promise<unknown> | undefined;
  /** Goes up with each request that holds the page open. */
  count(): number;
  forgetRepeats(): void;
  /** The main frame's next request gets the job's page. Any other only says where the page would go. */
  expectPage(): void;
}

/** A poll often carries the time or a random number, to get past caches. */
const identityOf = ({ method, url, body }: PageRequest) =>
  `${method} ${url} ${Buffer.from(body?.subarray(0, 1024) ?? [])}`.replace(/\b1\d{12}\b|\b0\.\d{8,}/g, '');

export function createTraffic(job: RenderJob, network: PageNetwork, onNavigation: (url: string) => void): Traffic {
  const { origin } = new URL(job.url);
  const awaited = new Set<Promise<unknown>>();
  const repeats = new Map<string, number>();
  /** The fetcher follows redirects itself. The browser is sent to where they ended, and finds the response waiting. */
  const redirected = new Map<string, Reply>();
  let isServed = true;
  let waiting = 0;
  let count = 0;

  async function ask(request: PageRequest, requestId: string): Promise<Reply | undefined> {
    const identity = identityOf(request);
    const times = (repeats.get(identity) ?? 0) + 1;
    repeats.set(identity, times);
    const fetching = network.fetch(request);
    if (times <= MAX_REPEATS || request.destination === 'socket') {
      count++;
      awaited.add(fetching);
    }
    waiting++;
    const response = await fetching;
    waiting--;
    awaited.delete(fetching);
    if (!response) return undefined;
    if (response.type === 'opaqueredirect') return redirectTo(request.url);
    if (!response.redirected) return replyOf(response);
    redirected.set(requestId, replyOf(response));
    return redirectTo(response.url);
  }

  async function loadAsset({ request }: Paused): Promise<Reply | undefined> {
    const loading = Promise.resolve(job.loadAsset?.(request.url)).catch(() => undefined);
    count++;
    waiting++;
    awaited.add(loading);
    const asset = await loading;
    waiting--;
    awaited.delete(loading);
    return asset && { status: 200, headers: { 'content-type': asset.type }, body: asset.body };
  }

  function navigate({ request }: Paused): Reply {
    if (isServed) {
      if (request.method === 'GET') onNavigation(request.url);
      return { status: 204 };
    }
    isServed = true;
    return documentReply(job);
  }

  function syncCookies(paused: Paused): Reply | undefined {
    if (headersOf(paused).origin !== origin) return undefined;
    const line = bodyOf(paused)?.toString();
    if (line) network.writeCookie(line);
    return textReply(network.readCookies());
  }

  async function replyTo(paused: Paused): Promise<Reply | undefined> {
    const { redirectedRequestId, requestId, resourceType } = paused;
    // The fetcher makes its own preflight.
    if ('access-control-request-method' in headersOf(paused)) return { status: 204 };
    if (redirectedRequestId !== undefined) {
      const reply = redirected.get(redirectedRequestId);
      redirected.delete(redirectedRequestId);
      return reply;
    }
    if (job.loadAsset && (resourceType === 'Image' || resourceType === 'Font')) return loadAsset(paused);
    if (resourceType === 'Image') return BLANK_IMAGE;
    const isOrder = paused.request.url.startsWith(`${origin}${SOCKET_PATH}?`) && headersOf(paused).origin === origin;
    const request = isOrder ? toSocketOrder(paused) : toPageRequest(paused);
    return request && ask(request, requestId);
  }

  return {
    async respond(paused, isMainFrame) {
      if (isMainFrame && paused.resourceType === 'Document') return navigate(paused);
      if (paused.request.url === origin + COOKIE_PATH) return syncCookies(paused);
      const reply = await replyTo(paused);
      return reply && allowing(reply, headersOf(paused));
    },
    isWaiting: () => waiting > 0,
    drained: () => (awaited.size > 0 ? Promise.all(awaited) : undefined),
    count: () => count,
    forgetRepeats: () => repeats.clear(),
    expectPage() {
      isServed = false;
    },
  };
}
