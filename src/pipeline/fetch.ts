import { fileType, parseContentType } from '../base/encoding/index.ts';
import type { CrawlSettings } from '../config/options/core.ts';
import type { FetchResponse, FetchResult } from '../core/fetch.ts';
import type { FailReason } from '../core/outcome.ts';
import { kindOfContent } from '../core/resource-type.ts';
import { type CanonicalUrl, canonicalizeFor, urlOf } from '../core/url.ts';
import type { ResponseFacts, Task, UrlOutcome } from '../core/visit.ts';
import type { Fetcher } from '../fetch/fetcher.ts';
import { retryDelay } from '../fetch/index.ts';
import type { Hop } from '../fetch/redirect.ts';
import { followRedirects, MAX_REDIRECTS } from '../fetch/redirect.ts';
import type { Arrival } from './content.ts';
import type { VisitContext } from './context.ts';
import type { Hooks } from './hooks.ts';
import { leadsOn } from './scan.ts';
import type { StoredPosts } from './stored-posts.ts';

/** A site may send a visitor back to the same URL to set a cookie, and back once more to check it. */
const MAX_RETURNS = 2;
/** A 429 is about the pace and not the URL, which gets this many times the tries. */
const RATE_LIMIT_PATIENCE = 3;
/** Labels under which pages and documents also come, so that only the bytes can tell. */
const VAGUE_TYPE = /^$|octet-stream|unknown|download|binary|zip/;

interface FetchDependencies {
  settings: CrawlSettings;
  fetcher: Pick<Fetcher, 'fetchPage'>;
  posts: StoredPosts;
  hooks: Hooks;
}

/** A fetch that brought nothing to read. */
export interface Miss {
  redirects: UrlOutcome[];
  end: UrlOutcome;
  /** The target of a redirect that was left to the frontier. */
  unfollowed?: URL;
  /** The response, if it was an error. */
  error?: FetchResponse;
}

function factsOf({ status, headers, body, elapsedMs }: FetchResponse, restricted: boolean): ResponseFacts {
  const contentType = fileType(body, headers['content-type']);
  return { status, headers, contentType, fetchedAt: Date.now(), elapsedMs, restricted };
}

const failed = (at: CanonicalUrl, reason: FailReason, detail: string, response?: ResponseFacts): UrlOutcome => ({
  ...at,
  outcome: 'failed',
  reason,
  detail,
  response,
});

function setback(at: CanonicalUrl, result: FetchResult, restricted: boolean): UrlOutcome {
  if (result.kind !== 'response') {
    const { kind, reason, detail } = result;
    return { ...at, outcome: reason === 'action' ? 'skipped' : kind, reason, detail };
  }
  const status = `${result.status} ${result.statusText.slice(0, 60)}`.trim();
  const advice = restricted ? 'the user name or password was not accepted' : 'see --auth, --login and --auth-host';
  const detail = `The server answered ${status}${result.status === 401 ? `; ${advice}` : ''}.`;
  return failed(at, 'http-status', detail, factsOf(result, restricted));
}

/** A failure that may pass leaves the URL pending, until its tries are spent. */
function orRetry(end: UrlOutcome, result: FetchResult, task: Task, retries: number): UrlOutcome {
  const attempt = task.attempts + 1;
  const isRateLimit = result.kind === 'response' && result.status === 429;
  const delay = attempt <= retries * (isRateLimit ? RATE_LIMIT_PATIENCE : 1) ? retryDelay(result, attempt) : undefined;
  return delay === undefined ? end : { ...end, outcome: 'pending', retryAt: Date.now() + delay };
}

/** RFC 9110, 15.3: a 204 or 205 has none, and a 206 has only a part unless its range is the whole. */
function hasContent({ status, headers }: FetchResponse, sent: string[]): boolean {
  if (status !== 206) return status >= 200 && status < 300 && status !== 204 && status !== 205;
  const [, last, size] = /^bytes[ =]0-(\d+)\/(\d+)$/i.exec(headers['content-range'] ?? '') ?? [];
  return Number(last) + 1 === Number(size) || sent.some((line) => /^range:/i.test(line));
}

function plainHttpInstead(url: URL, result: FetchResult): URL | undefined {
  const isUnanswered = result.kind === 'failed' && (result.reason === 'connection' || result.reason === 'timeout');
  return isUnanswered && url.protocol === 'https:' ? new URL(url.href.replace('https:', 'http:')) : undefined;
}

function redirected(from: URL, to: URL, task: CanonicalUrl, response?: ResponseFacts): UrlOutcome {
  const redirectTo = canonicalizeFor(to, task).url;
  const detail = response ? `It redirects to ${redirectTo}` : 'It does not answer over https, so http was tried.';
  return { ...canonicalizeFor(from, task), outcome: 'redirect', reason: 'redirected', detail, redirectTo, response };
}

/** Makes one request. `restricted` says whether a secret went with it. */
async function request(
  hop: Hop,
  isFirst: boolean,
  context: VisitContext,
  { fetcher, hooks, settings }: FetchDependencies,
) {
  const { url, keepsMethod } = hop;
  const { task, signal } = context;
  const own = (await hooks.first('request', url, signal)) ?? { url };
  const cached = canonicalizeFor(url, task).key === task.key ? context.cached : undefined;
  const post = keepsMethod ? task.post : undefined;
  const result = await fetcher.fetchPage(own.url, {
    headers: cached ? { ...cached.validators, ...own.headers } : own.headers,
    referrer: task.parent ?? undefined,
    link: !isFirst || task.depth === 0 ? { ignoresTokens: true } : { label: task.anchor ?? undefined },
    urgent: !isFirst,
    signal,
    post,
    skipBody(status, headers) {
      const { type } = parseContentType(headers['content-type']);
      const named = kindOfContent(type, url.pathname);
      const kind = named === 'other' && hooks.find('canRead', url, type) ? 'document' : named;
      const isWanted = kind === 'html' || context.wants(kind, url) || leadsOn(type, task, settings.at(url));
      return status < 300 && !VAGUE_TYPE.test(type) && !isWanted;
    },
  });
  const said = result.kind === 'response' ? result.status : result.detail;
  context.trace?.(`${post && isFirst ? 'POST' : 'GET'} ${canonicalizeFor(url, task).url}: ${said}`);
  if (result.kind !== 'response') return { result, restricted: false, isUnchanged: false };
  const hasOwnSecret = Object.keys(own.headers ?? {}).some((name) => /^(?:authorization|cookie)$/i.test(name));
  const restricted = result.restricted === true || hasOwnSecret;
  const recognised = await cached?.recognise?.(result);
  return { result: recognised ?? result, restricted, isUnchanged: recognised?.status === 304 };
}

/** `redirects` are those that have led to `first`. */
async function fetchFrom(
  first: URL,
  redirects: UrlOutcome[],
  context: VisitContext,
  parts: FetchDependencies,
): Promise<Arrival | Miss> {
  const { task } = context;
  let last = { restricted: false, isUnchanged: false };
  let declined: Miss | undefined;
  const endless = (detail: string): Miss => ({
    redirects: [],
    end: failed(urlOf(redirects[0] ?? task), 'redirect-loop', detail, redirects[0]?.response),
  });
  async function follows(target: URL, from: URL, response?: FetchResponse): Promise<boolean> {
    target.hash ||= from.hash;
    const end = redirected(from, target, task, response && factsOf(response, last.restricted));
    if (redirects.filter(({ redirectTo }) => redirectTo === end.redirectTo).length >= MAX_RETURNS)
      declined = endless('It redirects in a loop.');
    else if (await context.follows(target)) redirects.push(end);
    else declined = { redirects, end, unfollowed: target };
    return !declined;
  }
  const { url, result, stop } = await followRedirects(first, {
    async send(hop) {
      const made = await request(hop, redirects.length === 0, context, parts);
      last = made;
      return made.result;
    },
    follows: (target, response, hop) => follows(target, hop.url, response),
  });

  const plain = task.schemeGuessed && redirects.length === 0 && plainHttpInstead(url, result);
  if (plain && (await follows(plain, url))) return fetchFrom(plain, redirects, context, parts);
  if (declined) return declined;
  if (stop === 'too-many') return endless(`It redirects more than ${MAX_REDIRECTS} times.`);
  const at = canonicalizeFor(url, task);
  const response = result.kind === 'response' ? result : undefined;
  const facts = response && factsOf(response, last.restricted);
  if (stop)
    return { redirects, end: failed(at, 'bad-redirect', 'It redirects to something that is no web address.', facts) };
  if (last.isUnchanged) return { redirects, end: { ...at, outcome: 'stored', response: facts, isUnchanged: true } };
  if (response && facts && hasContent(response, parts.settings.at(url).header))
    return { url, redirects, response, facts };
  const end = orRetry(setback(at, result, last.restricted), result, task, parts.settings.at(url).retries);
  return { redirects, end, error: response };
}

/** Fetches a task's URL, and on through its redirects. */
export async function fetchTask(context: VisitContext, parts: FetchDependencies): Promise<Arrival | Miss> {
  const url = new URL(context.task.url);
  const { post } = context.task;
  const detail = post && parts.posts.refusalOf(url, post);
  if (detail) return { redirects: [], end: { ...urlOf(context.task), outcome: 'skipped', reason: 'action', detail } };
  return fetchFrom(url, [], context, parts);
}
