// One request of a page, through its redirects: the Fetch standard's "main fetch".

import { domainOf } from '../../base/domain.ts';
import { parseContentType } from '../../base/encoding/index.ts';
import type { FetchResponse, HeaderMap } from '../../core/fetch.ts';
import type { WarningCode } from '../../core/outcome.ts';
import type { PageRequest, PageResponse } from '../../core/rendering.ts';
import { ACCEPT_PAGE } from '../identity.ts';
import type { Hop } from '../redirect.ts';
import { followRedirects, MAX_REDIRECTS } from '../redirect.ts';
import { refererFor } from '../referer.ts';
import type { FetchRequest } from '../request.ts';
import { bareHref, isHttp } from '../url.ts';
import { corsAllows, preflightAllows, preflightHeaders } from './cors.ts';
import { codeRefusal, emptyResponse, isCode, pageResponse } from './response.ts';
import { isBadPort, isMediaType, isMediaUrl, isTracker } from './unwanted.ts';

/** A network error, as the page sees it. One without a `code` is not worth a warning. */
export class Refusal extends Error {
  code?: WarningCode;

  constructor(code?: WarningCode, detail?: string) {
    super(detail);
    this.code = code;
  }
}

export interface Page {
  url: URL;
  domain: string;
  thirdParty: boolean;
  /** Throws a `Refusal` when no answer comes. */
  ask(request: Omit<FetchRequest, 'urgent'>, isCode: boolean): Promise<FetchResponse>;
}

export const ACCEPT: Partial<Record<string, string>> = {
  document: ACCEPT_PAGE,
  style: 'text/css,*/*;q=0.1',
};

const isMedia = (status: number, headers: HeaderMap) =>
  status < 300 && isMediaType(parseContentType(headers['content-type']).type);

/** Throws if the page may not ask there. Returns whether that is its own site. */
export function admit(page: Page, request: PageRequest, url: URL): boolean {
  const sameSite = url.origin === page.url.origin || domainOf(url.hostname) === page.domain;
  if (isMediaUrl(url) || (!sameSite && isTracker(url.hostname))) throw new Refusal();
  if (url.origin === page.url.origin) return true;
  if (request.destination === 'document') throw new Refusal();
  if (!sameSite && !page.thirdParty) {
    throw new Refusal('request-blocked', `${url.host} is another site, which --no-third-party shuts out.`);
  }
  if (request.mode === 'same-origin')
    throw new Refusal('request-failed', "It may only come from the page's own origin.");
  if (isBadPort(url.port)) throw new Refusal('request-blocked', `Port ${url.port} is closed to pages.`);
  return sameSite;
}

function checkResourcePolicy({ headers }: FetchResponse, sameSite: boolean): void {
  const policy = headers['cross-origin-resource-policy'];
  if (policy === 'same-origin' || (policy === 'same-site' && !sameSite)) {
    throw new Refusal('request-failed', 'Its Cross-Origin-Resource-Policy shuts this page out.');
  }
}

const without = (headers: HeaderMap, names: RegExp) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !names.test(name)));

/** `status` is the true one, which an opaque response hides. */
export async function pageFetch(
  page: Page,
  request: PageRequest,
  first: URL,
  signal: AbortSignal,
): Promise<{ response: PageResponse; status: number }> {
  const credentialed = request.credentials === 'include';
  let { method, headers, body } = request;
  let origin = page.url.origin;
  // Once a request has left the page's origin or site, coming back does not restore its rights.
  let type = 'basic' as 'basic' | 'cors' | 'opaque';
  let leftSite = false;

  async function send({ url, count }: Hop): Promise<FetchResponse> {
    if (count > 0) url.hash = '';
    const sameOrigin = url.origin === page.url.origin;
    const sameSite = admit(page, request, url);
    if (!sameOrigin) type = request.mode === 'cors' ? 'cors' : 'opaque';
    leftSite ||= !sameSite;

    const context: HeaderMap = {};
    const referer = refererFor(page.url, url);
    if (referer) context.referer = referer;
    if (type === 'cors' || (method !== 'GET' && method !== 'HEAD')) context.origin = origin;

    const preflight = type === 'cors' && preflightHeaders(method, headers);
    if (preflight) {
      const asking = { url, method: 'OPTIONS', headers: { ...context, ...preflight }, signal };
      const reply = await page.ask({ ...asking, cookies: 'none' }, false);
      if (!corsAllows(reply, origin, credentialed) || !preflightAllows(reply, method, headers, credentialed)) {
        throw new Refusal('request-failed', `${url.host} does not allow this request from the page's origin (CORS).`);
      }
    }

    const withCookies = credentialed || (request.credentials === 'same-origin' && type === 'basic');
    const cookies = !withCookies ? 'none' : leftSite ? 'cross-site' : 'same-site';
    const all = { accept: ACCEPT[request.destination] ?? '*/*', ...headers, ...context };
    const reply = await page.ask(
      { url, method, headers: all, body, cookies, signal, skipBody: isMedia },
      isCode(request),
    );
    const { status } = reply;
    if (isMedia(status, reply.headers)) throw new Refusal();
    if (type === 'cors' && !corsAllows(reply, origin, credentialed)) {
      const refusal =
        status >= 400 ? `answered with status ${status}` : "does not let the page's origin read it (CORS)";
      throw new Refusal('request-failed', `${url.host} ${refusal}.`);
    }
    if (type === 'opaque' && !sameOrigin) checkResourcePolicy(reply, sameSite);
    return reply;
  }

  function follows(target: URL, { status }: FetchResponse, { url }: Hop): boolean {
    if (request.redirect !== 'follow' || !isHttp(target)) return false;
    if (status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST') {
      method = 'GET';
      body = undefined;
      headers = without(headers, /^content-(encoding|language|location|type)$/);
    }
    if (target.origin !== url.origin) {
      headers = without(headers, /^authorization$/);
      if (url.origin !== page.url.origin) origin = 'null';
    }
    return true;
  }

  const { url, count, stop, result } = await followRedirects(first, { send, follows });
  const response = result as FetchResponse;
  const { status } = response;
  if (stop) {
    if (request.redirect === 'manual') return { status, response: emptyResponse('opaqueredirect', bareHref(first)) };
    if (request.redirect !== 'follow')
      throw new Refusal('request-failed', 'It redirects, which the page had ruled out.');
    if (stop === 'too-many') throw new Refusal('request-failed', `It redirects more than ${MAX_REDIRECTS} times.`);
    throw new Refusal('request-failed', 'It redirects to an address that cannot be fetched.');
  }
  const refusal = isCode(request) && status < 300 && codeRefusal(request, response, type === 'opaque');
  if (refusal) throw new Refusal('request-failed', refusal);
  // Where another origin redirects to is that origin's secret.
  const seen = type === 'opaque' ? { url: first, redirected: false } : { url, redirected: count > 0 };
  return { status, response: pageResponse(request, response, { ...seen, type, url: bareHref(seen.url) }) };
}
