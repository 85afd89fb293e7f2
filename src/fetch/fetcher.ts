import type { RobotsCache } from '../core/cluster.ts';
import type { FetchResult, FormBody, HeaderMap, ResourceCache } from '../core/fetch.ts';
import type { PageNetwork } from '../core/rendering.ts';
import type { Loaded } from '../core/resource.ts';
import type { LinkInContext, Safety } from '../core/safety/index.ts';
import { createClient } from './client.ts';
import { type Cookies, createCookies } from './cookies.ts';
import { createResolver } from './dns.ts';
import { ACCEPT_PAGE } from './identity.ts';
import { openAssets, type PageAssets } from './page/assets.ts';
import { createHttpCache, type HttpCache } from './page/cache.ts';
import { asLoaded } from './page/loaded.ts';
import { loadingPage, openPageNetwork } from './page/network.ts';
import { withResourceCache } from './page/stored-resources.ts';
import { refererFor } from './referer.ts';
import { type Patience, Refusals } from './refusals.ts';
import type { Send } from './request.ts';
import { createRobots } from './robots/registry.ts';
import type { FetcherOptions } from './settings.ts';

interface PageRequestOptions {
  referrer?: string;
  /** What is known of the link that leads there. */
  link?: Pick<LinkInContext, 'label' | 'ignoresTokens'>;
  urgent?: boolean;
  signal?: AbortSignal;
  /** Return true to drop the body unread, and be answered with an empty one. */
  skipBody?(status: number, headers: HeaderMap): boolean;
  /** Makes it a form's POST. */
  post?: FormBody;
  /** Over the crawl's own. */
  headers?: HeaderMap;
  /** In place of the settings' limit. */
  maxSize?: number;
}

interface FetchContext {
  /** One hop and one attempt: a 3xx or 5xx is a response. Rejects only when `signal` aborts or `hostSlots` rejects. */
  fetchPage(url: URL, options: PageRequestOptions): Promise<FetchResult>;
  /** `onRestricted` hears of each response to the page that a secret was sent for, and `onLoaded` of all, whole. */
  openPageNetwork(
    pageUrl: URL,
    signal?: AbortSignal,
    onRestricted?: () => void,
    onLoaded?: (loaded: Loaded) => void,
  ): PageNetwork;
  openAssets(pageUrl: URL, signal: AbortSignal): PageAssets;
  /** The same for as long as it asks as the same visitor: each login and each caller has another. */
  identity(): number;
}

export interface Fetcher extends FetchContext {
  cookies: Cookies;
  /**
   * For a login, which the user asked for by name, so that neither robots.txt nor the rule on changes has a say.
   * The rule does hold in `landing`, which is for the pages that follow the last form.
   * `screen` may answer a request in place of its server. Responses that were cached before are dropped.
   */
  forLogin(screen: (request: Parameters<Send>[0]) => FetchResult | undefined): FetchContext & { landing: FetchContext };
  /** For a visitor with no secret and no cookie. It shares no response with the others. */
  anonymous(): FetchContext;
  /** For one of many callers. Its cookies are its own, and it shares only code that was asked for with none. */
  guest(): FetchContext;
  /** The sitemaps that an origin's robots.txt names. */
  sitemapsOf(url: URL, signal?: AbortSignal): Promise<string[]>;
  /** From now on, a robots.txt that another worker has read is not asked for again. */
  shareRobots(resourceCache: RobotsCache): void;
  /** From now on, scripts and data are kept there, and asked for only if they have changed since. */
  keepResources(resourceCache: ResourceCache): void;
  /** From now on, long waits for a host are told of, and bounded. */
  setPatience(patience: Patience): void;
  /** Whether the host has asked for a wait beyond that bound, and is not being asked. */
  hasGivenUpOn(url: URL): boolean;
  /** Empty when the name does not resolve. */
  resolveHost(hostname: string): Promise<string[]>;
  close(): void;
}

export function createFetcher(options: FetcherOptions): Fetcher {
  const { access, settingsFor } = options;
  const cookies = createCookies(access.trusts);
  const resolver = createResolver();
  const refusals = new Refusals();
  const client = createClient(options, cookies, resolver, refusals);
  const robots = createRobots(options, client.send);
  let contexts = 0;
  let resourceCache: ResourceCache | undefined;

  const cacheFor = (send: Send, jar: Cookies) =>
    createHttpCache(
      withResourceCache(send, () => (jar === cookies ? resourceCache : undefined)),
      jar,
    );

  function createContext(send: Send, safety?: Safety, jar = cookies, cache = cacheFor(send, jar)): FetchContext {
    const shared = { cookies: jar, settingsFor, access, safety };
    const identity = ++contexts;
    return {
      identity: () => identity,
      async fetchPage(url, { referrer, link, urgent = false, signal, skipBody, post, maxSize, headers: extra }) {
        // Only the form that the user named is ever posted from here.
        const risk = post
          ? safety?.ofPost(url)
          : safety?.ofLink({ url, from: referrer ? new URL(referrer) : undefined, ...link });
        if (risk) return { kind: 'blocked', reason: 'action', detail: risk.detail };
        const headers: HeaderMap = { accept: ACCEPT_PAGE };
        const referer = referrer && refererFor(referrer, url);
        if (referer) headers.referer = referer;
        if (post)
          Object.assign(headers, { 'content-type': post.type, origin: referer ? new URL(referer).origin : 'null' });
        const method = post ? 'POST' : 'GET';
        return send({
          url,
          method,
          headers: { ...headers, ...extra },
          body: post?.body,
          cookies: 'same-site',
          urgent,
          signal,
          skipBody,
          maxSize,
        });
      },
      openPageNetwork(pageUrl, signal, onRestricted, onLoaded) {
        const watched: typeof cache = async (request, isCode) => {
          const result = await cache(request, isCode);
          if (result.kind === 'response' && result.restricted) onRestricted?.();
          const loaded = onLoaded && result.kind === 'response' && asLoaded(request, isCode, result);
          if (loaded) onLoaded(loaded);
          return result;
        };
        return openPageNetwork({ ...shared, cache: watched }, pageUrl, signal);
      },
      openAssets(pageUrl, signal) {
        // Pictures would push the code out of the cache.
        const forCode: typeof cache = (request, isCode) => (isCode ? cache(request, true) : send(request));
        return openAssets(loadingPage({ ...shared, cache: forCode }, pageUrl), signal);
      },
    };
  }

  const politely: Send = async (request) => (await robots.refusal(request.url, request.signal)) ?? client.send(request);
  const anonymously: Send = (request) => politely({ ...request, foreign: true, cookies: 'none' });
  let anonymous: FetchContext | undefined;
  let main = createContext(politely, options.safety);

  let guestsCode: HttpCache | undefined;
  function guest(): FetchContext {
    const jar = createCookies(access.trusts);
    const send: Send = (request) => politely({ ...request, jar: request.jar ?? jar });
    const own = cacheFor(send, jar);
    return createContext(send, options.safety, jar, (request, isCode) => {
      if (!isCode || request.isPrivate || jar.read(request.url, 'same-site')) return own(request, isCode);
      guestsCode ??= createHttpCache(politely, cookies);
      // It outlasts a call, so its headers decide how long it is fresh, as they do for data.
      return guestsCode({ ...request, jar: request.jar ?? jar }, false);
    });
  }

  return {
    fetchPage: (url, how) => main.fetchPage(url, how),
    openPageNetwork: (...page) => main.openPageNetwork(...page),
    openAssets: (...page) => main.openAssets(...page),
    identity: () => main.identity(),
    anonymous: () =>
      (anonymous ??= createContext(
        anonymously,
        options.safety,
        createCookies(() => false),
      )),
    guest,
    cookies,
    forLogin(screen) {
      main = createContext(politely, options.safety);
      cookies.expectLogin();
      const send: Send = async (request) => screen(request) ?? client.send({ ...request, isLogin: true });
      return { ...createContext(send), landing: createContext(send, options.safety) };
    },
    sitemapsOf: robots.sitemapsOf,
    shareRobots: robots.share,
    keepResources(given) {
      resourceCache = given;
    },
    setPatience(patience) {
      refusals.patience = patience;
    },
    hasGivenUpOn: (url) => refusals.standingAt(url) !== undefined,
    resolveHost: resolver.resolve,
    close() {
      robots.close();
      client.close();
    },
  };
}
