// One request on behalf of the crawl: the private-address guard, a proxy, a password and a slot. robots.txt sits above this.

import { unlessAborted } from '../base/abort.ts';
import type { FetchResult, SlotReport } from '../core/fetch.ts';
import { isLoopback } from '../core/url.ts';
import { createAuthenticator } from './auth/authenticator.ts';
import type { Cookies } from './cookies.ts';
import { withSocket } from './descriptors.ts';
import { createDialer, type Destination } from './dial.ts';
import type { Resolver } from './dns.ts';
import { failed } from './failure.ts';
import type { FtpTransport } from './ftp/transport.ts';
import { createTransport, type WireRequest } from './http/transport.ts';
import { carriesSecret, headersFor } from './identity.ts';
import { isPrivateAddress, privateAddressBlock } from './private-address.ts';
import { createRotation } from './proxy/rotation.ts';
import { followRedirects } from './redirect.ts';
import type { Refusals } from './refusals.ts';
import type { FetchRequest, Send } from './request.ts';
import { retryAfterMs } from './retry.ts';
import type { FetcherOptions } from './settings.ts';
import { isFetchable, isHttp, unbracketed } from './url.ts';

const MAX_PROXIES_TRIED = 5;
const CERTIFICATE_LIMITS = { timeout: 15_000, maxSize: 65_536 };
const MAX_FTP_LATENCY_MS = 1000;

export function createClient(
  options: FetcherOptions,
  cookies: Cookies,
  resolver: Resolver,
  refusals: Refusals,
): { send: Send; close(): void } {
  const { access, hostSlots, settingsFor } = options;
  const dialer = createDialer(resolver, downloadCertificate);
  const transport = createTransport(dialer);
  const authenticate = createAuthenticator();
  const rotation = createRotation();
  /** The origins that have been sent a key in a URL. */
  const keyed = new Set<string>();
  let ftp: Promise<FtpTransport> | undefined;

  const limitsOf = ({ url, signal, maxSize }: FetchRequest) => {
    const settings = settingsFor(url);
    return { timeout: settings.timeout, maxSize: maxSize ?? settings.maxSize, signal };
  };

  async function overHttp(
    request: FetchRequest,
    route: Destination,
    authorize?: () => string | undefined,
  ): Promise<FetchResult> {
    const { url, method, body, signal, cookies: reach, jar = cookies } = request;
    const standing = refusals.standingAt(url);
    if (standing) return standing;
    const releaseSlot = await hostSlots.acquire(url, { urgent: request.urgent, signal });
    let started = performance.now();
    let report: SlotReport | undefined;
    const { timeout, maxSize } = limitsOf(request);
    try {
      const identity = { settingsFor, access, cookies: jar, authorization: authorize?.() };
      const restricted = carriesSecret(request, identity);
      // A query, a body or a page's own header may hold a ticket that the response trades for a session.
      const isPlain = method === 'GET' && !url.search && !request.isLogin && !request.headers.authorization;
      const isSecret = restricted || (isPlain ? false : undefined);
      const wire: WireRequest = {
        route,
        method,
        body,
        timeout,
        maxSize,
        signal,
        headers: headersFor(request, identity),
        onHead(status, head, cookieLines) {
          report = { status, latencyMs: performance.now() - started };
          const wait = status === 429 || status === 503 ? retryAfterMs(head) : undefined;
          if (refusals.note(url, status, head, wait) && wait !== undefined) report.retryAfterMs = wait;
          if (reach !== 'none' && !keyed.has(url.origin) && access.holdsKey(url)) {
            keyed.add(url.origin);
            cookies.expectLogin();
          }
          if (restricted || request.isLogin || request.headers.authorization || request.headers.cookie)
            options.onCredentials?.(wire.headers, cookieLines);
          if (reach !== 'none') for (const line of cookieLines) jar.write(url, line, reach, isSecret, head.date);
          return request.skipBody?.(status, head) ? 'skip' : 'read';
        },
      };
      const result = await withSocket(async () => {
        started = performance.now();
        return refusals.standingAt(url) ?? request.exchange?.(wire, dialer) ?? transport.send(wire);
      }, signal);
      if (result.kind !== 'response') return result;
      if (result.status >= 429 && refusals.standingAt(url)) result.outlastsPause = true;
      return restricted ? { ...result, restricted } : result;
    } finally {
      releaseSlot(report ?? { latencyMs: performance.now() - started });
    }
  }

  async function overFtp(request: FetchRequest, route: Destination): Promise<FetchResult> {
    const { url, urgent, signal } = request;
    ftp ??= import('./ftp/transport.ts').then((module) => module.createFtpTransport(dialer));
    const { send } = await ftp;
    const releaseSlot = await hostSlots.acquire(url, { urgent, signal });
    const started = performance.now();
    let result: FetchResult | undefined;
    try {
      const account = access.accountFor(url);
      result = await withSocket(() => send({ ...route, ...limitsOf(request), account }), signal);
      return result.kind === 'response' && account ? { ...result, restricted: true } : result;
    } finally {
      // A long transfer is no sign of a struggling host.
      const response = result?.kind === 'response' ? result : undefined;
      const elapsed = performance.now() - started;
      releaseSlot({ status: response?.status, latencyMs: response ? Math.min(elapsed, MAX_FTP_LATENCY_MS) : elapsed });
    }
  }

  function along(request: FetchRequest, route: Destination): Promise<FetchResult> {
    const { url, foreign, headers } = request;
    if (!isHttp(url)) return overFtp(request, route);
    const account = foreign || headers.authorization ? undefined : access.accountFor(url);
    if (!account) return overHttp(request, route);
    let tries = 0;
    return authenticate(request, account, (authorize) =>
      overHttp(tries++ > 0 ? { ...request, urgent: true } : request, route, authorize),
    );
  }

  /** A proxy resolves names itself, so the best that can be done is to ask the same question here. */
  const resolvesPrivately = async ({ hostname }: URL) =>
    isLoopback(hostname) || (await resolver.resolve(hostname)).some(isPrivateAddress);

  /** Has `go` make a request by a route that the guard allows. */
  async function guarded(
    url: URL,
    signal: AbortSignal | undefined,
    go: (route: Destination) => Promise<FetchResult>,
  ): Promise<FetchResult> {
    signal?.throwIfAborted();
    if (!isFetchable(url)) return failed('connection', `Addresses that begin with ${url.protocol} cannot be fetched.`);
    const { allowPrivate, insecure } = settingsFor(url);
    const publicOnly = !allowPrivate && !options.isSeedHost(url);
    const proxies = access.proxiesFor(url);
    if (publicOnly && isPrivateAddress(unbracketed(url.hostname))) return privateAddressBlock(url);
    if (proxies.length === 0) return go({ url, publicOnly, insecure });
    if (publicOnly && (await unlessAborted(resolvesPrivately(url), signal))) return privateAddressBlock(url);

    for (let tried = 1; ; tried++) {
      // A session may be bound to the URL that it comes from.
      const proxy = rotation.choose(proxies, !isHttp(url) || access.isLoggedIn(url));
      const result = await go({ url, publicOnly, insecure, proxy });
      if (!proxy || result.kind !== 'failed' || result.reason !== 'proxy') return result;
      rotation.rest(proxy);
      if (tried >= Math.min(proxies.length, MAX_PROXIES_TRIED)) return result;
    }
  }

  /** It is a step of a request that holds a slot and a socket already, so it waits for neither. It carries no secret. */
  async function downloadCertificate(first: URL): Promise<Uint8Array | undefined> {
    const ask = (route: Destination) => {
      const headers = { host: route.url.host, 'user-agent': settingsFor(route.url).userAgent, accept: '*/*' };
      return transport.send({ route, method: 'GET', headers, ...CERTIFICATE_LIMITS, onHead: () => 'read' });
    };
    const { result } = await followRedirects(first, {
      send: ({ url }) => guarded(url, undefined, ask),
      follows: (target) => target.protocol === 'http:',
      most: 3,
    });
    return result.kind === 'response' && result.status === 200 ? result.body : undefined;
  }

  return {
    send: (request) => guarded(request.url, request.signal, (route) => along(request, route)),
    close() {
      transport.close();
      void ftp?.then(({ close }) => close());
      dialer.close();
    },
  };
}
