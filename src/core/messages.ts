// Errors and notices as codes with their values, for a program or a console to put into its own words.

type Refusal =
  | 'not-an-address'
  | 'not-a-count'
  | 'not-a-selector'
  | 'not-a-name'
  | 'no-such-crawl'
  | 'name-taken'
  | 'no-seed'
  | 'seed-failed'
  | 'page-unreachable'
  | 'private-seed'
  | 'unknown-host'
  | 'seed-with-password'
  | 'secret-needed'
  | 'secret-for-other-host'
  | 'untrusted-options'
  | 'local-option'
  | 'needs-topic'
  | 'not-stored'
  | 'no-words'
  | 'no-markup';

type Notice =
  | 'needs-browser'
  | 'unconfined'
  | 'excludes-stored'
  | 'reread'
  | 'reread-failed'
  | 'upgrading'
  | 'waiting-hours'
  | 'topic-stays'
  | 'kept'
  | 'rate-limited'
  | 'host-paused'
  | 'host-back'
  | 'host-left'
  | 'bucket-away'
  | 'bucket-back'
  | 'webhook-failed';

export type MessageCode = Refusal | Notice;

export interface Coded<Code = MessageCode> {
  code: Code;
  values?: Record<string, string | number | null>;
  /** The part of the request that is wrong or missing, such as `options.auth`. */
  field?: string;
}

export type Notify = (notice: string, coded?: Coded) => void;
