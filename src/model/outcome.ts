export const OUTCOMES = [
  'stored',
  'redirect',
  'duplicate',
  'noindex',
  'blocked',
  'skipped',
  'failed',
  'gone',
  'pending',
] as const;

export type Outcome = (typeof OUTCOMES)[number];

/** Why a guard sent no request. */
export type BlockReason = 'robots' | 'robots-unreachable' | 'private-address' | 'untrusted-host';

/** Why a request brought no usable answer. */
export type FailReason =
  | 'dns'
  | 'connection'
  | 'tls'
  | 'proxy'
  /** The page asks for a login that the crawl's own does not satisfy. */
  | 'login'
  | 'timeout'
  | 'bad-response'
  | 'too-large'
  | 'http-status'
  | 'redirect-loop'
  | 'bad-redirect'
  | 'unreadable';

/** Which of the user's rules left an address out. */
export type SkipReason =
  'scope' | 'excluded' | 'not-included' | 'type' | 'depth' | 'nofollow' | 'logout' | 'host-limit';

export type Reason = BlockReason | FailReason | SkipReason | 'redirected' | 'noindex';

export type WarningCode =
  /** A guard or an option stopped a request that the page's scripts made. */
  | 'request-blocked'
  /** A script, or data that a script asked for, did not arrive. */
  | 'request-failed'
  | 'script-error'
  | 'script-timeout'
  | 'script-memory'
  /** The sandbox could not run the page at all. */
  | 'sandbox-failed'
  /** The browser crashed or hung on the page, more than once. */
  | 'browser-failed'
  /** The element that `--wait-for` names never appeared. */
  | 'wait-for'
  /** The page reached a documented limit, such as the number of its requests. */
  | 'limit'
  /** The body is kept, but nothing reads text out of its type. */
  | 'unread';

/** Why a stored page may be incomplete. */
export interface Warning {
  code: WarningCode;
  url?: string;
  detail: string;
}
