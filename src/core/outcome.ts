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
export type BlockReason = 'robots' | 'robots-unreachable' | 'private-address' | 'untrusted-host' | 'action';

/** Why a request brought no usable answer. */
export type FailReason =
  | 'dns'
  | 'connection'
  | 'tls'
  | 'proxy'
  /** The page asks for a login, and the crawl has none that opens it. */
  | 'login'
  /** A bot check, a consent form or a notice came in place of the page. */
  | 'wall'
  | 'timeout'
  | 'bad-response'
  | 'too-large'
  | 'http-status'
  /** The site says with status 200 that there is no such page. */
  | 'soft-404'
  | 'redirect-loop'
  | 'bad-redirect'
  | 'damaged'
  | 'encrypted'
  /** A plug-in threw, or gave something that its hook does not take. */
  | 'plugin'
  /** In a cluster, it took down one worker after another. */
  | 'crashed'
  | 'unreadable';

/** Which of the user's rules left a URL out. */
export type SkipReason =
  | 'scope'
  | 'excluded'
  | 'not-included'
  /** It is read for its links, and matches no `--keep` pattern. */
  | 'not-kept'
  /** `remove` has erased it, or keeps it out. */
  | 'removed'
  | 'type'
  | 'depth'
  | 'nofollow'
  | 'not-followed'
  /** By a plug-in. */
  | 'link-dropped'
  | 'page-dropped'
  | 'logout'
  /** A request for it might change the site. */
  | 'action'
  | 'host-limit'
  /** The page is less relevant than `--min-relevance`. */
  | 'off-topic'
  | 'tunnel'
  | 'trap'
  /** Others like it were all `noindex` or copies. */
  | 'url-pattern';

export type Reason = BlockReason | FailReason | SkipReason | 'redirected' | 'noindex' | 'duplicate';

export type WarningCode =
  /** A guard or an option stopped a request that the page's scripts made. */
  | 'request-blocked'
  /** A script, or data that a script asked for, did not arrive. */
  | 'request-failed'
  /** A bot check, a consent form or a notice came in place of a script or its data, or the page itself may be one. */
  | 'wall'
  | 'script-error'
  | 'script-timeout'
  | 'script-memory'
  /** The sandbox could not run the page at all. */
  | 'sandbox-failed'
  /** The browser crashed or hung on the page, more than once. */
  | 'browser-failed'
  /** The element that `--wait-for` names never appeared. */
  | 'wait-for'
  /** Exploration ended with actions left to take. */
  | 'explore-limit'
  /** The page lacks the form that `--form` names. */
  | 'form'
  /** A field or `--rows` finds nothing where it used to. */
  | 'field'
  /** The page reached a documented limit, such as the number of its requests. */
  | 'limit'
  /** Some or all of a document's pages are pictures. */
  | 'scanned'
  /** Text is left out because its fonts do not say which characters they draw. */
  | 'garbled'
  /** Part of a document could not be read. */
  | 'damaged'
  /** The body is kept, but no text is read out of it, or none under the rules that now apply. */
  | 'unread';

/** Why a stored page may be incomplete. */
export interface Warning {
  code: WarningCode;
  url?: string;
  detail: string;
}
