import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type ErrorCode, NephilaError } from '../core/errors.ts';
import { type Message, messageIn } from '../service/manager/messages.ts';

const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  usage: 400,
  'store-busy': 409,
  unreachable: 422,
  login: 422,
  'no-browser': 422,
};

export const httpError = (status: ContentfulStatusCode, message: string): Error =>
  new HTTPException(status, { message });

/** Nothing for an error that is not the caller's to mend. */
export function statusFor(error: unknown): ContentfulStatusCode | undefined {
  if (error instanceof HTTPException) return error.status;
  return error instanceof NephilaError ? STATUSES[error.code] : undefined;
}

const CODES = {
  401: 'token',
  403: 'forbidden',
  404: 'not-found',
  413: 'too-large',
  414: 'too-large',
  429: 'busy',
  503: 'busy',
} as const;

export interface ErrorBody extends Omit<Message, 'text' | 'code'> {
  error: string;
  code: Message['code'] | (typeof CODES)[keyof typeof CODES];
}

export function bodyFor(error: Error): ErrorBody {
  if (!(error instanceof NephilaError))
    return { error: error.message, code: CODES[statusFor(error) as keyof typeof CODES] ?? 'usage' };
  const { text, ...coded } = messageIn(error);
  return { error: text, ...coded };
}
