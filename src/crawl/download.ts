import { parseContentType, sniffType } from '../encoding/index.ts';
import { redirectTarget, retryDelay } from '../fetch/index.ts';
import { type Address, toAddress } from '../model/address.ts';
import type { Answer, Exchange, HeaderMap } from '../model/exchange.ts';
import type { FailReason } from '../model/outcome.ts';
import { kindOfContent, type ResourceKind } from '../model/resource-type.ts';
import type { ResponseFacts, Task, Verdict } from '../model/visit.ts';
import type { Stages } from './stages.ts';

const MAX_REDIRECTS = 20;
/** A site may send a visitor back to the same address to set a cookie, and back once more to check it. */
const MAX_RETURNS = 2;
/** Labels under which pages and documents also come, so that only the bytes can tell. */
const VAGUE_TYPE = /^$|octet-stream|unknown|download|binary|zip/;

/** How the caller steers one visit. */
export interface Errand {
  task: Task;
  signal: AbortSignal;
  wants(kind: ResourceKind, url: URL): boolean;
  /** Whether to go on to a redirect's target now. */
  follows(target: URL): Promise<boolean>;
  /** The last request for the page itself has ended. */
  fetched?(): void;
}

export type Download = { redirects: Verdict[] } & (
  | { kind: 'content'; url: URL; answer: Answer; response: ResponseFacts }
  | { kind: 'nothing'; end: Verdict; unfollowed?: URL }
);

function factsOf({ status, headers, body, elapsedMs }: Answer, restricted: boolean): ResponseFacts {
  const contentType =
    body.length > 0 ? sniffType(body, headers['content-type']) : parseContentType(headers['content-type']).type;
  return { status, headers, contentType, fetchedAt: Date.now(), elapsedMs, restricted };
}

const failed = (address: Address, reason: FailReason, detail: string, response?: ResponseFacts): Verdict => ({
  address,
  outcome: 'failed',
  reason,
  detail,
  response,
});

function setback(address: Address, exchange: Exchange, restricted: boolean): Verdict {
  if (exchange.kind !== 'answer')
    return { address, outcome: exchange.kind, reason: exchange.reason, detail: exchange.detail };
  const status = `${exchange.status} ${exchange.statusText.slice(0, 60)}`.trim();
  const advice = restricted ? 'the user name or password was not accepted' : 'see --auth, --login and --auth-host';
  const detail = `The server answered ${status}${exchange.status === 401 ? `; ${advice}` : ''}.`;
  return failed(address, 'http-status', detail, factsOf(exchange, restricted));
}

/** A failure that may pass leaves the address pending, until its tries are spent. */
function orRetry(verdict: Verdict, exchange: Exchange, task: Task, retries: number): Verdict {
  const attempt = task.attempts + 1;
  const delay = attempt <= retries ? retryDelay(exchange, attempt) : undefined;
  return delay === undefined ? verdict : { ...verdict, outcome: 'pending', retryAt: Date.now() + delay };
}

function plainHttpInstead(url: URL, exchange: Exchange): URL | undefined {
  const isUnanswered =
    exchange.kind === 'failed' && (exchange.reason === 'connection' || exchange.reason === 'timeout');
  return isUnanswered && url.protocol === 'https:' ? new URL(url.href.replace('https:', 'http:')) : undefined;
}

/** Fetches a task's address, and on through its redirects. */
export async function download(errand: Errand, { gate, settings, access }: Stages): Promise<Download> {
  const { task, signal } = errand;
  const redirects: Verdict[] = [];
  const skipBodyAt = (url: URL) => (status: number, headers: HeaderMap) => {
    const { type } = parseContentType(headers['content-type']);
    const kind = kindOfContent(type, url.pathname);
    return status < 300 && kind !== 'html' && !VAGUE_TYPE.test(type) && !errand.wants(kind, url);
  };

  for (let url = new URL(task.url); ; ) {
    const address = toAddress(url);
    const restricted = access.isLoggedIn(url);
    const urgent = redirects.length > 0;
    const exchange = await gate.fetchPage(url, {
      referrer: task.parent ?? undefined,
      urgent,
      signal,
      skipBody: skipBodyAt(url),
    });
    const answer = exchange.kind === 'answer' ? exchange : undefined;
    if (answer && answer.status >= 200 && answer.status < 300) {
      return { kind: 'content', redirects, url, answer, response: factsOf(answer, restricted) };
    }

    const mayGuessAgain = task.schemeGuessed && redirects.length === 0;
    const target = answer ? redirectTarget(answer) : mayGuessAgain ? plainHttpInstead(url, exchange) : undefined;
    const response = answer && factsOf(answer, restricted);
    if (target === undefined) {
      return {
        kind: 'nothing',
        redirects,
        end: orRetry(setback(address, exchange, restricted), exchange, task, settings.at(url).retries),
      };
    }
    if (target === 'invalid') {
      const end = failed(address, 'bad-redirect', 'It redirects to something that is no web address.', response);
      return { kind: 'nothing', redirects, end };
    }

    target.hash ||= url.hash;
    const next = toAddress(target);
    const returns = redirects.filter((hop) => hop.redirectTo === next.url).length;
    if (returns >= MAX_RETURNS || redirects.length >= MAX_REDIRECTS) {
      const detail =
        returns >= MAX_RETURNS ? 'It redirects in a loop.' : `It redirects more than ${MAX_REDIRECTS} times.`;
      const [first] = redirects;
      return {
        kind: 'nothing',
        redirects: [],
        end: failed(first?.address ?? address, 'redirect-loop', detail, first?.response),
      };
    }

    const detail = answer ? `It redirects to ${next.url}` : 'It does not answer over https, so http was tried.';
    const hop: Verdict = { address, outcome: 'redirect', reason: 'redirected', detail, redirectTo: next.url, response };
    if (!(await errand.follows(target))) return { kind: 'nothing', redirects, end: hop, unfollowed: target };
    redirects.push(hop);
    url = target;
  }
}
