import type { Coded, MessageCode } from './messages.ts';
import { maskMessage } from './secrets/mask.ts';

export type ErrorCode =
  /** A wrong call: a malformed URL, an unknown option, an unreadable file, a folder that is no store. */
  | 'usage'
  /** Another crawl holds the store. */
  | 'store-busy'
  /** The store could not be read or written. */
  | 'store-failed'
  /** No browser could be found, started or reached. */
  | 'no-browser'
  /** An export could not be written. */
  | 'write-failed'
  /** The server's port could not be had. */
  | 'cannot-listen'
  /** A login failed, or a session expired and could not be renewed. */
  | 'login'
  /** No seed could be fetched. */
  | 'unreachable';

/** A failure whose message is one line for the user. Any other error is a bug. */
export class NephilaError extends Error {
  override readonly name = 'NephilaError';
  readonly code: ErrorCode;
  /** @internal */
  readonly coded: Coded<MessageCode | ErrorCode>;

  constructor(code: ErrorCode, message: string, coded: Partial<Coded<MessageCode | ErrorCode>> = {}) {
    super(maskMessage(message));
    this.code = code;
    this.coded = { code, ...coded };
  }
}

export const usageError = (message: string, coded?: Partial<Coded<MessageCode | ErrorCode>>): NephilaError =>
  new NephilaError('usage', message, coded);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Runs `work`, and puts `place` (a flag, a file, a line) before the message of any wrong call that it finds. */
export function within<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof NephilaError) || error.code !== 'usage') throw error;
    const { field, ...coded } = error.coded;
    throw usageError(`${place}: ${error.message}`, { ...coded, field: field ? `${place}.${field}` : place });
  }
}

/** A value as a message may show it: short, on one line, and without the password of a URL. */
export function quoted(value: unknown): string {
  const text = (typeof value === 'string' ? value : (JSON.stringify(value) ?? String(value))).slice(0, 4096);
  const safe = maskMessage(text).replace(/(^|\/\/)[^/\s:]*:(?!\/\/).*@/, '$1…@');
  return JSON.stringify(safe.length > 80 ? `${safe.slice(0, 80)}…` : safe);
}
