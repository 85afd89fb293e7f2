// The network of one page: its limits, its retries, and the record of what it did not get.
import { setTimeout as sleep } from 'node:timers/promises';
import { onAbort } from '../../base/abort.ts';
import { domainOf } from '../../base/domain.ts';
import type { Access } from '../../core/access.ts';
import type { Warning, WarningCode } from '../../core/outcome.ts';
import type { PageNetwork, PageRequest, PageResponse } from '../../core/rendering.ts';
import { type Safety, toLoadPost } from '../../core/safety/index.ts';
import { isLogout } from '../../core/safety/logout.ts';
import type { Trigger } from '../../core/safety/risk.ts';
import type { Cookies, Jar } from '../cookies.ts';
import { retryDelay } from '../retry.ts';
import type { RequestSettings } from '../settings.ts';
import type { PageSockets } from '../sockets/page-sockets.ts';
import { bareUrl, isHttp } from '../url.ts';
import type { HttpCache } from './cache.ts';
import { checkRequest } from './check-request.ts';
import { ExplorationState } from './exploration.ts';
import { type Page, pageFetch, Refusal } from './page-fetch.ts';

const MAX_PAGE_REQUESTS = 2000;
const MAX_PAGE_BYTES = 128 * 1024 * 1024;
const MAX_URL_LENGTH = 64 * 1024;
const MAX_RETRIES = 2;
const MAX_RETRY_WAIT_MS = 5000;
const MAX_WARNINGS = 20;
const MAX_WARNING_URL_LENGTH = 2048;

interface Shared {
  access: Access;
  cache: HttpCache;
  cookies: Cookies;
  /** Absent for the pages of a login. */
  safety?: Safety;
  settingsFor(url: URL): RequestSettings;
}

/** Where a page stands between its load and the end of its exploration. */
interface Phase {
  exploration: ExplorationState;
  trigger?: Trigger;
  /** Absent while cookies are the crawl's. */
  jar?: Jar;
}

/** `detail` is the safety rule's objection, if it has one. */
function refuseIfUnsafe(url: URL, detail: string | undefined, { exploration, trigger }: Phase): void {
  if (detail === undefined) return;
  if (trigger) exploration.noteRefusal({ url: url.href, detail });
  // A page may lack what its load or its pager asked for. What other clicks send is seldom content.
  throw new Refusal(trigger === 'click' || trigger === 'scroll' ? undefined : 'request-blocked', detail);
}

function createPage(shared: Shared, url: URL, phase: Phase): Page & { isFull(): boolean } {
  const { access, cache, cookies, settingsFor } = shared;
  const { thirdParty, retries } = settingsFor(url);
  const foreign = !access.trusts(url);
  let requests = 0;
  let bytes = 0;

  const ask: Page['ask'] = async (request, isCode) => {
    // An idle timer that logs the visitor out fires at once on virtual time.
    if (access.isLoggedIn(request.url) && isLogout(request.url)) {
      throw new Refusal('request-blocked', 'It looks as if it would log the crawl out.');
    }
    const { jar, trigger, exploration } = phase;
    refuseIfUnsafe(
      request.url,
      shared.safety?.ofRequest(request, { page: url, trigger, loadPosts: exploration.loadPosts }),
      phase,
    );
    const isPrivate = jar && jar.read(request.url, 'same-site') !== cookies.read(request.url, 'same-site');
    for (let attempt = 1; ; attempt++) {
      if (++requests > MAX_PAGE_REQUESTS)
        throw new Refusal('limit', `The page made over ${MAX_PAGE_REQUESTS} requests.`);
      bytes += request.body?.length ?? 0;
      const result =
        bytes <= MAX_PAGE_BYTES
          ? await cache({ ...request, foreign, jar, isPrivate, urgent: true }, isCode)
          : undefined;
      if (result?.kind === 'response') bytes += result.body.length;
      if (!result || bytes > MAX_PAGE_BYTES) {
        throw new Refusal('limit', `The page's requests carried over ${MAX_PAGE_BYTES / 2 ** 20} MiB.`);
      }
      if (request.method === 'POST' && !trigger)
        phase.exploration.notePost(toLoadPost(request, result.kind === 'response' ? result.body : new Uint8Array()));
      // A request that ran out of time has already cost the page its whole wait.
      const timedOut = result.kind === 'failed' && result.reason === 'timeout';
      const mayRetry = request.method === 'GET' && !timedOut && attempt <= Math.min(retries, MAX_RETRIES);
      const delay = mayRetry ? retryDelay(result, attempt) : undefined;
      if (delay !== undefined && delay <= MAX_RETRY_WAIT_MS) await sleep(delay, undefined, { signal: request.signal });
      else if (result.kind === 'response') return result;
      else throw new Refusal(result.kind === 'blocked' ? 'request-blocked' : 'request-failed', result.detail);
    }
  };
  return { url, domain: domainOf(url.hostname), thirdParty, ask, isFull: () => bytes > MAX_PAGE_BYTES };
}

/** For requests that no script makes. */
export const loadingPage = (shared: Shared, url: URL): Page =>
  createPage(shared, bareUrl(url), { exploration: new ExplorationState(shared.cookies) });

const isStream = ({ method, destination, headers }: PageRequest) =>
  method === 'GET' && destination === 'data' && headers.accept === 'text/event-stream';

export function openPageNetwork(
  shared: Shared,
  pageUrl: URL,
  crawlSignal?: AbortSignal,
  branchOf?: ExplorationState,
): PageNetwork {
  const exploration = branchOf ?? new ExplorationState(shared.cookies);
  const phase: Phase = { exploration, jar: branchOf?.jar };
  const page = createPage(shared, bareUrl(pageUrl), phase);
  /** A signal is costly to make, so the requests that only the page's end can abort share one. */
  const common = new AbortController();
  const inFlight = new Set<{ controller: AbortController }>();
  const warnings = new Map<string, Warning>();
  let sockets: Promise<PageSockets> | undefined;
  let closed = crawlSignal?.aborted ?? false;

  function abandon(): void {
    closed = true;
    void sockets?.then((all) => all.close());
    for (const { controller } of inFlight) controller.abort();
  }
  const stopListening = onAbort(crawlSignal, abandon);

  function warn(code: WarningCode, target: URL, detail: string): void {
    const url = target.href.slice(0, MAX_WARNING_URL_LENGTH);
    // A limit is told once, and always: it explains every loss after it.
    const key = code === 'limit' ? detail : url;
    if (!warnings.has(key) && (code === 'limit' || warnings.size < MAX_WARNINGS))
      warnings.set(key, { code, url, detail });
  }

  async function openSockets(): Promise<PageSockets> {
    const { PageSockets } = await import('../sockets/page-sockets.ts');
    return new PageSockets({
      page,
      warn,
      isLoading: () => phase.trigger === undefined,
      maxSizeAt: (url) => shared.settingsFor(url).maxSize,
      checkMessage: (url, text, loadMessages) =>
        refuseIfUnsafe(
          url,
          shared.safety?.ofMessage(url, text, { page: page.url, trigger: phase.trigger, loadMessages }),
          phase,
        ),
    });
  }

  async function collect(...stream: Parameters<PageSockets['collect']>) {
    sockets ??= openSockets();
    return (await sockets).collect(...stream);
  }

  async function obey(url: URL, order: Uint8Array | undefined, signal: AbortSignal): Promise<PageResponse> {
    sockets ??= openSockets();
    const events = await (await sockets).obey(url, JSON.parse(Buffer.from(order ?? []).toString()), signal);
    const body = Buffer.from(JSON.stringify(events));
    const headers = { 'content-type': 'application/json' };
    return { type: 'basic', url: url.href, redirected: false, status: 200, statusText: 'OK', headers, body };
  }

  async function load(given: PageRequest, signal: AbortSignal): Promise<PageResponse | undefined> {
    const parsed = URL.parse(given.url, page.url.href);
    if (!parsed || !isHttp(parsed)) return undefined;
    const url = bareUrl(parsed);
    try {
      const request = url.href.length > MAX_URL_LENGTH ? 'The address is too long.' : checkRequest(given);
      if (typeof request === 'string') throw new Refusal('request-blocked', request);
      if (request.destination === 'socket') return await obey(url, request.body, signal);
      const { response, status } = await (isStream(request)
        ? collect(url, request, signal)
        : pageFetch(page, request, url, signal));
      if (signal.aborted) return undefined;
      if (status >= 400) warn('request-failed', url, `${url.host} answered with status ${status}.`);
      return response;
    } catch (error) {
      if (signal.aborted) return undefined;
      if (!(error instanceof Refusal)) warn('request-failed', url, 'The request could not be sent.');
      else if (error.code) warn(error.code, url, error.message);
      // Requests that still wait for a slot would only be downloaded to be refused.
      if (error instanceof Refusal && error.code === 'limit' && page.isFull()) abandon();
      return undefined;
    }
  }

  return {
    async fetch(request, signal) {
      if (closed || signal?.aborted) return undefined;
      const controller = signal ? new AbortController() : common;
      const unlink = onAbort(signal, () => controller.abort());
      const flight = { controller };
      inFlight.add(flight);
      const response = await load(request, controller.signal).catch(() => undefined);
      inFlight.delete(flight);
      unlink();
      return response;
    },
    readCookies: () => (phase.jar ?? shared.cookies).read(page.url, 'script'),
    // Some sites save a member's settings from a cookie, at the next request that has it.
    writeCookie: (line) =>
      void (phase.trigger || (phase.jar ?? shared.cookies).write(page.url, String(line), 'script')),
    act: (trigger) => void Object.assign(phase, { trigger, jar: exploration.jar }),
    branch: () => openPageNetwork(shared, pageUrl, crawlSignal, exploration),
    refused: () => exploration.refused,
    close() {
      stopListening();
      abandon();
      return [...warnings.values()];
    },
  };
}
